# frozen_string_literal: true

require "digest"
require_relative "image_classifier"

# Trains an ImageClassifier with AdamW, an epoch at a time, and tests it on a fifth of the images, which it never
# learns from. An epoch depends only on +state+, so a run that is resumed ends with the same bits as one that is not.
class Training
  class Error < StandardError; end

  NN = Curium::NN
  HELD_OUT = 5
  DECAY = 0.9

  # The losses are mean cross-entropies.
  Epoch = Struct.new(:training_loss, :validation_loss, :accuracy)

  # @return [Array<Epoch>]
  attr_reader :epochs

  # @param targets [Curium::NArray] for each image, the place of its label among +classes+
  def initialize(images, classes, targets, batch:, rate:, seed:)
    raise Error, "training needs at least #{HELD_OUT} images, not #{targets.size}" if targets.size < HELD_OUT

    @images = images
    @targets = targets
    @settings = { batch:, rate:, seed: }
    @validation, @training = shuffled(Curium::Int32.new(targets.size).seq, 0).split([targets.size / HELD_OUT])
    @classifier = ImageClassifier.new(images.shape.drop(1), classes, scale_of(images[@training, false]), seed:)
    @optimizer = NN::AdamW.new(@classifier.parameters, learning_rate: rate)
    @digest = digest_of(images, classes, targets)
    @step = compiled_step(@classifier, @optimizer, images, targets)
    @epochs = []
  end

  def sizes = [@training.size, @validation.size]

  # Yields how many of the images have been started on.
  # @return [Epoch]
  def run_epoch(&progress)
    @optimizer.learning_rate = @settings[:rate] * [DECAY**epochs.size, 0.01].max
    epoch = Epoch.new(learn(shuffled(@training, epochs.size + 1), &progress), *validate)
    raise Error, "the loss is no longer finite; try a lower --rate" unless epoch.all?(&:finite?)

    epochs.push(epoch).last
  end

  # @return [Hash{String => Curium::NArray}] for Curium.save
  def state
    { **@classifier.state, **@optimizer.state.transform_keys { "optimizer.#{_1}" },
      "epochs" => Curium::DFloat.cast(epochs.map(&:to_a)), "digest" => @digest }
  end

  # @return [Boolean] whether a state comes from the same images and settings
  def resumes?(saved) = @digest == saved["digest"]

  def restore(saved)
    @classifier.restore(saved)
    @optimizer.restore(@optimizer.state.to_h { |name, _| [name, saved.fetch("optimizer.#{name}")] })
    @epochs = saved.fetch("epochs").to_a.map { Epoch.new(*_1) }
  end

  private

  def shuffled(rows, turn) = Curium::Random::Generator.new(seed: (@settings[:seed] << 32) + turn + 1).permutation(rows)

  def scale_of(images) = Curium::SFloat[images.mean, images.stddev.nonzero? || 1]

  def digest_of(*arrays)
    digest = Digest::SHA256.new << [*@settings.values, *@images.shape].join(" ")
    Curium::UInt8.cast(arrays.map(&:to_binary).reduce(digest, :<<).digest.bytes)
  end

  # A step takes the rows of a batch, and gives the sum of their losses, which stays on the device.
  def compiled_step(classifier, optimizer, images, targets)
    loss = Curium.value_and_grad do |parameters, inputs, wanted|
      NN.cross_entropy(ConvNet.logits(parameters, classifier.statistics, inputs, training: true), wanted)
    end
    Curium.compile do |rows, total|
      value, gradients = loss.call(classifier.parameters, classifier.normalize(images[rows, false]), targets[rows])
      optimizer.step(gradients)
      total + (value * rows.size)
    end
  end

  def learn(rows)
    total = 0.step(rows.size - 1, @settings[:batch]).reduce(Curium::DFloat.zeros(1)) do |sum, start|
      yield start if block_given?
      @step.call(rows[start...[start + @settings[:batch], rows.size].min].dup, sum)
    end
    total[0] / rows.size
  end

  def validate
    logits = @classifier.logits(@images[@validation, false])
    wanted = @targets[@validation]
    [NN.cross_entropy(logits, wanted), logits.argmax(axis: 1).eq(wanted).count_true.fdiv(wanted.size)]
  end
end
