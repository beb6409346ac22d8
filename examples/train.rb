# frozen_string_literal: true

# Trains a small convolutional network on a CSV file with an image and its label in each row. After each epoch it
# saves a checkpoint, from which the same command resumes, and a plot of the loss. --predict then labels other images.
#
#   bin/run examples/train.rb [-e EPOCHS] [-o CHECKPOINT] [--predict] FILE

require "curium"
require_relative "support/model_command"
require_relative "support/progress_line"
require_relative "support/train/image_table"
require_relative "support/train/loss_plot"
require_relative "support/train/training"

options = { checkpoint: "checkpoint.safetensors", epochs: 10, batch: 32, rate: 0.003, seed: 0 }
parser = OptionParser.new("usage: train.rb [options] FILE") do |flags|
  flags.on("-o", "--checkpoint FILE", "the plot goes beside it, as .svg (#{options[:checkpoint]})")
  ModelCommand.number(flags, 1.., "-e", "--epochs COUNT", "passes over the images, with those already made (10)")
  ModelCommand.number(flags, 1.., "-b", "--batch COUNT", "images in a step (32)")
  ModelCommand.number(flags, 0.0.., "-r", "--rate RATE", "the first epoch's learning rate (0.003)")
  ModelCommand.number(flags, 0..((2**32) - 1), "-s", "--seed SEED", "for the first weights and the shuffles (0)")
  flags.on("--shape CxHxW", /\A(?:[1-9]\d*x){2}[1-9]\d*\z/, "channels, height, width (a square of 1 channel)") do |text|
    text.split("x").map(&:to_i)
  end
  flags.on("--label COLUMN", %i[first last], "where the labels are: first or last (as the heading says, or last)")
  flags.on("--header", "pass over the first row, even if its names begin with digits")
  flags.on("--predict", "print the checkpoint's label for each row")
end

def load_checkpoint(path)
  saved = Curium.load(path)
  saved.key?("epochs") ? saved : abort("train.rb: #{path} is not a checkpoint of this program")
end

def new_training(table, options)
  shape = options[:shape] || table.square
  label = options[:label] || table.named_label
  images = table.images(shape, label || :last)
  classes, targets = table.labels(shape, label)
  Training.new(images, classes, targets, **options.slice(:batch, :rate, :seed)).tap do |training|
    puts "device: #{Curium.device}", "images: #{table.size} of #{shape.join('x')}, in #{classes.size} classes",
         "training on #{training.sizes.first}, validating on #{training.sizes.last}"
  end
end

def resume(training, path)
  saved = load_checkpoint(path)
  unless training.resumes?(saved)
    abort "train.rb: #{path} comes from other images, or another --batch, --rate or --seed; remove it, or give -o"
  end
  training.restore(saved)
  puts "resuming #{path} after epoch #{training.epochs.size}"
end

def run_epoch(training)
  epoch = ProgressLine.open(passing: true) do |line|
    training.run_epoch { line.show("epoch #{training.epochs.size + 1}: #{_1} of #{training.sizes.first} images") }
  end
  format("epoch %<number>d: loss %<training_loss>.4f, validation loss %<validation_loss>.4f, accuracy %<share>.2f%%",
         number: training.epochs.size, share: 100 * epoch.accuracy, **epoch.to_h)
end

def draw(training, path)
  learnt, validated = training.epochs.map(&:to_a).transpose
  File.write(path, LossPlot.new("training" => learnt, "validation" => validated).to_svg)
end

def train(training, path, epochs)
  plot = "#{path.delete_suffix('.safetensors')}.svg"
  if File.exist?(path)
    resume(training, path)
    draw(training, plot)
  end
  while training.epochs.size < epochs
    report = run_epoch(training)
    Curium.save(path, training.state)
    draw(training, plot)
    puts report
  end
  puts "checkpoint: #{path}", "plot: #{plot}"
end

ModelCommand.run(ImageTable::Error, Training::Error) do
  paths = parser.parse(ARGV, into: options)
  abort parser.help unless paths.one?
  checkpoint = options[:checkpoint]
  abort "train.rb: #{checkpoint} must end in .safetensors" unless checkpoint.end_with?(".safetensors")
  abort "train.rb: there is no folder #{File.dirname(checkpoint)}" unless File.directory?(File.dirname(checkpoint))

  $stdout.sync = true
  classifier = ImageClassifier.from(load_checkpoint(checkpoint)) if options[:predict]
  table = ProgressLine.open(passing: true) do |line|
    ImageTable.new(paths.first, header: options[:header]) { line.show("reading: #{_1} rows") }
  end
  if classifier
    puts classifier.predict(table.images(classifier.shape, options[:label] || table.named_label)).to_a
  else
    train(new_training(table, options), checkpoint, options[:epochs])
  end
end
