// Shapes the stream's bits with ordinary operations, which every device rounds alike.

#include <cmath>
#include <complex>
#include <numbers>

#include "curium/elementwise.hpp"
#include "curium/error.hpp"
#include "curium/random.hpp"
#include "ops/element_types.hpp"
#include "ops/promotion.hpp"
#include "random/draw.hpp"
#include "support/message.hpp"

namespace curium {

using namespace detail;

namespace {

constexpr std::uint64_t low_half = 0xFFFF'FFFF;

int significand_bits(DType dtype) {
  if (dtype == DType::DFloat) return 53;
  if (dtype == DType::SFloat) return 24;
  return dtype == DType::HFloat ? 11 : 8;
}

/// Multiples of the type's precision in [0, 1), as SFloat or DFloat.
Array fractions(Draw& draw, DType dtype) {
  const bool is_double = dtype == DType::DFloat;
  const int kept = significand_bits(dtype);
  const Array bits = draw.bits(is_double ? DType::UInt64 : DType::UInt32) >> ((is_double ? 64 : 32) - kept);
  return bits.cast(is_double ? DType::DFloat : DType::SFloat) * std::ldexp(1.0, -kept);
}

Array uniform_floats(Draw& draw, double low, double high, DType dtype) {
  const Array values = (fractions(draw, dtype) * (high - low) + low).cast(dtype);
  const bool may_round_up_to_high = low < high && (low != 0 || high != 1);
  return may_round_up_to_high ? where(values < high, values, low) : values;
}

/// The upper 64 bits of each product.
Array high_product(const Array& a, std::uint64_t b) {
  const Array inner = (a >> 32) * (b & low_half) + (((a & low_half) * (b & low_half)) >> 32);
  if (b <= low_half) return inner >> 32;
  const Array outer = (a & low_half) * (b >> 32) + (inner & low_half);
  return (a >> 32) * (b >> 32) + (inner >> 32) + (outer >> 32);
}

/// A random fraction times the count. The fraction has at least 32 bits more than the count has, so no two
/// values differ in probability by more than a part in 2^32.
Array uniform_integers(Draw& draw, std::uint64_t count) {
  const Array upper = draw.bits(DType::UInt64);
  if (count <= low_half) return high_product(upper, count);
  const Array remainder = upper * count;
  return high_product(upper, count) + (remainder + high_product(draw.bits(DType::UInt64), count) < remainder);
}

/// How many integers lie from `low` up to `high`, all of which the type must hold.
std::uint64_t checked_count(const Scalar& low, const Scalar& high, DType dtype) {
  if (!low.is_integer() || !high.is_integer()) fail<TypeError>("rand: the bounds for {} must be integers", dtype);
  const auto first = low.as<long double>();
  const auto end = high.as<long double>();
  if (end <= first) fail<ArgumentError>("rand: high ({:.0f}) must be larger than low ({:.0f})", end, first);
  const long double values = std::ldexp(1.0L, 8 * static_cast<int>(size_of(dtype)));
  const long double least = is_unsigned(dtype) ? 0 : -values / 2;
  if (first < least || end > least + values)
    fail<RangeError>("rand: {:.0f}...{:.0f} does not fit {}", first, end, dtype);
  return high.as<std::uint64_t>() - low.as<std::uint64_t>();
}

/// By Box and Muller's method.
Array normal_floats(Draw& draw, double mean, double deviation, DType dtype) {
  const DType working = promote(dtype, DType::SFloat);
  const Array radius = sqrt(log(1 - fractions(draw, working)) * -2);
  const Array angle = fractions(draw, working) * (2 * std::numbers::pi);
  return (radius * cos(angle) * deviation + mean).cast(dtype);
}

/// Throws RangeError for a complex number beside a real type.
std::complex<double> parameter(const Scalar& number, DType dtype) {
  to_element(number, dtype);
  return number.as<std::complex<double>>();
}

}  // namespace

Array uniform(const Dims& shape, Scalar low, Scalar high, DType dtype, Device device) {
  if (dtype == DType::Bit) throw TypeError("rand is not defined for Bit");
  Draw draw(shape, device);
  if (is_integer(dtype))
    return draw.commit((uniform_integers(draw, checked_count(low, high, dtype)) + low).cast(dtype));

  const std::complex<double> from = parameter(low, dtype);
  const std::complex<double> to = parameter(high, dtype);
  const Array reals = uniform_floats(draw, from.real(), to.real(), real_type(dtype));
  if (!is_complex(dtype)) return draw.commit(reals);
  return draw.commit(make_complex(reals, uniform_floats(draw, from.imag(), to.imag(), real_type(dtype))));
}

Array normal(const Dims& shape, Scalar mean, double deviation, DType dtype, Device device) {
  if (!is_float(dtype) && !is_complex(dtype)) fail<TypeError>("rand_norm is not defined for {}", dtype);
  const std::complex<double> centre = parameter(mean, dtype);
  Draw draw(shape, device);
  const Array reals = normal_floats(draw, centre.real(), deviation, real_type(dtype));
  if (!is_complex(dtype)) return draw.commit(reals);
  return draw.commit(make_complex(reals, normal_floats(draw, centre.imag(), deviation, real_type(dtype))));
}

}  // namespace curium
