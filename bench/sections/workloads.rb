# frozen_string_literal: true

require_relative "../support/workloads"

ON_GPU = !Curium.device.cpu?
SIZE = Settings.scaled(ON_GPU ? 2**27 : 2**24, 2**8)
LIBRARIES = ON_GPU ? %w[CuPy PyTorch torch.compile] : %w[NumPy numexpr]
SCHEDULE = ON_GPU ? { turns: 3, runs: 15, patience: 0.3 } : { turns: 1, runs: 15, patience: 0.5 }
COMPOUND = Workloads.compound(SIZE)

# Bytes read and written in a second, by copies that run back to back.
def copy_bandwidth
  source, target = [1, 2].map { Workloads.uniform([SIZE], _1) }
  2 * source.byte_size / Clock.times(runs: 5, repeats: 10) { target.store(source) }.median
end

# Every allocation counts, even one that is released before the next.
def allocated_bytes(work)
  before = Curium.stats[:allocated_bytes]
  Clock.seconds(&work)
  Curium.stats[:allocated_bytes] - before
end

def own(times) = times.fetch(Contest::OWN)
def against(library, times) = (own(times).median / times[library].median if times.key?(library))
def against_fastest(times) = times.keys.drop(1).map { against(_1, times) }.max

def speed_up(library, results)
  Report.geometric_mean(COMPOUND.keys.map { |name| results[name]&.then { against(library, _1) }&.then { 1 / _1 } })
end

def gpu_bars(results)
  Report.bar("the compound workloads' speed over CuPy's, on geometric mean", speed_up("CuPy", results), "×",
             at_least: 7.5)
  Report.bar("the same over torch.compile's", speed_up("torch.compile", results), "×", at_least: 1)
  Report.bar("each time over the fastest peer's", results.transform_values { against_fastest(_1) }, "×", at_most: 1.15)
  Report.bar("each mean over its median", results.transform_values { own(_1).mean / own(_1).median }, "×",
             at_most: 1.25)
  Report.bar("the memory of nearest, beyond its inputs", allocated_bytes(COMPOUND["nearest"].prepare) / 1e9, " GB",
             at_most: 0.5)
end

def cpu_bars(results)
  Report.bar("the compound workloads' speed over NumPy's, on geometric mean", speed_up("NumPy", results), "×",
             at_least: 3)
  Report.bar("each time over numexpr's", results.transform_values { against("numexpr", _1) }, "×", at_most: 1)
end

workloads = Settings.chosen(COMPOUND.merge(Workloads.single(SIZE)))
results = Contest.open("workloads", LIBRARIES) do |contest|
  bandwidth = copy_bandwidth
  table = Report.table("Milliseconds for #{SIZE} SFloat elements, where a copy moves #{(bandwidth / 1e9).round} GB/s",
                       "Workload", "Floor", "Curium", "Its mean", *contest.libraries, "Over the fastest")
  workloads.to_h do |name, workload|
    times = contest.race(name, { inputs: workload.inputs }, **SCHEDULE, &workload.prepare)
    seconds = [workload.passes&.then { _1 * 4 * SIZE / bandwidth }, own(times).median, own(times).mean,
               *contest.libraries.map { times[_1]&.median }]
    table.add(name, *seconds.map { _1 && (_1 * 1e3) }, against_fastest(times))
    [name, times]
  end
end
ON_GPU ? gpu_bars(results) : cpu_bars(results)
