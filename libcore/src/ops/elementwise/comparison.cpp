#include "ops/elementwise/comparison.hpp"

#include <array>
#include <cmath>
#include <limits>

#include "curium/elementwise.hpp"
#include "curium/functions.hpp"
#include "types/exactness.hpp"

namespace curium::detail {
namespace {

Array compare(Op op, const Operand& a, const Operand& b) { return apply_op(op, std::array{a, b}); }

/// The same question with the operands exchanged.
Op mirrored(Op op) {
  switch (op) {
    case Op::Less: return Op::Greater;
    case Op::LessEqual: return Op::GreaterEqual;
    case Op::Greater: return Op::Less;
    case Op::GreaterEqual: return Op::LessEqual;
    default: return op;
  }
}

bool is_true_of_less(Op op) { return op == Op::Less || op == Op::LessEqual || op == Op::NotEqual; }
bool is_true_of_greater(Op op) { return is_true_of_less(mirrored(op)); }

/// One answer for each element. It reads them, so that a freed array still raises.
Array everywhere(bool answer, const Array& array) {
  const Array any_mask = array == array;  // NOLINT(misc-redundant-expression)
  return answer ? any_mask | 1 : any_mask & 0;
}

Array compare_with_number(Op op, const Array& array, const Scalar& number) {
  if (std::isnan(number.as<double>())) return everywhere(op == Op::NotEqual, array);
  const auto [element, side] = neighbour_of(number, array.dtype());
  if (side == 0) return compare(op, array, element);
  if (op == Op::Equal || op == Op::NotEqual) return everywhere(op == Op::NotEqual, array);
  const Op below = side > 0 ? Op::LessEqual : Op::Less;
  const Op above = side > 0 ? Op::Greater : Op::GreaterEqual;
  return compare(is_true_of_less(op) ? below : above, array, element);
}

Array compare_with_signed(Op op, const Array& unsigned_integers, const Array& integers) {
  return where(integers < 0, is_true_of_greater(op), compare(op, unsigned_integers, integers.cast(DType::UInt64)));
}

/// Rounding keeps the order, so the integers' doubles decide unless they tie. The float is then a whole number, which
/// the integers' type holds unless it is the first past their range.
Array compare_with_floats(Op op, const Array& integers, const Array& floats) {
  const Array rounded = integers.cast(DType::DFloat);
  const Array doubles = floats.cast(DType::DFloat);
  const Array in_a_tie = where(doubles == std::ldexp(1.0, digits_of(integers.dtype())), is_true_of_less(op),
                               compare(op, integers, doubles.cast(integers.dtype())));
  return where(rounded == doubles, in_a_tie, compare(op, rounded, doubles));
}

Array compare_arrays(Op op, const Array& a, const Array& b) {
  if (const auto common = exact_common_type(a.dtype(), b.dtype())) return compare(op, a.cast(*common), b.cast(*common));
  if (is_float(b.dtype())) return compare_with_floats(op, a, b);
  return a.dtype() == DType::UInt64 ? compare_with_signed(op, a, b) : compare_arrays(mirrored(op), b, a);
}

bool has_imaginary_part(const Operand& operand) {
  return operand.array() != nullptr ? is_complex(operand.array()->dtype()) : operand.scalar()->is_complex();
}

/// `part` is Real or Imag.
Operand part_of(const Operand& operand, Op part) {
  if (!has_imaginary_part(operand)) return part == Op::Real ? operand : Operand(0);
  if (const Scalar* const number = operand.scalar()) {
    const auto parts = number->as<std::complex<double>>();
    return part == Op::Real ? parts.real() : parts.imag();
  }
  const Array parts = apply_op(part, {&operand, 1});
  return operand.is_list() ? Operand::list(parts) : Operand(parts);
}

}  // namespace

Array compare_by_value(Op op, const Operand& a, const Operand& b) {
  if (a.array() == nullptr || (a.is_list() && b.array() != nullptr && !b.is_list()))
    return compare_by_value(mirrored(op), b, a);
  // Bit has no order and no parts.
  const Array left = a.array()->dtype() == DType::Bit ? a.array()->cast(DType::UInt8) : *a.array();
  if (has_imaginary_part(a) || has_imaginary_part(b)) {
    const Array same = compare_by_value(Op::Equal, real(left), part_of(b, Op::Real)) &
                       compare_by_value(Op::Equal, imag(left), part_of(b, Op::Imag));
    return op == Op::Equal ? same : ~same;
  }
  if (b.scalar() != nullptr) return compare_with_number(op, left, *b.scalar());
  return compare_arrays(op, left, as_compared_with(b, left.dtype()));
}

Array as_compared_with(const Operand& operand, DType dtype) {
  const Array& values = *operand.array();
  if (!operand.is_list() || !is_float(values.dtype()) || !is_float(dtype)) return values;
  const Array rounded = values.cast(dtype);
  return where(is_finite(rounded) & (rounded != 0), rounded, values);
}

Array neighbours_in(DType dtype, const Array& values) {
  if (!is_integer(values.dtype()) || !is_integer(dtype)) return values.cast(dtype);  // which rounds or saturates
  constexpr double infinity = std::numeric_limits<double>::infinity();
  return clip(values, neighbour_of(-infinity, dtype).element, neighbour_of(infinity, dtype).element).cast(dtype);
}

}  // namespace curium::detail
