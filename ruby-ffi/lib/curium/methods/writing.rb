# frozen_string_literal: true

module Curium
  module Methods
    # Changing an array's elements. Results that were built from it earlier keep the old values.
    module Writing
      # Writes an array, a nested Array or a number over the elements, broadcast and cast.
      # It acts as if the source were copied first.
      # @return [self]
      def store(source)
        check_writable
        source = stored_value(source)
        Call.open { |call| call.invoke(:curium_array_store, handle_id, call.values([source])) }
        self
      end

      # Sets every element to one number.
      # @return [self]
      def fill(number)
        raise TypeError, "fill takes a number, not #{number.class}; use store" if number in Array | NArray

        store(number)
      end

      # A view whose operations write their result into it, where that has its type and shape.
      # @example
      #   a.inplace * 2 + 1
      def inplace = view.__send__(:mark_inplace)

      # Marks this array itself as {#inplace} does a view.
      def inplace!
        Holding.replacements += 1
        mark_inplace
      end

      # Removes the mark of {#inplace!}.
      def out_of_place!
        Holding.replacements += 1
        @inplace = false
        self
      end
      alias not_inplace! out_of_place!

      # Whether operations write their result into this array.
      def inplace? = @inplace || false

      private

      def mark_inplace
        @inplace = true
        self
      end

      def check_writable
        raise FrozenError.new("cannot write to a frozen #{self.class}", receiver: self) if frozen? || @viewed&.frozen?
      end

      # @return [Integer] 1 if it refuses writes, plus 2 if it is marked +inplace+
      def write_flags = (frozen? || @viewed&.frozen? ? 1 : 0) + (@inplace ? 2 : 0)

      # @return [Integer, nil] its handle, if it has neither of those flags
      def id_if_plain = (@handle_id unless @inplace || frozen? || @viewed&.frozen?)

      def take_write_flags(flags)
        mark_inplace if flags.anybits?(2)
        flags.odd? ? freeze : self
      end

      def stored_value(source)
        case source
        when NArray then source.__send__(:holds_objects?) ? on_own_device { source.cast_to(self.class) } : source
        when Float, Integer then source
        when Array then Nested.to_narray(source, element_type, device, shape)
        when Range, Enumerator then stored_value([source])
        else RealNumo.array?(source) ? stored_value(without_numo(source)) : element_type.number_for(source)
        end
      end
    end

    # Filling an array of numbers with a sequence.
    module Sequences
      # Sets the elements to +first+, <tt>first + step</tt>, ... in row-major order.
      # @return [self]
      def seq(first = 0, step = 1) = store_generated(:seq, :curium_array_seq, [first, step])
      alias indgen seq

      private

      # Stores what a function of the library makes from this array's type, device and shape, and some numbers.
      def store_generated(method, function, numbers, *arguments)
        check_writable
        raise TypeError, "#{method} takes numbers, not #{numbers.map(&:class)}" unless numbers.all?(Numeric)

        made = Call.open do |call|
          list = call.values(numbers.map { as_operand(_1) })
          values = Array.new(numbers.size) { list + (_1 * Values::SIZE) }
          call.array(function, element_type.number, device.index, Values.pack(shape), ndim, *values, *arguments)
        end
        store(made)
      end
    end

    NArray.include(Writing)
    Numbers.include(Sequences)
  end
end
