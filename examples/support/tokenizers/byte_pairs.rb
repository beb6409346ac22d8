# frozen_string_literal: true

require_relative "added_tokens"

# GPT-2's tokenizer, a byte-level byte pair encoding. It gives the ids that Hugging Face's tokenizers library does.
class BytePairs
  WORD = /'(?:[stmd]|re|ve|ll)| ?\p{L}+| ?\p{N}+| ?[^[:space:]\p{L}\p{N}]+|[[:space:]]+(?![^[:space:]])|[[:space:]]+/

  # The vocabulary spells each byte as a visible character: its own in Latin-1, or else the next from U+0100 on.
  SPELLINGS = (0..255).then do |bytes|
    hidden = bytes.to_a - [*33..126, *161..172, *174..255]
    bytes.map { (hidden.include?(_1) ? 256 + hidden.index(_1) : _1).chr("utf-8") }.freeze
  end
  BYTES = SPELLINGS.each_with_index.to_h.freeze

  # A token of a word, in a linked list. One that has been merged into the one before has no text.
  Piece = Struct.new(:text, :start, :before, :after)

  # @param tokenizer [Hash] the contents of tokenizer.json
  def initialize(tokenizer)
    ModelError.check("tokenizer.json", tokenizer, "normalizer" => [nil])
    ModelError.check("tokenizer.json", tokenizer["pre_tokenizer"] || {},
                     "type" => ["ByteLevel"], "add_prefix_space" => [false], "use_regex" => [true, nil])
    @ids, merges = tokenizer.fetch("model").fetch_values("vocab", "merges")
    @ranks = merges.each_with_index.to_h { |pair, rank| [Array(pair).join(" "), rank] }
    @added = AddedTokens.new(tokenizer)
    @spellings = @ids.invert
  end

  # @return [Array<Integer>]
  def encode(text) = @added.encode(text) { |part| part.scan(WORD).flat_map { merged(_1) }.map { @ids.fetch(_1) } }

  # @return [Integer] the bytes of the longest token
  def longest = [*@ids.keys.map(&:size), *@added.ids.keys.map(&:bytesize)].max

  # @return [String] a token's bytes, which may be only a part of a character; none for an id that is not in use
  def bytes(id) = @added.ids.key(id)&.b || @spellings.fetch(id, "").chars.map(&BYTES).pack("C*")

  private

  # Merges neighbours, from the lowest rank up. They wait by rank, so that a long word is not searched for each merge.
  def merged(word)
    pieces = word.bytes.map.with_index { |byte, start| Piece.new(SPELLINGS[byte], start) }
    waiting = Hash.new { |lists, rank| lists[rank] = [] }
    pieces.each_cons(2) { |left, right| link(left, right, waiting) }
    while (rank = waiting.keys.min)
      waiting.delete(rank).sort_by(&:start).each { merge(_1, waiting) if rank_at(_1) == rank }
    end
    pieces.filter_map(&:text)
  end

  def rank_at(piece) = piece.text && piece.after && @ranks["#{piece.text} #{piece.after.text}"]

  def link(left, right, waiting)
    left&.after = right
    right&.before = left
    rank = left && rank_at(left)
    waiting[rank] << left if rank
  end

  def merge(piece, waiting)
    absorbed = piece.after
    piece.text += absorbed.text
    absorbed.text = nil
    link(piece, absorbed.after, waiting)
    link(piece.before, piece, waiting)
  end
end
