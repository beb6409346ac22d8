# frozen_string_literal: true

require_relative "layers"

# BERT's encoder, from the configuration and the weights of transformers' BertModel.
class Bert
  include Layers

  SUPPORTED = { "model_type" => ["bert"], "hidden_act" => ["gelu", nil], "is_decoder" => [false, nil],
                "position_embedding_type" => ["absolute", nil] }.freeze

  # @return [Hash{String => Array<Integer>}] the shape of each array that the model needs
  def self.shapes(config)
    width, inner = config.fetch_values("hidden_size", "intermediate_size")
    tables = { "word" => "vocab_size", "position" => "max_position_embeddings", "token_type" => "type_vocab_size" }
    squares = %w[self.query self.key self.value output.dense].to_h { ["attention.#{_1}", [width, width]] }
    block = squares.merge("attention.output.LayerNorm" => [width], "intermediate.dense" => [inner, width],
                          "output.dense" => [width, inner], "output.LayerNorm" => [width])
    blocks = Array.new(config.fetch("num_hidden_layers")) { |n| block.transform_keys { "encoder.layer.#{n}.#{_1}" } }
    tables.to_h { |name, rows| ["embeddings.#{name}_embeddings.weight", [config.fetch(rows), width]] }
          .merge(Layers.with_biases({ "embeddings.LayerNorm" => [width] }.merge(*blocks)))
  end

  # @param type [Class, nil] the float type to compute in; by default, that of the weights
  def initialize(config, weights, type: nil)
    ModelError.check("config.json", config, SUPPORTED)
    @width, @heads, @epsilon = config.fetch_values("hidden_size", "num_attention_heads", "layer_norm_eps")
    @blocks = Array.new(config.fetch("num_hidden_layers")) { "encoder.layer.#{_1}" }
    @weights = pick(weights.transform_keys { usual_name(_1) }, Bert.shapes(config), type)
    @blocks.each { join_projections("#{_1}.attention.self") }
    # Every token is of the first type, so that embedding is added to the positions' once.
    @positions = (table("position") + table("token_type")[0, true]).evaluate
  end

  # @param ids [Curium::NArray] tokens, [batch, length]
  # @param mask [Curium::Bit, nil] of that shape, with 0 at padding
  # @return [Curium::NArray] the last hidden states, [batch, length, width]
  def states(ids, mask = nil)
    keys = mask && mask[true, :new, :new, true]
    x = layer_norm("embeddings.LayerNorm", NN.embedding(ids, table("word")) + @positions[0...ids.shape[1], true])
    @blocks.reduce(x) { |state, block| feed_forward(block, attend("#{block}.attention", state, keys)) }
  end

  # @param pooling [:mean, :cls] whether a text stands for the mean of its tokens' states, or for the first one's
  # @return [Curium::SFloat] a unit vector for each text, [batch, width]
  def embed(ids, mask = nil, pooling: :mean)
    x = Curium::SFloat.cast(states(ids, mask))
    x = Curium.where(mask[true, true, :new], x, 0) if mask
    pooled = pooling == :cls ? x[true, 0, true] : x.sum(axis: 1)
    pooled / Curium::NMath.sqrt((pooled * pooled).sum(axis: 1, keepdims: true))
  end

  private

  # A model with a head has its encoder under "bert", and the first ones used TensorFlow's names.
  def usual_name(name) = name.delete_prefix("bert.").sub(/\.gamma\z/, ".weight").sub(/\.beta\z/, ".bias")

  def table(name) = @weights["embeddings.#{name}_embeddings.weight"]

  # One product then gives the queries, the keys and the values.
  def join_projections(name)
    %w[weight bias].each do |kind|
      parts = %w[query key value].map { @weights.delete("#{name}.#{_1}.#{kind}") }
      @weights["#{name}.#{kind}"] = parts.first.class.concatenate(parts).evaluate
    end
  end

  def attend(name, x, mask)
    heads = split_heads(linear("#{name}.self", x))
    mixed = NN.attention(heads[0, false], heads[1, false], heads[2, false], mask:)
    layer_norm("#{name}.output.LayerNorm", x + linear("#{name}.output.dense", join_heads(mixed)))
  end

  def feed_forward(name, x)
    inner = NN.gelu(linear("#{name}.intermediate.dense", x))
    layer_norm("#{name}.output.LayerNorm", x + linear("#{name}.output.dense", inner))
  end
end
