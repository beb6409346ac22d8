# frozen_string_literal: true

require_relative "ragged"

module Curium
  # Makes arrays from nested Ruby Arrays. As in Numo, a Range stands for its elements, an NArray for
  # its rows, and short rows are padded with zeros.
  module Nested
    class << self
      # @param shape [Array<Integer>, nil] a shape to pad or cut the rows to, in place of their own
      def to_narray(rows, type, device, shape = nil)
        rows = Compiling::NestedNumbers.as_arrays(rows, type, device) if Compiling.active?
        stacked = stack(Ragged.checked(rows), type, device) if first_array(rows)
        return stacked if stacked && [nil, stacked.shape].include?(shape)

        packed = pack_regular(rows, type, shape) || pack_any(Ragged.expand(Ragged.checked(rows)), type, shape)
        upload(*packed, type, device)
      end

      # The rows as an operand beside an array of a type, in which every number keeps its value.
      # @return [NArray, Values::List]
      def to_operand(rows, type, device)
        leaves = leaves_of(rows)
        is_plain = leaves.grep(NArray).all?(type.array_class) && type.takes?(leaves.grep(Numeric))
        return to_narray(rows, type, device) if is_plain

        Values::List.new(to_narray(rows, ElementType.of(class_beside(type, leaves)), device))
      end

      # @param elements [Array] one number for each element, in row-major order
      def from_elements(elements, shape, type, device)
        upload(shape, type.pack(elements.map { element(_1, type) }), type, device)
      end

      # @return [NArray, nil] the first of the rows' leaves, if that is an array of numbers
      def first_array(rows)
        leaf = shape_of_first(rows).reduce(rows) { |row, _| row.first }
        leaf if leaf.is_a?(NArray) && !leaf.__send__(:holds_objects?)
      end

      def shape_of(rows) = Ragged.extent(Ragged.expand(Ragged.checked(rows)))

      # The class that NArray.cast picks for the elements.
      def class_of(rows)
        leaves = leaves_of(rows)
        classes = leaves.grep(NArray).map(&:class).uniq
        numbers = classes.empty? ? leaves : leaves.grep_v(NArray)
        classes << class_of_numbers(numbers) if classes.empty? || !numbers.empty?
        classes.reduce(:upcast)
      end

      # @return [Array] the numbers and arrays in the rows
      def leaves_of(rows)
        leaves = Ragged.checked(rows).flatten
        leaves.all?(Numeric) ? leaves : leaves.flat_map { Ragged.elements_of(_1) }
      end

      private

      def upload(shape, memory, type, device)
        Transfer.upload(memory, shape, type.carrier, device).cast_to(type.array_class)
      end

      # Floats take +nil+, and Integers of any size.
      def class_beside(type, leaves)
        natural = class_of(leaves)
        return DFloat if natural < Methods::Objects
        return natural unless type.inexact? && natural < Methods::Integers

        leaves.none?(nil) && ElementType.of(natural).takes?(leaves.grep(Numeric)) ? natural : DFloat
      end

      # Rows of one shape, joined without leaving the device. Else nil.
      def stack(rows, type, device)
        return unless rows.all? { _1 in NArray | Array } && rows.none?(Methods::Objects)

        parts = rows.map { _1.is_a?(Array) ? to_narray(_1, type, device) : _1.to(device) }
        type.array_class.concatenate(parts.map { _1.expand_dims(0) }) if parts.map(&:shape).uniq.one?
      end

      def class_of_numbers(numbers)
        numbers = Compiling::NestedNumbers.examples(numbers) if Compiling.active?
        numeric = numbers.grep(Numeric)
        return RObject if numeric.size < numbers.size && numbers.any? { object?(_1) }

        refuse_numo if numeric.size < numbers.size && numbers.any? { RealNumo.array?(_1) }
        class_of_numeric(numeric, numbers)
      end

      def object?(leaf) = !((leaf in Numeric | true | false | nil) || RealNumo.array?(leaf))

      def refuse_numo = raise(TypeError, "an Array cannot hold the real Numo's arrays; cast each, or use NArray.stack")

      def class_of_numeric(numeric, numbers)
        return DComplex if numeric.any?(Complex)
        return numbers.empty? ? Int32 : Bit if numeric.empty?
        return DFloat unless numeric.all?(Integer)

        extremes = numeric.minmax
        [Int32, Int64, UInt64].find { ElementType.of(_1).takes?(extremes) } || Int64
      end

      # The common case, with no Ruby code run per element: equal rows of plain numbers. Else nil.
      def pack_regular(rows, type, wanted)
        shape = shape_of_first(rows)
        return if wanted && wanted != shape

        shape.drop(1).each do |length|
          return nil unless rows.all? { _1.is_a?(Array) && _1.size == length }

          rows = rows.flatten(1)
        end
        [shape, type.pack(rows)] unless type.inexact? && rows.any?(NArray) # ffi would call its to_f
      rescue TypeError
        nil
      end

      def shape_of_first(rows)
        shape = []
        while rows.is_a?(Array)
          Ragged.check_depth((shape << rows.size).size)
          rows = rows.first
        end
        shape.tap { Ragged.check_size(shape) }
      end

      def pack_any(rows, type, shape)
        shape ||= Ragged.extent(rows)
        Ragged.check_size(shape)
        pack_regular(rows, type, shape) || [shape, type.pack(Ragged.pad(rows, shape).map { element(_1, type) })]
      end

      def element(value, type)
        number = type.number_for(value)
        number = number.extract if number.is_a?(NArray)
        raise TypeError, "#{Shown[value]} cannot be an element of #{type.name}" unless number.is_a?(Numeric)
        return number unless type.bit?

        number.zero? ? 0 : 1
      end
    end
  end
  private_constant :Nested
end
