// Division that rounds down, and rounding to decimal places.
#include <algorithm>
#include <cmath>
#include <limits>

#include "array/tape.hpp"
#include "array/view.hpp"
#include "curium/creation.hpp"
#include "curium/elementwise.hpp"
#include "curium/functions.hpp"
#include "graph/engine_guard.hpp"
#include "ops/elementwise/mixed_operands.hpp"
#include "ops/reduce/deferred_checks.hpp"
#include "ops/shape/composing.hpp"
#include "support/message.hpp"
#include "types/exactness.hpp"
#include "types/shape.hpp"

namespace curium {

using namespace detail;

namespace {

/// Corrects the quotient and the remainder of the division that truncates.
class FlooredDivision {
 public:
  FlooredDivision(std::string_view operation, const Array& a, const Operand& b)
      : dtype_(checked_type(operation, a, b)),
        dividend_(is_float(dtype_) ? a.cast(working_type(b)) : a),
        divisor_(is_float(dtype_) ? cast_operand(b, working_type(b), a.device()) : b),
        is_negative_(divisor_.array() != nullptr
                         ? *divisor_.array() < 0
                         : full({}, b.scalar()->as<double>() < 0 ? 1 : 0, DType::Bit, a.device())),
        rest_(truncated_remainder(operation)),
        overshoots_((rest_ != 0) & ((dividend_ < 0) != is_negative_)) {}

  Array quotient() const {
    const Array plain = dividend_ / divisor_;
    if (!is_float(dtype_)) return plain - overshoots_;
    // The rounded quotient may be whole where the exact one is just below that, as for 1 / 0.1. So it comes from the
    // remainder, which is exact.
    const Array whole = rint((dividend_ - rest_) / divisor_) - overshoots_;
    return where(*divisor_.array() == 0, plain, where(whole == 0, copysign(0, plain), whole)).cast(dtype_);
  }

  Array remainder() const {
    Array rest = where(overshoots_, rest_ + cast_operand(divisor_, rest_.dtype(), rest_.device()), rest_);
    // A zero takes the divisor's sign too.
    if (is_float(dtype_)) return where(is_negative_, -(0 - rest), rest + 0).cast(dtype_);
    if (!converts_safely(divisor_, dtype_)) refuse_wrapped(rest);
    return rest;
  }

 private:
  /// One that has wrapped is off by a multiple of the type's range, which doubles tell from their own rounding.
  void refuse_wrapped(const Array& remainder) const {
    const Array exact = rest_.cast(DType::DFloat) + cast_operand(divisor_, DType::DFloat, rest_.device());
    refuse_any(
        overshoots_ & (abs(exact - remainder.cast(DType::DFloat)) > std::ldexp(1.0, digits_of(dtype_) - 1)),
        ErrorKind::Range,
        message("floor_mod: a remainder does not fit {}; cast the array to a type that holds the divisor", dtype_));
  }

  static DType checked_type(std::string_view operation, const Array& a, const Operand& b) {
    if (const Array* const array = b.array()) {
      check_same_device(operation, a, *array);
      broadcast_shapes(operation, a.shape(), array->shape());
    }
    const DType dtype = type_beside(a.dtype(), b);
    if (is_complex(dtype) || a.dtype() == DType::Bit)
      fail<TypeError>("{} is not defined for {}", operation, is_complex(dtype) ? dtype : a.dtype());
    return dtype;
  }

  Array truncated_remainder(std::string_view operation) const {
    try {
      return dividend_ % divisor_;
    } catch (const ZeroDivisionError&) {
      fail<ZeroDivisionError>("{}: divided by 0 in {} of shape {}", operation, dtype_, dividend_.shape());
    }
  }

  /// A number keeps its value, since a remainder would magnify its rounding.
  DType working_type(const Operand& b) const {
    const bool is_narrow = b.array() != nullptr && !b.is_list() && holds(DType::SFloat, b.array()->dtype());
    return promote(dtype_, is_narrow ? DType::SFloat : DType::DFloat);
  }

  DType dtype_;
  Array dividend_;
  Operand divisor_;
  Array is_negative_;  ///< the divisor
  Array rest_;
  Array overshoots_;
};

Array rounded_floats(const Array& array, std::int64_t digits, bool to_even) {
  // Past these, every double is kept or is 0. The scale may need two factors before then.
  constexpr std::int64_t most_digits = 340;
  constexpr std::int64_t largest_power = std::numeric_limits<double>::max_exponent10;
  const std::int64_t places = std::abs(std::clamp(digits, -most_digits, most_digits));
  const double scale = std::pow(10.0, std::min(places, largest_power));
  const double more = std::pow(10.0, std::max<std::int64_t>(places - largest_power, 0));
  const auto up = [&](const Array& values) { return more == 1 ? values * scale : values * scale * more; };
  const auto down = [&](const Array& values) { return more == 1 ? values / scale : values / scale / more; };

  const Array values = array.cast(DType::DFloat);
  const Array scaled = digits >= 0 ? up(values) : down(values);
  const Array whole = to_even ? rint(scaled) : round(scaled);
  return where(abs(scaled) < 0x1p52, digits >= 0 ? down(whole) : up(whole), values).cast(array.dtype());
}

/// It is exact, and then wraps.
Array rounded_integers(const Array& array, std::int64_t digits, bool to_even) {
  if (digits >= 0) return array.copy();
  if (digits < -std::numeric_limits<std::uint64_t>::digits10) return array * 0;
  std::uint64_t unit = 1;
  for (std::int64_t place = digits; place < 0; ++place) unit *= 10;
  const Array bits = array.cast(DType::UInt64);
  const Array magnitude = where(array < 0, -bits, bits);
  const Array units = magnitude / unit;
  const Array rest = magnitude - units * unit;
  const Array goes_up = to_even ? rest + (units & 1) > unit / 2 : rest >= unit / 2;
  const Array rounded = (units + goes_up) * unit;
  return where(array < 0, -rounded, rounded).cast(array.dtype());
}

}  // namespace

Array floor_div(const Array& a, const Operand& b) {
  const Untaped steps_are_level;
  const EngineGuard guard(engine_of(a));
  return FlooredDivision("floor_div", a, b).quotient();
}

Array floor_mod(const Array& a, const Operand& b) {
  const EngineGuard guard(engine_of(a));
  return FlooredDivision("floor_mod", a, b).remainder();
}

Array round_digits(const Array& array, std::int64_t digits, bool to_even) {
  check_numbers("round", array);
  const Untaped steps_are_level;
  const EngineGuard guard(engine_of(array));
  if (is_integer(array.dtype())) return rounded_integers(array, digits, to_even);
  if (is_float(array.dtype())) return rounded_floats(array, digits, to_even);
  return make_complex(rounded_floats(real(array), digits, to_even), rounded_floats(imag(array), digits, to_even));
}

}  // namespace curium
