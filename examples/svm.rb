# frozen_string_literal: true

# Trains a support vector classifier with the RBF kernel on a file in libsvm's format, and tests it on another.
#
#   bin/run examples/svm.rb [-c COST] [-g GAMMA] [-e TOLERANCE] TRAINING_FILE [TEST_FILE]

require "curium"
require "optparse"
require_relative "support/libsvm_file"
require_relative "support/progress_line"
require_relative "support/svm/classifier"

options = { c: 1.0, e: 0.001 }
parser = OptionParser.new("usage: svm.rb [options] TRAINING_FILE [TEST_FILE]") do |flags|
  flags.on("-c COST", Float, "the penalty for a point on the wrong side (1)")
  flags.on("-g GAMMA", Float, "the kernel is exp(-GAMMA * distance**2) (1 / the number of features)")
  flags.on("-e TOLERANCE", Float, "how nearly optimal is enough (0.001)")
end

begin
  paths = parser.parse(ARGV, into: options)
  abort parser.help unless paths.size.between?(1, 2)
  options.each do |flag, value|
    abort "svm.rb: -#{flag} must be a number above 0, not #{value}" unless value.positive? && value.finite?
  end
  files = paths.map { LibsvmFile.new(_1) }
  training, test = files.values_at(0, -1)
  points = LibsvmFile.matrices(*files)
  gamma = options.fetch(:g, 1.0 / training.width)
  puts "device: #{Curium.device}", "rows: #{training.labels.size}", "features: #{training.width}"

  started = Process.clock_gettime(Process::CLOCK_MONOTONIC)
  model = ProgressLine.open do |line|
    SVM::Classifier.new(points.first, training.labels, cost: options[:c], gamma:, tolerance: options[:e]) do |progress|
      line.show(format("pair %<pair>d of %<pairs>d, round %<round>d, gap %<gap>.4g", progress))
    end
  end
  seconds = Process.clock_gettime(Process::CLOCK_MONOTONIC) - started
rescue OptionParser::ParseError, LibsvmFile::Error, SVM::Error, Curium::OutOfMemoryError, SystemCallError => e
  abort "svm.rb: #{e.message}"
end

right = model.predict(points.last).eq(Curium::Int64.cast(test.labels)).count_true
puts "classes: #{model.classes.size}", "support vectors: #{model.support_count}", format("training: %.2f s", seconds)
puts format("%<set>s accuracy: %<share>.2f%% (%<right>d of %<rows>d)",
            set: files.one? ? "training" : "test", share: 100.0 * right / test.labels.size, right:,
            rows: test.labels.size)
