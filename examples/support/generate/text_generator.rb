# frozen_string_literal: true

require_relative "../models/gpt2"
require_relative "../tokenizers/byte_pairs"
require_relative "sampler"

# Continues a text with a GPT-2 model, a token at a time.
class TextGenerator
  class Error < StandardError; end

  # @return [BytePairs]
  attr_reader :tokenizer

  # @param files [ModelFiles]
  def initialize(files, type: Curium::SFloat)
    config = files.config
    ModelError.check("config.json", config, GPT2::SUPPORTED) # before the weights are fetched
    @tokenizer = BytePairs.new(files.json("tokenizer.json"))
    @limit, @start, @stop = config.fetch_values("n_positions", "bos_token_id", "eos_token_id")
    @model = GPT2.new(config, files.weights, type:)
  rescue KeyError => e
    raise ModelError, "the model's config.json or tokenizer.json lacks #{e.key}"
  end

  # @return [Array<Integer>] the tokens of a prompt that leaves room for +count+ more
  def encode(prompt, count)
    if prompt.bytesize > @limit * tokenizer.longest
      raise Error, "the prompt's #{prompt.bytesize} bytes are more than the model's #{@limit} tokens can hold"
    end

    ids = prompt.empty? ? [@start] : tokenizer.encode(prompt)
    return ids if ids.size + count <= @limit

    raise Error, "the prompt's #{ids.size} tokens and #{count} new ones are more than the model's #{@limit}"
  end

  # Yields up to +count+ tokens, until the model ends the text.
  def each_token(ids, count, sampler: Sampler.new, random: Random.new)
    return enum_for(__method__, ids, count, sampler:, random:) unless block_given?

    step = stepper(@model.new_cache(ids.size + count), sampler)
    compiled = Curium.compile(&step)
    token, position = step.call(Curium::Int32.cast(ids), Curium::Int32.new(ids.size).seq, random.rand)
    count.times do |done|
      token, position = compiled.call(token, position, random.rand) if done.positive?
      id = token[0]
      raise ModelError, ModelError::NOT_FINITE if id.negative?
      break if id == @stop

      yield id
    end
  end

  private

  # The step gives its own next arguments, which so stay on the device. A token of -1 says that the scores overflowed.
  def stepper(cache, sampler)
    model = @model
    lambda do |tokens, positions, draw|
      logits = model.step(tokens[:new, true], positions, cache)[0, true]
      [Curium.where(logits.isfinite.all?(keepdims: true), sampler.pick(logits, draw), -1), positions[-1..] + 1]
    end
  end
end
