# frozen_string_literal: true

module Curium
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
