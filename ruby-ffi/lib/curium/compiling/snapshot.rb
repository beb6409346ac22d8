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
      end

      def current? = @values.empty? || @values.eql?(read)

      private

      def read
        values = [].concat(*@arrays)
        @readers.each { values.concat(_1.call) << DIVIDER }
        values
      end
    end
  end
end
