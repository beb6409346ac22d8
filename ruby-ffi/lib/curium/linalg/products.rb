# frozen_string_literal: true

module Curium
  # Products, powers and exponentials.
  module Linalg
    module_function

    # As NArray#dot.
    # @return [NArray, Numeric] a number for two vectors
    def dot(a, b) = Core.array(:dot, Methods::Dot.factors(*Core.cast(:dot, [a, b])), Methods::Dot.precision).extract

    # The product of two matrices, or of two stacks that broadcast. Unlike +dot+, it never broadcasts the summed axis.
    # @return [NArray, Numeric] a number for two vectors
    def matmul(a, b)
      Core.array(:matmul, Methods::Dot.factors(*Core.cast(:matmul, [a, b])), Methods::Dot.precision).extract
    end

    # Lets a GPU round the SFloat and SComplex factors of +dot+ and +matmul+ to 11 significant bits, and use its tensor
    # cores, in this fiber and during the block.
    # @param enabled [Boolean] false turns it off again
    # @return the block's value
    def with_tf32(enabled = true, &block) # rubocop:disable Style/OptionalBooleanParameter -- the name says what it means
      Interrupts.with_fiber_variable(:curium_tf32, enabled, &block)
    end

    # The product of +n+ copies of a matrix.
    # @param a [NArray] a square matrix, or a stack of them
    # @param n [Integer] a negative one needs the inverse
    # @return [NArray]
    def matrix_power(a, n) = Core.array(:matrix_power, [a], Options.integer(:matrix_power, :n, n))

    # The exponential of a square matrix.
    # @param ord [Integer] of the Padé approximant, from 1 to 64
    # @return [NArray]
    def expm(a, ord = 8) = Core.array(:expm, [a], Options.integer(:expm, :ord, ord, bits: 32))
  end
end
