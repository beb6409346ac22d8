# frozen_string_literal: true

# Each size of each workload runs in a new process, so that the system can say how much memory it took.

require_relative "../support/workloads"

SIZES = [10**6, 10**7, 10**8].map { Settings.scaled(_1, 100) }.freeze

def peak_resident_bytes = 1024 * Integer(File.read("/proc/self/status")[/^VmHWM:\s*(\d+)/, 1])

# Results land on fresh pages, which are slow, until collections give the pool blocks to reuse. The deadline is for
# workloads whose results are too small to cause any.
def warm_up(work)
  collections = GC.count
  deadline = Clock.now + 3
  Clock.seconds(&work) until GC.count > collections + 1 || Clock.now > deadline
end

# The memory is that of the inputs and one call. The time is that of later calls.
# @return [Array(Float, Float)] the nanoseconds and the bytes for each element
def per_element(name, size)
  Clock.seconds(&Workloads.compound(SIZES.first / 10).fetch(name).prepare) # so that the code is in memory
  before = peak_resident_bytes
  work = Workloads.compound(size).fetch(name).prepare
  Clock.seconds(&work)
  bytes = peak_resident_bytes - before
  warm_up(work)
  [Clock.times(runs: 15, patience: 0.3, &work).median * 1e9 / size, bytes.fdiv(size)]
end

def growth(figures) = figures.each_cons(2).map { |smaller, larger| larger / smaller }.max

powers = SIZES.map { "10^#{Math.log10(_1).round}" }
table = Report.table("Nanoseconds and bytes for each element", "Workload", *powers.map { "ns at #{_1}" },
                     *powers.map { "Bytes at #{_1}" })
results = Settings.chosen(Workloads.compound(SIZES.first)).to_h do |name, _|
  times, bytes = SIZES.map { |size| Isolated.call { per_element(name, size) } }.transpose
  table.add(name, *times, *bytes)
  [name, [growth(times), growth(bytes)]]
end

# A smaller size may fit in a cache that the next does not.
Report.bar("the growth of an element's time, for ten times as many", results.transform_values(&:first), "×", at_most: 2)
Report.bar("the same of its memory", results.transform_values(&:last), "×", at_most: 1.25)
