# frozen_string_literal: true

# Checks the profiler's counts and times against other measures, and what it costs.
# On a GPU it fails if a bar is missed.
#
#   bin/run bench/profiler.rb

require "tmpdir"
require_relative "../examples/support/k_means"
require_relative "workloads"

ROOT = File.expand_path("..", __dir__)
RUBY = File.readlink("/proc/self/exe")
ON_GPU = !Curium.device.cpu?

def seconds
  started = Process.clock_gettime(Process::CLOCK_MONOTONIC)
  yield
  Curium.synchronize
  Process.clock_gettime(Process::CLOCK_MONOTONIC) - started
end

def median(values) = values.sort[values.size / 2]

# @return [String, nil] the name, if +measured+ is outside the range of ratios to +reference+
def compare(name, reference, measured, ratios)
  puts format("%<name>-60s %<reference>10.4f ms %<measured>10.4f ms %<change>+6.1f%%",
              name:, reference: reference * 1e3, measured: measured * 1e3, change: 100 * ((measured / reference) - 1))
  name unless ratios.cover?(measured / reference)
end

# Prints the seconds of a small operation for each line that it reads. With an argument, it has been profiled first.
SMALL_OPERATION = <<~RUBY
  array = Curium::SFloat.new(1000).seq.evaluate
  batch = -> { 200.times { (array + 1).evaluate } && nil }
  ARGV.empty? ? 20.times { batch.call } : Curium.profile { 20.times { batch.call } }
  $stdout.sync = true
  puts Curium.benchmark(runs: 5, warmups: 1, &batch).min / 200 while $stdin.gets
RUBY

# Two processes take turns, since the machine's speed drifts by more than the bar between a before and an after.
def small_operation
  workers = [[], ["profiled"]].map { IO.popen([RUBY, "-rcurium", "-e", SMALL_OPERATION, *_1], "r+") }
  in_turns(60, *workers.map { |worker| -> { Float(worker.tap(&:puts).gets) } })
ensure
  workers&.each(&:close)
end

def long_work(size) = Curium::NMath.lgamma(Curium::DFloat.new(size).seq(1)).sum(keepdims: true)

# The expression is built first, so that the events hold the kernel and not Ruby's time.
def by_events(size)
  times = Array.new(9) do
    work = long_work(size)
    start = Curium::Event.new.record
    work.evaluate
    Curium::Event.new.record.seconds_since(start)
  end
  median(times)
end

def long_kernel
  size = 2**20
  4.times { size = (size * 0.01 / by_events(size)).to_i }
  report = Curium.profile { 9.times { long_work(size).evaluate } }
  [by_events(size), report.to_h[:kernels].first[:mean_time]]
end

# Plain and profiled runs take turns, so that a change in the machine's speed touches both.
def in_turns(rounds, plain, profiled) = Array.new(rounds) { [plain.call, profiled.call] }.transpose.map { median(_1) }

def k_means_steps(shape, clusters, steps)
  points = Workloads.uniform(shape, 1)
  plain = -> { seconds { KMeans.new(points, clusters).then { |model| steps.times { model.step } } } }
  profiled = lambda do
    time = nil
    Curium.profile { time = plain.call }
    time
  end
  plain.call
  in_turns(9, plain, profiled)
end

def k_means_command
  Dir.mktmpdir do |folder|
    File.write(path = "#{folder}/points.csv", Workloads.uniform([2000, 64], 1).to_a.map { "#{_1.join(',')}\n" }.join)
    plain, profiled = [[RUBY], [RUBY, "#{ROOT}/ruby-ffi/exe/curium", "profile"]].map do |command|
      -> { seconds { system(*command, "#{ROOT}/examples/kmeans.rb", path, "10", out: File::NULL, exception: true) } }
    end
    plain.call
    in_turns(5, plain, profiled)
  end
end

def launches_and_kernels
  model = KMeans.new(Workloads.uniform([2000, 64], 1), 10)
  before = Curium.stats[:launches]
  report = Curium.profile { 1000.times { model.step } }
  [Curium.stats[:launches] - before, report.to_h[:kernels].sum { _1[:calls] }]
end

launches, kernels = launches_and_kernels
puts "#{Curium.device}: #{launches} launches, #{kernels} kernels in the profile"
points = ON_GPU ? 2**20 : 2**12
failures = [
  ("the count of kernels" unless launches == kernels),
  compare("a long kernel: events, profile", *long_kernel, 0.95..1.05),
  compare("a small operation: never profiled, after a profile", *small_operation, 0.9..1.1),
  compare("kmeans.rb on 2,000 x 64: ruby, curium profile", *k_means_command, ..1.1),
  compare("20 k-means steps on #{points} x 32, K = 64: plain, profiled", *k_means_steps([points, 32], 64, 20), ..1.1)
].compact
# This has no bar. It is bound by the host, and shows what each launch pays.
compare("200 k-means steps on 2,000 x 64, K = 10: plain, profiled", *k_means_steps([2000, 64], 10, 200), 0..)
puts format("starting and stopping: %.1f ms", 1e3 * median(Array.new(5) { seconds { Curium.profile { nil } } }))
abort "missed: #{failures.join('; ')}" if ON_GPU && failures.any?
