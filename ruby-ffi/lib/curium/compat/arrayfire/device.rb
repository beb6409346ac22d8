# frozen_string_literal: true

module ArrayFire
  # The devices, numbered from 0: the GPUs, and then the CPU.
  module Device
    class << self
      # rubocop:disable Naming/AccessorMethodName -- these are arrayfire-rb's names

      # @return [Integer]
      def get_device_count = all.size

      # @return [Integer] where new arrays are made: on the device of {set_device}, or else on Curium's current one
      def get_device = all.index(current)

      # Chooses the device of this fiber's new arrays.
      # @return [true]
      def set_device(id)
        Thread.current[:arrayfire_device] = find(id)
        true
      end

      # rubocop:enable Naming/AccessorMethodName

      # @return [true] as every device has double precision
      def get_dbl_support(id) = find(id).then { true }

      # Starts the devices.
      # @return [true]
      def init = current.then { true }

      # Waits for all the work that has been started.
      # @param id [Integer] a device, or -1 for the current one
      # @return [true]
      def sync(id = -1)
        Curium::Stream.current(id == -1 ? current : find(id)).synchronize
        true
      end

      # Prints {info_string}.
      # @return [nil]
      def info = puts(info_string)

      # @return [String] the release, and a line for each device; the current one's number is in brackets
      def info_string(_verbose = nil)
        lines = all.each_with_index.map do |device, id|
          "#{device == current ? "[#{id}]" : "-#{id}-"} #{describe(device).first}#{memory_of(device)}\n"
        end
        "ArrayFire v#{VERSION} (#{describe(current)[1]}, Curium #{Curium::VERSION})\n#{lines.join}"
      end

      # @return [Array<String>] the current device's name, platform, toolkit and compute capability
      def device_info = describe(current)

      # Frees the memory of arrays that are no longer reachable.
      # @return [nil]
      def device_gc = GC.start

      private

      def all = Curium.devices.rotate
      def current = Thread.current[:arrayfire_device] || Curium.device

      def find(id)
        (all[id] if id.is_a?(Integer) && id >= 0) or
          raise ArgumentError, "there is no device #{id.inspect}; they are numbered from 0 to #{all.size - 1}"
      end

      def driver = Curium::CUDA::Driver

      def describe(device)
        return ["CPU", "CPU", "Curium #{Curium::VERSION}", "0.0"] if device.cpu?

        gpu = driver.cuDeviceGet(device.index)
        major, rest = driver.cuDriverGetVersion.divmod(1000)
        parts = %i[CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR]
        compute = parts.map { driver.cuDeviceGetAttribute(_1, gpu) }
        [driver.cuDeviceGetName(256, gpu), "CUDA", "v#{major}.#{rest / 10}", compute.join(".")]
      end

      def memory_of(device)
        ", #{driver.cuDeviceTotalMem(driver.cuDeviceGet(device.index)) >> 20} MB" unless device.cpu?
      end
    end
  end
end
