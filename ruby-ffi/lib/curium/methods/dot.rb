# frozen_string_literal: true

module Curium
  module Methods
    # Products of vectors, matrices and stacks of matrices.
    module Dot
      # @return [Integer] the curium_precision of this fiber, which Linalg.with_tf32 sets
      def self.precision = Thread.current[:curium_tf32] ? 1 : 0

      # Sums the products over this array's last axis, and the other's last but one or its only one. Leading
      # axes are broadcast. Integers keep their width; HFloat and BFloat are summed as SFloat.
      # @param other [NArray, Array, Numeric] as in Numo, a Ruby Array or number gets this array's type
      # @return [NArray, Numeric] a number for two vectors
      def dot(other)
        other = Curium.with_device(device) { self.class.cast(other) } unless other.is_a?(NArray)
        Call.open { |call| call.array(:curium_linalg_dot, handle_id, Handle.id_of(other), Dot.precision) }.extract
      end
    end

    NArray.include(Dot)
  end
end
