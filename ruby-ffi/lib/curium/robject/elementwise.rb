# frozen_string_literal: true

module Curium
  module Methods
    # The element-wise operations of an RObject, which call the elements' own methods. An operand is an array, a
    # nested Array or any other object, and operands are broadcast together.
    module ObjectElementwise
      # By the library's names for them: the elements' method, which the array has too.
      OPERATORS = { add: :+, subtract: :-, multiply: :*, divide: :/, modulo: :%, power: :**, bit_and: :&, bit_or: :|,
                    bit_xor: :^, shift_left: :<<, shift_right: :>> }.freeze
      # Likewise, the array's method and the elements'.
      COMPARISONS = { equal: %i[eq ==], not_equal: %i[ne !=], less: %i[< <], less_equal: %i[<= <=], greater: %i[> >],
                      greater_equal: %i[>= >=] }.freeze
      METHODS = { **OPERATORS, **COMPARISONS.transform_values(&:first), nearly_equal: :nearly_eq }.freeze
      private_constant :OPERATORS, :COMPARISONS, :METHODS

      # @return [Symbol, nil] an RObject's method for one of the library's operations
      def self.method_for(operation) = METHODS[operation.name]

      # Applies this operator to each pair of elements. Booleans and a {Bit} give a Bit.
      OPERATORS.each_value do |name|
        define_method(name) do |other|
          return masked_by(other, name) if other.is_a?(Bit) && (name in :& | :| | :^) && booleans?

          deliver_beside(other, combined_with(other) { |x, y| x.public_send(name, y) })
        end
      end

      # Compares each pair of elements, and gives a {Bit}.
      COMPARISONS.each_value do |name, operator|
        define_method(name) { |other| compared_with(other) { |x, y| x.public_send(operator, y) } }
      end

      # Calls each element's method of this name, or for +trunc+, its +truncate+.
      { "-@": :-@, "~": :~, abs: :abs, floor: :floor, ceil: :ceil, trunc: :truncate, reciprocal: :reciprocal }
        .each { |name, method| define_method(name) { map(&method) } }

      { pow: :**, lt: :<, le: :<=, gt: :>, ge: :>= }.each { |name, operator| alias_method name, operator }

      # Calls each element's +round+, with these arguments.
      def round(...) = map { _1.round(...) }

      # Each element times itself.
      def square = map { _1 * _1 }

      # Each element compared with 0: -1, 0 or 1.
      def sign = map { _1 <=> 0 }

      # As in Numo, a view of the elements as they are.
      def conj = view
      alias conjugate conj
      alias im conj

      # @return [Bit] whether the elements differ by no more than a Float's rounding
      def nearly_eq(other) = compared_with(other) { |x, y| (x - y).abs <= (x.abs + y.abs) * Float::EPSILON * 2 }
      alias close_to nearly_eq

      # @return [Bit] whether each element is NaN
      def isnan = mask_where { nan_element?(_1) }

      # @return [Bit] whether each element is a finite number
      def isfinite = mask_where { _1.respond_to?(:finite?) && _1.finite? }

      # @return [Bit] whether each element is infinite
      def isinf = mask_where { infinity_of(_1) }

      # @return [Bit] whether each element is positive infinity
      def isposinf = mask_where { infinity_of(_1) == 1 }

      # @return [Bit] whether each element is negative infinity
      def isneginf = mask_where { infinity_of(_1) == -1 }

      # The quotients and the remainders, from each element's +divmod+.
      # @return [Array(RObject, RObject)]
      def divmod(other)
        pairs = combined_with(other) { |x, y| x.divmod(y) }
        [deliver_beside(other, pairs.map(&:first)), pairs.map(&:last)]
      end

      # Limits the elements. A bound that is +nil+ is no limit.
      # @raise [NArray::OperationError] if a lower bound is above its upper one
      def clip(least, most)
        raise ArgumentError, "clip: both bounds are nil" unless least || most

        deliver_result(combined_with(least, most) { |element, low, high| clipped_element(element, low, high) })
      end

      # Whether the shapes and all the elements are equal. With no axes, it equals its element.
      def ==(other)
        other = RObject.cast(other)
        shape == other.shape && flat_elements.zip(other.__send__(:flat_elements)).all? { |x, y| x == y }
      end

      def coerce(number) = [RObject.cast(number), self]

      # Computes each element with the block.
      # @yieldparam element [Object]
      # @return [RObject] of what the block gives
      def map(&) = block_given? ? deliver_result(new_objects(flat_elements.map!(&))) : to_enum(:map) { size }

      # As {#map}, with the indices of each element.
      # @yieldparam entry [Array] an element, then its index on each axis
      # @return [RObject]
      def map_with_index(&)
        block_given? ? deliver_result(new_objects(each_with_index.map(&))) : to_enum(:map_with_index) { size }
      end

      private

      def combined_with(*others, &)
        arrays = [self, *others.map { RObject.cast(_1) }]
        lengths = Positions.common_shape(arrays.map(&:shape))
        first, *rest = arrays.map { _1.__send__(:elements_filling, lengths) }
        new_objects(first.zip(*rest).map!(&), lengths)
      end

      def booleans? = flat_elements.all? { _1 in true | false | nil }

      # To Ruby, the 0 of a mask would be true.
      def masked_by(mask, operator)
        result = mask.public_send(operator, self)
        inplace? ? store(RObject.cast(result).map { _1 == 1 }) : result
      end

      # As in Numo, the result goes into the first operand that is marked +inplace+.
      def deliver_beside(other, result)
        (!inplace? && other.is_a?(RObject) ? other : self).__send__(:deliver_result, result)
      end

      # The mask is beside an operand of numbers, if there is one.
      def compared_with(other, &)
        target = other.is_a?(NArray) && !other.is_a?(RObject) ? other.device : Curium.device
        combined_with(other, &).__send__(:mask_where, target, &:itself)
      end

      def mask_where(target = Curium.device)
        type = ElementType.of(Bit)
        Transfer.upload(type.pack(flat_elements.map! { yield(_1) ? 1 : 0 }), shape, type, target)
      end

      def nan_element?(element) = element.respond_to?(:nan?) && element.nan?
      def infinity_of(element) = (element.infinite? if element.respond_to?(:infinite?))

      def clipped_element(element, low, high)
        raise NArray::OperationError, "clip: #{Shown[low]} is above #{Shown[high]}" if low && high && low > high
        return low if low && element < low

        high && element > high ? high : element
      end

      # @param better [:<, :>]
      def extremes_with(other, better, nan) = combined_with(other) { |pair| pair[extreme_index(pair, better, nan)] }

      # @return [Integer] where the first of the least or the greatest is, or with +nan+, the first NaN
      def extreme_index(elements, better, nan)
        nans, others = elements.each_index.partition { nan_element?(elements[_1]) }
        return nans.first if others.empty? || (nan && nans.any?)

        others.reduce { |best, index| elements[index].public_send(better, elements[best]) ? index : best }
      end
    end

    # Lets an RObject stand on the right of an array of numbers. It is added when RObject loads, and the deferred
    # operators do not pass through it.
    module ObjectOperands
      private

      def apply_binary(operation, other)
        name = ObjectElementwise.method_for(operation) if other.is_a?(RObject)
        name ? on_own_device { RObject.cast(self).public_send(name, other) } : super
      end
    end

    Objects.include(ObjectElementwise)
    NArray.include(ObjectOperands)
  end
end
