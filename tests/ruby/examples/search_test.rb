# frozen_string_literal: true

require_relative "../test_helper"
require_relative "../support/example_command"
require_relative "../support/loopback_server"
require_relative "../support/tiny_models"
require_relative "../../../examples/support/model_files"
require_relative "../../../examples/support/search/embedder"
require_relative "../../../examples/support/search/vector_file"
require_relative "../../../examples/support/text_file"

class SearchTest < CuriumTest
  include ExampleCommand
  include TinyModels

  on_each_device "search.rb downloads a model, ranks lines, and next time needs no network", signatures: false do
    with_model(Bert) do |folder|
      File.write("#{folder}/lines.txt", "the cat sat\n\nCafé 東京\n#{'dog ' * 30}\n")
      command = ["search.rb", "-m", "owner/model", "-n", "2", "--index", "index.safetensors", "lines.txt"]
      LoopbackServer.open(served(folder)) do |server|
        options = { chdir: folder, env: { "HF_ENDPOINT" => server.url, "CURIUM_CACHE_DIR" => "#{folder}/cache" } }
        output, errors = run_example(*command, "cafe 東 京", **options)

        assert_match(/\Acafe 東 京\n   1.000  3: Café 東京\n  [ -]0\.\d{3}  [14]: .*\n\z/, output)
        assert_match(/downloading.*embedding: 3 of 3 lines.*first 12 tokens are read of 1 of/m, errors)
        server.requests.clear

        assert_equal [output, ""], run_example(*command, stdin_data: "\uFEFFcafe 東 京\r\n\n", **options)
        assert_empty server.requests
      end
    end
  end

  on_cpu "search.rb says what is wrong with its input", signatures: false do
    with_model(GPT2) do |folder|
      File.write("#{folder}/blank.txt", " \n\u00A0\n")
      { %w[blank.txt] => /has no text/, %w[absent.txt] => /No such file/, %w[-n 0 blank.txt] => /--count must be 1 or/,
        %w[config.json] => /model_type "gpt2"/ }.each do |arguments, why|
        assert_refuses why, "search.rb", "-m", ".", *arguments, chdir: folder
      end
    end
  end

  on_each_device "a text has one embedding, whatever its batch", signatures: false do
    random = Random.new(1)
    texts = Array.new(900) { Array.new(random.rand(14)) { %w[the cat dogs sat].sample(random:) }.join(" ") }
    embedder = with_model(Bert) { Embedder.new(ModelFiles.new(_1)) }
    counts = []
    vectors = embedder.embed(texts) { |done, _| counts << done }

    assert_operator counts.size, :>, 1
    0.step(899, 60) { assert_close embedder.embed([texts[_1]]).to_a.first, vectors[_1, true].to_a, 1e-5, floor: 1 }
  end

  on_cpu "a model's own length and pooling are used, or refused" do
    files = { "sentence_bert_config.json" => { max_seq_length: 4 },
              "1_Pooling/config.json" => { pooling_mode_cls_token: true, pooling_mode_mean_tokens: false } }
    expected = Bert.new(BERT, random_weights(Bert, BERT)).embed(Int32[[2, 4, 5, 3]], pooling: :cls)

    assert_equal expected, with_model(Bert, files) { Embedder.new(ModelFiles.new(_1)).embed(["the cat sat"]) }
    with_model(Bert, "1_Pooling/config.json" => { pooling_mode_max_tokens: true }) do |folder|
      assert_error(ModelError, /pooling_mode_max_tokens/) { Embedder.new(ModelFiles.new(folder)) }
    end
  end

  on_cpu "a model's lower case is used, and a layer after the pooling is refused" do
    cased = WORD_PIECE.merge("normalizer" => WORD_PIECE["normalizer"].merge("lowercase" => false))
    with_model(Bert, "tokenizer.json" => cased, "sentence_bert_config.json" => { do_lower_case: true }) do |folder|
      assert_equal(*["The Cat", "the cat"].map { Embedder.new(ModelFiles.new(folder)).embed([_1]) })
    end
    with_model(Bert, "modules.json" => [{ type: "sentence_transformers.models.Dense" }]) do |folder|
      assert_error(ModelError, /lists Dense/) { Embedder.new(ModelFiles.new(folder)) }
    end
  end

  on_cpu "vectors that are not finite are refused" do
    with_model(Bert) do |folder|
      Curium.save("#{folder}/model.safetensors", random_weights(Bert, BERT).transform_values { _1 * 1e6 })

      assert_error(ModelError, /not finite/) { Embedder.new(ModelFiles.new(folder), type: HFloat).embed(["cat"]) }
    end
  end

  on_cpu "an index is made again when its sources change, and never replaces another file" do
    with_model(Bert) do |folder|
      found = [["a", 1], ["a", 2], ["b", 3]].map do |text, value|
        VectorFile.fetch("#{folder}/index.safetensors", [text]) { SFloat[value] }[0]
      end

      assert_equal [1, 1, 3], found
      assert_error(VectorFile::Error, /is left/) { VectorFile.fetch("#{folder}/model.safetensors", []) { flunk } }
    end
  end

  test "TextFile reads text as editors save it, and names a line that is not UTF-8" do
    Dir.mktmpdir do |folder|
      read = ->(bytes) { TextFile.read("#{folder}/text".tap { File.binwrite(_1, bytes) }) }

      ["\uFEFFé\r\n\r\nb", "é\r\rb", *%w[utf-16le utf-16be].map { "\uFEFFé\r\n\r\nb".encode(_1) }].each do |bytes|
        assert_equal "é\n\nb", read[bytes]
      end
      assert_error(TextFile::Error, /line 2, is not UTF-8/) { read["a\né".encode("iso-8859-1")] }
      assert_error(TextFile::Error, /line 1, has a NUL/) { read["a".encode("utf-16le")] }
    end
  end

  private

  def served(folder)
    Dir.children(folder).to_h do |name|
      ["/owner/model/resolve/main/#{name}", LoopbackServer.answer(File.binread("#{folder}/#{name}"))]
    end
  end
end
