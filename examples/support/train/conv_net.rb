# frozen_string_literal: true

require "curium"

# A small classifier of images: blocks of a convolution, a batch norm, ReLU and max pooling, and then a linear layer.
module ConvNet
  NN = Curium::NN

  class << self
    # @param shape [Array<Integer>] an image's channels, height and width
    # @return [Array(Hash, Hash)] the parameters, and the batch norms' running statistics
    def create(shape, classes, random)
      channels = [shape.first, *Array.new(depth(shape)) { 32 << [_1, 2].min }]
      blocks = channels.each_cons(2).with_index.map { |(inputs, outputs), n| block(n, inputs, outputs, random) }
      features = shape.drop(1).map { _1 >> blocks.size }.reduce(channels.last, :*)
      head = { "fc.weight" => Curium::SFloat.zeros(classes, features), "fc.bias" => Curium::SFloat.zeros(classes) }
      head.merge(*blocks).partition { |name, _| !name.include?("running_") }.map(&:to_h)
    end

    # @param images [Curium::SFloat] [batch, channels, height, width]
    # @return [Curium::SFloat] [batch, classes]
    def logits(parameters, statistics, images, training: false)
      features = depth(images.shape.drop(1)).times.reduce(images) do |x, n|
        x = NN.conv2d(x, parameters["conv#{n}.weight"], padding: 1)
        x = NN.batch_norm(x, *statistics.values_at("bn#{n}.running_mean", "bn#{n}.running_var"),
                          weight: parameters["bn#{n}.weight"], bias: parameters["bn#{n}.bias"], training:)
        NN.max_pool2d(NN.relu(x), 2)
      end
      NN.linear(features.reshape(images.shape.first, true), parameters["fc.weight"], bias: parameters["fc.bias"])
    end

    private

    # Each block halves the image, until its shorter side is 2 or 3.
    def depth(shape) = shape.drop(1).min.bit_length - 2

    # He's initialisation keeps the size of the values from block to block.
    def block(number, inputs, outputs, random)
      zeros, ones = %i[zeros ones].map { |fill| -> { Curium::SFloat.public_send(fill, outputs) } }
      kernels = random.normal(outputs, inputs, 3, 3, stddev: Math.sqrt(2.0 / (9 * inputs)), dtype: Curium::SFloat)
      { "conv#{number}.weight" => kernels, "bn#{number}.weight" => ones.call, "bn#{number}.bias" => zeros.call,
        "bn#{number}.running_mean" => zeros.call, "bn#{number}.running_var" => ones.call }
    end
  end
end
