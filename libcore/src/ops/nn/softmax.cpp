#include "ops/nn/softmax.hpp"

#include "curium/elementwise.hpp"
#include "curium/nn.hpp"
#include "curium/reductions.hpp"
#include "graph/engine_guard.hpp"
#include "ops/derivatives.hpp"
#include "ops/nn/operands.hpp"
#include "types/shape.hpp"

namespace curium {

using namespace detail;

SoftmaxTerms::SoftmaxTerms(const Array& logits, std::int64_t axis)
    : top(untaped([&] { return widened(max(logits, {.axes = {axis}, .keepdims = true})); })),
      shifted(widened(logits) - top),
      weights(exp(shifted)),
      total(sum(weights, {.axes = {axis}, .keepdims = true})) {}

Array nn::softmax(const Array& input, std::int64_t axis) {
  check_floats("softmax", "input", input);
  checked_axis("softmax", axis, input.rank());
  if (input.size() == 0) return input.copy();
  const EngineGuard guard(engine_of(input));
  Array value = untaped([&] {
    const SoftmaxTerms terms(input, axis);
    return (terms.weights * reciprocal(terms.total)).cast(input.dtype());
  });
  if (!is_taped(input)) return value;
  // The shares of a half type are computed again, since rounded ones do not add up to 1.
  return record_result(value, std::array{Operand(input)}, [&](const Array& result) -> Pullback {
    return
        [axis, saved = Saved(is_half(input.dtype()) ? input : result)](const Array& cotangent, const auto& /*wanted*/) {
          const Array y = is_half((*saved).dtype()) ? softmax(widened(*saved), axis) : *saved;
          const Array g = widened(cotangent);
          const Array centred = g - sum(times_partial(g, y), {.axes = {axis}, .keepdims = true});
          return Cotangents{times_partial(centred, y).cast(cotangent.dtype())};
        };
  });
}

Array nn::log_softmax(const Array& input, std::int64_t axis) {
  check_floats("log_softmax", "input", input);
  checked_axis("log_softmax", axis, input.rank());
  if (input.size() == 0) return input.copy();
  const EngineGuard guard(engine_of(input));
  Array value = untaped([&] {
    const SoftmaxTerms terms(input, axis);
    return (terms.shifted - log(terms.total)).cast(input.dtype());
  });
  if (!is_taped(input)) return value;
  // The exponential of a rounded result would be far less accurate.
  return record(value, input, [axis, logits = Saved(input)](const Array& cotangent) {
    const SoftmaxTerms terms(*logits, axis);
    const Array g = widened(cotangent);
    const Array shares = terms.weights * reciprocal(terms.total);
    return (g - times_partial(sum(g, {.axes = {axis}, .keepdims = true}), shares)).cast(cotangent.dtype());
  });
}

}  // namespace curium
