#include "ops/elementwise/mixed_operands.hpp"

#include <array>
#include <cmath>

#include "curium/creation.hpp"
#include "curium/elementwise.hpp"
#include "curium/error.hpp"
#include "ops/elementwise/comparison.hpp"
#include "support/message.hpp"
#include "types/exactness.hpp"
#include "types/promotion.hpp"

namespace curium::detail {
namespace {

bool is_whole(const Operand& operand) {
  return operand.array() != nullptr ? !is_inexact(operand.array()->dtype()) : operand.scalar()->is_integer();
}

bool holds(DType dtype, const Operand& operand) {
  return operand.array() != nullptr ? detail::holds(dtype, operand.array()->dtype())
                                    : detail::holds(dtype, *operand.scalar());
}

/// An operation on two operands whose result is an integer: the exact one, wrapped.
class IntegerOperation {
 public:
  IntegerOperation(const Operand& a, const Operand& b, DType dtype, Device device)
      : a_(a), b_(b), dtype_(dtype), device_(device) {}

  std::optional<Array> apply(Op op) const {
    switch (op) {
      case Op::Minimum:
      case Op::Maximum:
      case Op::MinimumOrNan:
      case Op::MaximumOrNan: return extreme(op);
      default: break;
    }
    if (!is_whole(a_) || !is_whole(b_)) return std::nullopt;
    switch (op) {
      case Op::Divide:
      case Op::Modulo: return divided(op);
      case Op::Power: return raised();
      case Op::ShiftLeft: return as(a_, dtype_) << shift_count(dtype_);
      case Op::ShiftRight: return shifted_right();
      case Op::NearlyEqual: return compare_by_value(Op::Equal, a_, b_);
      default: return std::nullopt;  // wrapping the operands first changes nothing
    }
  }

 private:
  Array as(const Operand& operand, DType dtype) const { return cast_operand(operand, dtype, device_); }

  /// Bit: how the operand compares with a small integer.
  Array test(const Operand& operand, Op comparison, int bound) const {
    if (operand.array() != nullptr) return compare_by_value(comparison, operand, bound);
    return compare_by_value(comparison, full({}, operand.scalar()->as<double>(), DType::DFloat, device_), bound);
  }

  Array is_negative(const Operand& operand) const { return test(operand, Op::Less, 0); }

  static bool is_past_64_bits(const Operand& operand) {
    return operand.scalar() != nullptr && std::abs(exact_value(*operand.scalar())) >= 0x1p64L;
  }

  /// As UInt64.
  Array magnitude(const Operand& operand) const {
    const Array bits = as(operand, DType::UInt64);
    return where(is_negative(operand), -bits, bits);
  }

  Array extreme(Op op) const {
    const bool is_least = op == Op::Minimum || op == Op::MinimumOrNan;
    const Operand& decides_for_nan = op == Op::Minimum || op == Op::Maximum ? a_ : b_;
    const Array is_nan = test(decides_for_nan, Op::Less, 0) == test(decides_for_nan, Op::GreaterEqual, 0);
    const Array is_further = compare_by_value(is_least ? Op::Less : Op::Greater, b_, a_);
    return where(is_whole(decides_for_nan) ? is_further : is_further | is_nan, as(b_, dtype_), as(a_, dtype_));
  }

  Array divided(Op op) const {
    for (const DType wide : {DType::Int16, DType::Int32, DType::Int64, DType::UInt64}) {
      // A quotient that wraps in the wider type, as that of its MIN and -1 does, wraps to the same low bits.
      if (size_of(wide) >= size_of(dtype_) && holds(wide, a_) && holds(wide, b_))
        return apply_op(op, std::array{a_, b_}, wide);
    }
    if (is_past_64_bits(a_)) fail<RangeError>("{}: the dividend has more than 64 bits", op);
    if (is_past_64_bits(b_)) return as(a_, dtype_) * (op == Op::Divide ? 0 : 1);
    const Array size = apply_op(op, std::array<Operand, 2>{magnitude(a_), magnitude(b_)});
    return where(op == Op::Divide ? is_negative(a_) ^ is_negative(b_) : is_negative(a_), -size, size);
  }

  Array raised() const {
    // The powers of an odd base repeat, modulo 2^64, every 2^62. Those of an even one are 0 by then.
    constexpr std::uint64_t period = std::uint64_t{1} << 62;
    const Array count = is_past_64_bits(b_) ? (magnitude(b_) & (period - 1)) | period : magnitude(b_);
    const Array exponent = where(is_negative(b_), (count & 1) + 2, count);
    const Array is_unit = test(a_, Op::Equal, 1) | test(a_, Op::Equal, -1);
    // A negative power divides 1 by its base, which raises for 0.
    const Array divisor = where(is_negative(b_), test(a_, Op::NotEqual, 0), 1).cast(DType::UInt8);
    const Array result = where(is_negative(b_) & ~is_unit, 0, power(as(a_, DType::UInt64), exponent));
    const bool may_be_negative = !holds(DType::UInt64, b_);
    return may_be_negative ? result / divisor : result;
  }

  /// One that shifts every bit out stays such a one.
  Array shift_count(DType dtype) const { return where(is_negative(b_) | test(b_, Op::Greater, 64), 64, as(b_, dtype)); }

  Array shifted_right() const {
    const DType wide = holds(DType::Int64, a_) ? DType::Int64 : DType::UInt64;
    if (!holds(wide, a_)) throw RangeError("shift_right: the number to shift has more than 64 bits");
    return as(a_, wide) >> shift_count(wide);
  }

  const Operand& a_;
  const Operand& b_;
  DType dtype_;
  Device device_;
};

/// The type in which an operand keeps what matters of it to a float or complex result.
DType working_type(Op op, const Operand& operand, DType dtype) {
  if (converts_safely(operand, dtype)) return dtype;
  const DType single = wide_type(dtype);
  const DType widest = promote(dtype, DType::DFloat);
  const bool magnifies_rounding = op == Op::Power || op == Op::Modulo;
  if (magnifies_rounding) return holds(single, operand) ? single : widest;
  return (operand.array() != nullptr && !operand.is_list()) || converts_safely(operand, single) ? single : widest;
}

/// An exponent of more than 53 bits is taken in two parts that a double holds, and so keeps its parity.
Array power_in_two_parts(const Array& base, const Operand& exponent) {
  if (const Array* const counts = exponent.array()) {
    const Array low = *counts % 2048;
    return power(base, (*counts - low).cast(DType::DFloat)) * power(base, low.cast(DType::DFloat));
  }
  const long double count = exact_value(*exponent.scalar());
  const std::uint64_t bits = low_bits(*exponent.scalar());
  const double low = count < 0 ? -static_cast<double>(-bits % 2048) : static_cast<double>(bits % 2048);
  return power(base, static_cast<double>(count - low)) * power(base, low);
}

/// Single precision would round the number before the terms cancel, so what it loses is added afterwards.
Array sum_in_two_parts(Op op, const Operand& a, const Operand& b) {
  const bool is_first = a.scalar() != nullptr;
  const auto number = (is_first ? a : b).scalar()->as<double>();
  const Array terms = (is_first ? b : a).array()->cast(DType::SFloat);
  const double high = static_cast<float>(number);
  const double low = static_cast<float>(number - high);
  if (op == Op::Add) return terms + high + low;
  return is_first ? high - terms + low : terms - high - low;
}

std::optional<Array> apply_to_inexact(Op op, const Operand& a, const Operand& b, DType dtype, Device device) {
  if (selects(op)) return std::nullopt;
  const DType working = promote(working_type(op, a, dtype), working_type(op, b, dtype));
  if (op == Op::Power && is_whole(b) && !holds(DType::DFloat, b))
    return power_in_two_parts(cast_operand(a, working, device), b);
  if (working == dtype) return std::nullopt;
  const Scalar* const number = a.scalar() != nullptr ? a.scalar() : b.scalar();
  const bool may_cancel = (op == Op::Add || op == Op::Subtract) && working == DType::SFloat;
  if (may_cancel && number != nullptr && !detail::holds(working, *number)) return sum_in_two_parts(op, a, b);
  return apply_op(op, std::array{a, b}, working);
}

}  // namespace

bool selects(Op op) {
  return op == Op::Where || op == Op::MakeComplex || op == Op::NearlyEqual ||
         (op >= Op::Copysign && op <= Op::MaximumOrNan);
}

bool converts_safely(const Operand& operand, DType dtype) {
  return operand.array() != nullptr ? detail::holds(dtype, operand.array()->dtype())
                                    : is_element(*operand.scalar(), dtype);
}

DType type_beside(DType dtype, const Operand& operand) {
  if (operand.scalar() != nullptr) return promote(dtype, *operand.scalar());
  const DType other = operand.array()->dtype();
  return operand.is_list() ? promote_by_kind(dtype, other) : curium::promote(dtype, other);
}

Array cast_operand(const Operand& operand, DType dtype, Device device) {
  if (operand.array() != nullptr) return operand.array()->cast(dtype);
  const Scalar& number = *operand.scalar();
  if (is_inexact(dtype) || detail::holds(dtype, number)) return full({}, number, dtype, device);
  return number.is_integer() ? full({}, low_bits(number), DType::UInt64, device).cast(dtype)
                             : full({}, number, DType::DFloat, device).cast(dtype);
}

std::optional<Array> apply_to_mixed(Op op, std::span<const Operand> operands, DType dtype, Device device) {
  if (operands.size() != 2) return std::nullopt;
  const Operand& a = operands[0];
  const Operand& b = operands[1];
  if (is_comparison(op)) return compare_by_value(op, a, b);
  return is_inexact(dtype) ? apply_to_inexact(op, a, b, dtype, device)
                           : IntegerOperation(a, b, dtype, device).apply(op);
}

}  // namespace curium::detail
