# frozen_string_literal: true

require "curium"
require_relative "../model_error"

# What the models share. Each keeps its arrays in +@weights+, a Hash by PyTorch's names.
module Layers
  NN = Curium::NN

  # @param layers [Hash{String => Array<Integer>}] the shape of each layer's weight
  # @param outputs [Integer] the axis of a weight that its bias runs along
  # @return [Hash{String => Array<Integer>}] the shapes of the weights and the biases
  def self.with_biases(layers, outputs: 0)
    layers.flat_map { |name, shape| [["#{name}.weight", shape], ["#{name}.bias", [shape[outputs]]]] }.to_h
  end

  private

  # @return [Hash] the arrays that +shapes+ names, as +type+ if that is given
  def pick(weights, shapes, type)
    shapes.to_h do |name, shape|
      array = weights.fetch(name) { raise ModelError, "the model's weights lack #{name}" }
      raise ModelError, "#{name} has shape #{array.shape}, but config.json implies #{shape}" if array.shape != shape

      [name, type ? type.cast(array) : array]
    end
  end

  def linear(name, x) = NN.linear(x, @weights["#{name}.weight"], bias: @weights["#{name}.bias"])

  def layer_norm(name, x)
    NN.layer_norm(x, [@width], weight: @weights["#{name}.weight"], bias: @weights["#{name}.bias"], eps: @epsilon)
  end

  # From [batch, length, 3 * width] to the queries, keys and values, as one view [3, batch, heads, length, head width].
  def split_heads(x)
    batch, length = x.shape
    x.reshape(batch, length, 3, @heads, @width / @heads).transpose(2, 0, 3, 1, 4)
  end

  def join_heads(x)
    batch, _, length = x.shape
    x.transpose(0, 2, 1, 3).reshape(batch, length, @width)
  end
end
