# frozen_string_literal: true

module Curium
  # Norms and condition numbers.
  module Linalg
    module_function

    # The norm of a vector or a matrix.
    # @param ord [Numeric, String, nil] nil for the root of the sum of squares. For vectors, any p, "inf" or "-inf".
    #   For matrices, "fro", "nuc", 1, 2, "inf", or minus one of the last three.
    # @param axis [Integer, Array<Integer>, nil] one axis for vectors, two for matrices, or nil for all
    # @return [Float, NArray]
    def norm(a, ord = nil, axis: nil, keepdims: false)
      a, = Core.cast(:norm, [a])
      axis = a.__send__(:axes_in, :norm, axis) if axis in Range | Enumerator
      axes = [*(axis.is_a?(NArray) ? axis.to_a : axis)].flatten.map { Options.integer(:norm, :axis, _1) }
      raise ArgumentError, "norm: axis is empty; give one axis, two, or nil" if axis && axes.empty?

      Core.array(:norm, [a], *Options.norm(:norm, ord), Values.pack(axes), axes.size, keepdims ? 1 : 0).extract
    end

    # @param ord [Numeric, String, nil] a matrix norm, as for {norm}; nil is 2
    # @return [Float, NArray] the condition number of a matrix, or of each in a stack; huge or infinite if singular
    def cond(a, ord = nil) = Core.array(:cond, [a], *Options.norm(:cond, ord || 2)).extract
  end
end
