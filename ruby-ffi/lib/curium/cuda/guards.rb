# frozen_string_literal: true

require_relative "boxes"

module Curium
  module RawCalls
    # The Ruby source of a quick test that a call's arguments, +a0+ and on, are all plain. It is falsy, or raises, if
    # one is not. A method call costs a tenth of all that a raw call may add, so it makes as few as it can.
    class Guards
      FIXNUM_MASK = (2**62) - 1
      HOST_SCALARS = "(Handles::DEVICE_SCALARS.empty? || !Handles::DEVICE_SCALARS[c0])"

      # Lets one call both recognise a pointer and take its address.
      module Addresses
        refine(Object) { def address = nil }
      end

      # @param scope [FastPath] names the objects that the source refers to
      # @param arrays [Boolean] whether an array is plain while the handle in +a0+ has the default stream
      def initialize(parameters, scope, arrays:)
        @arrays = arrays
        @scope = scope
        @parameters = parameters
        @integers, @others = parameters.each_with_index.partition { |parameter, _| parameter.type in Types::Integral }
      end

      # @return [Array<String>, nil] the parts of the test; nil if some parameter has no plain arguments
      def tests
        conversions = @others.map { |parameter, index| conversion(parameter, "a#{index}", "c#{index}") }
        conversions.map { "(#{_1})" } + integer_tests if conversions.all?
      end

      # @return [String] what ffi is to be passed, once the test has held
      def value(parameter) = "#{parameter.type.is_a?(Types::Integral) ? 'a' : 'c'}#{@parameters.index(parameter)}"

      private

      # Integers of one type are tested together, and one by one only if some are negative. Of the numbers, only an
      # Integer has "|". Flags are often Symbols, which should not cost an exception.
      def integer_tests
        flags = @integers.filter_map { |parameter, index| "Integer === a#{index}" if parameter.name.match?(/flags/i) }
        flags + @integers.group_by { |parameter, _| parameter.type.range }.map do |range, group|
          variables = group.map { |_, index| "a#{index}" }
          mask = [range.end, FIXNUM_MASK].min
          signed = variables.map { "(#{fits(_1, mask)} || #{_1} | #{mask} == -1)" }.join(" && ")
          "(#{fits(variables.join(' | '), mask)}#{" || #{signed}" if range.begin.negative?})"
        end
      end

      def fits(bits, mask) = "#{bits} | #{mask} == #{mask}"

      # Each of these tests the argument +a+, and leaves what ffi is to be passed in +c+.
      def conversion(parameter, a, c)
        case (type = parameter.type)
        when Types::DeviceAddress then "(#{c} = #{a}.address) || #{fits(a, FIXNUM_MASK)} && (#{c} = #{a})"
        when Types::Real then "(Float === #{a} || Integer === #{a}) && (#{c} = #{a})"
        when Types::Enum then "#{c} = #{@scope.name_for(numbers_of(type))}[#{a}]"
        when Types::Record then "#{struct(type, a)} && (#{c} = #{a})"
        when Types::Handle then handle(type, a, c)
        when Types::Address then address(parameter, a, c)
        end
      end

      def numbers_of(enum) = enum.values.merge(enum.values.values.to_h { [_1, _1] }).compare_by_identity
      def pointer(a, c, often_nil: true) = "(#{c} = #{a}#{'&' if often_nil}.address) || (#{c} = #{a}.nil? && 0)"
      def struct(type, a) = "#{@scope.name_for(type.public_form)} === #{a} && #{a}.borrowed.empty?"

      def handle(type, a, c)
        return "(#{c} = #{a}.address) && !Handles::ARRAYS[#{c}]" if type.carries?
        return pointer(a, c, often_nil: false) unless type.stream?

        "#{pointer(a, c)} || Stream === #{a} && (#{c} = #{a}.to_ptr.address) != 0"
      end

      def address(parameter, a, c)
        element = parameter.type.element
        case parameter.role
        when :boxed then nil
        when :scalar then parameter.type.const? && element&.number? ? scalar(Boxes.of(element), a, c) : pointer(a, c)
        when :device then "#{pointer(a, c, often_nil: false)}#{array(parameter, a, c)}"
        else "#{pointer(a, c)}#{struct_pointer(element, a, c)}"
        end
      end

      def struct_pointer(element, a, c)
        " || #{struct(element, a)} && (#{c} = #{a}.to_ptr.address)" if element.is_a?(Types::Record)
      end

      def array(parameter, a, c)
        return if !@arrays || parameter.typed_by

        handle = value(@parameters.first)
        " || !Handles::STREAMS[#{handle}] && !Handles::HOST_GENERATORS[#{handle}] && " \
          "(#{c} = #{@scope.name_for(parameter)}.address_of(#{a}))"
      end

      # The box has a variable of its own, which keeps it through the call.
      def scalar(boxes, a, c)
        boxed = "#{HOST_SCALARS} && (#{c} = #{a}_box.address)"
        "(#{a}_box = #{@scope.name_for(boxes.known)}[#{a}]) ? #{boxed} : " \
          "(#{c} = #{a}.address) || (#{a}_box = #{@scope.name_for(boxes)}.add(#{a})) && #{boxed}"
      end
    end
  end
end
