# frozen_string_literal: true

require_relative "../../examples/support/models/bert"
require_relative "../../examples/support/models/gpt2"
require_relative "../../examples/support/models/resnet"
require_relative "workloads"

# The examples' models at their real sizes, with random weights. peers/networks.py has the same, line for line.
module Models
  class << self
    def gpt2_config
      sizes = Settings.small? ? [2, 128, 2, 301] : [12, 768, 12, 50_257]
      %w[n_layer n_embd n_head vocab_size].zip(sizes).to_h.merge("model_type" => "gpt2", "n_positions" => 1024,
                                                                 "layer_norm_epsilon" => 1e-5)
    end

    def minilm_config
      sizes = Settings.small? ? [2, 64, 2, 128, 301] : [6, 384, 12, 1536, 30_522]
      %w[num_hidden_layers hidden_size num_attention_heads intermediate_size vocab_size].zip(sizes).to_h.merge(
        "model_type" => "bert", "max_position_embeddings" => 512, "type_vocab_size" => 2, "layer_norm_eps" => 1e-12
      )
    end

    def resnet_config
      { "architecture" => "resnet18", "num_classes" => 1000, "num_features" => Settings.scaled(512, 8) }
    end

    # Gains and variances lie near 1, and the rest near 0.
    def weights(shapes, type)
      shapes.each_with_index.to_h do |(name, shape), salt|
        centre = shape.size == 1 && name.end_with?("weight", "running_var") ? 1 : 0
        [name, type.cast(Workloads.uniform(shape, salt, -0.04, 0.04) + centre).evaluate]
      end
    end

    def tokens(shape, count, salt = 0) = (((Curium::Int64.new(*shape).seq * 7919) + salt) % count).evaluate
  end
end
