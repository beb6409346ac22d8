# frozen_string_literal: true

# Checks the profiler's counts and times against other measures, and what it costs. Only a GPU has bars for times.

require "tmpdir"
require_relative "../../examples/support/k_means"
require_relative "../support/machine"
require_relative "../support/workloads"

ROOT = File.expand_path("../..", __dir__)
RUBY = Machine::RUBY
ON_GPU = !Curium.device.cpu?
TABLE = Report.table("Milliseconds, without the profiler and with it", "Work", "Without", "With", "Ratio")

def compare(name, without, with, **limit)
  TABLE.add(name, without * 1e3, with * 1e3, with / without)
  Report.bar("#{name}, with the profiler over without", with / without, "×", **limit) if ON_GPU && limit.any?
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
  Clock::Times.new(times).median
end

def long_kernel
  size = 2**20
  4.times { size = (size * 0.01 / by_events(size)).to_i }
  report = Curium.profile { 9.times { long_work(size).evaluate } }
  [by_events(size), report.to_h[:kernels].first[:mean_time]]
end

# Plain and profiled runs take turns, so that a change in the machine's speed touches both.
def in_turns(rounds, plain, profiled) = Clock.in_turns(Settings.small? ? 1 : rounds, plain, profiled).map(&:median)

def k_means_steps(shape, clusters, steps)
  points = Workloads.uniform(shape, 1)
  plain = -> { Clock.seconds { KMeans.new(points, clusters).then { |model| steps.times { model.step } } } }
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
      arguments = [*command, "#{ROOT}/examples/kmeans.rb", path, "10"]
      -> { Clock.seconds { system(*arguments, out: File::NULL, exception: true) } }
    end
    plain.call
    in_turns(5, plain, profiled)
  end
end

def launches_and_kernels
  model = KMeans.new(Workloads.uniform([2000, 64], 1), 10)
  before = Curium.stats[:launches]
  report = Curium.profile { Settings.scaled(1000, 50).times { model.step } }
  [Curium.stats[:launches] - before, report.to_h[:kernels].sum { _1[:calls] }]
end

launches, kernels = launches_and_kernels
Report.check("#{launches} launches make as many kernels in a profile", launches == kernels ? [] : [kernels.to_s])
points = Settings.scaled(ON_GPU ? 2**20 : 2**12, 16)
compare("a long kernel, by events", *long_kernel, at_least: 0.95, at_most: 1.05)
compare("a small operation, afterwards", *small_operation, at_least: 0.9, at_most: 1.1)
compare("kmeans.rb on 2,000×64", *k_means_command, at_most: 1.1)
compare("20 steps on #{points}×32", *k_means_steps([points, 32], 64, 20), at_most: 1.1)
# This has no bar. It is bound by the host, and shows what each launch pays.
compare("200 steps on 2,000×64", *k_means_steps([2000, 64], 10, 200))
TABLE.add("starting and stopping", nil, Clock.times(runs: 5, warm_ups: 0) { Curium.profile { nil } }.median * 1e3, nil)
