# frozen_string_literal: true

# Runs iterative programs with no manual freeing, and fails unless each stops compiling and holds its
# memory steady.
#
#   bin/run bench/loops.rb

require "tmpdir"
require_relative "../examples/support/k_means"
require_relative "workloads"

SETTLING_ITERATIONS = 5
MEGABYTE = 2.0**20

def heat_equation(side)
  grid = Workloads.uniform([side, side], 1)
  -> { grid[1..-2, 1..-2] = Workloads.stencil(grid) }
end

def laplacian(grid)
  product = Curium::DFloat.zeros(*grid.shape)
  product[1..-2, 1..-2] = grid[1..-2, 1..-2] - Workloads.stencil(grid)
  product
end

def conjugate_gradients(side)
  solution = Curium::DFloat.zeros(side, side)
  direction = residual = laplacian(Workloads.uniform([side, side], 1))
  norm = (residual**2).sum
  lambda do
    product = laplacian(direction)
    step = norm / (direction * product).sum
    solution += direction * step
    residual -= product * step
    previous = norm
    direction = residual + (direction * ((norm = (residual**2).sum) / previous))
  end
end

def k_means(points) = KMeans.new(Workloads.uniform([points, 32], 1), 64).method(:step)

def discarded_results(size)
  source = Workloads.uniform([size], 1)
  -> { (source + 1).evaluate }
end

# @return [Array(Array<Hash>, Float)] the counters before the loop and after each iteration, and the seconds
def record(iterations, step)
  started = Process.clock_gettime(Process::CLOCK_MONOTONIC)
  history = [Curium.stats] + Array.new(iterations) { step.call.then { Curium.stats } }
  Curium.synchronize
  [history, Process.clock_gettime(Process::CLOCK_MONOTONIC) - started]
end

# @return [Array<String>] what went wrong
def watch(name, iterations, step)
  history, elapsed = record(iterations, step)
  compiles = history.map { _1[:compiles] }
  last_compile = compiles.index(compiles.last)
  early, late = history.map { _1[:live_bytes] / MEGABYTE }.each_slice((iterations / 2) + 1).map(&:max)
  puts "#{name}: #{iterations} iterations in #{elapsed.round(2)} s; " \
       "#{compiles.last - compiles.first} compiles, the last in iteration #{last_compile}; " \
       "at most #{early.round} MB in the first half and #{late.round} MB in the second"
  [("#{name} kept compiling" if last_compile > SETTLING_ITERATIONS), ("#{name} grew" if late > 1.25 * early)].compact
end

scale = Curium.device.cpu? ? 4 : 1
failures = Dir.mktmpdir do |empty_cache|
  ENV["CURIUM_CACHE_DIR"] = empty_cache
  {
    "heat equation" => [1000, -> { heat_equation(4096 / scale) }],
    "conjugate gradients" => [2000, -> { conjugate_gradients(2048 / scale) }],
    "k-means" => [100, -> { k_means((2**20) / (scale**3)) }],
    "discarded results of 256 MB" => [2000 / scale, -> { discarded_results(2**26) }]
  }.flat_map { |name, (iterations, program)| Curium.scope { watch(name, iterations, program.call) } }
end
abort failures.join("\n") if failures.any?
