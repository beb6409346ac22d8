# frozen_string_literal: true

# Selecting by a mask.
module Curium
  # Takes each element from one of two arrays or numbers. All three are broadcast together.
  # @param mask [NArray, Array] where it is not zero, +if_true+ is taken
  # @param dtype [Class, nil] the type of the result, or else the one in which the two are combined
  # @return [NArray]
  def self.where(mask, if_true, if_false, dtype: nil)
    operands = [mask, if_true, if_false]
    dtype ? Operation[:where].apply_for(dtype, operands) : Operation[:where].apply_to_any(operands)
  end

  module Methods
    # Finding the ones of a mask. The size of the result depends on the elements, so these wait for the device.
    module Selection
      # @return [Int32, Int64] the row-major positions of the ones
      def where = Call.open { |call| call.array(:curium_nonzero, handle_id) }

      # @return [Array(NArray, NArray)] the positions of the ones, and those of the zeros
      def where2 = [where, (~view).where]
    end

    Bits.include(Selection)
  end
end
