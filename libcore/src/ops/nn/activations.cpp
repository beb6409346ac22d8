#include <numbers>

#include "curium/elementwise.hpp"
#include "curium/nn.hpp"
#include "curium/random.hpp"
#include "device/caller.hpp"
#include "graph/engine_guard.hpp"
#include "ops/derivatives.hpp"
#include "ops/nn/operands.hpp"

namespace curium {

using namespace detail;

namespace {

using Formula = Array (*)(const Array&);

/// One pullback with its own slope saves the input alone, where one for each step would save them all.
Array activation(std::string_view operation, const Array& input, Formula function, Formula slope) {
  check_floats(operation, "input", input);
  const EngineGuard guard(engine_of(input));
  return keeping_layout(input, [&](const Array& x) {
    const WorkingOrder order(x);
    Array value = untaped([&] { return order.restored(function(widened(order.of(x))).cast(x.dtype())); });
    if (!is_taped(x)) return value;
    return record(value, x, [slope, point = Saved(x)](const Array& cotangent) {
      return times_partial(widened(cotangent), slope(widened(*point))).cast(cotangent.dtype());
    });
  });
}

Array logistic(const Array& x) { return reciprocal(1 + exp(-x)); }

/// The same values, but no step overflows, so its derivatives have no NaN.
Array logistic_of_any(const Array& x) {
  const Array is_negative = x < 0;
  const Array small = exp(where(is_negative, x, -x));
  return where(is_negative, small, 1) * reciprocal(1 + small);
}

/// The slope of `x logistic(u)`, given `x` times the slope of `u`.
Array gated_slope(const Array& u, const Array& x_times_slope) {
  const Array gate = is_taped(u) ? logistic_of_any(u) : logistic(u);
  const Array bell = gate * (1 - gate);
  return gate + where(bell == 0, 0, bell * x_times_slope);
}

constexpr double root_half = std::numbers::sqrt2 / 2;

Array normal_cdf(const Array& x) { return 0.5 * erfc(x * -root_half); }

/// It is quicker, and what cancels in the left tail is about the least HFloat.
Array coarse_normal_cdf(const Array& x) { return 0.5 + 0.5 * erf(x * root_half); }

// (1 + tanh(u)) / 2 is the logistic function of 2u, which does not cancel in the left tail.
constexpr double gelu_linear = 2 * std::numbers::sqrt2 * std::numbers::inv_sqrtpi;
constexpr double gelu_cubic = gelu_linear * 0.044715;

Array gelu_gate(const Array& x) { return x * (gelu_linear + gelu_cubic * square(x)); }

}  // namespace

Array nn::relu(const Array& input) {
  check_floats("relu", "input", input);
  const EngineGuard guard(engine_of(input));
  return keeping_layout(input, [](const Array& x) {
    const WorkingOrder order(x);
    const Array result = untaped([&] { return maximum_or_nan(0, order.of(x)); });
    Array value = order.restored(result);
    if (!is_taped(x)) return value;
    // The next layer stores the result anyway.
    return record(value, x, [order, y = Saved(result)](const Array& cotangent) {
      const Array is_off = untaped([&] { return *y <= 0; });
      return is_taped(cotangent) ? where(order.restored(is_off), 0, cotangent)
                                 : order.restored(where(is_off, 0, order.of(cotangent)));
    });
  });
}

Array nn::sigmoid(const Array& input) {
  return activation("sigmoid", input, logistic,
                    [](const Array& x) { return logistic_of_any(x) * logistic_of_any(-x); });
}

Array nn::silu(const Array& input) {
  return activation(
      "silu", input, [](const Array& x) { return x * logistic(x); }, [](const Array& x) { return gated_slope(x, x); });
}

Array nn::gelu(const Array& input, bool uses_tanh) {
  if (uses_tanh) {
    return activation(
        "gelu", input, [](const Array& x) { return x * logistic(gelu_gate(x)); },
        [](const Array& x) { return gated_slope(gelu_gate(x), x * (gelu_linear + 3 * gelu_cubic * square(x))); });
  }
  const Formula exact = [](const Array& x) { return x * normal_cdf(x); };
  const Formula coarse = [](const Array& x) { return x * coarse_normal_cdf(x); };
  return activation("gelu", input, input.dtype() == DType::HFloat ? coarse : exact, [](const Array& x) {
    return normal_cdf(x) + x * exp(-0.5 * square(x)) * (root_half * std::numbers::inv_sqrtpi);
  });
}

Array nn::dropout(const Array& input, double probability, bool is_training) {
  check_floats("dropout", "input", input);
  check_setting("dropout", "the probability", probability, 0, 1);
  if (!is_training || probability == 0) return input.copy();
  const EngineGuard guard(engine_of(input));
  return keeping_layout(input, [&](const Array& x) {
    const Array scaled = (widened(x) * (probability < 1 ? 1 / (1 - probability) : 0)).cast(x.dtype());
    const Array draws = uniform(x.shape(), 0, 1, DType::SFloat, x.device());
    const PastRetrying has_drawn;
    return where(draws < probability, 0, scaled);
  });
}

}  // namespace curium
