# frozen_string_literal: true

require_relative "inputs"
require_relative "positional"

module Curium
  module NN
    # Convolution and pooling over 1, 2 or 3 axes, of [batch, channels, lengths...] or the same with no batch. A setting
    # is an Integer, or an Array with one for each axis.
    #
    # @!method conv2d(input, weight, bias: nil, stride: 1, padding: 0, dilation: 1, groups: 1)
    #   Convolves a batch of images.
    #   @param weight [NArray] of [out, in / groups, height, width]
    #   @param padding [Integer, Array<Integer>, :same, :valid]
    # @!method conv_transpose2d(input, weight, bias: nil, stride: 1, padding: 0, output_padding: 0, **as_for_conv2d)
    #   The transpose of {conv2d}.
    #   @param weight [NArray] of [in, out / groups, height, width]
    # @!method max_pool2d(input, kernel_size, stride: nil, padding: 0, dilation: 1, ceil_mode: false)
    #   The greatest element of each window.
    # @!method avg_pool2d(input, kernel_size, stride: nil, padding: 0, ceil_mode: false, count_include_pad: true)
    #   The mean of each window.
    module Windows
      # One of the functions, which knows its name and how many axes it slides over.
      Function = Struct.new(:name, :rank) do
        def convolve(function, arrays, settings, groups, *rest)
          pads_to_same, settings[:padding] = padding(settings[:padding])
          Functions.compute(function, *factors(*arrays), *lengths(**settings), Inputs.integer(name, "groups", groups),
                            pads_to_same, Inputs.tf32, *rest)
        end

        def pool(function, input, settings, ceil_mode, *rest)
          taps, *others = lengths(**settings)
          taps *= rank if taps.size == 1 # from which the library learns the rank
          Functions.compute(function, Inputs.array(name, "the input", input), taps, *others,
                            Inputs.flag(name, "ceil_mode", ceil_mode), *rest)
        end

        def lengths(**settings) = settings.map { |key, value| Inputs.lengths(name, key, value, rank) }

        private

        def padding(value)
          (value in Symbol | String) ? [Inputs.choice(name, "padding", value, %i[valid same]), 0] : [0, value]
        end

        def factors(input, weight, bias)
          if Inputs.array(name, "the weight", weight).ndim != rank + 2
            raise NArray::ShapeError, "#{name}: the weight has shape #{weight.shape}, not #{rank + 2} axes"
          end

          [Inputs.array(name, "the input", input), weight, Inputs.optional(name, "the bias", bias)]
        end
      end
      private_constant :Function

      # As the function of this name that ends in 2d, over one axis or three.
      (1..3).each do |rank|
        names = %w[conv conv_transpose max_pool avg_pool].map { :"#{_1}#{rank}d" }
        conv, transposed, max, mean = names.map { Function.new(_1, rank) }

        define_method(conv.name) do |input, weight, bias: nil, stride: 1, padding: 0, dilation: 1, groups: 1|
          conv.convolve(:nn_conv, [input, weight, bias], { stride:, padding:, dilation: }, groups)
        end

        define_method(transposed.name) do |input, weight, bias: nil, stride: 1, padding: 0, output_padding: 0,
                                           groups: 1, dilation: 1|
          transposed.convolve(:nn_conv_transpose, [input, weight, bias], { stride:, padding:, dilation: }, groups,
                              *transposed.lengths(output_padding:))
        end

        define_method(max.name) do |input, kernel_size, stride: nil, padding: 0, dilation: 1, ceil_mode: false|
          max.pool(:nn_max_pool, input, { kernel_size:, stride: stride || kernel_size, padding:, dilation: }, ceil_mode)
        end

        define_method(mean.name) do |input, kernel_size, stride: nil, padding: 0, ceil_mode: false,
                                     count_include_pad: true|
          mean.pool(:nn_avg_pool, input, { kernel_size:, stride: stride || kernel_size, padding:, dilation: 1 },
                    ceil_mode, Inputs.flag(mean.name, "count_include_pad", count_include_pad))
        end
      end

      Positional.allow_for(self)
    end
  end
end
