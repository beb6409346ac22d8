# frozen_string_literal: true

# What the tokenizers and the models are checked on. After a change, run bin/check-models --record.
module Texts
  PROMPT = "The best thing about writing programs in Ruby is"

  SENTENCES = [
    "A GPU runs thousands of threads at once.", "How do I reset my password?", "ok", "",
    "Crème brûlée, naïve café, Ångström; cre\u0300me bru\u0302le\u0301e", "İstanbul'da ΟΔΟΣ Straße ǅ ﬁn",
    "東京タワーは高い。北京欢迎你！한국어 문장", "Привет, мир! مرحبا بالعالم नमस्ते दुनिया สวัสดี",
    "I ❤\uFE0F Ruby 👩\u200D💻 🇯🇵 🙂🙂", "bell\a null\0 escape\e[1m soft\u00ADhyphen zero\u200Bwidth \uFFFD \uE000",
    "tab\tline\nreturn\r\nno\u00A0break\u3000wide\u2028next\u0085   three  \n\n ",
    "It's 3.14, isn't it? They'll pay $1,000.50 (or €900) -- WE'VE e-mailed a_b@c.d",
    "[CLS] a [MASK] b[SEP]c [mask] [UNK] <|endoftext|>d <|endoftext| ##ing",
    "pneumonoultramicroscopicsilicovolcanoconiosis #{'a' * 100} #{'b' * 101} #{'=' * 70}",
    Array.new(150) { "sentence number #{_1}," }.join(" ")
  ].freeze

  # Ruby 3.1 knows Unicode 13.
  CHARACTERS = [0..0x24F, 0x300..0x6FF, 0x900..0xEFF, 0x1E00..0x30FF, 0x4E00..0x4EFF, 0xAC00..0xACFF, 0xF900..0xFFFF,
                0x1F300..0x1F6FF].map { _1.to_a.pack("U*").scan(/\p{Age=13.0}/) }.freeze

  # @return [Array<String>] the sentences, one long word, and mixtures of their parts with any characters
  def self.all
    random = Random.new(1)
    parts = SENTENCES.first(13).flat_map { _1.scan(/\S+|\s/) }
    mixtures = Array.new(200) do
      Array.new(12) { (random.rand(3).zero? ? CHARACTERS.sample(random:) : parts).sample(random:) }.join
    end
    [*SENTENCES, Array.new(20_000) { (97 + random.rand(26)).chr }.join, *mixtures]
  end
end
