# frozen_string_literal: true

module Curium
  # An ordered queue of work on one device, which may overlap with others. An array may be used and freed on any stream
  # of its device, and Curium orders that. On the CPU, all work is done by the time its call returns.
  class Stream
    class << self
      # @param device [Device, String, Symbol]
      # @return [Stream] where the device's work goes outside every {#use}
      def default(device = Curium.device)
        device = Devices.find(device)
        (@defaults ||= {})[device] ||= allocate.__send__(:attach, :curium_stream_default, device)
      end

      # @param device [Device, String, Symbol]
      # @return [Stream] where this fiber's work on the device goes now
      def current(device = Curium.device)
        chosen = Thread.current[:curium_stream]
        chosen&.device == Devices.find(device) ? chosen : default(device)
      end
    end

    # @return [Device] the device that does its work
    attr_reader :device

    # A new stream on a device.
    # @param device [Device, String, Symbol]
    def initialize(device = Curium.device)
      attach(:curium_stream_new, Devices.find(device))
    end

    # Makes this the fiber's stream, and its device the current one, during the block. Work goes to the stream that
    # is current when it is evaluated, so the arrays in the block's value are evaluated before it ends.
    # @return the block's value
    def use
      Interrupts.with_fiber_variable(:curium_stream, self) do
        Curium.with_device(device) { Results.evaluate(yield self) }
      end
    end

    # @return [Event] the point after all that has been started on the stream so far
    def record = Event.new.record(self)

    # Makes the stream's later work follow an event, or all that another stream has been given so far.
    # The host does not wait for a GPU's stream.
    # @param earlier [Event, Stream]
    # @return [self]
    def wait(earlier)
      case earlier
      when Stream then return wait(earlier.record)
      when Event then earlier.__send__(:with_id) { |call, event| call.invoke(:curium_stream_wait, id, event) }
      else raise TypeError, "a stream waits for an Event or a Stream, not #{Shown[earlier]}"
      end
      self
    end

    # Waits for all that has been started on the stream.
    # @return [self]
    def synchronize = tap { record.synchronize }

    # @return [FFI::Pointer] the CUstream, which lasts as long as this object; null on the CPU
    def to_ptr = @to_ptr ||= Call.open { |call| call.pointer(:curium_stream_native, id) }

    def inspect = "#<#{self.class} on #{device}>"

    private

    def id = @owner.id

    def attach(function, device)
      @device = device
      @owner = Call.open { |call| call.object(function, device.index) }
      self
    end
  end
end
