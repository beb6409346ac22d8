# frozen_string_literal: true

require_relative "../model_error"

# Tokens such as [SEP] and <|endoftext|>, which are found in a text before it is cut into words.
class AddedTokens
  PLAIN = %w[single_word lstrip rstrip].to_h { [_1, [false, nil]] }.freeze

  # @return [Hash{String => Integer}]
  attr_reader :ids

  # @param tokenizer [Hash] the contents of tokenizer.json
  def initialize(tokenizer)
    tokens = tokenizer.fetch("added_tokens", [])
    allowed = tokenizer["normalizer"] ? PLAIN.merge("normalized" => [false]) : PLAIN
    tokens.each { ModelError.check("tokenizer.json", _1, allowed) }
    @ids = tokens.to_h { _1.fetch_values("content", "id") }
    @pattern = /(#{Regexp.union(@ids.keys.sort_by { -_1.size })})/
  end

  # Yields each stretch of text between them, for its ids.
  # @return [Array<Integer>]
  def encode(text) = text.split(@pattern).flat_map { @ids[_1] || yield(_1) }
end
