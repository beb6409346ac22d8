# frozen_string_literal: true

require "fileutils"
require "json"
require_relative "../../../examples/support/models/bert"
require_relative "../../../examples/support/models/gpt2"
require_relative "../../../examples/support/models/resnet"
require_relative "../../../examples/support/tokenizers/byte_pairs"

# Models with random weights, small enough for a test, in Hugging Face's files.
module TinyModels
  WORDS = %w[[PAD] [UNK] [CLS] [SEP] the cat dog sat ran un ##able ##s cafe , ! 東 京 a b c ##a ##b ##c].freeze
  MERGES = ["a a", "b c", "a b", "Ġ t", "h e", "Ġt he", "aa aa", "Ã ©"].freeze
  TOKENS = [*BytePairs::SPELLINGS, *MERGES.map { _1.delete(" ") }, "<|endoftext|>"].freeze

  BERT = { "model_type" => "bert", "hidden_size" => 16, "intermediate_size" => 24, "num_attention_heads" => 2,
           "num_hidden_layers" => 2, "vocab_size" => WORDS.size, "max_position_embeddings" => 12,
           "type_vocab_size" => 2, "layer_norm_eps" => 1e-12 }.freeze
  GPT = { "model_type" => "gpt2", "n_embd" => 16, "n_head" => 2, "n_layer" => 2, "n_positions" => 40,
          "vocab_size" => TOKENS.size, "layer_norm_epsilon" => 1e-5, "bos_token_id" => TOKENS.size - 1,
          "eos_token_id" => TOKENS.size - 1 }.freeze
  RESNET = { "architecture" => "resnet18", "num_classes" => 3, "num_features" => 16 }.freeze

  WORD_PIECE = {
    "added_tokens" => WORDS.first(4).map { { "content" => _1, "id" => WORDS.index(_1), "normalized" => false } },
    "normalizer" => { "type" => "BertNormalizer", "clean_text" => true, "handle_chinese_chars" => true,
                      "lowercase" => true },
    "model" => { "vocab" => WORDS.each_with_index.to_h, "unk_token" => "[UNK]", "continuing_subword_prefix" => "##",
                 "max_input_chars_per_word" => 10 }
  }.freeze
  BYTE_PAIRS = {
    "added_tokens" => [{ "content" => TOKENS.last, "id" => TOKENS.size - 1 }],
    "pre_tokenizer" => { "type" => "ByteLevel", "add_prefix_space" => false },
    "model" => { "vocab" => TOKENS.each_with_index.to_h, "merges" => MERGES }
  }.freeze

  def random_weights(model, config, type = Curium::SFloat)
    random = Curium::Random::Generator.new(seed: 1)
    model.shapes(config).to_h do |name, shape|
      gain = shape.one? && name.end_with?("weight", "running_var")
      [name, type.cast(gain ? random.uniform(*shape, low: 0.5, high: 1.5) : random.normal(*shape, stddev: 0.3))]
    end
  end

  # Yields a new folder with the model in it.
  # @param files [Hash{String => Hash}] the contents of JSON files, to add or to replace
  def with_model(model, files = {})
    config, tokenizer = model == Bert ? [BERT, WORD_PIECE] : [GPT, BYTE_PAIRS]
    Dir.mktmpdir do |folder|
      Curium.save("#{folder}/model.safetensors", random_weights(model, config))
      { "config.json" => config, "tokenizer.json" => tokenizer, **files }.each do |name, contents|
        FileUtils.mkdir_p(File.dirname("#{folder}/#{name}"))
        File.write("#{folder}/#{name}", JSON.generate(contents))
      end
      yield folder
    end
  end
end
