# frozen_string_literal: true

require_relative "launch"

module Curium
  class Program
    # Owns a curium_kernel, and gives each call of it a Launch that no other thread or fiber is using.
    class Launcher
      # @return [UnboundMethod] what {Kernel#call} describes, for any object. Its arity is the kernel's, so that a call
      #   allocates nothing.
      attr_reader :entry

      # @param gpu [Device, nil] nil for OpenCL
      def initialize(owner, gpu)
        @owner = owner
        @gpu = gpu
        @may_write = Call.open do |call|
          count = call.int32(:curium_kernel_parameter_count, owner.id)
          Array.new(count) { call.int32(:curium_kernel_may_write, owner.id, _1) == 1 }
        end
        @launch_class = Launch.for(@may_write)
        @entry = entry_with(@may_write.each_index.map { "a#{_1}, " }.join)
      end

      def signature = Call.open { |call| Values.take_string(call.pointer(:curium_kernel_signature, @owner.id)) }

      def new_launch = @launch_class.new(@owner.id, @may_write.size)

      def checked_stream(stream)
        raise TypeError, "a kernel runs on a Stream, not #{Shown[stream]}" unless stream.is_a?(Stream)
        return stream if @gpu.nil? || stream.device == @gpu

        raise DeviceError, "#{signature}: the stream is on #{stream.device}, but the kernel is on #{@gpu}"
      end

      private

      def entry_with(parameters)
        holder = Module.new
        holder.const_set(:LAUNCHER, self)
        holder.const_set(:IDLE, [])
        holder.module_eval(<<~RUBY, __FILE__, __LINE__ + 1)
          def call(#{parameters}grid: nil, block: nil, shared_memory: 0, stream: nil) # call(a0, a1, grid: nil, ...)
            stream = stream ? LAUNCHER.checked_stream(stream) : Thread.current[:curium_stream]
            (launch = IDLE.pop || LAUNCHER.new_launch).start(#{parameters}grid, block, shared_memory, stream) # (a0, a1, ...)
          ensure
            IDLE << launch if launch
          end
        RUBY
        holder.instance_method(:call)
      end
    end
    private_constant :Launcher
  end
end
