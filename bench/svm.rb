# frozen_string_literal: true

# Times examples/svm.rb and libsvm's svm-train on one generated problem, and fails unless their accuracies on
# further rows are within a point.
#
#   bin/run bench/svm.rb [ROWS]

require "curium"
require "open3"
require "tmpdir"

FEATURES = 16
CLUSTERS = 40
OPTIONS = %w[-g 0.06 -c 10].freeze
EXAMPLE = File.expand_path("../examples/svm.rb", __dir__)
RUBY = File.readlink("/proc/self/exe")

# Overlapping clusters, of two classes in turn.
def problem(count)
  random = Curium::Random::Generator.new(seed: 1, device: "cpu")
  clusters = random.integers(count, high: CLUSTERS)
  points = random.normal(CLUSTERS, FEATURES, stddev: 1.0)[clusters, true] + random.normal(count, FEATURES)
  points.to_a.zip((clusters % 2).to_a).map do |row, label|
    "#{label} #{row.each.with_index(1).map { |value, index| "#{index}:#{value.round(5)}" }.join(' ')}\n"
  end
end

def timed(*command)
  started = Process.clock_gettime(Process::CLOCK_MONOTONIC)
  output, status = Open3.capture2e(*command)
  abort output unless status.success?
  [output, Process.clock_gettime(Process::CLOCK_MONOTONIC) - started]
rescue Errno::ENOENT
  abort "#{command.first} was not found; on Debian and Ubuntu, install libsvm-tools"
end

def print_row(name, *cells) = puts(name.ljust(28) + cells.map { _1.to_s.rjust(17) }.join)

rows = Integer(ARGV.fetch(0, 20_000))
Dir.mktmpdir do |folder|
  training, test, model, cache = %w[training test model cache].map { File.join(folder, _1) }
  lines = problem(rows + (rows / 4))
  File.write(training, lines.first(rows).join)
  File.write(test, lines.drop(rows).join)
  puts "#{rows} rows of #{FEATURES} features, #{OPTIONS.join(' ')}"
  print_row("", "process, s", "training, s", "support vectors", "accuracy, %")

  accuracies = ["empty cache", "second run"].map do |run|
    output, seconds = timed({ "CURIUM_CACHE_DIR" => cache }, RUBY, EXAMPLE, *OPTIONS, training, test)
    figures = ["training", "support vectors", "test accuracy"].map { output[/^#{_1}: ([\d.]+)/, 1] }
    print_row("svm.rb, #{output[/^device: (.*)/, 1]}, #{run}", seconds.round(2), *figures)
    Float(figures.last)
  end

  output, seconds = timed("svm-train", *OPTIONS, training, model)
  accuracy = Float(timed("svm-predict", test, model, File::NULL).first[/Accuracy = ([\d.]+)/, 1])
  print_row("svm-train", seconds.round(2), "", output[/Total nSV = (\d+)/, 1], accuracy.round(2))
  abort "the accuracies differ by more than a point" if accuracies.any? { (_1 - accuracy).abs > 1 }
end
