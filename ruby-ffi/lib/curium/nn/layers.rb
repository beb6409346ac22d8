# frozen_string_literal: true

require_relative "inputs"
require_relative "positional"

module Curium
  module NN
    # Linear layers, normalisations, embeddings, attention and the loss.
    module Layers
      # The input times the transposed weight, plus the bias.
      # @param input [NArray] of [..., in]
      # @param weight [NArray] of [out, in]
      # @param bias [NArray, nil] of [out]
      def linear(input, weight, bias: nil)
        Functions.compute(:nn_linear, Inputs.array(:linear, "the input", input),
                          Inputs.array(:linear, "the weight", weight), Inputs.optional(:linear, "the bias", bias),
                          Inputs.tf32)
      end

      # Normalises over the last axes.
      # @param normalized_shape [Integer, Array<Integer>] their lengths, and the shape of the weight and the bias
      def layer_norm(input, normalized_shape, weight: nil, bias: nil, eps: 1e-5)
        Functions.compute(:nn_layer_norm, Inputs.array(:layer_norm, "the input", input),
                          Array(normalized_shape).each { Inputs.integer(:layer_norm, "each length", _1) },
                          Inputs.optional(:layer_norm, "the weight", weight),
                          Inputs.optional(:layer_norm, "the bias", bias), Inputs.real(:layer_norm, "eps", eps))
      end

      # As {#layer_norm}, but it subtracts no mean.
      # @param eps [Float, nil] by default, the epsilon of the type that it computes in
      def rms_norm(input, normalized_shape, weight: nil, eps: nil)
        Functions.compute(:nn_rms_norm, Inputs.array(:rms_norm, "the input", input),
                          Array(normalized_shape).each { Inputs.integer(:rms_norm, "each length", _1) },
                          Inputs.optional(:rms_norm, "the weight", weight), eps && Inputs.real(:rms_norm, "eps", eps))
      end

      # Normalises each channel of [batch, channels, ...]. In training it uses the batch's statistics, and writes them
      # into the running ones, which may then be +nil+.
      def batch_norm(input, running_mean, running_var, weight: nil, bias: nil, training: false, momentum: 0.1,
                     eps: 1e-5)
        statistics = [Inputs.optional(:batch_norm, "running_mean", running_mean),
                      Inputs.optional(:batch_norm, "running_var", running_var)]
        statistics.each { _1&.__send__(:check_writable) } if training
        Functions.compute(:nn_batch_norm, Inputs.array(:batch_norm, "the input", input), *statistics,
                          Inputs.optional(:batch_norm, "weight", weight), Inputs.optional(:batch_norm, "bias", bias),
                          Inputs.flag(:batch_norm, "training", training),
                          Inputs.real(:batch_norm, "momentum", momentum), Inputs.real(:batch_norm, "eps", eps))
      end

      # Looks up rows of the weight.
      # @param input [NArray, Array, Integer] indices of rows, from 0
      # @param weight [NArray] of [rows, width]
      # @param padding_idx [Integer, nil] a row that gets no gradient
      def embedding(input, weight, padding_idx: nil)
        Inputs.array(:embedding, "the weight", weight)
        Functions.compute(:nn_embedding, Inputs.listed(:embedding, "the indices", input, weight), weight,
                          padding_idx && Inputs.integer(:embedding, "padding_idx", padding_idx))
      end

      # Scaled dot-product attention over arrays of [..., heads, length, width]. Consecutive heads of the query may
      # share one of the key and the value.
      # @param mask [NArray, nil] Bit, with a 1 where a key takes part, or floats to add to the scores
      # @param causal [Boolean, :upper_left, :lower_right] whether a query sees no later key. With fewer queries than
      #   keys, +true+ aligns the first of each, as PyTorch does, and +:lower_right+ the last, as a cache needs.
      # @param scale [Float, nil] by default, one over the root of the width
      def attention(query, key, value, mask: nil, causal: false, scale: nil)
        causality = { true => :upper_left, nil => false }.fetch(causal, causal)
        Functions.compute(:nn_attention, Inputs.array(:attention, "the query", query),
                          Inputs.array(:attention, "the key", key), Inputs.array(:attention, "the value", value),
                          Inputs.optional(:attention, "the mask", mask),
                          Inputs.choice(:attention, "causal", causality, [false, :upper_left, :lower_right]),
                          scale && Inputs.real(:attention, "the scale", scale), Inputs.tf32)
      end

      # The cross-entropy loss of logits against targets.
      # @param input [NArray] logits, of [batch, classes, ...]
      # @param target [NArray, Array, Integer] integer classes of [batch, ...], or probabilities in the logits' shape
      # @param weight [NArray, nil] of each class
      # @param reduction [:mean, :sum, :none]
      # @return [Numeric, NArray] a number, as from NArray#sum, or with +:none+, each loss
      def cross_entropy(input, target, weight: nil, ignore_index: -100, reduction: :mean, label_smoothing: 0.0)
        name = :cross_entropy
        Functions.compute(:nn_cross_entropy, Inputs.array(name, "the logits", input),
                          Inputs.listed(name, "the targets", target, input),
                          Inputs.optional(name, "the weight", weight),
                          Inputs.integer(name, "ignore_index", ignore_index),
                          Inputs.choice(name, "the reduction", reduction, %i[mean sum none]),
                          Inputs.real(name, "label_smoothing", label_smoothing)).extract
      end

      Positional.allow_for(self)
    end
  end
end
