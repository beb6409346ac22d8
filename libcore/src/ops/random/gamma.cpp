// Gamma numbers (Marsaglia and Tsang, "A simple method for generating gamma variables", 2000), and beta numbers from
// them.
#include "curium/elementwise.hpp"
#include "ops/random/distributions.hpp"
#include "ops/random/rejection.hpp"

namespace curium::detail {
namespace {

/// It is highest for a shape of 1, at 0.048.
constexpr double gamma_rejection_rate = 0.05;

/// The one parameter is the shape, of 1 or more.
Proposal propose_gamma(Draw& draw, std::span<const Array> parameters) {
  const Array d = parameters[0] - 1.0 / 3;
  const Array x = normal_floats(draw, 0, 1, DType::DFloat);
  const Array y = x / (sqrt(d) * 3);
  // This is 1 - v + log v, for v = (1 + y)^3, in a form that cancels less for a large shape.
  const Array deficit = (log1p(y) - y) * 3 - square(y) * (y + 3);
  return {d * power(1 + y, 3), log(positive_fractions(draw, DType::DFloat)) < square(x) * 0.5 + d * deficit};
}

/// The number is `base * exp(exponent)`, which may underflow.
struct GammaParts {
  Array base;
  Array exponent;
};

/// A shape below 1 takes the number for one more, times a uniform one to the power of the shape's inverse.
GammaParts gamma_parts(Draw& draw, const Array& shape) {
  constexpr double least_invertible = 1e-300;
  const Array is_small = shape < 1;
  const Array raised = shape + is_small;
  const Array base = sample_by_rejection(draw, {propose_gamma, gamma_rejection_rate}, {raised}, raised);
  return {base, where(is_small, log(positive_fractions(draw, DType::DFloat)) / maximum(shape, least_invertible), 0)};
}

}  // namespace

Array gamma_floats(Draw& draw, const Array& shape) {
  const auto [base, exponent] = gamma_parts(draw, shape);
  return base * exp(exponent);
}

Array beta_floats(Draw& draw, const Array& a, const Array& b) {
  // Of two tiny shapes only the ratio counts, and it must survive their inverses.
  const Array lift = where(maximum(a, b) < 1e-200, 1e100, 1.0);
  const GammaParts x = gamma_parts(draw, a * lift);
  const GammaParts y = gamma_parts(draw, b * lift);
  return reciprocal(1 + y.base / x.base * exp(y.exponent - x.exponent));
}

}  // namespace curium::detail
