# frozen_string_literal: true

# Times products and factorisations in Curium and in CuPy, or on the CPU in NumPy, and checks that their results
# agree. On a GPU at full size, it fails if Curium takes more than BAR times as long, outside FOR_COMPARISON.
#
#   bin/run bench/linalg.rb [--divide-size N] [WORKLOAD...]

require "json"
require "open3"
require "optparse"
require_relative "workloads"

BAR = 1.05
FOR_COMPARISON = %w[matmul_integer svd_iterated].freeze
CHECKSUM_TOLERANCE = 1e-3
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
  "svd" => Problem.new("svd", Curium::DFloat, 2048, 2),
  "svd_iterated" => Problem.new("svd_iterated", Curium::DFloat, 2048, 2)
}.freeze

# Each takes two square matrices, and gives a list of results. The first is compared.
OPERATIONS = {
  "matmul" => ->(a, b) { [Curium::Linalg.matmul(a, b)] },
  "solve" => ->(a, b) { [Curium::Linalg.solve(a, b[0, true])] },
  "eigh" => ->(a, _) { Curium::Linalg.eigh(a, uplo: "L") },
  "svd" => ->(a, _) { Curium::Linalg.svd(a) },
  "svd_iterated" => ->(a, _) { Curium::Linalg.svd(a, driver: "svd") }
}.freeze

def seconds
  Curium.synchronize
  started = Process.clock_gettime(Process::CLOCK_MONOTONIC)
  results = yield.each(&:evaluate)
  Curium.synchronize
  (Process.clock_gettime(Process::CLOCK_MONOTONIC) - started).tap { results.each(&:free) }
end

# The run that gives the checksum is also the warm-up.
def measure(problem, rows)
  Curium.scope do
    inputs = [1, 2].map { problem.type.cast(Workloads.uniform([rows, rows], _1, -8.0, 8.0)).evaluate }
    work = -> { OPERATIONS.fetch(problem.operation).call(*inputs) }
    checksum = (Curium::DFloat.cast(work.call.each(&:evaluate).first)**2).sum
    { "checksum" => checksum, "seconds" => Array.new(problem.runs) { seconds(&work) }.min }
  end
end

# Yields a lambda that measures one problem in the peer, so that the two sides take turns on an equally warm device.
def with_peer(peer)
  Open3.popen2("python3", "-B", File.join(__dir__, "linalg_peer.py"), peer) do |requests, replies|
    yield(lambda do |problem, rows|
      requests.puts({ operation: problem.operation, dtype: DTYPES.fetch(problem.type), rows:,
                      runs: problem.runs }.to_json)
      JSON.parse(replies.gets || abort("#{peer} did not run; install it"))
    end)
  end
end

def print_row(name, *cells) = puts(name.ljust(15) + cells.map { _1.to_s.rjust(12) }.join)

$stdout.sync = true
on_gpu = !Curium.device.cpu?
options = { "divide-size": on_gpu ? 1 : 8 }
chosen = OptionParser.new { _1.on("--divide-size N", Integer) }.parse(ARGV, into: options)
abort "linalg.rb: the workloads are #{PROBLEMS.keys.join(', ')}" if (chosen - PROBLEMS.keys).any?
divisor = options[:"divide-size"]
peer = on_gpu ? "CuPy" : "NumPy"

puts "#{Curium.device}; ms, the best of a few runs"
print_row("", "rows", "Curium", peer, "ratio")
failures = with_peer(peer) do |measure_peer|
  (chosen.empty? ? PROBLEMS : PROBLEMS.slice(*chosen)).flat_map do |name, problem|
    rows = problem.rows / divisor
    theirs = measure_peer.call(problem, rows)
    own = measure(problem, rows)
    ratio = own["seconds"] / theirs["seconds"]
    print_row(name, rows, *[own, theirs].map { format("%.3f", 1000 * _1["seconds"]) }, format("%.3f", ratio))

    has_bar = on_gpu && divisor == 1 && !FOR_COMPARISON.include?(name)
    agrees = ((own["checksum"] / theirs["checksum"]) - 1).abs < CHECKSUM_TOLERANCE
    [("#{name}: the checksum is #{own['checksum']}, but #{theirs['checksum']} in #{peer}" unless agrees),
     ("#{name}: over #{BAR} times #{peer}'s time" if has_bar && ratio > BAR)].compact
  end
end
abort failures.join("\n") if failures.any?
