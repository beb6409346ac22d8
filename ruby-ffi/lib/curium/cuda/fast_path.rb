# frozen_string_literal: true

require_relative "guards"

module Curium
  module RawCalls
    # Writes a function's method. It tests the arguments in line, and calls ffi at once if they are all plain numbers,
    # enums and pointers. Anything else is left to an Invocation, which does the same and more, in microseconds.
    #
    #   def cuCtxSetLimit(a0, a1)
    #     Context.enter unless Thread.current[:curium_context]
    #     if begin true if (c0 = C0[a0]) && a1 | 0x3fffffffffffffff == 0x3fffffffffffffff
    #        rescue NoMethodError, TypeError, RangeError
    #        end
    #       return :CUDA_SUCCESS if (status = C1.call(c0, a1)) == 0
    #       C3.to_ruby(C2.check_status(status, [c0, a1]))
    #     else
    #       C2.call([a0, a1])
    #     end
    #   end
    class FastPath
      using Guards::Addresses

      READERS = %i[int8 int16 int32 int64 uint8 uint16 uint32 uint64 float double pointer]
                .to_h { [FFI.find_type(_1), "read_#{_1}"] }.freeze

      # Memory for outputs, each piece followed by its address.
      def self.slots(count) = Array.new(count) { FFI::MemoryPointer.new(:uint64) }.flat_map { [_1, _1.address] }

      def initialize(function)
        @function = function
        @scope = Module.new
        @names = {}.compare_by_identity
      end

      # @return [UnboundMethod]
      def to_method
        @function.native
        @scope.module_eval(["def #{@function.name}(#{signature})", *body, "end"].join("\n"),
                           "<internal:#{@function.name}>")
        @scope.instance_method(@function.name)
      end

      # @return [String] a constant that the source can refer to the object by
      def name_for(object) = @names[object] ||= "C#{@names.size}".tap { @scope.const_set(_1, object) }

      private

      # +count+ stays nil when every argument is given. Unlike a splat, this makes no Array.
      def signature
        required = @function.inputs.size
        Array.new(@function.parameters.size) { _1 < required ? "a#{_1}" : "a#{_1} = (count ||= #{_1})" }.join(", ")
      end

      def body
        lines = Context.needed_by?(@function) ? ["Context.enter unless Thread.current[:#{Context::ENTERED}]"] : []
        return lines + form(@function.parameters) if @function.outputs.empty?

        [*lines, "if count == #{@function.inputs.size}", *form(@function.inputs),
         "elsif count", "#{name_for(@function)}.refuse_count(count)", "else", *form(@function.parameters), "end"]
      end

      def form(given)
        general = "#{name_for(@function)}.call([#{Array.new(given.size) { "a#{_1}" }.join(', ')}])"
        guards = Guards.new(given, self, arrays: Effects.by_handle?(@function))
        omitted = @function.parameters - given
        tests = guards.tests
        return [general] unless tests && omitted.all? { simple?(_1) } && !Effects.remembered?(@function)

        tests << Guards::HOST_SCALARS if omitted.any?(&:scalar?)
        lines = omitted.empty? ? whole_call(given.map { guards.value(_1) }) : with_outputs(guards)
        return lines if tests.empty?

        ["if begin true if #{tests.join(' && ')}", "rescue NoMethodError, TypeError, RangeError", "end",
         *lines, "else", general, "end"]
      end

      def simple?(output) = !output.length && READERS.key?(output.type.element&.native)

      # The memory is borrowed for each call, since another thread, fiber or finalizer may make the same one meanwhile.
      # It is cleared for a call that may leave some of several outputs unwritten.
      def with_outputs(guards)
        outputs = @function.outputs
        arguments = @function.parameters.map { _1.output? ? "slots[#{(2 * outputs.index(_1)) + 1}]" : guards.value(_1) }
        slots = Array.new(outputs.size) { "slots[#{2 * _1}]" }
        values = outputs.zip(slots).map { |output, slot| read(output.type.element, slot) }
        idle = name_for([])
        ["slots = #{idle}.pop || FastPath.slots(#{slots.size})", *(slots.map { "#{_1}.clear" } unless slots.one?),
         "(status = #{call(arguments)}) == 0 or #{check_status(arguments)}",
         "value = #{values.join(', ')}", "#{idle} << slots", "value"]
      end

      def whole_call(arguments)
        return [converted(@function.result, call(arguments))] unless @function.checked?

        ["return #{@function.result.to_ruby(0).inspect} if (status = #{call(arguments)}) == 0",
         converted(@function.result, check_status(arguments))]
      end

      def call(arguments) = "#{name_for(@function.native)}.call(#{arguments.join(', ')})"
      def check_status(arguments) = "#{name_for(@function)}.check_status(status, [#{arguments.join(', ')}])"

      def read(type, slot) = converted(type, "#{slot}.#{READERS[type.native]}")

      def converted(type, source)
        type.is_a?(Types::Enum) || type.is_a?(Types::Address) ? "#{name_for(type)}.to_ruby(#{source})" : source
      end
    end
  end
end
