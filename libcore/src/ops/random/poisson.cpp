// Poisson counts by inversion, which takes one number for each and so has no loop, and suits every engine.

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <vector>

#include "curium/creation.hpp"
#include "curium/elementwise.hpp"
#include "curium/error.hpp"
#include "curium/sorting.hpp"
#include "ops/random/distributions.hpp"
#include "support/message.hpp"

namespace curium::detail {
namespace {

/// From here on, the expansion is off by less than 10^-7 of a count.
constexpr double least_expanded_mean = 0x1p20;

constexpr double reach_deviations = 10;
constexpr double reach_margin = 30;

/// Counts further than this from the mean have a probability below 2^-64 between them.
double reach_of(double mean) { return std::ceil(reach_deviations * std::sqrt(mean)) + reach_margin; }

/// Each probability but the last, summed with those before it, in units of 2^-64.
std::vector<std::uint64_t> thresholds(double mean, std::int64_t first, std::int64_t last) {
  // Each weight follows from its neighbour's, outwards from the mode, so that no factorial is needed.
  std::vector<long double> weights(last - first + 1, 1);
  const auto mode = static_cast<std::int64_t>(mean);
  for (std::int64_t k = mode + 1; k <= last; ++k) weights[k - first] = weights[k - first - 1] * mean / k;
  for (std::int64_t k = mode; k > first; --k) weights[k - first - 1] = weights[k - first] * k / mean;
  std::partial_sum(weights.begin(), weights.end(), weights.begin());

  std::vector<std::uint64_t> sums;
  for (const long double weight : weights) {
    const long double sum = std::ldexp(weight / weights.back(), 64);
    if (sum >= 0x1p64L) break;
    sums.push_back(static_cast<std::uint64_t>(sum));
  }
  return sums;
}

Array from_table(Draw& draw, double mean, DType dtype) {
  const auto first = static_cast<std::int64_t>(std::max(mean - reach_of(mean), 0.0));
  const std::vector<std::uint64_t> sums = thresholds(mean, first, static_cast<std::int64_t>(mean + reach_of(mean)));
  const Array table = array(sums, {std::ssize(sums)}, draw.engine().device());
  return searchsorted(table, draw.bits(DType::UInt64), Side::Right).cast(dtype) + first;
}

/// The quantile as a series in the normal one, `w` (Giles, "Approximation of the inverse Poisson cumulative
/// distribution function", 2016). The mean's whole part is added as an integer, since a double may not hold the sum.
Array from_expansion(Draw& draw, double mean, DType dtype) {
  const double deviation = std::sqrt(mean);
  const double whole = std::floor(mean);
  const Array w = normal_quantiles(draw);
  const Array quartic = w * (1 / (270 * mean)) - 1 / (72 * deviation);
  const Array quadratic = quartic * w + (1.0 / 6 + 7 / (810 * mean));
  const Array linear = quadratic * w + (deviation - 1 / (36 * deviation));
  const Array excess = linear * w + (mean - whole + 1.0 / 3 - 8 / (405 * mean));
  return floor(excess).cast(DType::Int64).cast(dtype) + static_cast<std::uint64_t>(whole);
}

}  // namespace

double greatest_poisson_mean(double count) {
  const double root =
      std::sqrt(count - reach_margin - 1 + (reach_deviations * reach_deviations / 4)) - (reach_deviations / 2);
  return std::floor(root * root);
}

Array poisson_counts(Draw& draw, double mean, DType dtype) {
  if (!(mean >= 0)) fail<ArgumentError>("poisson: the mean must be 0 or more, not {}", mean);
  if (static_cast<long double>(mean) + reach_of(mean) >= end_of(dtype)) {
    fail<RangeError>("poisson: counts with a mean of {} may not fit {}", mean, dtype);
  }
  return mean < least_expanded_mean ? from_table(draw, mean, dtype) : from_expansion(draw, mean, dtype);
}

}  // namespace curium::detail
