# frozen_string_literal: true

# Times Fourier transforms and random numbers on the GPU, in Curium and in CuPy, checks that their results agree,
# and fails if a bar is missed.
#
#   bin/run bench/fft_and_random.rb [WORKLOAD...]

require "curium"
require "json"

# The libraries take turns, so that a drift in the card's or the host's speed falls on both.
TURNS = 7
WARM_UPS = 10 # in each turn
RUNS = 15
SIGNAL = 2**24
POINTS = 2**27

# The most that Curium's time may be, over CuPy's.
BARS = { fft: 1.05, fft_double: 1.05, monte_carlo_pi: 1 / 5.0 }.freeze

# fft_and_random.py has the same workloads, on the same signal.
module Workloads
  include Curium

  def self.wave(period) = (Int64.new(SIGNAL).seq % period).cast_to(DFloat) / period

  def self.transforms
    double = (wave(1009) + (wave(97) * Complex::I)).evaluate
    single = double.cast_to(SComplex).evaluate
    real = single.real.evaluate
    half = FFT.rfft(real)
    square = single.reshape(4096, 4096).evaluate
    { fft: -> { FFT.fft(single) }, fft_double: -> { FFT.fft(double) }, ifft: -> { FFT.ifft(single) },
      rfft: -> { FFT.rfft(real) }, irfft: -> { FFT.irfft(half) }, fft2: -> { FFT.fft2(square) },
      fft_columns: -> { FFT.fft(square, axis: 0) } }
  end

  def self.monte_carlo_pi
    x = SFloat.new(POINTS).rand
    y = SFloat.new(POINTS).rand
    4.0 * ((x * x) + (y * y) < 1).count_true / POINTS
  end

  def self.draws
    random = Random::Generator.new(seed: 1)
    { monte_carlo_pi: method(:monte_carlo_pi), uniform: -> { random.uniform(POINTS, dtype: SFloat) },
      normal: -> { random.normal(POINTS, dtype: SFloat) },
      integers: -> { random.integers(POINTS, high: 1000, dtype: Int32) },
      poisson: -> { random.poisson(SIGNAL, mean: 50) }, permutation: -> { random.permutation(SIGNAL) } }
  end
end

def seconds(workload)
  Curium.synchronize
  started = Process.clock_gettime(Process::CLOCK_MONOTONIC)
  result = workload.call
  result.evaluate if result.is_a?(Curium::NArray)
  Curium.synchronize
  Process.clock_gettime(Process::CLOCK_MONOTONIC) - started
end

# The mean square, with weights that tell a transform from its mirror image.
def checksum(result)
  return result**2 unless result.is_a?(Curium::NArray)

  ((result.abs.cast_to(Curium::DFloat).flatten**2) * (Curium::DFloat.new(result.size).seq(1) / result.size)).mean
end

def print_row(name, *cells) = puts(name.to_s.ljust(16) + cells.map { _1.rjust(12) }.join)

def median(times) = times.sort[times.size / 2]

# @return [Array(Float, Float, Float)] Curium's time, CuPy's, and CuPy's checksum
def measure(name, workload, peer)
  own, theirs, checksums = Array.new(TURNS) do
    peer.puts "#{name} #{WARM_UPS + RUNS}"
    answer = JSON.parse(peer.gets || abort("CuPy did not run; install it"))
    [Array.new(WARM_UPS + RUNS) { seconds(workload) }.last(RUNS), answer["times"].last(RUNS), answer["checksum"]]
  end.transpose
  [median(own.flatten), median(theirs.flatten), checksums.first]
end

abort "this benchmark needs a GPU" if Curium.device.cpu?
peer = IO.popen(["python3", File.join(__dir__, "fft_and_random.py"), SIGNAL.to_s, POINTS.to_s], "r+")
workloads = Workloads.transforms.merge(Workloads.draws)
workloads = ARGV.map(&:to_sym).to_h { [_1, workloads[_1] || abort("there is no workload #{_1}")] } if ARGV.any?

puts "#{Curium.device}; ms, median of #{TURNS * RUNS}"
print_row("", "Curium", "CuPy", "ratio")
failures = workloads.flat_map do |name, workload|
  own, theirs, expected = measure(name, workload, peer)
  print_row(name, *[own * 1000, theirs * 1000, own / theirs].map { format("%.3f", _1) })

  found = checksum(workload.call)
  [("#{name}: the checksum is #{found}, but #{expected} in CuPy" unless ((found / expected) - 1).abs < 2e-3),
   ("#{name}: over its bar of #{BARS[name]}" if own / theirs > BARS.fetch(name, Float::INFINITY))].compact
end
peer.close
abort failures.join("\n") if failures.any?
