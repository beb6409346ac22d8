# frozen_string_literal: true

module Curium
  module RawCalls
    # What calls have told the libraries' handles, by each handle's address, until it is destroyed. Not every library
    # can be asked.
    module Handles
      # rubocop:disable Style/MutableConstant -- the GVL makes each use atomic

      # The stream that a handle was set to, and what keeps that stream alive.
      STREAMS = {}
      # The arrays that a descriptor or a graph points to, each list under what a later call would replace it by.
      ARRAYS = {}
      # Handles whose scalars are on the device.
      DEVICE_SCALARS = {}
      # cuRAND's generators that write to the host's memory.
      HOST_GENERATORS = {}

      # rubocop:enable Style/MutableConstant

      class << self
        def keep(handle, slot, arrays) = (ARRAYS[handle] ||= {})[slot] = arrays

        # @return [Array<NArray>]
        def arrays(handle) = ARRAYS[handle]&.values&.flatten(1) || []

        def mode(handle, on_device:) = on_device ? DEVICE_SCALARS[handle] = true : DEVICE_SCALARS.delete(handle)

        def forget(handle) = [STREAMS, ARRAYS, DEVICE_SCALARS, HOST_GENERATORS].each { _1.delete(handle) }
      end
    end
  end
end
