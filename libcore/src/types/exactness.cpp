#include "types/exactness.hpp"

#include <algorithm>
#include <cfloat>
#include <cmath>

#include "types/element_types.hpp"
#include "types/promotion.hpp"

namespace curium::detail {
namespace {

static_assert(LDBL_MANT_DIG >= 64, "a long double must hold every integer element");

bool has_sign(DType dtype) { return dtype != DType::Bit && !is_unsigned(dtype); }

int sign_of(long double difference) { return (difference > 0 ? 1 : 0) - (difference < 0 ? 1 : 0); }

/// Truncated and saturated.
Scalar nearest_integer(long double value, DType dtype) {
  const auto end = static_cast<long double>(std::uint64_t{1} << (digits_of(dtype) - 1)) * 2;
  const long double inside = std::clamp(value, has_sign(dtype) ? -end : 0, end - 1);
  return inside < 0 ? Scalar(static_cast<std::int64_t>(inside)) : Scalar(static_cast<std::uint64_t>(inside));
}

Scalar nearest_element(const Scalar& number, DType dtype) {
  return is_inexact(dtype) ? to_scalar(to_element(number, dtype), dtype) : nearest_integer(exact_value(number), dtype);
}

/// Whether both parts of the number pass the test, as elements of the type's parts.
bool each_part(const Scalar& number, DType dtype, bool (*test)(const Scalar&, DType)) {
  if (!number.is_complex()) return test(number, real_type(dtype));
  const auto parts = number.as<std::complex<double>>();
  return is_complex(dtype) && test(parts.real(), real_type(dtype)) && test(parts.imag(), real_type(dtype));
}

bool is_held(const Scalar& number, DType dtype) {
  const long double value = exact_value(number);
  return std::isnan(value) ? is_float(dtype) : exact_value(nearest_element(number, dtype)) == value;
}

bool is_held_or_rounded(const Scalar& number, DType dtype) {
  if (!number.is_integer() && is_float(dtype) && !is_half(dtype)) {
    const double magnitude = std::abs(number.as<double>());
    if (dtype == DType::DFloat || (magnitude >= FLT_MIN && magnitude <= FLT_MAX)) return true;
  }
  return is_held(number, dtype);
}

}  // namespace

int digits_of(DType dtype) {
  switch (real_type(dtype)) {
    case DType::Bit: return 1;
    case DType::HFloat: return 11;
    case DType::BFloat: return 8;
    case DType::SFloat: return FLT_MANT_DIG;
    case DType::DFloat: return DBL_MANT_DIG;
    default: return static_cast<int>(8 * size_of(dtype)) - (is_unsigned(dtype) ? 0 : 1);
  }
}

bool holds(DType dtype, DType other) {
  if (dtype == other) return true;
  if (is_inexact(other)) return promote(dtype, other) == dtype;
  return digits_of(dtype) >= digits_of(other) && (has_sign(dtype) || !has_sign(other));
}

std::optional<DType> exact_common_type(DType a, DType b) {
  for (int number = 0; number < dtype_count; ++number) {
    const auto dtype = static_cast<DType>(number);
    if (holds(dtype, a) && holds(dtype, b)) return dtype;
  }
  return std::nullopt;
}

long double exact_value(const Scalar& number) {
  const auto nearest = number.as<long double>();
  const std::int64_t remainder = number.remainder().value_or(0);
  if (remainder == 0 || nearest + remainder != nearest) return remainder == 0 ? nearest : nearest + remainder;
  return std::nextafter(nearest, remainder * HUGE_VALL);
}

std::uint64_t low_bits(const Scalar& integer) {
  const std::optional<std::int64_t> remainder = integer.remainder();
  if (!remainder) return integer.as<std::uint64_t>();
  const double low = std::fmod(integer.as<double>(), 0x1p64);
  const auto magnitude = static_cast<std::uint64_t>(std::abs(low));
  return (low < 0 ? -magnitude : magnitude) + static_cast<std::uint64_t>(*remainder);
}

bool holds(DType dtype, const Scalar& number) { return each_part(number, dtype, is_held); }

bool is_element(const Scalar& number, DType dtype) { return each_part(number, dtype, is_held_or_rounded); }

Neighbour neighbour_of(const Scalar& number, DType dtype) {
  const Scalar element = nearest_element(number, dtype);
  const long double value = exact_value(element);
  const bool counts_as_equal = !number.is_integer() && is_float(dtype) && value != 0 && std::isfinite(value);
  return {element, counts_as_equal ? 0 : sign_of(exact_value(number) - value)};
}

}  // namespace curium::detail
