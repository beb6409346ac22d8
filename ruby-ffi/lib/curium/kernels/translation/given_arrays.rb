# frozen_string_literal: true

module Curium
  module Kernels
    # The elements of NArrays, and the accesses to those that the block captures.
    module GivenArrays
      ATOMIC_TYPES = %i[Int32 Int64 UInt32 UInt64 SFloat DFloat].freeze
      LARGEST = Types::INTEGERS[:Int64].end
      # For each method, its instruction and how many values follow the indices.
      ACCESSES = {
        "[]": [:load, 0], "[]=": [:store, 1], atomic_add: [:atomic_add, 1], atomic_min: [:atomic_min, 1],
        atomic_max: [:atomic_max, 1], atomic_compare_exchange: [:atomic_compare_exchange, 2]
      }.freeze

      private

      # @param variable [Variable] of an element type
      # @return the number that Ruby has for the element
      def element(variable)
        type = variable.type
        part = Types::PARTS[type]
        return complex(*%i[real imag].map { element(@builder.apply(_1, type, variable, result: part)) }) if part
        return @builder.convert(variable, Types::WIDENED.fetch(type, type)) unless exact?
        return @builder.convert(variable, :DFloat) if variable.kind == :float

        @builder.convert(variable, :Int64).tap do |number|
          @flow.fail_if(dispatch(number, :<, Known.new(0)), RangeError, "an Integer overflows") if type == :UInt64
        end
      end

      # @return [Variable] the value as an element of that type
      def as_element(value, type)
        each_case(value) do |one|
          mismatch(TypeError, "#{description_of(one)} cannot be an element of #{type}") unless element_of?(one, type)
          Types::PARTS.key?(type) ? complex_element(one, type) : real_element(one, type)
        end
      end

      def element_of?(value, type)
        case sort_of(value)
        when :integer, :float then true
        when :complex then Types::PARTS.key?(type)
        when :boolean then !exact?
        else false
        end
      end

      def complex_element(value, type)
        part = Types::PARTS[type]
        parts = value.is_a?(Composite) ? value.parts : [value, Known.new(0)]
        @builder.apply(:make_complex, part, *parts.map { as_element(_1, part) }, result: type)
      end

      def real_element(value, type)
        check_fit(value, Types::INTEGERS[type]) if exact? && Types::INTEGERS.key?(type)
        own = @flow.common_type(value, value) unless Types::FLOATS.include?(type) && value.is_a?(Known)
        @builder.convert(own ? @builder.convert(value, own) : value, type)
      end

      def check_fit(value, range)
        return call_library(value, :check_truncation) if value.kind == :float

        { "<": range.begin, ">": [range.end, LARGEST].min }.each do |comparison, bound|
          @flow.fail_if(dispatch(value, comparison, Known.new(bound)), RangeError, "it does not fit")
        end
      end

      # @return [nil] if the method is no access
      def indexed(array, message)
        return unless (access = ACCESSES[message.name])

        kind, value_count = access
        refuse("`#{message.name}` with no value") if message.arguments.size < value_count
        indices = message.arguments.dup
        values = indices.pop(value_count)
        access(array, Known.new(kind), dispatch(array, :indices_for, tuple(indices)), *values)
      end

      def axis_count(array) = Known.new(array.memory.rank)

      def axis_length(array, axis) = @builder.emit(:length, @builder.variable(:Int64), [], array.memory, axis.object)

      # @param kind [Known] the name of an instruction
      # @param indices [Composite] an Integer for each axis
      def access(array, kind, indices, *values)
        memory = array.memory
        check_write(memory, kind.object) unless kind.object == :load
        operands = indices.parts.map { index_of(_1) } + values.map { as_element(_1, memory.type) }
        target = @builder.variable(memory.type) unless kind.object == :store
        @builder.emit(kind.object, target, operands, memory, failures_for(array))
        target ? element(target) : values.last
      end

      def failures_for(array)
        name = array.reading.arguments.last.then { _1.is_a?(Symbol) && _1 != :itself ? "`#{_1}`" : "an array" }
        Array.new(array.memory.rank) { @flow.failure(IndexError, "index ", " is outside axis #{_1} of #{name}") }
      end

      def check_write(memory, kind)
        refuse("a write to an array", "use Curium.parallel") unless @mode == :parallel
        return if kind == :store || ATOMIC_TYPES.include?(memory.type)

        refuse("`#{kind}` on #{memory.type}", "use one of #{ATOMIC_TYPES.join(', ')}")
      end

      # @return [Variable] an Int64. A larger index stays outside.
      def index_of(value)
        each_case(value) do |one|
          mismatch(TypeError, "an index must be an Integer, not #{description_of(one)}") unless real?(one)
          index = dispatch(one, :to_i)
          index = dispatch(index, :clamp, NOTHING, Known.new(LARGEST)) if @flow.common_type(index, index) == :UInt64
          @builder.convert(index, :Int64)
        end
      end
    end
  end
end
