# frozen_string_literal: true

require_relative "added_tokens"

# BERT's tokenizer. It gives the ids that Hugging Face's tokenizers library does.
class WordPiece
  # That library's tables of characters are Unicode 8's. The five that are listed have changed their class since.
  UNSEEN = /[\p{C}\uFFFD&&\p{Age=8.0}&&\P{Cn}&&[^\t\n\r]]/
  ACCENT = /[\p{Mn}&&\p{Age=8.0}&&[^\u1885\u1886\uA9BD\u{111C9}]]/
  PUNCTUATION = %r{[!-/:-@\[-`\{-~\u166D\u{111C9}[\p{P}&&\p{Age=8.0}]]}
  IDEOGRAPH = /[\u3400-\u4DBF\u4E00-\u9FFF\uF900-\uFAFF\u{20000}-\u{2A6DF}\u{2A700}-\u{2B81F}\u{2B920}-\u{2CEAF}]|
               [\u{2F800}-\u{2FA1F}]/x
  WORD = /#{PUNCTUATION}|[^[:space:]#{PUNCTUATION.source}]+/

  # @param tokenizer [Hash] the contents of tokenizer.json
  def initialize(tokenizer)
    model, @settings = %w[model normalizer].map { tokenizer[_1] || {} }
    ModelError.check("tokenizer.json", @settings, "type" => ["BertNormalizer"], "clean_text" => [true])
    @ids, @prefix, @longest = model.fetch_values("vocab", "continuing_subword_prefix", "max_input_chars_per_word")
    @unknown, @first, @last = @ids.fetch_values(model.fetch("unk_token"), "[CLS]", "[SEP]")
    @added = AddedTokens.new(tokenizer)
    @normal = Hash.new { |known, character| known[character] = normalize(character) }
  end

  # @param limit [Integer, nil] the most ids to give; the text's end is dropped to fit
  # @return [Array<Integer>] the ids, between those of [CLS] and [SEP]
  def encode(text, limit: nil)
    ids = @added.encode(text) do |part|
      words = part.gsub(/[^a-z ]/, @normal).enum_for(:scan, WORD)
      (limit ? words.first(limit) : words).flat_map { pieces(_1) }
    end
    [@first, *(limit ? ids.first(limit - 2) : ids), @last]
  end

  private

  def normalize(character)
    return "" if character.match?(UNSEEN)

    text = @settings["handle_chinese_chars"] && character.match?(IDEOGRAPH) ? " #{character} " : character
    text = text.unicode_normalize(:nfd).gsub(ACCENT, "") if strip_accents?
    @settings["lowercase"] ? text.downcase : text
  end

  def strip_accents? = @settings["strip_accents"].nil? ? @settings["lowercase"] : @settings["strip_accents"]

  # The longest known start of the word, then of the rest, and so on. With any part unknown, the word is.
  def pieces(word)
    return [@unknown] if word.size > @longest

    ids = []
    until word.empty?
      prefix = ids.empty? ? "" : @prefix
      length = word.size.downto(1).find { @ids.key?(prefix + word[0, _1]) }
      return [@unknown] unless length

      ids << @ids[prefix + word[0, length]]
      word = word[length..]
    end
    ids
  end
end
