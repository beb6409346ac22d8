#include "curium/gradients.hpp"

#include "array/tape.hpp"
#include "curium/error.hpp"
#include "curium/functions.hpp"
#include "support/message.hpp"

namespace curium {

using namespace detail;

namespace {

Array record_custom(const Array& value, std::span<const Array> inputs, const Pullback& pullback, std::int64_t tag) {
  if (is_taped(value)) {
    throw GradientError(
        "custom_gradient: the value depends on something that is being differentiated, other than through its "
        "arguments; pass that as one");
  }
  if (!is_float(value.dtype())) fail<TypeError>("custom_gradient: the value is {}, not of floats", value.dtype());
  return record_result(value.copy(), std::vector<Operand>(inputs.begin(), inputs.end()), [&](const Array& result) {
    const std::shared_ptr<Variable> variable = variable_of(*result.impl().storage);
    if (variable->tapes.size() > 1) throw GradientError("custom_gradient: it has no derivative of a higher order");
    variable->is_custom = true;
    variable->tag = tag;
    return pullback;
  });
}

}  // namespace

Array stop_gradient(const Array& array) {
  return untaped([&] { return array.copy(); });
}

Array custom_gradient(const Array& value, std::span<const Array> inputs, CustomPullback pullback) {
  const auto checked = [pullback = std::move(pullback)](const Array& cotangent, const std::vector<bool>& wanted) {
    const std::vector<Array> given = pullback(cotangent.copy());
    if (given.size() != wanted.size())
      fail<ArgumentError>("custom_gradient: there are {} gradients for {} arrays", given.size(), wanted.size());
    return Cotangents(given.begin(), given.end());
  };
  return record_custom(value, inputs, checked, 0);
}

Array custom_gradient(const Array& value, std::span<const Array> inputs, std::int64_t tag) {
  if (tag <= 0) fail<ArgumentError>("custom_gradient: the tag {} is not positive", tag);
  return record_custom(value, inputs, nullptr, tag);
}

ValueAndGrad value_and_grad(const ScalarFunction& function, std::span<const Array> arguments) {
  const Tape tape(arguments);
  ValueAndGrad result{function(tape.stand_ins()), {}};
  if (tape.backward({&result.value, 1}))
    throw ArgumentError("value_and_grad cannot answer for a tag of custom_gradient");
  for (std::size_t index = 0; index < arguments.size(); ++index) result.gradients.push_back(tape.gradient(index));
  return result;
}

}  // namespace curium
