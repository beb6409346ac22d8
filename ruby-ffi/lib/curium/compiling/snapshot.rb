# frozen_string_literal: true

module Curium
  module Compiling
    # What many watches hold, in one list. Comparing that takes a fraction of the time of comparing each.
    class Snapshot
      # Parts one watch's values from the next one's.
      DIVIDER = [Object.new.freeze].freeze

      def initialize(watches)
        arrays, others = watches.partition(&:array?)
        @arrays = arrays.flat_map { [_1.owner, DIVIDER] }
        @readers = others.map(&:reader)
        @values = read
        @zeros = @values.each_index.select { (@values[_1] in Float) && @values[_1].zero? }
      end

      def current?
        return true if @values.empty?

        now = read
        @values.eql?(now) && @zeros.all? { 1 / now[_1] == 1 / @values[_1] } # an Array takes -0.0 for 0.0
      end

      private

      def read
        values = [].concat(*@arrays)
        @readers.each { values.concat(_1.call) << DIVIDER }
        values
      end
    end
  end
end
