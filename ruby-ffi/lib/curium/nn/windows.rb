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
      # One of the functions, which checks its arguments by its name and by how many axes it slides over.
      Sliding = Struct.new(:name, :rank) do
        def self.of_each_rank(stem) = (1..3).map { new(:"#{stem}#{_1}d", _1) }

        def input(value) = Inputs.array(name, "the input", value)
        def bias(value) = Inputs.optional(name, "the bias", value)
        def lengths(key, value) = Inputs.lengths(name, key, value, rank)
        def groups(value) = Inputs.integer(name, "groups", value)
        def flag(key, value) = Inputs.flag(name, key, value)

        def weight(value)
          return value if Inputs.array(name, "the weight", value).ndim == rank + 2

          raise NArray::ShapeError, "#{name}: the weight has shape #{value.shape}, not #{rank + 2} axes"
        end

        # The library learns the rank from these.
        def taps(value) = lengths(:kernel_size, value).then { _1.size == 1 ? _1 * rank : _1 }

        def padding(value) = lengths(:padding, (value in Symbol | String) ? 0 : value)
        def same(value) = (value in Symbol | String) ? Inputs.choice(name, "padding", value, %i[valid same]) : 0
      end
      private_constant :Sliding

      # As {conv2d}, over one axis or three.
      Sliding.of_each_rank(:conv).each do |conv|
        define_method(conv.name) do |input, weight, bias: nil, stride: 1, padding: 0, dilation: 1, groups: 1|
          Functions.compute(:nn_conv, conv.input(input), conv.weight(weight), conv.bias(bias),
                            conv.lengths(:stride, stride), conv.padding(padding), conv.lengths(:dilation, dilation),
                            conv.groups(groups), conv.same(padding), Methods::Dot.precision)
        end
      end

      # As {conv_transpose2d}, over one axis or three.
      Sliding.of_each_rank(:conv_transpose).each do |back|
        define_method(back.name) do |input, weight, bias: nil, stride: 1, padding: 0, output_padding: 0, groups: 1,
                                     dilation: 1|
          Functions.compute(:nn_conv_transpose, back.input(input), back.weight(weight), back.bias(bias),
                            back.lengths(:stride, stride), back.padding(padding), back.lengths(:dilation, dilation),
                            back.groups(groups), back.same(padding), Methods::Dot.precision,
                            back.lengths(:output_padding, output_padding))
        end
      end

      # As {max_pool2d}, over one axis or three.
      Sliding.of_each_rank(:max_pool).each do |max|
        define_method(max.name) do |input, kernel_size, stride: nil, padding: 0, dilation: 1, ceil_mode: false|
          Functions.compute(:nn_max_pool, max.input(input), max.taps(kernel_size),
                            max.lengths(:stride, stride || kernel_size), max.lengths(:padding, padding),
                            max.lengths(:dilation, dilation), max.flag(:ceil_mode, ceil_mode))
        end
      end

      # As {avg_pool2d}, over one axis or three.
      Sliding.of_each_rank(:avg_pool).each do |mean|
        define_method(mean.name) do |input, kernel_size, stride: nil, padding: 0, ceil_mode: false,
                                     count_include_pad: true|
          Functions.compute(:nn_avg_pool, mean.input(input), mean.taps(kernel_size),
                            mean.lengths(:stride, stride || kernel_size), mean.lengths(:padding, padding), [1],
                            mean.flag(:ceil_mode, ceil_mode), mean.flag(:count_include_pad, count_include_pad))
        end
      end

      Positional.allow_for(self)
    end
  end
end
