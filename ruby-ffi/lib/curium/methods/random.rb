# frozen_string_literal: true

module Curium
  module Methods
    # The process's stream of random numbers, which is Philox4x32-10.
    module Seeding
      # Restarts the stream. One seed gives the same results of +rand+ on every device.
      # @param seed [Integer, nil] its low 64 bits are used; nil takes one from the system
      # @return [nil]
      def srand(seed = nil)
        Call.open { |call| call.invoke(:curium_seed, seed && [seed].pack("Q")) }
      end
    end

    # Filling an array of numbers at random. On a new array it stores nothing, and fuses with what follows.
    module Uniform
      # Sets the elements to uniform numbers from +low+ up to, but without, +high+.
      # @overload rand(high)
      # @overload rand(low, high)
      # @overload rand()
      #   From 0 to 1, for a float type or each part of a complex one.
      # @return [self]
      def rand(*bounds)
        bounds = [element_type.complex? ? Complex(1, 1) : 1] if bounds.empty? && element_type.inexact?
        raise ArgumentError, "rand takes high, or low and high, not #{bounds}" unless bounds.size.between?(1, 2)

        is_whole = !element_type.inexact?
        bounds = bounds.map { is_whole && _1.is_a?(Float) ? Arguments.integer(:rand, "a bound", _1) : _1 }
        store_generated(:rand, :curium_array_uniform, [0, *bounds].last(2))
      end
    end

    # Filling an array of the float and complex types with normal numbers.
    module Normal
      # Sets the elements to normally distributed numbers.
      # @return [self]
      def rand_norm(mean = 0, deviation = 1) = store_generated(:rand_norm, :curium_array_normal, [mean], deviation)
    end

    NArray.extend(Seeding)
    Numbers.include(Uniform)
    Inexact.include(Normal)
  end
end
