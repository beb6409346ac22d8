// The normal distribution function and its inverse. Both are computed in double precision, since a tail magnifies the
// rounding of its argument.
#include <cmath>
#include <numbers>

#include "array/tape.hpp"
#include "array/view.hpp"
#include "curium/elementwise.hpp"
#include "curium/functions.hpp"
#include "graph/engine_guard.hpp"
#include "ops/derivatives.hpp"
#include "ops/shape/composing.hpp"

namespace curium {

using namespace detail;

namespace {

constexpr double root_of_two_pi = std::numbers::sqrt2 / std::numbers::inv_sqrtpi;

Array as_real_doubles(std::string_view operation, const Array& array) {
  if (is_complex(array.dtype())) fail<TypeError>("{} is not defined for {}", operation, array.dtype());
  return array.cast(DType::DFloat);
}

Array upper_tail(const Array& z) { return erfc(z * (1 / std::numbers::sqrt2)) * 0.5; }

/// The `z` whose upper tail is `q`, for `q` of at most a half. The estimate is off by less than 4.5e-4 (Abramowitz and
/// Stegun, 26.2.23), and each step of Halley's method triples its digits.
Array upper_quantile(const Array& q) {
  const Array log_q = log(q);
  const Array t = sqrt(log_q * -2);
  Array z = t - poly(t, {2.515517, 0.802853, 0.010328}) / poly(t, {1, 1.432788, 0.189269, 0.001308});
  for (int step = 0; step < 2; ++step) {
    const Array newton = (upper_tail(z) / q - 1) * exp(square(z) * 0.5 + log_q) * root_of_two_pi;
    z = z + newton / (1 - z * newton * 0.5);
  }
  return where(q == 0, HUGE_VAL, z);
}

/// `2 p - 1` is exact from a quarter on. Below that, erfinv would never see the digits of a small `p`.
Array normal_quantile(const Array& p) {
  return where(p < 0.25, -upper_quantile(p), erfinv(p * 2 - 1) * std::numbers::sqrt2);
}

}  // namespace

Array ndtr(const Array& x) {
  const EngineGuard guard(engine_of(x));
  return upper_tail(-as_real_doubles("ndtr", x)).cast(inexact_type(x.dtype()));
}

Array ndtri(const Array& p) {
  const EngineGuard guard(engine_of(p));
  const Operand input = as_real_doubles("ndtri", p);
  Array quantiles = untaped([&] { return normal_quantile(*input.array()); });
  if (is_taped(input)) {
    quantiles = record_result(quantiles, {&input, 1}, [](const Array& result) -> Pullback {
      return [z = Saved(result)](const Array& cotangent, const auto& /*wanted*/) {
        return Cotangents{times_partial(cotangent, exp(square(*z) * 0.5) * root_of_two_pi)};
      };
    });
  }
  return quantiles.cast(inexact_type(p.dtype()));
}

}  // namespace curium
