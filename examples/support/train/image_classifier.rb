# frozen_string_literal: true

require_relative "conv_net"

# A ConvNet with what it takes to use it: the shape and the scale of its images, and its labels.
class ImageClassifier
  BATCH = 256

  attr_reader :parameters, :statistics

  # @param classes [Curium::Int64] the labels
  # @param scale [Curium::SFloat] the pixels' mean and standard deviation
  def initialize(shape, classes, scale, seed: 0)
    @facts = { "shape" => Curium::Int64.cast(shape), "classes" => classes, "scale" => scale }
    @parameters, @statistics = ConvNet.create(shape, classes.size, Curium::Random::Generator.new(seed:))
  end

  def self.from(state) = new(state.fetch("shape").to_a, *state.fetch_values("classes", "scale")).restore(state)

  def shape = @facts["shape"].to_a

  # @return [Hash{String => Curium::NArray}]
  def state = @facts.merge(parameters, statistics)

  def restore(saved)
    state.each { |name, array| array.store(saved.fetch(name)) }
    self
  end

  def normalize(images) = (images - @facts["scale"][0..0]) / @facts["scale"][1..1]

  # @return [Curium::SFloat] [images, classes]
  def logits(images)
    count = images.shape.first
    parts = 0.step(count - 1, BATCH).map do |start|
      ConvNet.logits(parameters, statistics, normalize(images[start...[start + BATCH, count].min, false])).evaluate
    end
    Curium::SFloat.concatenate(parts)
  end

  # @return [Curium::Int64] each image's likeliest label
  def predict(images) = @facts["classes"][logits(images).argmax(axis: 1)]
end
