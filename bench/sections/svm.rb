# frozen_string_literal: true

# Times examples/svm.rb and libsvm's svm-train on one generated problem, and compares their accuracies on further rows.

require "open3"
require "tmpdir"
require_relative "../support/machine"

FEATURES = 16
CLUSTERS = 40
OPTIONS = %w[-g 0.06 -c 10].freeze
EXAMPLE = File.expand_path("../../examples/svm.rb", __dir__)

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
  started = Clock.now
  output, status = Open3.capture2e(*command)
  abort output unless status.success?
  [output, Clock.now - started]
rescue Errno::ENOENT
  abort "#{command.first} was not found; on Debian and Ubuntu, install libsvm-tools"
end

rows = Settings.scaled(20_000, 50)
Dir.mktmpdir do |folder|
  training, test, model, cache = %w[training test model cache].map { File.join(folder, _1) }
  lines = problem(rows + (rows / 4))
  File.write(training, lines.first(rows).join)
  File.write(test, lines.drop(rows).join)
  table = Report.table("#{rows} rows of #{FEATURES} features, with #{OPTIONS.join(' ')}",
                       "Program", "Process, s", "Training, s", "Support vectors", "Accuracy, %")

  accuracies = ["empty cache", "second run"].map do |run|
    output, seconds = timed({ "CURIUM_CACHE_DIR" => cache }, Machine::RUBY, EXAMPLE, *OPTIONS, training, test)
    figures = ["training", "support vectors", "test accuracy"].map { output[/^#{_1}: ([\d.]+)/, 1] }
    table.add("svm.rb, #{output[/^device: (.*)/, 1]}, #{run}", seconds, *figures)
    Float(figures.last)
  end

  output, seconds = timed("svm-train", *OPTIONS, training, model)
  accuracy = Float(timed("svm-predict", test, model, File::NULL).first[/Accuracy = ([\d.]+)/, 1])
  table.add("svm-train", seconds, nil, output[/Total nSV = (\d+)/, 1], format("%.2f", accuracy))
  Report.check("the accuracies are within a point", accuracies.select { (_1 - accuracy).abs > 1 }.map { "#{_1}%" })
end
