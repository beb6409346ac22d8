# frozen_string_literal: true

require_relative "../../examples/support/generate/text_generator"
require_relative "../../examples/support/models/resnet"
require_relative "../../examples/support/search/embedder"
require_relative "texts"

# Compares one model with the results of reference.py.
class Comparison
  include Curium

  Result = Struct.new(:what, :difference, :bound) do
    def passed? = difference <= bound
  end

  def initialize(files, expected)
    @files = files
    @expected = expected
  end

  # Each method gives a list of Results.
  def minilm
    embedder = Embedder.new(@files)
    singly = SFloat.concatenate(Texts::SENTENCES.map { embedder.embed([_1]) })
    [tokens(WordPiece.new(@files.json("tokenizer.json"))),
     Result.new("embeddings, in a batch", distance(embedder.embed(Texts::SENTENCES), "embeddings"), 1e-5),
     Result.new("embeddings, one by one", distance(singly, "embeddings"), 1e-5)]
  end

  def gpt2
    generator = TextGenerator.new(@files)
    ids = generator.encode(Texts::PROMPT, 40)
    text = ids + generator.each_token(ids, 40).to_a
    [tokens(generator.tokenizer), decoding(generator.tokenizer),
     Result.new("of 40 greedy tokens, unlike", unlike(text, @expected["text"].to_a.first), 0),
     *gpt2_logits(@files.weights), *gpt2_training(@files.weights.slice(*GPT2.shapes(@files.config).keys))]
  end

  def resnet
    weights = @files.weights.slice(*ResNet.shapes(@files.config).keys)
    [Result.new("logits", distance(ResNet.new(@files.config, weights).logits(@expected["images"]), "logits"), 1e-4),
     *resnet_training(weights.transform_values { DFloat.cast(_1) })]
  end

  private

  # NaN anywhere gives NaN, which passes no bound.
  def distance(array, name)
    expected = @expected.fetch(name)
    array.shape == expected.shape ? (DFloat.cast(array) - expected).abs.max(nan: true) : Float::INFINITY
  end

  def unlike(list, expected) = (0...[list.size, expected.size].max).count { list[_1] != expected[_1] }

  # The worst distance of the arrays that the reference has under a prefix, as a share of each one's greatest element.
  def relative(arrays, prefix)
    names = @expected.keys.select { _1.start_with?(prefix) }
    DFloat.cast(names.map { distance(arrays.fetch(_1.delete_prefix(prefix)), _1) / @expected[_1].abs.max })
          .max(nan: true)
  end

  def tokens(tokenizer)
    ids = @expected["ids"].to_a
    rows = @expected["lengths"].to_a.map { ids.shift(_1) }
    Result.new("of #{rows.size} texts, tokenized otherwise", unlike(Texts.all.map { tokenizer.encode(_1) }, rows), 0)
  end

  def decoding(tokenizer)
    wrong = Texts.all.count { |text| tokenizer.encode(text).map { tokenizer.bytes(_1) }.join != text.b }
    Result.new("of those, decoded to another text", wrong, 0)
  end

  # The bound is twice as far from the logits in double precision as transformers is in that type.
  def gpt2_logits(weights)
    { "single" => SFloat, "half" => HFloat }.map do |name, type|
      logits = GPT2.new(@files.config, weights, type:).logits(@expected["text"])
      Result.new("logits in #{name} precision", distance(logits, "logits"),
                 2 * distance(@expected["#{name}_logits"], "logits"))
    end
  end

  def gpt2_training(weights)
    text = @expected["text"]
    learn = Curium.value_and_grad { GPT2.new(@files.config, _1).loss(text[true, ...-1], text[true, 1..]) }
    loss, gradients = learn.call(weights)
    [Result.new("loss", distance(DFloat[loss], "loss"), 1e-4),
     Result.new("gradients, relative", relative(gradients, "gradient."), 1e-4)]
  end

  def resnet_training(weights)
    statistics, parameters = weights.partition { |name, _| name.include?("running_") }.map(&:to_h)
    images = @expected["images"][true, true, 0...64, 0...64]
    learn = Curium.grad do |given|
      logits = ResNet.new(@files.config, given.merge(statistics)).logits(images, training: true)
      NN.cross_entropy(logits, @expected["labels"])
    end
    [Result.new("gradients in double precision, relative", relative(learn.call(parameters), "gradient."), 1e-9),
     Result.new("running statistics, relative", relative(statistics, "after."), 1e-9)]
  end
end
