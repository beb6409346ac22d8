# frozen_string_literal: true

module Curium
  module Compiling
    # Traced numbers in the nested Arrays that arrays are made from.
    module NestedNumbers
      class << self
        # @return [Array] with an array of no axes for each number, if any is traced
        def as_arrays(rows, type, device)
          return rows if Nested.leaves_of(rows).none?(TracedNumber)

          Tree.map(rows) { _1.is_a?(Numeric) ? array_for(_1, type, device) : _1 }
        end

        # @return [Array] with a plain number of its kind for each traced one
        def examples(numbers) = numbers.map { _1.is_a?(TracedNumber) ? _1.__send__(:example) : _1 }

        private

        def array_for(number, type, device)
          return Nested.to_narray([number], type, device).reshape([]) unless number.is_a?(TracedNumber)
          return Transfer.upload_number(number, type, device) if number.integer?

          number.__send__(:array).cast_to(type.array_class)
        end
      end
    end
  end
end
