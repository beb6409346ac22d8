// Binomial counts, and Poisson counts whose means differ. A small mean takes inversion, and any other transformed
// rejection (Hörmann, "The generation of binomial random variates" and "The transformed rejection method for generating
// Poisson random variables", both 1993).
#include <algorithm>
#include <numbers>

#include "curium/creation.hpp"
#include "curium/elementwise.hpp"
#include "ops/random/distributions.hpp"
#include "ops/random/rejection.hpp"

namespace curium::detail {
namespace {

constexpr double least_rejecting_mean = 10;

/// With a smaller mean than that, a greater count has a probability below 2^-42.
constexpr int most_inverted_count = 40;

/// Both are highest at the least mean.
constexpr double poisson_rejection_rate = 0.26;
constexpr double binomial_rejection_rate = 0.31;

/// For a count whose probability is `of_zero` at 0, and changes by `(top - slope k) / (k + 1)` from k to k + 1.
Array by_inversion(Draw& draw, const Array& of_zero, const Array& top, const Operand& slope) {
  Array left = uniform_floats(draw, 0, 1, DType::DFloat);
  Array probability = of_zero;
  Array numerator = top;
  Array count = zeros({}, DType::DFloat, top.device());
  for (int k = 1; k <= most_inverted_count; ++k) {
    left = left - probability;
    count = count + (left >= 0);
    probability = probability * numerator * (1.0 / k);
    numerator = numerator - slope;
  }
  return count;
}

/// `log(k! / m!)`. For a large `m` the two logarithms would cancel, so it takes the difference of Stirling's series.
Array log_factorial_ratio(const Array& k, const Array& m) {
  constexpr double least_expanded = 1e4;
  const Array gap = k - m;
  const Array series = (k + 0.5) * log1p(gap / (m + 1)) + gap * (log(m + 1) - 1 - reciprocal((k + 1) * (m + 1) * 12));
  return where(m < least_expanded, lgamma(k + 1) - lgamma(m + 1), series);
}

/// A candidate, and the logarithm of a uniform height under the hat there.
struct UnderHat {
  Array count;
  Array log_height;
};

UnderHat point_under_hat(Draw& draw, const Array& a, const Array& b, const Array& centre, const Array& area) {
  const Array u = uniform_floats(draw, 0, 1, DType::DFloat) - 0.5;
  const Array margin = 0.5 - abs(u);
  return {floor((a * 2 / margin + b) * u + centre),
          log(positive_fractions(draw, DType::DFloat) * area / (a / square(margin) + b))};
}

Proposal propose_poisson(Draw& draw, std::span<const Array> parameters) {
  const Array& mean = parameters[0];
  const Array b = sqrt(mean) * 2.53 + 0.931;
  const auto [k, log_height] = point_under_hat(draw, b * 0.02483 - 0.059, b, mean + 0.43, 1.1328 / (b - 3.4) + 1.1239);
  // The probability at the mean itself, by Stirling's series.
  const Array w = reciprocal(square(mean));
  const Array at_mean =
      log(mean * (2 * std::numbers::pi)) * -0.5 - (1.0 / 12 - w * (1.0 / 360 - w * (1.0 / 1260 - w / 1680))) / mean;
  return {k, (k >= 0) & (log_height <= at_mean + (k - mean) * log(mean) - log_factorial_ratio(k, mean))};
}

/// The parameters are the trials, and a probability of a half at most.
Proposal propose_binomial(Draw& draw, std::span<const Array> parameters) {
  const Array& n = parameters[0];
  const Array& p = parameters[1];
  const Array deviation = sqrt(n * p * (1 - p));
  const Array b = deviation * 2.53 + 1.15;
  const auto [k, log_height] =
      point_under_hat(draw, b * 0.0248 + p * 0.01 - 0.0873, b, n * p + 0.5, (5.1 / b + 2.83) * deviation);
  const Array mode = floor((n + 1) * p);
  const Array beside_mode =
      (k - mode) * log(p / (1 - p)) - log_factorial_ratio(k, mode) - log_factorial_ratio(n - k, n - mode);
  return {k, (k >= 0) & (k <= n) & (log_height <= beside_mode)};
}

/// Counts whichever of success and failure is less likely.
class RarerOutcome {
 public:
  RarerOutcome(const Array& trials, const Array& probability)
      : n_(trials), is_failure_(probability > 0.5), p_(minimum(probability, 1 - probability)) {}

  Array is_rare() const { return n_ * p_ < least_rejecting_mean; }

  Array inverted(Draw& draw) const {
    const Array odds = p_ / (1 - p_);
    return minimum(by_inversion(draw, exp(n_ * log1p(-p_)), n_ * odds, odds), n_);
  }

  /// The elements that take inversion get stand-ins, for which the rate of rejection holds.
  Array by_rejection(Draw& draw) const {
    const std::vector parameters{where(is_rare(), 2 * least_rejecting_mean, n_), where(is_rare(), 0.5, p_)};
    return sample_by_rejection(draw, {propose_binomial, binomial_rejection_rate}, parameters, floor(n_ * p_));
  }

  Array successes(const Array& counts) const { return where(is_failure_, n_ - counts, counts); }

 private:
  Array n_;
  Array is_failure_;
  Array p_;
};

}  // namespace

Array poisson_counts(Draw& draw, const Array& means) {
  const Array inverted = by_inversion(draw, exp(-means), means, 0);
  const Array sampled = sample_by_rejection(draw, {propose_poisson, poisson_rejection_rate},
                                            {maximum(means, least_rejecting_mean)}, floor(means));
  return where(means < least_rejecting_mean, inverted, sampled);
}

Array binomial_counts(Draw& draw, const Array& trials, const Array& probabilities) {
  const RarerOutcome outcome(trials, probabilities);
  const Array inverted = outcome.inverted(draw);
  return outcome.successes(where(outcome.is_rare(), inverted, outcome.by_rejection(draw)));
}

Array binomial_counts(Draw& draw, double trials, double probability) {
  const Device device = draw.engine().device();
  const RarerOutcome outcome(full({}, trials, DType::DFloat, device), full({}, probability, DType::DFloat, device));
  const bool is_rare = trials * std::min(probability, 1 - probability) < least_rejecting_mean;
  return outcome.successes(is_rare ? outcome.inverted(draw) : outcome.by_rejection(draw));
}

}  // namespace curium::detail
