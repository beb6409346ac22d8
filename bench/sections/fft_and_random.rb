# frozen_string_literal: true

SIGNAL = Settings.scaled(2**24, 16)
POINTS = Settings.scaled(2**27, 16)

# peers/fft_and_random.py has the same workloads, on the same signal.
module Cases
  include Curium

  def self.wave(period) = (Int64.new(SIGNAL).seq % period).cast_to(DFloat) / period

  def self.transforms
    double = (wave(1009) + (wave(97) * Complex::I)).evaluate
    single = double.cast_to(SComplex).evaluate
    real = single.real.evaluate
    half = FFT.rfft(real).evaluate
    square = single.reshape(Integer.sqrt(SIGNAL), nil).evaluate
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

draws = Cases.draws.transform_keys(&:to_s)
cases = Settings.chosen(Cases.transforms.transform_keys(&:to_s).merge(draws))
ratios = Contest.open("fft_and_random", %w[CuPy]) do |contest|
  table = Report.table("Milliseconds, in the median run", "Workload", "Curium", "CuPy", "Ratio")
  cases.to_h do |name, work|
    times = contest.race(name, { signal: SIGNAL, points: POINTS }, random: draws.key?(name),
                                                                   turns: 7, warm_ups: 10, runs: 15, &work)
    own, theirs = times.values.map { _1.median * 1e3 }
    ratio = theirs && (own / theirs)
    table.add(name, own, theirs, ratio)
    [name, ratio]
  end
end
Report.bar("an FFT's time over CuPy's", ratios.slice("fft", "fft_double"), "×", at_most: 1.05)
Report.bar("Monte Carlo's time over CuPy's", ratios["monte_carlo_pi"], "×", at_most: 0.2)
