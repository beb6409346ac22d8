# frozen_string_literal: true

require_relative "../test_helper"
require_relative "../support/tiny_models"
require_relative "../../../examples/support/tokenizers/word_piece"

# bin/check-models compares them with Hugging Face's, on real vocabularies.
class TokenizersTest < CuriumTest
  include TinyModels

  test "WordPiece cleans a text, and cuts it into the longest known pieces" do
    { "The cats, unable!" => "the cat ##s , un ##able !", "CAFÉ cafe\u0301" => "cafe cafe", "a東京b" => "a 東 京 b",
      "c\0a\u00ADt\u00A0dog\u3000\r\nsat" => "cat dog sat", "cat🙂 catz dog" => "[UNK] [UNK] dog",
      "a[SEP]b [sep]" => "a [SEP] b [UNK] [UNK] [UNK]", "#{'a' * 11} ab" => "[UNK] a ##b",
      " " => "" }.each do |text, cut|
      assert_equal ["[CLS]", *cut.split, "[SEP]"], WORDS.values_at(*WordPiece.new(WORD_PIECE).encode(text)), text
    end
  end

  test "WordPiece drops the end of a text that is past its limit" do
    ids = WordPiece.new(WORD_PIECE).encode("cats " * 10_000, limit: 5)

    assert_equal %w[[CLS] cat ##s cat [SEP]], WORDS.values_at(*ids)
  end

  test "a cased WordPiece keeps capitals and accents" do
    cased = WordPiece.new(WORD_PIECE.merge("normalizer" => WORD_PIECE["normalizer"].merge("lowercase" => false)))

    assert_equal %w[[CLS] [UNK] [UNK] cat [SEP]], WORDS.values_at(*cased.encode("Cat café cat"))
  end

  test "BytePairs merges by rank, from the left, and within words" do
    { "abc" => "a bc", "aaaaaaa" => "aaaa aa a", "the  the" => "t he Ġ Ġthe", "a'ab é" => "a ' ab Ġ Ã©",
      "a<|endoftext|>a\n" => "a <|endoftext|> a Ċ", "" => "" }.each do |text, cut|
      assert_equal cut.split, TOKENS.values_at(*BytePairs.new(BYTE_PAIRS).encode(text)), text
    end
  end

  test "BytePairs reads merges that are written as pairs" do
    paired = BYTE_PAIRS.merge("model" => BYTE_PAIRS["model"].merge("merges" => MERGES.map(&:split)))

    assert_equal %w[Ġthe], TOKENS.values_at(*BytePairs.new(paired).encode(" the"))
  end

  test "BytePairs gives back the bytes of any text, with words of any length" do
    tokenizer = BytePairs.new(BYTE_PAIRS)
    text = "#{[*0..0x17F, 0x6771, 0x1F642].pack('U*')}<|endoftext|>"

    assert_equal text.b, tokenizer.encode(text).map { tokenizer.bytes(_1) }.join
    assert_equal 200_000, tokenizer.encode("z" * 200_000).size
  end

  test "a tokenizer of another kind is refused" do
    assert_error(ModelError, /type nil; only "BertNormalizer"/) { WordPiece.new(BYTE_PAIRS) }
    assert_error(ModelError, /normalizer/) { BytePairs.new(WORD_PIECE) }
    assert_error(ModelError, /lstrip/) { BytePairs.new(BYTE_PAIRS.merge("added_tokens" => [{ "lstrip" => true }])) }
  end
end
