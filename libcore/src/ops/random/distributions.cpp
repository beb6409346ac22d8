#include "ops/random/distributions.hpp"

#include <bit>
#include <cmath>
#include <numbers>

#include "curium/elementwise.hpp"
#include "curium/error.hpp"
#include "support/message.hpp"
#include "types/element_types.hpp"
#include "types/exactness.hpp"

namespace curium::detail {
namespace {

constexpr std::uint64_t low_half = 0xFFFF'FFFF;

int bits_in(DType dtype) { return 8 * static_cast<int>(size_of(dtype)); }

bool fits(double number, DType dtype) {
  return std::isfinite(to_scalar(to_element(number, dtype), dtype).as<double>());
}

DType word_for(DType dtype) { return dtype == DType::DFloat ? DType::UInt64 : DType::UInt32; }

/// Multiples of the type's precision in [0, 1), as SFloat or DFloat.
Array fractions(Draw& draw, DType dtype) {
  const int kept = digits_of(dtype);
  const Array bits = draw.bits(word_for(dtype)) >> (bits_in(word_for(dtype)) - kept);
  return bits.cast(wide_type(dtype)) * std::ldexp(1.0, -kept);
}

/// `Factor` is a number or an array.
template <class Factor>
Array upper_half_of_product(const Array& a, const Factor& b) {
  const Array inner = (a >> 32) * (b & low_half) + (((a & low_half) * (b & low_half)) >> 32);
  const Array outer = (a & low_half) * (b >> 32) + (inner & low_half);
  return (a >> 32) * (b >> 32) + (inner >> 32) + (outer >> 32);
}

/// The whole part of `count` times a fraction of 128 random bits.
template <class Count>
Array offsets_below(Draw& draw, const Count& count) {
  Array carry = upper_half_of_product(draw.bits(DType::UInt64), count);
  if (draw.is_quasirandom()) return carry;
  const Array upper = draw.bits(DType::UInt64);
  return upper_half_of_product(upper, count) + (upper * count + carry < carry);
}

/// Unsigned integers from 0 to `last`: the whole part of a random fraction times their count. The fraction has at
/// least 64 bits more than the count has, so no two differ in probability by more than a part in 2^64.
Array offsets_through(Draw& draw, std::uint64_t last) {
  const std::uint64_t count = last + 1;
  if ((count & last) == 0) {
    const DType word = last <= low_half ? DType::UInt32 : DType::UInt64;
    return draw.bits(word) >> (bits_in(word) - std::bit_width(last));
  }

  if (count <= low_half && !draw.is_quasirandom()) {
    const auto product = [&] { return draw.bits(DType::UInt32).cast(DType::UInt64) * count; };
    Array carry = product() >> 32;
    for (int word = 1; word < 3; ++word) carry = (product() + carry) >> 32;
    return carry;
  }
  return offsets_below(draw, count);
}

}  // namespace

long double end_of(DType dtype) { return std::ldexp(1.0L, bits_in(dtype) - (is_unsigned(dtype) ? 0 : 1)); }

Array positive_fractions(Draw& draw, DType dtype) {
  return (draw.bits(word_for(dtype)).cast(dtype) + 0.5) * std::ldexp(1.0, -bits_in(dtype));
}

Array high_product(const Array& a, const Array& b) { return upper_half_of_product(a, b); }

void check_pseudorandom(std::string_view operation, const Sequence& sequence) {
  if (sequence.is_quasirandom()) fail<ArgumentError>("{} needs a pseudorandom engine, not a Sobol one", operation);
}

Array exponential_floats(Draw& draw, DType dtype) {
  const DType working = wide_type(dtype);
  if (draw.is_quasirandom()) return 0 - log1p(-fractions(draw, working));
  return 0 - log(positive_fractions(draw, working));
}

Array uniform_floats(Draw& draw, const Array& low, const Array& high) {
  const Array fraction = fractions(draw, low.dtype());
  const Array from = low.cast(fraction.dtype());
  const Array values = (fraction * (high - from) + from).cast(low.dtype());
  return where(values < high, values, low);  // some round up to `high`
}

Array uniform_integers(Draw& draw, const Array& low, const Array& high) {
  return offsets_below(draw, (high - low).cast(DType::UInt64)).cast(DType::Int64) + low;
}

Array uniform_floats(Draw& draw, double low, double high, DType dtype) {
  if (low == 0 && high == 1) return fractions(draw, dtype).cast(dtype);
  if (!fits(low, dtype) || !fits(high, dtype)) {
    fail<RangeError>("cannot draw evenly from {}...{}, which is not finite in {}", low, high, dtype);
  }
  const Array fraction = fractions(draw, dtype);
  const bool overflows = !fits(high - low, fraction.dtype());
  const Array values =
      (overflows ? (fraction * (high / 2 - low / 2) + low / 2) * 2 : fraction * (high - low) + low).cast(dtype);
  return low < high ? where(values < high, values, low) : values;  // some round up to `high`
}

Array normal_quantiles(Draw& draw) {
  // The odd multiples of 2^-53 between -1 and 1, which are exact and symmetric.
  const Array odd = ((draw.bits(DType::UInt64) >> 10) | 1).cast(DType::Int64) - (std::int64_t{1} << 53);
  return erfinv(odd.cast(DType::DFloat) * 0x1p-53) * std::numbers::sqrt2;
}

Array normal_floats(Draw& draw, double mean, double deviation, DType dtype) {
  if (draw.is_quasirandom()) return normal_quantiles(draw) * deviation + mean;

  // Box and Muller's method.
  const DType working = wide_type(dtype);
  const Array radius = sqrt(log(positive_fractions(draw, working)) * -2);
  const Array angle = fractions(draw, working) * (2 * std::numbers::pi);
  return radius * cos(angle) * deviation + mean;
}

Array uniform_integers(std::string_view operation, Draw& draw, const Scalar& low, const std::optional<Scalar>& high,
                       DType dtype) {
  if (!low.is_integer() || (high && !high->is_integer())) {
    fail<TypeError>("{}: the bounds for {} must be integers", operation, dtype);
  }
  const auto first = exact_value(low);
  const long double end = high ? exact_value(*high) : end_of(dtype);
  if (end <= first) fail<ArgumentError>("{}: high ({:.0f}) must be larger than low ({:.0f})", operation, end, first);
  if (first < (is_unsigned(dtype) ? 0 : -end_of(dtype)) || end > end_of(dtype)) {
    fail<RangeError>("{}: {:.0f}...{:.0f} does not fit {}", operation, first, end, dtype);
  }
  return offsets_through(draw, static_cast<std::uint64_t>(end - 1 - first)).cast(dtype) + low;
}

}  // namespace curium::detail
