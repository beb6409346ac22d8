# frozen_string_literal: true

module Curium
  module Linalg
    # Calls the functions named curium_linalg_*, whose arrays come before their other arguments.
    module Core
      class << self
        # @param operands [Array<NArray, Array, Numeric>]
        # @return [NArray] the function's one result
        def array(name, operands, *options)
          with_ids(name, operands) { |call, ids| call.array(:"curium_linalg_#{name}", *ids, *options) }
        end

        # @param wanted [Integer, Array<Boolean>] how many results there are, or whether to ask for each
        # @return [Array<NArray, nil>]
        def arrays(name, operands, *options, wanted:)
          wanted = [true] * wanted if wanted.is_a?(Integer)
          with_ids(name, operands) { |call, ids| call.arrays(:"curium_linalg_#{name}", *ids, *options, wanted:) }
        end

        # @return [Array<NArray>] the operands, with Ruby Arrays put on the device of the others
        def cast(name, operands)
          wrong = operands.index { !(_1 in NArray | Array | Numeric) } or return Operation.arrays_from(operands)

          raise TypeError, "#{name}: expected an array, not #{Shown[operands[wrong]]}"
        end

        private

        def with_ids(name, operands)
          arrays = cast(name, operands) # this variable keeps them alive during the call
          Call.open { |call| yield call, arrays.map { Handle.id_of(_1) } }
        end
      end
    end
    private_constant :Core
  end
end
