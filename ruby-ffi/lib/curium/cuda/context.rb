# frozen_string_literal: true

module Curium
  module RawCalls
    # Keeps raw calls in the primary context that Curium's arrays use, unless the user has made another current.
    module Context
      # Set in a fiber that has entered, and cleared by Curium.with_device.
      ENTERED = :curium_context
      RECOVERING = :curium_recovering

      # On a thread with no context, the runtime and cuBLAS take the first GPU's, and the driver's status leads to
      # {recover}. cuFFT, for one, just fails.
      SELF_RELIANT = %i[Driver Runtime CuBLAS].freeze

      @primaries = {}

      class << self
        # Whether a function must see that its fiber has entered. With one GPU, some that are given a handle need not.
        def needed_by?(function)
          return false if function.traits[:no_context]

          !SELF_RELIANT.include?(function.library.name) || !function.parameters.first&.handle? ||
            Curium.devices.count { !_1.cpu? } > 1
        end

        # Makes the primary context of the fiber's GPU current. Without a GPU, it leaves the call to report that.
        def enter
          Compiling.refuse("a raw CUDA call",
                           "make it before or after the call, or launch your kernel through a Program")
          Thread.current[ENTERED] = true
          wanted = primary([Curium.device.index, 0].max)
          current = CUDA::Driver.cuCtxGetCurrent
          CUDA::Driver.cuCtxSetCurrent(wanted) if current.null? || (current != wanted && primary_of_another?(current))
        rescue CUDA::Error
          nil
        end

        # For a call that failed for want of a context, or of cuInit.
        # @return [Boolean] whether to try it again
        def recover
          return false if Thread.current[RECOVERING]

          begin
            Thread.current[RECOVERING] = true
            CUDA::Driver.cuInit(0)
            enter if CUDA::Driver.cuCtxGetCurrent.null?
            true
          rescue CUDA::Error
            false
          ensure
            Thread.current[RECOVERING] = nil
          end
        end

        # Curium.with_device for an argument's conversion, which must not undo a cudaSetDevice.
        # @return the block's value
        def aside_on(device, &)
          entered = Thread.current[ENTERED]
          Curium.with_device(device, &)
        ensure
          Thread.current[ENTERED] = entered
        end

        # @return [Device] that of the current context
        def device = Devices.at(CUDA::Driver.cuCtxGetDevice)

        # @raise [DeviceError] unless the array is on the current context's GPU
        def check_device(array)
          current = CUDA::Driver.cuCtxGetCurrent
          return if current.null? || current == primary(array.device.index) || array.device == device

          raise DeviceError, "the array is on #{array.device}, but the call is for #{device}; use to or with_device"
        end

        private

        # Like the library, it never releases one.
        def primary(index)
          @primaries[index] ||= begin
            CUDA::Driver.cuInit(0)
            CUDA::Driver.cuDevicePrimaryCtxRetain(CUDA::Driver.cuDeviceGet(index))
          end
        end

        def primary_of_another?(context)
          index = CUDA::Driver.cuCtxGetDevice
          CUDA::Driver.cuDevicePrimaryCtxGetState(index).last == 1 && context == primary(index)
        end
      end
    end
  end
end
