# frozen_string_literal: true

# Each figure comes from a new process, so this one never uses the device.

require_relative "../support/machine"
require_relative "../support/workloads"

TIMED_REQUIRE = <<~RUBY
  started = Process.clock_gettime(Process::CLOCK_MONOTONIC)
  require "curium"
  print Process.clock_gettime(Process::CLOCK_MONOTONIC) - started
RUBY

def require_seconds = Float(IO.popen([Machine::RUBY, "-e", TIMED_REQUIRE], &:read))

# Start-up is the making of the inputs, which opens the device and loads NVRTC.
# @return [Array(Float, Integer)] the seconds, and the kernels compiled in them
def first_call(workload)
  work = workload.prepare
  before = Curium.stats[:compiles]
  [Clock.seconds(&work), Curium.stats[:compiles] - before]
end

table = Report.table("Seconds, in a new process with an empty kernel cache", "Call", "Seconds", "Kernels")
loading = Clock::Times.new(Array.new(5) { require_seconds }).median
table.add('require "curium"', loading, nil)
first_calls = Settings.chosen(Workloads.compound(Settings.scaled(2**27, 2**8))).to_h do |name, workload|
  seconds, kernels = Isolated.call { Isolated.with_empty_cache { first_call(workload) } }
  table.add(name, seconds, kernels)
  [name, seconds]
end

Report.bar("each first call", first_calls, " s", at_most: 0.25)
Report.bar('require "curium"', loading, " s", at_most: 0.1)
