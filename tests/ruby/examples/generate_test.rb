# frozen_string_literal: true

require "stringio"
require_relative "../test_helper"
require_relative "../support/example_command"
require_relative "../support/tiny_models"
require_relative "../../../examples/support/generate/text_generator"
require_relative "../../../examples/support/generate/utf8_stream"
require_relative "../../../examples/support/model_files"

class GenerateTest < CuriumTest
  include ExampleCommand
  include TinyModels

  on_each_device "generate.rb prints the prompt and the text of its seed, as UTF-8", signatures: false do
    with_model(GPT2) do |folder|
      File.write("#{folder}/prompt.txt", "\uFEFFthe café\r\n")
      generator = TextGenerator.new(ModelFiles.new(folder))
      ids = generator.each_token(generator.encode("the café", 30), 30,
                                 sampler: Sampler.new(temperature: 2.0, top_k: 99, top_p: 0.9), random: Random.new(7))
      text = ids.map { generator.tokenizer.bytes(_1) }.join.force_encoding("utf-8")
      output, errors = run_example("generate.rb", *%w[-m . -n 30 -t 2 -k 99 -p 0.9 -s 7 -f prompt.txt], chdir: folder)

      refute_predicate text, :valid_encoding?
      assert_equal "the café#{text.scrub}\n", output
      assert_match(/\A30 tokens in .* seed 7\n\z/, errors)
    end
  end

  on_cpu "generate.rb says what is wrong with its input", signatures: false do
    with_model(GPT2) do |folder|
      { %w[-n 39 xy] => /2 tokens and 39 new ones are more than the model's 40/, %w[-p 2] => /--top-p must be from 0/,
        ["a" * 521] => /521 bytes are more than/, ["\xE9"] => /an argument is not UTF-8/ }.each do |arguments, why|
        assert_refuses why, "generate.rb", "-m", folder, *arguments
      end
    end
  end

  on_each_device "greedy tokens are those of the model without a cache, up to the one that ends a text" do
    model = GPT2.new(GPT, random_weights(GPT2, GPT))
    text = 8.times.reduce([9, 8]) { |ids, _| ids + [model.logits(Int32[ids])[0, -1, true].max_index] }.drop(2)
    { GPT => text, GPT.merge("eos_token_id" => text.last) => text.take_while { _1 != text.last } }.each do |config, ids|
      generator = with_model(GPT2, "config.json" => config) { TextGenerator.new(ModelFiles.new(_1)) }

      assert_equal ids, generator.each_token([9, 8], 8).to_a
    end
  end

  on_each_device "scores that are not finite are refused" do
    with_model(GPT2) do |folder|
      Curium.save("#{folder}/model.safetensors", random_weights(GPT2, GPT).transform_values { _1 * 1e6 })
      generator = TextGenerator.new(ModelFiles.new(folder), type: HFloat)

      assert_error(ModelError, /not finite/) { generator.each_token([9, 8], 2).to_a }
    end
  end

  on_each_device "each token takes its share of the draws" do
    logits = NMath.log(SFloat[0.1, 0.4, 0.2, 0.3])
    { { temperature: 1.0 } => [3, 12, 6, 9], { temperature: 0.5 } => [1, 16, 4, 9], {} => [0, 30, 0, 0],
      { temperature: 1.0, top_k: 2 } => [0, 17, 0, 13], { temperature: 1.0, top_p: 0.8 } => [0, 13, 7, 10],
      { temperature: 1.0, top_k: 2, top_p: 0.5 } => [0, 30, 0, 0], { temperature: 1.0, top_p: 0.0 } => [0, 30, 0, 0],
      { temperature: 1e-300, top_k: 9 } => [0, 30, 0, 0] }.each do |settings, counts|
      picks = Array.new(30) { Sampler.new(**settings).pick(logits, (_1 + 0.5) / 30)[0] }

      assert_equal counts, Array.new(4) { picks.count(_1) }, settings.inspect
    end
  end

  test "Utf8Stream holds back an unfinished character, and nothing else" do
    written = StringIO.new(+"")
    stream = Utf8Stream.new(written)
    seen = ["a\xF0\x9F", "\x99", "\x82\xFF\xC3", "b\xE6\x9D"].map { (stream << _1) && written.string.dup }
    stream.finish

    assert_equal ["a", "a", "a🙂\uFFFD", "a🙂\uFFFD\uFFFDb", "a🙂\uFFFD\uFFFDb\uFFFD"], [*seen, written.string]
  end
end
