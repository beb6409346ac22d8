# frozen_string_literal: true

require_relative "../support/workloads"

ON_GPU = !Curium.device.cpu?
LIBRARY = ON_GPU ? "CuPy" : "NumPy"
FOR_COMPARISON = %w[matmul_integer svd_iterated].freeze
DTYPES = {
  Curium::HFloat => "float16", Curium::SFloat => "float32", Curium::DFloat => "float64", Curium::Int32 => "int32"
}.freeze

Problem = Struct.new(:operation, :type, :rows, :runs)
PROBLEMS = {
  "matmul_single" => Problem.new("matmul", Curium::SFloat, 8192, 7),
  "matmul_double" => Problem.new("matmul", Curium::DFloat, 8192, 7),
  "matmul_half" => Problem.new("matmul", Curium::HFloat, 8192, 15),
  "matmul_integer" => Problem.new("matmul", Curium::Int32, 4096, 5),
  "solve" => Problem.new("solve", Curium::DFloat, 4096, 7),
  "eigh" => Problem.new("eigh", Curium::DFloat, 4096, 3),
  "svd" => Problem.new("svd", Curium::DFloat, 2048, 3),
  "svd_iterated" => Problem.new("svd_iterated", Curium::DFloat, 2048, 3)
}.freeze

# Each takes two square matrices, and gives a list of results. The first is compared.
OPERATIONS = {
  "matmul" => ->(a, b) { [Curium::Linalg.matmul(a, b)] },
  "solve" => ->(a, b) { [Curium::Linalg.solve(a, b[0, true])] },
  "eigh" => ->(a, _) { Curium::Linalg.eigh(a, uplo: "L") },
  "svd" => ->(a, _) { Curium::Linalg.svd(a) },
  "svd_iterated" => ->(a, _) { Curium::Linalg.svd(a, driver: "svd") }
}.freeze

# @return [Array<Float>] the least milliseconds, in Curium and in the peer
def measure(contest, name, problem, rows)
  inputs = [1, 2].map { problem.type.cast(Workloads.uniform([rows, rows], _1, -8.0, 8.0)).evaluate }
  operation = OPERATIONS.fetch(problem.operation)
  arguments = { operation: problem.operation, dtype: DTYPES.fetch(problem.type), rows: }
  times = contest.race(name, arguments, turns: 1, warm_ups: 0, runs: problem.runs) do
    Curium.evaluate(*operation.call(*inputs)).first
  end
  times.values.map { _1.min * 1e3 }
end

problems = Settings.chosen(PROBLEMS)
ratios = Contest.open("linalg", [LIBRARY]) do |contest|
  table = Report.table("Milliseconds, in the best of a few runs", "Problem", "Rows", "Curium", LIBRARY, "Ratio")
  problems.to_h do |name, problem|
    rows = Settings.scaled(ON_GPU ? problem.rows : problem.rows / 8, 8)
    own, theirs = measure(contest, name, problem, rows)
    ratio = theirs && (own / theirs)
    table.add(name, rows, own, theirs, ratio)
    [name, ratio]
  end
end
Report.bar("each time over CuPy's", ratios.except(*FOR_COMPARISON), "×", at_most: 1.05) if ON_GPU
