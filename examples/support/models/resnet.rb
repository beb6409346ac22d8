# frozen_string_literal: true

require_relative "layers"

# ResNet-18 or ResNet-34, from timm's configuration and weights.
# To train it, give it the parameters of the block that is differentiated:
#
#   Curium.grad do |given, images, labels|
#     NN.cross_entropy(model.with(given).logits(images, training: true), labels)
#   end.call(model.parameters, images, labels)
class ResNet
  include Layers

  DEPTHS = { "resnet18" => [2, 2, 2, 2], "resnet34" => [3, 4, 6, 3] }.freeze
  NORM = %w[running_mean running_var weight bias].freeze

  Block = Struct.new(:name, :inputs, :outputs, :stride)

  class << self
    # @return [Hash{String => Array<Integer>}] the shape of each array that the model needs
    def shapes(config)
      all = blocks(config)
      stem = unit_shapes("conv1", "bn1", [all.first.inputs, 3, 7, 7])
      head = Layers.with_biases({ "fc" => config.fetch_values("num_classes", "num_features") })
      stem.merge(*all.map { block_shapes(*_1) }, head)
    end

    # Each stage but the first begins by halving the image and doubling its channels.
    def blocks(config)
      ModelError.check("config.json", config, "architecture" => DEPTHS.keys)
      DEPTHS[config["architecture"]].each_with_index.flat_map do |depth, stage|
        channels = config.fetch("num_features") >> (3 - stage)
        Array.new(depth) do |number|
          stride = stage.positive? && number.zero? ? 2 : 1
          Block.new("layer#{stage + 1}.#{number}", channels / stride, channels, stride)
        end
      end
    end

    private

    def block_shapes(name, inputs, outputs, stride)
      shortcut = unit_shapes("#{name}.downsample.0", "#{name}.downsample.1", [outputs, inputs, 1, 1]) if stride > 1
      { **unit_shapes("#{name}.conv1", "#{name}.bn1", [outputs, inputs, 3, 3]),
        **unit_shapes("#{name}.conv2", "#{name}.bn2", [outputs, outputs, 3, 3]), **shortcut.to_h }
    end

    def unit_shapes(conv, norm, shape) = { "#{conv}.weight" => shape, **NORM.to_h { ["#{norm}.#{_1}", shape[0, 1]] } }
  end

  # @param type [Class, nil] the float type to compute in; by default, that of the weights
  def initialize(config, weights, type: nil)
    @blocks = ResNet.blocks(config)
    # Training writes to the running statistics, so those stay the caller's own arrays.
    statistics, parameters = ResNet.shapes(config).partition { |name, _| name.include?("running_") }
    @parameters = pick(weights, parameters, type)
    @weights = @parameters.merge(pick(weights, statistics, nil))
  end

  # @return [Hash{String => Curium::NArray}] the weights that are learnt: all but the running statistics
  attr_reader :parameters

  # @return [ResNet] a model with those parameters, which shares this one's running statistics
  def with(parameters) = dup.replace_parameters(parameters)

  # @param images [Curium::NArray] [batch, 3, height, width], normalised as the configuration's pretrained_cfg says
  # @param training [Boolean] whether to normalise by the batch's own statistics, and update the running ones
  # @return [Curium::NArray] [batch, classes]
  def logits(images, training: false)
    x = @weights["conv1.weight"].class.cast(images)
    x = NN.max_pool2d(NN.relu(unit("conv1", "bn1", x, 2, training)), 3, stride: 2, padding: 1)
    x = @blocks.reduce(x) { |state, block| residual(block.name, state, block.stride, training) }
    linear("fc", x.mean(axis: [2, 3]))
  end

  protected

  def replace_parameters(given)
    @parameters = @parameters.merge(given)
    @weights = @weights.merge(given)
    self
  end

  private

  def residual(name, x, stride, training)
    inner = NN.relu(unit("#{name}.conv1", "#{name}.bn1", x, stride, training))
    shortcut = stride > 1 ? unit("#{name}.downsample.0", "#{name}.downsample.1", x, stride, training) : x
    NN.relu(unit("#{name}.conv2", "#{name}.bn2", inner, 1, training) + shortcut)
  end

  # A convolution and its batch norm.
  def unit(conv, norm, x, stride, training)
    kernels = @weights["#{conv}.weight"]
    x = NN.conv2d(x, kernels, stride:, padding: kernels.shape.last / 2)
    mean, variance, weight, bias = NORM.map { @weights["#{norm}.#{_1}"] }
    NN.batch_norm(x, mean, variance, weight:, bias:, training:)
  end
end
