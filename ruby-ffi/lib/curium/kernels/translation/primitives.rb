# frozen_string_literal: true

module Curium
  module Kernels
    # The functions that have no code in Ruby. The library may call them all, and users' code those that are Ruby's.
    module Primitives
      RUBYS = %i[block_given? lambda proc raise fail].freeze
      LIBRARYS = %i[device convert like choose fail_if refuse_here known? exact_mode? firm_of part make_complex class_of
                    truth_of enumerate send_to random_bits fixed unrolled element_at set_element array_size joined
                    axis_count axis_length access same? sorted unsigned_64? unsigned_float? inexact?
                    with_position frozen_array margin_of].freeze
      # SplitMix64 (Steele, Lea and Flood, 2014): its increment, and each shift and multiplier of its mixing function.
      GOLDEN_GAMMA = 0x9E3779B97F4A7C15
      MIXING = [[30, 0xBF58476D1CE4E5B9], [27, 0x94D049BB133111EB], [31, nil]].freeze

      private

      def primitive?(name) = RUBYS.include?(name) || (frame.library? && LIBRARYS.include?(name))

      def primitive(message)
        case message.name
        when :block_given? then Known.new(frame.home.then { _1.is_a?(Frame) && !_1.block.nil? })
        when :lambda, :proc then closure_for(message)
        when :raise, :fail then raise_error(message.arguments)
        else __send__(message.name, *message.arguments, *[message.block].compact) || NOTHING
        end
      end

      def closure_for(message)
        refuse("`#{message.name}` without a literal block") unless message.block.is_a?(Closure)
        message.block.dup.tap { _1.is_lambda ||= message.name == :lambda }
      end

      def raise_error(arguments)
        given = arguments.map { _1.is_a?(Known) ? _1.object : _1 }
        error = (given.first in Class) && given.first <= Exception ? given.shift : RuntimeError
        refuse("this `raise`", "give it a class, a literal String, or both") unless given in [] | [String]
        @flow.fail_if(Known.new(true), error, given.first || error.to_s)
      end

      # One of the device's operations, on numbers of one or two kinds.
      def device(operation, *operands)
        operands.each { mismatch(TypeError, "a real number is needed, not #{description_of(_1)}") unless real?(_1) }
        name = operation.object
        marked(name, @builder.apply(name, number_type(operands.first, operands.last), *operands))
      end

      def convert(value, type) = @builder.convert(value, type.object)

      # The number, in the type of the other.
      def like(value, other) = @builder.convert(value, number_type(other, other))

      # As <tt>condition ? first : second</tt>, but with no branch if the two are numbers of one kind.
      def choose(condition, *values)
        return values[condition.object ? 0 : 1] if condition.is_a?(Known)

        are_alike = values.all? { real?(_1) } && values[0].kind == values[1].kind
        return @builder.where(condition, number_type(*values), *values) if are_alike

        @flow.switch([-> { condition }, nil]) { values[_1] }
      end

      def fail_if(condition, error, text, offender = nil, after = nil)
        @flow.fail_if(truth(condition), error.object, text.object, offender, after&.object)
        nil
      end

      def refuse_here(*texts) = refuse(*texts.map(&:object))

      def known?(value) = Known.new(value.is_a?(Known))

      def unsigned_64?(value) = Known.new(Types.of(value) == :UInt64)

      def unsigned_float?(value) = Known.new(value.is_a?(Variable) && @builder.unsigned_float?(value.number))

      def exact_mode? = Known.new(exact?)

      def firm_of(value) = firm(value)

      # @param position [Known] among a composite's parts, or +:detail+
      def part(value, position) = position.object == :detail ? Known.new(value.detail) : value.parts[position.object]

      # Ruby yields these as two values to some methods' blocks, and as one Array to others'.
      def with_position(*parts) = Composite.new(:array, parts, :with_position, frame.site)

      def make_complex(*parts) = complex(*parts)

      def class_of(value) = Known.new(sort_class(value))

      # Of values that are neither numbers nor Arrays.
      def same?(value, other)
        @flow.split(other) do |one|
          is_decided = [value, one].all? { _1 in Known[nil | Symbol | Module, _] } || sort_of(value) != sort_of(one)
          is_decided ? Known.new(value == one) : refuse("a comparison of #{description_of(value)}")
        end
      end

      def truth_of(value) = truth(value)

      # Calls the method that an Enumerator stands for.
      def enumerate(enumerator, block)
        name, *keywords = enumerator.detail
        receiver, *arguments = enumerator.parts
        named = keywords.zip(arguments.pop(keywords.size)).to_h
        deliver(receiver, Calls::Message.new(name, arguments, named, block))
      end

      def send_to(receiver, name, *arguments)
        refuse("a method's name that is not a literal Symbol") unless name in Known[Symbol, _]
        dispatch(receiver, name.object, *arguments)
      end

      # The first slot has the state of each point's generator.
      def random_bits
        refuse("random numbers") if exact?
        apply = ->(operation, value, constant) { @builder.apply(operation, :UInt64, value, Known.new(constant)) }
        MIXING.reduce(slots[0] = apply[:add, slots[0], GOLDEN_GAMMA]) do |bits, (shift, multiplier)|
          mixed = @builder.apply(:bit_xor, :UInt64, bits, apply[:shift_right, bits, shift])
          multiplier ? apply[:multiply, mixed, multiplier] : mixed
        end
      end

      # @return [Known] the Integer, which must be part of the code. It starts again if that would make it so.
      def fixed(value)
        return value if value in Known[Integer, _]

        unroll_for(value)
        paths = @builder.roots_of(value).filter_map { @readings.at(@builder.inputs[_1]&.source)&.path } - @hints.pins
        refuse("an Array whose size is not a constant or a captured Integer") if paths.empty?
        @hints.pins.concat(paths)
        restart
      end
    end
  end
end
