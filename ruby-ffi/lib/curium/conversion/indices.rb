# frozen_string_literal: true

require_relative "spans"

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

      # @return [NArray] a number, a list or an array of indices as an array
      def as_narray(source, device)
        return source if source.is_a?(NArray)

        upload(source.is_a?(Array) ? source : [source], device)
      end

      private

      # @return the index, or what stands for it
      def add(words, index, indexed)
        return words.concat(NAMED[index]) && index if NAMED.key?(index)

        case index
        when NArray
          return add(words, index.to_a, indexed) if index.__send__(:holds_objects?)

          words.push(ARRAY, 0, 0, 0, 0, Handle.id_of(index))
        when Integer, Float then words.push(AT, 0, position(index), 0, 0, 0)
        when Range, Enumerator::ArithmeticSequence then add_range(words, index)
        else return add(words, simpler(index, indexed), indexed)
        end
        index
      end

      def simpler(index, indexed)
        case index
        when Array then upload(index, indexed.device)
        when Enumerator then Spans.of(index) || [index]
        when TracedNumber then index.__send__(:as_index)
        when RealNumo.method(:array?) then RealNumo.import(index, indexed.device)
        else raise IndexError, "#{Shown[index]} is not an index"
        end
      end

      def position(number) = number.finite? ? number : raise(IndexError, "#{number} is no position")

      def upload(rows, device)
        type = ElementType.of(Int64)
        return Transfer.upload(type.pack(rows), [rows.size], type, device) if rows.all?(Integer)

        check_list(rows)
        Nested.to_narray(rows, type, device)
      end

      def check_list(rows)
        items = Ragged.checked(rows).flatten
        span = items.find { (_1 in Range | Enumerator) && Spans.depends_on_length?(_1) }
        raise IndexError, "#{span.inspect} cannot be part of a list of positions; give it on its own" if span

        leaves = Nested.leaves_of(items)
        (leaves.grep(Float) + leaves.grep(Methods::Floats).flat_map { _1.flatten.to_a }).each { position(_1) }
      end

      def add_range(words, range)
        first = range.begin
        last = range.end
        flags = (first ? 0 : NO_FIRST) | (last ? 0 : NO_LAST) | (range.exclude_end? ? EXCLUSIVE : 0)
        words.push(RANGE, flags, first || 0, last || 0, Spans.step_of(range), 0)
      end
    end
  end
  private_constant :Indices
end
