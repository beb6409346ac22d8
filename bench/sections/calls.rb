# frozen_string_literal: true

# The arrays are so small that the GPU keeps up, and the time is the host's. A result that needs a kernel is evaluated.

CALLS = 200
matrix = Curium::SFloat.new(64, 32).seq.evaluate
square = Curium::SFloat.new(32, 32).seq(0, 0.001).evaluate
rows = Curium::Int64[5]
cases = Settings.chosen(
  "reshape" => -> { matrix.reshape(32, 64) }, "transpose" => -> { matrix.transpose },
  "slice" => -> { matrix[2..5, true] },
  "clip" => -> { matrix.clip(10, 99).evaluate }, "row_gather" => -> { matrix[rows, true].dup.evaluate },
  "dot" => -> { square.dot(square).evaluate }, "var" => -> { matrix.var(axis: 0).evaluate }
)

ratios = Contest.open("calls", %w[CuPy]) do |contest|
  table = Report.table("Microseconds for a call, in the median run of #{CALLS}", "Call", "Curium", "CuPy")
  cases.map do |name, work|
    times = contest.race(name, {}, result: work, turns: 10, runs: 10, repeats: CALLS) { work.call && nil }
    own, theirs = times.values.map { _1.median * 1e6 }
    table.add(name, own, theirs)
    theirs && (own / theirs)
  end
end
Report.bar("the geometric mean of the times over CuPy's", Report.geometric_mean(ratios), "×", at_most: 1)
