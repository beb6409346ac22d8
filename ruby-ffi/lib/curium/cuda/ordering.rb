# frozen_string_literal: true

require_relative "handles"

module Curium
  module RawCalls
    # Orders a call's work on arrays with the current Curium stream, in both directions, without making the host wait.
    module Ordering
      # CUDA itself orders the legacy default stream with Curium's.
      LEGACY = [0, 1].freeze

      # NCCL starts a group's work when the group is closed. This fiber-local has a list of what to order then, for
      # each group that is open.
      GROUPS = :curium_groups

      class << self
        # @param stream [FFI::Pointer, nil] where the block's work goes
        # @param arrays [Array<NArray>] what that work uses
        # @return the block's value
        def around(stream, arrays)
          return yield if capture(stream, arrays)

          own = legacy?(stream) ? [] : streams_of(arrays).reject { _1.to_ptr == stream || capturing?(_1) }
          own.each { follow(stream, _1) }
          begin
            yield
          ensure
            groups.empty? ? own.each { follow(_1, stream) } : groups.first << [own, stream, arrays]
          end
        end

        # For work on streams that cannot be named.
        def finish(arrays) = streams_of(arrays).each { CUDA::Driver.cuStreamSynchronize(_1) }

        def captured?(stream) = !legacy?(stream) && capturing?(stream)

        def open_group = groups << []

        def close_group = groups.pop&.each { |own, stream, _arrays| own.each { follow(_1, stream) } }

        private

        def groups = Thread.current[GROUPS] ||= []

        def streams_of(arrays) = arrays.map(&:device).uniq.reject(&:cpu?).map { Stream.current(_1) }

        def legacy?(stream) = LEGACY.include?(stream.to_i)

        def capturing?(stream) = CUDA::Driver.cuStreamIsCapturing(stream) != :CU_STREAM_CAPTURE_STATUS_NONE

        # Captured work does not run yet. Its graph keeps the arrays, and is ordered when it is launched.
        def capture(stream, arrays)
          return false unless captured?(stream)

          status, _id, graph = CUDA::Driver.cuStreamGetCaptureInfo(stream)
          arrays.each { Handles.keep(graph.address, _1.object_id, [_1]) } if status == :CU_STREAM_CAPTURE_STATUS_ACTIVE
          true
        end

        # An event must be of the context of the stream that records it.
        def follow(later, earlier)
          CUDA::Driver.cuCtxPushCurrent(CUDA::Driver.cuStreamGetCtx(earlier))
          begin
            event = CUDA::Driver.cuEventCreate(CUDA::Driver::CU_EVENT_DISABLE_TIMING)
            CUDA::Driver.cuEventRecord(event, earlier)
          ensure
            CUDA::Driver.cuCtxPopCurrent
          end
          CUDA::Driver.cuStreamWaitEvent(later, event, 0)
        ensure
          CUDA::Driver.cuEventDestroy(event) if event
        end
      end
    end
  end
end
