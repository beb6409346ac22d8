# frozen_string_literal: true

require_relative "layers"

# GPT-2, from the configuration and the weights of transformers' GPT2LMHeadModel, without dropout.
# Making one is cheap, so to train it, make it in the block that is differentiated:
#
#   Curium.value_and_grad { |weights, ids, targets| GPT2.new(config, weights, type: BFloat).loss(ids, targets) }
class GPT2
  include Layers

  SUPPORTED = { "model_type" => ["gpt2"], "activation_function" => ["gelu_new", "gelu_pytorch_tanh", nil],
                "scale_attn_weights" => [true, nil], "scale_attn_by_inverse_layer_idx" => [false, nil],
                "tie_word_embeddings" => [true, nil] }.freeze

  # @return [Hash{String => Array<Integer>}] the shape of each array that the model needs
  def self.shapes(config)
    width = config.fetch("n_embd")
    inner = config["n_inner"] || (4 * width)
    block = { "ln_1" => [width], "attn.c_attn" => [width, 3 * width], "attn.c_proj" => [width, width],
              "ln_2" => [width], "mlp.c_fc" => [width, inner], "mlp.c_proj" => [inner, width] }
    blocks = Array.new(config.fetch("n_layer")) { |n| block.transform_keys { "h.#{n}.#{_1}" } }
    { "wte.weight" => [config.fetch("vocab_size"), width], "wpe.weight" => [config.fetch("n_positions"), width],
      **Layers.with_biases({ "ln_f" => [width] }.merge(*blocks), outputs: -1) }
  end

  # @param type [Class, nil] the float type to compute in; by default, that of the weights
  def initialize(config, weights, type: nil)
    ModelError.check("config.json", config, SUPPORTED)
    @width, @heads, @epsilon = config.fetch_values("n_embd", "n_head", "layer_norm_epsilon")
    @blocks = Array.new(config.fetch("n_layer")) { "h.#{_1}" }
    @weights = pick(weights.transform_keys { _1.delete_prefix("transformer.") }, GPT2.shapes(config), type)
    # The blocks' matrices are stored as [inputs, outputs].
    @weights.each_key.grep(/\.c_\w+\.weight\z/) { @weights[_1] = @weights[_1].transpose }
  end

  # @param ids [Curium::NArray] tokens, [batch, length]
  # @return [Curium::NArray] the scores of the token after each, [batch, length, vocabulary]
  def logits(ids)
    x = run_blocks(ids, @weights["wpe.weight"][0...ids.shape[1], true]) do |heads|
      NN.attention(heads[0, false], heads[1, false], heads[2, false], causal: true)
    end
    unembed(x)
  end

  # @param targets [Curium::NArray] the token after each of +ids+
  # @return [Numeric] the mean cross-entropy
  def loss(ids, targets) = NN.cross_entropy(logits(ids).reshape(ids.size, true), targets.flatten)

  # @return [Array<Array<Curium::NArray>>] for each block, room for the keys and the values of +length+ tokens: as one
  #   array, and as a view of each
  def new_cache(length, batch: 1)
    @blocks.map do
      both = @weights["wte.weight"].class.zeros(2, batch, @heads, length, @width / @heads).evaluate
      [both, both[0, false], both[1, false]]
    end
  end

  # Takes in more tokens of the texts whose earlier ones are in the cache, and adds them to it.
  # No shape depends on the positions, so one recording of Curium.compile serves for every token.
  #
  # @param ids [Curium::NArray] tokens, [batch, length]
  # @param positions [Curium::NArray] their places in the text, [length]
  # @return [Curium::NArray] the scores of the token after the last, [batch, vocabulary]
  def step(ids, positions, cache)
    mask = Curium::Int32.new(cache.dig(0, 0).shape[3]).seq <= positions[true, :new]
    x = run_blocks(ids, NN.embedding(positions, @weights["wpe.weight"])) do |heads, number|
      both, keys, values = cache[number]
      both[true, true, true, positions, true] = heads[1..2, false]
      NN.attention(heads[0, false], keys, values, mask:)
    end
    unembed(x[true, -1, true])
  end

  private

  # Yields each block's queries, keys and values, and its number, for their attention.
  def run_blocks(ids, places)
    @blocks.each_with_index.reduce(NN.embedding(ids, @weights["wte.weight"]) + places) do |x, (block, number)|
      heads = split_heads(linear("#{block}.attn.c_attn", layer_norm("#{block}.ln_1", x)))
      x += linear("#{block}.attn.c_proj", join_heads(yield(heads, number)))
      inner = NN.gelu(linear("#{block}.mlp.c_fc", layer_norm("#{block}.ln_2", x)), approximate: :tanh)
      x + linear("#{block}.mlp.c_proj", inner)
    end
  end

  def unembed(x) = NN.linear(layer_norm("ln_f", x), @weights["wte.weight"])
end
