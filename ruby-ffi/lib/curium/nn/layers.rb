# frozen_string_literal: true

require_relative "function"
require_relative "positional"

module Curium
  module NN
    # Linear layers, normalisations, embeddings, attention and the loss.
    module Layers
      LINEAR = Function.new(:linear, "the input", "the weight", "the bias", "TF32")
      LAYER_NORM = Function.new(:layer_norm, "the input", "each length", "the weight", "the bias", "eps")
      RMS_NORM = Function.new(:rms_norm, "the input", "each length", "the weight", "eps")
      BATCH_NORM = Function.new(:batch_norm, "the input", "running_mean", "running_var", "weight", "bias", "training",
                                "momentum", "eps")
      EMBEDDING = Function.new(:embedding, "the indices", "the weight", "padding_idx")
      ATTENTION = Function.new(:attention, "the query", "the key", "the value", "the mask", "causal", "the scale",
                               "TF32")
      private_constant(*constants)

      # The input times the transposed weight, plus the bias.
      # @param input [NArray] of [..., in]
      # @param weight [NArray] of [out, in]
      # @param bias [NArray, nil] of [out]
      def linear(input, weight, bias: nil) = LINEAR.call(input, weight, bias, Methods::Dot.precision == 1)

      # Normalises over the last axes.
      # @param normalized_shape [Integer, Array<Integer>] their lengths, and the shape of the weight and the bias
      def layer_norm(input, normalized_shape, weight: nil, bias: nil, eps: 1e-5)
        LAYER_NORM.call(input, Array(normalized_shape), weight, bias, eps)
      end

      # As {#layer_norm}, but it subtracts no mean.
      # @param eps [Float, nil] by default, the epsilon of the type that it computes in
      def rms_norm(input, normalized_shape, weight: nil, eps: nil)
        RMS_NORM.call(input, Array(normalized_shape), weight, eps)
      end

      # Normalises each channel of [batch, channels, ...]. In training it uses the batch's statistics, and writes them
      # into the running ones, which may then be +nil+.
      def batch_norm(input, running_mean, running_var, weight: nil, bias: nil, training: false, momentum: 0.1,
                     eps: 1e-5)
        [running_mean, running_var].grep(NArray) { _1.__send__(:check_writable) } if training
        BATCH_NORM.call(input, running_mean, running_var, weight, bias, training, momentum, eps)
      end

      # Looks up rows of the weight.
      # @param input [NArray, Array, Integer] indices of rows, from 0
      # @param weight [NArray] of [rows, width]
      # @param padding_idx [Integer, nil] a row that gets no gradient
      def embedding(input, weight, padding_idx: nil)
        Inputs.array(:embedding, "the weight", weight)
        EMBEDDING.call(Inputs.listed(:embedding, "the indices", input, weight), weight, padding_idx)
      end

      # Scaled dot-product attention over arrays of [..., heads, length, width]. Consecutive heads of the query may
      # share one of the key and the value.
      # @param mask [NArray, nil] Bit, with a 1 where a key takes part, or floats to add to the scores
      # @param causal [Boolean, :upper_left, :lower_right] whether a query sees no later key. With fewer queries than
      #   keys, +true+ aligns the first of each, as PyTorch does, and +:lower_right+ the last, as a cache needs.
      # @param scale [Float, nil] by default, one over the root of the width
      def attention(query, key, value, mask: nil, causal: false, scale: nil)
        named = true.equal?(causal) ? :upper_left : causal
        causality = named ? Inputs.choice(:attention, "causal", named, [false, :upper_left, :lower_right]) : 0
        ATTENTION.call(query, key, value, mask, causality, scale, Methods::Dot.precision == 1)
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
