# frozen_string_literal: true

# Whole steps under Curium.compile. Each is called until its periodic traces have become rare, and is then timed.

require_relative "../support/programs"
require_relative "../support/steps"

WARM_UPS = Settings.scaled(1030, 200)
ITERATIONS = 50
GRID = [[Settings.scaled(256, 16)] * 2, 1].freeze
DECODER = Settings.small? ? { layers: 2, width: 128, words: 100 } : { layers: 12, width: 768, words: 50_257 }

def model_step(model) = [model.arguments, model.method(:step).to_proc]

def program_step(name)
  [[Workloads.uniform(*GRID)], proc { |grid| Programs.public_send(name, grid, ITERATIONS) { nil } }]
end

# What the peers need, and what makes the arguments and the block.
STEPS = {
  "network" => [{}, -> { model_step(Steps::Network.new) }],
  "token" => [DECODER, -> { model_step(Steps::Decoder.new(**DECODER)) }],
  **%w[conjugate_gradients heat_equation].to_h do |name|
    [name, [{ input: GRID, iterations: ITERATIONS }, -> { program_step(name) }]]
  end
}.freeze

def warmed(arguments, &)
  function = Curium.compile(&)
  first = function.call(*arguments)
  Curium.synchronize
  WARM_UPS.times { function.call(*arguments) }
  [function, first]
end

# A few calls at a time, so that no queue holds the host up. The first of those wakes the host from its wait.
def host_time(function, arguments)
  times = Array.new(Settings.scaled(60, 20)) do
    Curium.synchronize
    function.call(*arguments)
    started = Clock.now
    4.times { function.call(*arguments) }
    (Clock.now - started) / 4
  end
  Clock::Times.new(times).median
end

# It yields each array as soon as that has been read for the last time.
def chain(start)
  8.times.reduce(start) do |last, _|
    sines = Curium::NMath.sin(last).evaluate
    yield last unless last.equal?(start)
    sines.cumsum(axis: 1).evaluate.tap { yield sines }
  end
end

# This comes first, while the peak is its own.
def memory_over_live_data
  large = Workloads.uniform([Settings.scaled(2048, 16)] * 2, 1)
  base = Curium.stats[:live_bytes]
  chain(large, &:free).free
  live = Curium.stats[:peak_bytes] - base
  function = Curium.compile { |start| chain(start) { nil } }
  3.times { function.call(large).free }
  (Curium.stats[:peak_bytes] - base).fdiv(live)
end

memory = memory_over_live_data
on_gpu = !Curium.device.cpu?
results = Contest.open("steps", on_gpu ? %w[PyTorch CuPy] : []) do |contest|
  table = Report.table("Milliseconds for a call", "Step", "Compiled", "Its mean", "Uncompiled", "Peer", "Launches",
                       "Host")
  Settings.chosen(on_gpu ? STEPS : STEPS.slice("network")).to_h do |name, (peers_arguments, make)|
    arguments, block = make.call
    function, first = warmed(arguments, &block)
    options = { result: -> { first }, tolerance: 0.02, turns: 3, runs: 5, repeats: 10 }
    own, theirs = contest.race(name, peers_arguments, **options) { function.call(*arguments) }.values
    launches = -Curium.stats[:launches] + function.call(*arguments).then { Curium.stats[:launches] }
    host = host_time(function, arguments)
    plain = Clock.times(runs: 9, warm_ups: 3, repeats: name == "network" ? 20 : 2) { block.call(*arguments) }
    seconds = [own.median, own.mean, plain.median, theirs&.median]
    table.add(name, *seconds.map { _1 && (_1 * 1e3) }, launches, host * 1e3)
    [name, (on_gpu ? theirs : plain)&.then { _1.median / own.median }]
  end
end

if on_gpu
  Report.bar("speed over PyTorch's in a CUDA graph", results.slice("network", "token"), "×", at_least: 1)
  Report.bar("speed over CuPy's", results.except("network", "token"), "×", at_least: 10)
  arrays = Array.new(3) { Workloads.uniform([32, 32], _1) }
  table = Report.table("Microseconds of the host's for a replay with three arrays", "Launches", "Host")
  hosts = [1, 5, 50, 500].to_h do |turns|
    function, = warmed(arrays) { |x, w, b| turns.times.reduce(x) { |last, _| Curium::NMath.tanh(last.dot(w) + b) } }
    ["#{2 * turns} launches", (host_time(function, arrays) * 1e6).tap { table.add(2 * turns, _1) }]
  end
  Report.bar("the host's time for a replay", hosts, " µs", at_most: 20)
else
  Report.bar("speed over the uncompiled step's", results, "×", at_least: 3)
end
Report.bar("a replay's peak of memory over the uncompiled block's live data", memory, "×", at_most: 1)
