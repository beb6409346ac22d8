# frozen_string_literal: true

# Pearson's test of samples against distributions. The counting is on the device, and the probabilities are Ruby's.
module GoodnessOfFit
  include Curium

  COUNT = 200_001

  # In standard deviations. A right generator passes it in all but one of about 30,000 seeds.
  LIMIT = 4

  private

  # How far the counts are from those expected, as a standard normal number (after Wilson and Hilferty).
  def misfit(counts, probabilities)
    total = counts.sum
    statistic = counts.zip(probabilities).sum { |count, chance| ((count - (total * chance))**2) / (total * chance) }
    variance = 2.0 / (9 * (probabilities.size - 1))
    (Math.cbrt(statistic / (probabilities.size - 1)) - 1 + variance) / Math.sqrt(variance)
  end

  # For whole numbers below +bins+ that should be equally likely.
  def unevenness(values, bins)
    counts = values.cast_to(Int32).flatten.bincount(minlength: bins).to_a

    assert_equal bins, counts.size
    misfit(counts, [1.0 / bins] * bins)
  end

  # @yield [edge] the probability of a value of at most that
  def misfit_between(edges, values, &)
    counts = values.class.cast(edges).searchsorted(values).bincount(minlength: edges.size + 1).to_a
    misfit(counts, [0, *edges.map(&), 1].each_cons(2).map { |below, above| above - below })
  end

  def normal_cdf(value) = Math.erfc(-value / Math.sqrt(2)) / 2

  def normal_misfit(values, mean, stddev)
    edges = (-14..14).map { mean + (stddev * _1 / 4.0) }
    misfit_between(edges, values.cast_to(DFloat)) { normal_cdf((_1 - mean) / stddev) }
  end

  # It has a bin for each count, or for each quarter of a standard deviation.
  def poisson_misfit(values, mean)
    stddev = Math.sqrt(mean)
    cdf = poisson_cdf(mean, [mean - (9 * stddev), 0].max.floor..(mean + (4 * stddev) + 3).ceil)
    edges = cdf.keys.select { (_1 % (stddev / 4).ceil).zero? && cdf[_1].between?(1e-4, 1 - 1e-4) }
    misfit_between(edges, values) { cdf[_1] }
  end

  def poisson_cdf(mean, counts)
    counts.each_with_object({}) do |count, cdf|
      cdf[count] = cdf.fetch(count - 1, 0) + Math.exp((count * Math.log(mean)) - mean - Math.lgamma(count + 1).first)
    end
  end

  def assert_fits(misfit, message = nil) = assert_operator(misfit, :<, LIMIT, message)
  def refute_fits(misfit, message = nil) = assert_operator(misfit, :>, LIMIT, message)
end
