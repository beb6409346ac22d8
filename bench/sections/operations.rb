# frozen_string_literal: true

# Small operations cost what the host spends on them. A run is thousands of calls in a row, each evaluated, and one
# wait at the end. The bars hold the mean of all runs, so that every collection and every release counts.

require_relative "../support/workloads"

ON_GPU = !Curium.device.cpu?
LIBRARY = ON_GPU ? "CuPy" : "NumPy"
SIZE = 1024
OPERATIONS_IN_A_RUN = Settings.scaled(10_000, 100)

a, b = [1, 2].map { Workloads.uniform([SIZE], _1) }
# Each is a number of operations, and the work. peers/operations.py has the same.
cases = Settings.chosen(
  "add" => [1, -> { a + b }],
  "scale" => [1, -> { a * 1.5 }],
  "chain" => [10, -> { ((((((((a + b) * 0.5) - a) * b) + 1.5) / 3.0) + a) * b) - 0.25 + b }]
)

means = Contest.open("operations", [LIBRARY]) do |contest|
  table = Report.table("Microseconds for each operation on #{SIZE} SFloat elements", "Case", "Operations",
                       "Curium", "Its mean", LIBRARY, "Its mean", "Ratio of means")
  cases.to_h do |name, (count, work)|
    times = contest.race(name, { size: SIZE }, turns: 4, warm_ups: 1, runs: 3, repeats: OPERATIONS_IN_A_RUN / count,
                         &work)
    median, mean, their_median, their_mean =
      times.values.flat_map { [_1.median, _1.mean] }.map { _1 * 1e6 / count }
    ratio = their_mean && (mean / their_mean)
    table.add(name, count, median, mean, their_median, their_mean, ratio)
    [name, ON_GPU ? ratio : mean]
  end
end

if ON_GPU
  Report.bar("one evaluated operation's time over CuPy's", means.except("chain"), "×", at_most: 0.7)
  Report.bar("a chain of ten's time over CuPy's", means["chain"], "×", at_most: 0.3)
else
  Report.bar("one evaluated operation", means.except("chain"), " µs", at_most: 3)
end
