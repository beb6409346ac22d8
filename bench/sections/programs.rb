# frozen_string_literal: true

# Each program runs once with an empty kernel cache, and is then timed.

require_relative "../support/programs"
require_relative "../support/watch"

# The iterations, and the arguments of Workloads.uniform that make the data.
PROGRAMS = {
  "k_means" => [10, [[Settings.scaled(2**20, 64), 32], 1]],
  "k_means_by_products" => [10, [[Settings.scaled(2**20, 64), 32], 1]],
  "heat_equation" => [1000, [[Settings.scaled(4096, 16)] * 2, 1]],
  "logistic_regression" => [500, [[Settings.scaled(2**20, 64), 32], 1, -1, 1]],
  "conjugate_gradients" => [500, [[Settings.scaled(2048, 16)] * 2, 1]]
}.freeze

# @return [Array(Hash, Float, Watch)] the times, and the seconds and the counters of the first run
def measure(contest, name, iterations, input)
  data = Workloads.uniform(*input)
  watch = Watch.new
  first = Clock.seconds { Programs.public_send(name, data, iterations) { watch.note } }
  times = contest.race(name, { input:, iterations: }, turns: 1, warm_ups: 0, runs: 3) do
    Programs.public_send(name, data, iterations) { nil }
  end
  [times, first, watch]
end

# A compile in the background ends at no particular iteration, so here each kernel is waited for.
last_compiles = Isolated.call do
  ENV["CURIUM_KERNELS"] = "compiled"
  Isolated.with_empty_cache do
    Settings.chosen(PROGRAMS).to_h do |name, (iterations, input)|
      data = Workloads.uniform(*input)
      [name, Watch.new.tap { |watch| Programs.public_send(name, data, iterations) { watch.note } }.last_compile]
    end
  end
end

speed_ups = Contest.open("programs", %w[CuPy]) do |contest|
  table = Report.table("Seconds for a whole program", "Program", "Iterations", "Curium", "Its mean", "CuPy",
                       "Times as fast", "First run", "Kernels", "Last compile", "Most GB")
  Isolated.with_empty_cache do
    Settings.chosen(PROGRAMS).to_h do |name, (iterations, input)|
      times, first, watch = measure(contest, name, iterations, input)
      own, theirs = times.values
      speed_up = theirs && (theirs.median / own.median)
      table.add(name, iterations, own.median, own.mean, theirs&.median, speed_up, first, watch.compiles,
                last_compiles[name], watch.gigabytes)
      [name, speed_up]
    end
  end
end

Report.bar("each program's speed over CuPy's", speed_ups, "×", at_least: 1)
Report.bar("the same, on geometric mean", Report.geometric_mean(PROGRAMS.keys.map { speed_ups[_1] }), "×", at_least: 2)
Report.bar("the iteration of each program's last compile", last_compiles, at_most: 5)
