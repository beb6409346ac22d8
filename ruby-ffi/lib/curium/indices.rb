# frozen_string_literal: true

module Curium
  # Numo's ways of writing indices, as a list of curium_index.
  class Indices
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

    # Yields the list and its length. The arrays made for it on the device live until the block ends.
    def self.open(indices, device)
      list = new(device)
      yield list.pack(indices), indices.size
    end

    def initialize(device)
      @device = device
      @uploaded = []
    end

    def pack(indices) = Values.pack(indices.flat_map { words_of(_1) })

    private

    def words_of(index)
      case index
      when Integer, Float then [AT, 0, index, 0, 0, 0]
      when Range then range_words(index, 1)
      when NArray then [ARRAY, 0, 0, 0, 0, Handle.of(index).id]
      when Enumerator::ArithmeticSequence then range_words(index, index.step)
      when Array, Enumerator then words_of(upload(index))
      else NAMED.fetch(index) { raise IndexError, "#{index.inspect[0, 80]} is not an index" }
      end
    end

    def upload(positions)
      rows = positions.is_a?(Array) ? positions : [positions]
      @uploaded.push(Nested.to_narray(rows, ElementType.of(Int64), @device)).last
    end

    def range_words(range, step)
      raise ArgumentError, "the step of #{range.inspect} is not an Integer" unless step.is_a?(Integer)

      flags = (range.begin ? 0 : NO_FIRST) | (range.end ? 0 : NO_LAST) | (range.exclude_end? ? EXCLUSIVE : 0)
      [RANGE, flags, range.begin || 0, range.end || 0, step, 0]
    end
  end
  private_constant :Indices
end
