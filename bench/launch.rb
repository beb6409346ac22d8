# frozen_string_literal: true

# Times the call that launches a small kernel, and fails if Curium's, which checks its arguments, costs more than
# CuPy's RawKernel, which does not.
#
#   bin/run bench/launch.rb

require "curium"
require "json"
require "open3"

SOURCE = <<~CUDA
  extern "C" __global__ void saxpy(float a, const float* x, float* y, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) y[i] += a * x[i];
  }
CUDA
SIZE = 1024
LAUNCHES = 500 # few enough for the driver's queue, so that the host never waits for the GPU
BATCHES = 10
ROUNDS = 15 # the two take turns, since a host's speed drifts

# @return [Array<Float>] the microseconds for one call, in each batch
def batches(call)
  Array.new(BATCHES) do
    Curium.synchronize
    started = Process.clock_gettime(Process::CLOCK_MONOTONIC)
    LAUNCHES.times(&call)
    (Process.clock_gettime(Process::CLOCK_MONOTONIC) - started) * 1e6 / LAUNCHES
  end
end

program = Curium::Program.new(SOURCE)
kernel = program[:saxpy]
x = Curium::SFloat.ones(SIZE).evaluate
y = Curium::SFloat.zeros(SIZE).evaluate

# Each has the name of the case in launch.py that it is held to.
cases = {
  "kernel.call with a grid" => ["same", proc { kernel.call(2.0, x, y, SIZE, grid: 4, block: 256) }],
  "program.saxpy with none" => ["same", proc { program.saxpy(2.0, x, y, SIZE) }],
  "a new number each time" => ["changing", proc { |i| kernel.call(i & 1, x, y, SIZE, grid: 4, block: 256) }]
}
times = Hash.new { |all, name| all[name] = [] }
Open3.popen2("python3", File.join(__dir__, "launch.py")) do |requests, replies, _|
  requests.puts({ source: SOURCE, size: SIZE, launches: LAUNCHES, batches: BATCHES }.to_json)
  replies.gets or abort "CuPy did not run; install it"
  ROUNDS.times do
    cases.each { |name, (_, call)| times[name].concat(batches(call)) }
    Curium.synchronize
    requests.puts
    JSON.parse(replies.gets).each { |name, theirs| times[name].concat(theirs) }
  end
end
abort "some launches did not run" unless y.minmax == [4.5 * ROUNDS * BATCHES * LAUNCHES] * 2

median = times.transform_values { _1.sort[_1.size / 2] }
puts "#{Curium.device}: microseconds for a launch, in the median of #{ROUNDS * BATCHES} batches of #{LAUNCHES}"
slower = cases.select do |name, (peer, _)|
  puts format("%<name>-24s Curium %<own>5.2f  CuPy %<cupy>5.2f", name:, own: median[name], cupy: median[peer])
  median[name] > median[peer]
end
abort "slower than CuPy: #{slower.keys.join('; ')}" if slower.any?
