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

    # The list that selects every element.
    EVERYTHING = NAMED.fetch(:rest).pack("q*").freeze

    # Yields the list and its length. The arrays made for it, beside the indexed one, live until the block ends.
    def self.open(indices, indexed)
      list = new(indexed)
      yield list.pack(indices), indices.size
    end

    def initialize(indexed)
      @indexed = indexed
      @words = []
      @uploaded = nil
    end

    def pack(indices)
      indices.each { add(_1) }
      FFI::MemoryPointer.new(8, @words.size, false).put_array_of_int64(0, @words) # in half the time of Array#pack
    end

    private

    def add(index)
      case index
      when Range then add_range(index, 1)
      when Integer, Float then @words.push(AT, 0, Values.int64(index), 0, 0, 0)
      when NArray then @words.push(ARRAY, 0, 0, 0, 0, Handle.id_of(index))
      when Enumerator::ArithmeticSequence then add_range(index, step_of(index))
      when Array, Enumerator then add(upload(index))
      else @words.concat(NAMED.fetch(index) { raise IndexError, "#{Shown[index]} is not an index" })
      end
    end

    def upload(positions)
      rows = positions.is_a?(Array) ? positions : [positions]
      rows.grep(Float) { Values.int64(_1) } # a cast would take NaN for position 0
      (@uploaded ||= []).push(Nested.to_narray(rows, ElementType.of(Int64), @indexed.device)).last
    end

    def step_of(sequence)
      return Values.int64(sequence.step) if sequence.step.is_a?(Integer)

      raise ArgumentError, "the step of #{sequence.inspect} is not an Integer"
    end

    def add_range(range, step)
      first = range.begin
      last = range.end
      flags = (first ? 0 : NO_FIRST) | (last ? 0 : NO_LAST) | (range.exclude_end? ? EXCLUSIVE : 0)
      @words.push(RANGE, flags, first ? Values.int64(first) : 0, last ? Values.int64(last) : 0, step, 0)
    end
  end
  private_constant :Indices
end
