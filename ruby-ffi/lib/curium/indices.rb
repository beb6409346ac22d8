# frozen_string_literal: true

module Curium
  # Numo's ways of writing indices, as a list of curium_index.
  module Indices
    AT = 0
    RANGE = 1
    NEW_AXIS = 2
    REST = 3
    ARRAY = 4

    NO_FIRST = 1
    NO_LAST = 2
    EXCLUSIVE = 4

    NAMED = {
      [true, nil, :*, :all] => [RANGE, NO_FIRST | NO_LAST, 0, 0, 1, 0],
      [:reverse] => [RANGE, NO_FIRST | NO_LAST, 0, 0, -1, 0],
      %i[new -] => [NEW_AXIS, 0, 0, 0, 0, 0],
      [false, :~, :rest] => [REST, 0, 0, 0, 0, 0]
    }.flat_map { |names, words| names.product([words.freeze]) }.to_h.compare_by_identity.freeze

    # The list that selects every element.
    EVERYTHING = NAMED.fetch(:rest).pack("q*").freeze

    class << self
      # Positions in a Ruby Array are uploaded beside the indexed array, and take its place among the indices. So keep
      # those until the words have been used.
      # @return [Array<Numeric>] the fields of each curium_index in turn, which have yet to be checked
      def resolve!(indices, indexed)
        words = []
        indices.map! { add(words, _1, indexed) }
        words
      end

      private

      # @return the index, or what stands for it
      def add(words, index, indexed)
        case index
        when Range then add_range(words, index, 1)
        when Integer, Float then words.push(AT, 0, index, 0, 0, 0)
        when NArray then words.push(ARRAY, 0, 0, 0, 0, Handle.id_of(index))
        when Enumerator::ArithmeticSequence then add_range(words, index, step_of(index))
        when Array, Enumerator then return add(words, upload(index, indexed.device), indexed)
        else words.concat(NAMED.fetch(index) { raise IndexError, "#{Shown[index]} is not an index" })
        end
        index
      end

      def upload(positions, device)
        rows = positions.is_a?(Array) ? positions : [positions]
        rows.grep(Float) { Values.int64(_1) } # a cast would take NaN for position 0
        Nested.to_narray(rows, ElementType.of(Int64), device)
      end

      def step_of(sequence)
        return sequence.step if sequence.step.is_a?(Integer)

        raise ArgumentError, "the step of #{sequence.inspect} is not an Integer"
      end

      def add_range(words, range, step)
        first = range.begin
        last = range.end
        flags = (first ? 0 : NO_FIRST) | (last ? 0 : NO_LAST) | (range.exclude_end? ? EXCLUSIVE : 0)
        words.push(RANGE, flags, first || 0, last || 0, step, 0)
      end
    end
  end
  private_constant :Indices
end
