# frozen_string_literal: true

module Curium
  class Sparse
    # Checks arguments, and calls the functions named curium_sparse_*. +name+ is the method, for an error.
    module Core
      class << self
        # @return [Sparse] what a function gives
        def matrix(function, *arguments)
          Sparse.allocate.__send__(:adopt, Call.open { |call| call.object(function, *arguments) })
        end

        def id_of(name, matrix)
          return matrix.__send__(:id) if matrix.is_a?(Sparse)

          raise TypeError,
                "#{name}: expected a Curium::Sparse, not #{matrix.is_a?(NArray) ? matrix.class : Shown[matrix]}"
        end

        # Keep them in a variable for as long as a call has their ids.
        # @return [Array<NArray>] with Ruby's Arrays and numbers on the device of the others
        def arrays(name, *values)
          wrong = values.index { !(_1 in NArray | Array | Numeric | Range) } or return Operation.arrays_from(values)

          raise TypeError, "#{name}: expected an array, not #{Shown[values[wrong]]}"
        end

        def ids(arrays) = arrays.map { Handle.id_of(_1) }

        # @return [String] as C takes it
        def shape(name, lengths)
          return Values.pack(lengths) if lengths in [Integer, Integer]

          raise ArgumentError, "#{name}: the shape must be [rows, columns], not #{Shown[lengths]}"
        end
      end
    end
  end
end
