// Windows that taper a signal. Each is a function of the distance from its middle, and so is exactly symmetric.
#include <functional>
#include <numbers>

#include "curium/creation.hpp"
#include "curium/elementwise.hpp"
#include "curium/error.hpp"
#include "curium/functions.hpp"
#include "support/message.hpp"

namespace curium {

using namespace detail;

namespace {

/// Past this, the Bessel function overflows.
constexpr double most_kaiser_beta = 700;

/// `height` gets DFloat distances, which are 1 at the ends.
Array window_of(std::string_view operation, std::int64_t count, bool is_periodic, DType dtype, Device device,
                const std::function<Array(const Array& distance)>& height) {
  if (!is_float(dtype)) fail<TypeError>("{} gives a float type, not {}", operation, dtype);
  if (count < 0) fail<ArgumentError>("{}: the count must be 0 or more, not {}", operation, count);
  if (count <= 1) return ones({count}, dtype, device);
  const std::int64_t intervals = is_periodic ? count : count - 1;
  return height(abs(seq({count}, -intervals, 2, DType::DFloat, device)) / intervals).cast(dtype);
}

Array half_turns_cosine(const Array& half_turns) { return cos(half_turns * std::numbers::pi); }

/// The modified Bessel function I0, of the `x` whose square is `4 y`. The terms of its series are all positive.
template <class Number>
Number bessel_series(const Number& y, int terms) {
  Number sum = y / (terms * terms) + 1;
  for (int k = terms - 1; k > 0; --k) sum = sum * (y / (k * k)) + 1;
  return sum;
}

/// As many as it takes for the next to be lost in the sum.
int bessel_terms(double y) {
  int count = 1;
  for (double term = y, sum = 1; term > sum * 0x1p-60; term *= y / (count * count)) {
    sum += term;
    ++count;
  }
  return count;
}

}  // namespace

Array hanning(std::int64_t count, bool is_periodic, DType dtype, Device device) {
  return window_of("hanning", count, is_periodic, dtype, device,
                   [](const Array& x) { return 0.5 + 0.5 * half_turns_cosine(x); });
}

Array hamming(std::int64_t count, bool is_periodic, DType dtype, Device device) {
  return window_of("hamming", count, is_periodic, dtype, device,
                   [](const Array& x) { return 0.54 + 0.46 * half_turns_cosine(x); });
}

Array blackman(std::int64_t count, bool is_periodic, DType dtype, Device device) {
  return window_of("blackman", count, is_periodic, dtype, device, [](const Array& x) {
    // This is 0.42 + 0.5 cos t + 0.08 cos 2t, in factors, so that the ends are 0 and nothing is below that.
    const Array cosine = half_turns_cosine(x);
    return (1 + cosine) * (0.34 + 0.16 * cosine);
  });
}

Array bartlett(std::int64_t count, bool is_periodic, DType dtype, Device device) {
  return window_of("bartlett", count, is_periodic, dtype, device, [](const Array& x) { return 1 - x; });
}

Array kaiser(std::int64_t count, Scalar beta, bool is_periodic, DType dtype, Device device) {
  const auto width = beta.as<double>();
  const bool is_in_range = !beta.is_complex() && width >= 0 && width <= most_kaiser_beta;
  if (!is_in_range)
    fail<ArgumentError>("kaiser: beta must be a real number from 0 to {}, not {}", most_kaiser_beta, width);
  const double peak = width * width / 4;
  const int terms = bessel_terms(peak);
  return window_of("kaiser", count, is_periodic, dtype, device, [&](const Array& x) {
    return bessel_series((1 - x) * (1 + x) * peak, terms) / bessel_series(peak, terms);
  });
}

}  // namespace curium
