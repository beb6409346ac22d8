#include "array/tape.hpp"
#include "array/view.hpp"
#include "curium/elementwise.hpp"
#include "curium/functions.hpp"
#include "graph/engine_guard.hpp"
#include "ops/elementwise/mixed_operands.hpp"
#include "types/shape.hpp"

namespace curium {

using namespace detail;

namespace {

Array closeness(std::string_view operation, const Array& a, const Operand& b, const Operand& rtol, const Operand& atol,
                bool equal_nan) {
  for (const Operand& operand : {b, rtol, atol}) {
    if (operand.array() == nullptr) continue;
    check_same_device(operation, a, *operand.array());
    broadcast_shapes(operation, a.shape(), operand.array()->shape());
  }
  const Untaped masks_are_constant;
  const EngineGuard guard(engine_of(a));

  // Doubles hold the other operand's value, and no difference of narrower elements overflows in them.
  const DType working = promote(type_beside(a.dtype(), b), DType::DFloat);
  const Array left = a.cast(working);
  const Array right = cast_operand(b, working, a.device());
  const auto tolerance = [&](const Operand& given) { return cast_operand(given, DType::DFloat, a.device()); };
  const Array is_within = (abs(left - right) <= tolerance(atol) + tolerance(rtol) * abs(right)) & is_finite(right);
  const Array is_close = is_within | (a == b);
  return equal_nan ? is_close | (is_nan(left) & is_nan(right)) : is_close;
}

}  // namespace

Array isclose(const Array& a, const Operand& b, const Operand& rtol, const Operand& atol, bool equal_nan) {
  return closeness("isclose", a, b, rtol, atol, equal_nan);
}

Array allclose(const Array& a, const Operand& b, const Operand& rtol, const Operand& atol, bool equal_nan) {
  return ~any_of(~closeness("allclose", a, b, rtol, atol, equal_nan));
}

}  // namespace curium
