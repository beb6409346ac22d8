# frozen_string_literal: true

# Times the yardstick's workloads in Curium and in its peers, checks that their results agree, and
# fails if a bar is missed.
#
#   bin/run bench/yardstick.rb [--peers CuPy,PyTorch,torch.compile] [--log2-size 27] [WORKLOAD...]

require "json"
require "open3"
require "optparse"
require_relative "workloads"

WARM_UPS = 2
RUNS = 15
CHECKSUM_TOLERANCE = 1e-3

# On the GPU, the least share of the floor's speed.
BARS = %w[affine black_scholes squared_error add sum].to_h { [_1, 0.8] }.freeze

def seconds
  Curium.synchronize
  started = Process.clock_gettime(Process::CLOCK_MONOTONIC)
  result = yield
  result.evaluate if result.is_a?(Curium::NArray)
  Curium.synchronize
  Process.clock_gettime(Process::CLOCK_MONOTONIC) - started
end

def measure(workload)
  inputs = workload.inputs.map { Workloads.uniform(*_1) }
  times = Array.new(WARM_UPS + RUNS) { seconds { workload.body.call(*inputs) } }.drop(WARM_UPS)
  checksum = (Curium::DFloat.cast(workload.body.call(*inputs))**2).sum
  { median: times.sort[RUNS / 2], mean: times.sum / RUNS, checksum: }
end

def measure_peer(peer, size, workloads)
  request = { peer:, size:, workloads: workloads.to_h { [_1.name, _1.inputs] } }
  output, status = Open3.capture2("python3", File.join(__dir__, "peers.py"), stdin_data: request.to_json)
  status.success? ? JSON.parse(output) : abort("#{peer} did not run; install it, or leave it out with --peers")
end

def milliseconds(time) = format("%.3f", time * 1000)
def print_row(name, *cells) = puts(name.ljust(15) + cells.map { _1.rjust(14) }.join)

on_gpu = !Curium.device.cpu?
options = { peers: on_gpu ? %w[CuPy PyTorch] : %w[NumPy], "log2-size": on_gpu ? 27 : 24 }
chosen = OptionParser.new do |parser|
  parser.on("--peers LIST", Array)
  parser.on("--log2-size N", Integer)
end.parse(ARGV, into: options)
size = 2**options[:"log2-size"]
workloads = Workloads.all(size).select { chosen.empty? || chosen.include?(_1.name) }

peers = options[:peers].to_h { [_1, measure_peer(_1, size, workloads)] }
bandwidth = peers.values.map { _1["bandwidth"] }.max
puts "#{Curium.device}, #{size} SFloat elements, copy at #{(bandwidth / 1e9).round} GB/s; ms, median of #{RUNS}"
print_row("", "floor", "Curium", "(mean)", "of floor", *peers.keys)

medians = {}
failures = workloads.flat_map do |workload|
  own = measure(workload)
  medians[workload.name] = own[:median]
  theirs = peers.transform_values { _1["workloads"].fetch(workload.name) }
  floor = workload.passes * 4 * size / bandwidth
  share = floor / own[:median]
  print_row(workload.name, *[floor, own[:median], own[:mean]].map { milliseconds(_1) }, "#{(100 * share).round}%",
            *theirs.values.map { milliseconds(_1["median"]) })

  differing = theirs.reject { |_, result| ((result["checksum"] / own[:checksum]) - 1).abs < CHECKSUM_TOLERANCE }
  problems = differing.map { |peer, result| "the checksum is #{own[:checksum]}, but #{result['checksum']} in #{peer}" }
  problems << "below its bar" if on_gpu && share < BARS.fetch(workload.name, 0)
  problems.map { "#{workload.name}: #{_1}" }
end

compound = medians.slice(*Workloads.compound([size], [size, 1]).map(&:first))
peers.each do |peer, results|
  logarithms = compound.map { |name, median| Math.log(results["workloads"][name]["median"] / median) }
  next if logarithms.empty?

  puts format("compound workloads: %<ratio>.2f times as fast as %<peer>s, on geometric mean",
              ratio: Math.exp(logarithms.sum / logarithms.size), peer:)
end
abort failures.join("\n") if failures.any?
