# frozen_string_literal: true

module Curium
  module Kernels
    # Batcher's odd-even merge sort, for any count of elements.
    module Network
      # @return [Array<Array(Integer, Integer)>] the positions to put in order, one pair after another
      def self.pairs(size)
        powers = (0...(size - 1).bit_length).map { 2**_1 }
        powers.flat_map { |run| powers.select { _1 <= run }.reverse.flat_map { stage(size, run, _1) } }
      end

      # The pairs that are +gap+ apart, as sorted runs of that length are merged.
      def self.stage(size, run, gap)
        lows = (gap % run).step(size - 1, 2 * gap).flat_map { (_1...(_1 + gap)).to_a }
        lows.map { [_1, _1 + gap] }.select { |low, high| high < size && low / (2 * run) == high / (2 * run) }
      end
    end
  end
end
