#include <array>
#include <cmath>

#include "array/tape.hpp"
#include "array/view.hpp"
#include "curium/elementwise.hpp"
#include "curium/error.hpp"
#include "curium/functions.hpp"
#include "graph/engine_guard.hpp"
#include "ops/elementwise/mixed_operands.hpp"
#include "ops/reduce/deferred_checks.hpp"
#include "support/message.hpp"
#include "types/exactness.hpp"

namespace curium {

using namespace detail;

namespace {

bool may_have_fraction(const std::optional<Operand>& bound) {
  if (!bound) return false;
  if (bound->is_traced() && is_float(bound->array()->dtype()))
    refuse_in_trace("clipping integers to a traced Float, whose value decides the type,",
                    "cast them to a float type first");
  if (bound->array() != nullptr) return is_float(bound->array()->dtype());
  const auto number = bound->scalar()->as<double>();
  return std::isfinite(number) && number != std::trunc(number);
}

/// Numbers are compared here, so that only arrays wait for the device.
void check_order(const Operand& least, const Operand& most) {
  constexpr const char* disorder = "clip: a lower bound is greater than the upper one";
  if (least.scalar() == nullptr || most.scalar() == nullptr)
    return refuse_any(apply_op(Op::Greater, std::array{least, most}), ErrorKind::Operation, disorder);
  if (exact_value(*least.scalar()) > exact_value(*most.scalar())) throw OperationError(disorder);
}

/// `past` is Less or Greater.
Array limited(const Array& values, const Array& array, Op past, const Operand& bound) {
  const Scalar* const number = bound.scalar();
  // At the bound, an extreme would halve the derivative.
  if (number != nullptr && !is_taped(values) && values.dtype() == array.dtype() && is_element(*number, array.dtype()) &&
      !std::isnan(number->as<double>()))
    return apply_op(past == Op::Less ? Op::MaximumOrNan : Op::MinimumOrNan, std::array{Operand(values), bound},
                    values.dtype());
  const Array is_past = apply_op(past, std::array{Operand(array), bound});
  if (is_float(values.dtype()) || (number != nullptr ? holds(values.dtype(), *number) : !bound.is_traced()))
    return apply_op(Op::Where, std::array<Operand, 3>{is_past, bound, values}, values.dtype());
  return where(is_past, cast_operand(bound, values.dtype(), array.device()), values);
}

}  // namespace

Array clip(const Array& array, const std::optional<Operand>& least, const std::optional<Operand>& most) {
  if (!is_integer(array.dtype()) && !is_float(array.dtype()))
    fail<TypeError>("clip is not defined for {}", array.dtype());
  if (!least && !most) throw ArgumentError("clip: there is neither a lower bound nor an upper one");
  const EngineGuard guard(engine_of(array));
  if (least && most && array.size() > 0) check_order(*least, *most);
  const bool gains_fractions = is_integer(array.dtype()) && (may_have_fraction(least) || may_have_fraction(most));
  Array values = gains_fractions ? array.cast(DType::DFloat) : array;
  if (least) values = limited(values, array, Op::Less, *least);
  return most ? limited(values, array, Op::Greater, *most) : values;
}

}  // namespace curium
