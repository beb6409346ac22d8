#include <bit>
#include <cmath>
#include <limits>

#include "array/memoized.hpp"
#include "array/writing.hpp"
#include "curium/elementwise.hpp"
#include "curium/error.hpp"
#include "curium/nn.hpp"
#include "curium/reductions.hpp"
#include "device/caller.hpp"
#include "graph/engine_guard.hpp"
#include "ops/derivatives.hpp"
#include "ops/linalg/matrices.hpp"
#include "ops/nn/operands.hpp"
#include "ops/nn/planned_normalization.hpp"
#include "ops/reduce/statistics.hpp"
#include "ops/shape/composing.hpp"
#include "support/digest.hpp"
#include "support/message.hpp"

namespace curium {

using namespace detail;

namespace {

constexpr double no_limit = std::numeric_limits<double>::infinity();

/// Which elements are normalised together, and how.
struct Grouping {
  Dims axes;
  Dims other_axes;
  std::int64_t count = 1;
  double eps;
  bool centres;
  bool has_parameters_by_group;  ///< as a batch norm has; a layer norm has one for each place in a group

  Grouping(const Dims& shape, const auto& is_member, double epsilon, bool subtracts_mean, bool by_group)
      : eps(epsilon), centres(subtracts_mean), has_parameters_by_group(by_group) {
    for (std::size_t axis = 0; axis < shape.size(); ++axis) {
      (is_member(axis) ? axes : other_axes).push_back(static_cast<std::int64_t>(axis));
      if (is_member(axis)) count *= shape[axis];
    }
  }

  Array total(const Array& terms) const { return sum(terms, {.axes = axes, .keepdims = true}); }
  Array average(const Array& terms) const { return mean(terms, {.axes = axes, .keepdims = true}); }
  Array total_across(const Array& terms) const { return other_axes.empty() ? terms : sum(terms, {.axes = other_axes}); }
};

/// What is subtracted from each group, and what that is then multiplied by.
struct GroupStatistics {
  std::optional<Array> mean;
  Array scale;
};

/// The difference of two halves never overflows.
Array half_deviations(const Array& x, const std::optional<Array>& mean) {
  return mean ? x * 0.5 - *mean * 0.5 : x * 0.5;
}

Array standardized(const Array& x, const GroupStatistics& statistics) {
  if (!statistics.mean) return widened(x) * statistics.scale;
  return half_deviations(widened(x), statistics.mean) * (statistics.scale * 2);
}

/// Also gives the variance, as DFloat. It takes two passes, since the mean of the squares would cancel.
std::pair<GroupStatistics, Array> statistics_of(const Array& x, const Grouping& groups) {
  std::optional<Array> mean = groups.centres ? std::optional(groups.average(widened(x))) : std::nullopt;
  if (x.dtype() != DType::DFloat) {  // whose squares fit in doubles
    const Array exact = widened(x).cast(DType::DFloat);
    const Array variance = groups.average(square(mean ? exact - mean->cast(DType::DFloat) : exact));
    return {{mean, reciprocal(sqrt(variance + groups.eps)).cast(wide_type(x.dtype()))}, variance};
  }
  // What rounding took from the mean would pass for the spread of equal elements.
  if (mean) mean = *mean + groups.average(half_deviations(x, mean)) * 2;
  const Array halves = half_deviations(x, mean);
  // A power of two for each group, which brings the greater of its spread and the root of eps near 1.
  const Array unit = untaped([&] { return unit_scale(maximum(abs(halves), std::sqrt(groups.eps)), groups.axes); });
  const Array scaled = groups.average(square(halves * unit)) * 4;
  return {{mean, unit / sqrt(scaled + unit * groups.eps * unit)}, scaled / unit / unit};
}

Array scaled_and_shifted(Array values, const std::optional<Array>& weight, const std::optional<Array>& bias,
                         DType dtype) {
  if (weight) values = values * weight->cast(values.dtype());
  if (bias) values = values + bias->cast(values.dtype());
  return values.cast(dtype);
}

Cotangents normalization_cotangents(const Array& cotangent, const std::vector<bool>& wanted, const Array& x,
                                    const std::optional<Array>& weight, const GroupStatistics& statistics,
                                    const Grouping& groups) {
  store_for_reuse(cotangent);
  const Array g = widened(cotangent);
  const Array standard = standardized(x, statistics);
  Cotangents cotangents(3);
  if (groups.has_parameters_by_group) {
    const Array of_weight = groups.total(times_partial(g, standard));
    const Array of_bias = groups.total(g);
    // Arithmetic on a pending sum would seem too costly to repeat, and each step of it would be a launch.
    start_now(std::array{std::optional(of_weight), std::optional(of_bias)});
    const Array factor = weight ? statistics.scale * weight->cast(g.dtype()) : statistics.scale;
    const double share = 1.0 / groups.count;
    const Array across = g - of_bias * share - times_partial(of_weight * share, standard);
    cotangents = {times_partial(across, factor).cast(x.dtype()), of_weight, of_bias};
  } else {
    const Array inner = weight ? g * weight->cast(g.dtype()) : g;
    const Array across = inner - times_partial(groups.average(times_partial(inner, standard)), standard);
    cotangents[0] =
        times_partial(groups.centres ? across - groups.average(inner) : across, statistics.scale).cast(x.dtype());
    if (wanted[1]) cotangents[1] = groups.total_across(times_partial(g, standard));
    if (wanted[2]) cotangents[2] = groups.total_across(g);
  }
  start_now(std::span(cotangents).subspan(1));
  return cotangents;
}

/// The operands of one normalisation. The parameters broadcast to `x`, which is not empty.
struct Normalization {
  Array x;
  std::optional<Array> weight;
  std::optional<Array> bias;
  Grouping groups;

  std::array<Operand, 3> inputs() const { return {x, or_constant(weight), or_constant(bias)}; }

  /// Of other operations, which a GPU fuses.
  Array composed(const GroupStatistics& statistics) const {
    const bool needs_pullback = is_any_taped(inputs());
    if (needs_pullback) {
      store_for_reuse(x);
      if (statistics.mean) statistics.mean->evaluate();
      statistics.scale.evaluate();
    }
    Array value = untaped([&] { return scaled_and_shifted(standardized(x, statistics), weight, bias, x.dtype()); });
    return needs_pullback ? recorded(value, statistics) : value;
  }

  /// For groups that are the last axes.
  Array of_rows() const {
    const bool needs_pullback = is_any_taped(inputs());
    const std::vector<Array> results = untaped([&] {
      return planned_normalization(x, groups.count, weight, bias, groups.eps, groups.centres, needs_pullback);
    });
    if (results.empty()) return composed(untaped([&] { return statistics_of(x, groups).first; }));
    if (!needs_pullback) return results[0];
    Dims kept = x.shape();
    for (const std::int64_t axis : groups.axes) kept[axis] = 1;
    return recorded(results[0], {groups.centres ? std::optional(in_shape(results[1], kept)) : std::nullopt,
                                 in_shape(results[2], kept)});
  }

  Array recorded(const Array& value, const GroupStatistics& statistics) const {
    Pullback pullback = [groups = groups, statistics, input = Saved(x), gain = saved(weight)](
                            const Array& cotangent, const std::vector<bool>& wanted) {
      // For a second derivative, the statistics depend on the input too.
      const Array point = *input;
      return normalization_cotangents(cotangent, wanted, point, gain ? std::optional(**gain) : std::nullopt,
                                      is_taped(point) ? statistics_of(point, groups).first : statistics, groups);
    };
    return record_result(value, inputs(), [&](const Array& /*result*/) { return pullback; });
  }
};

Array normalized_rows(std::string_view operation, const Array& input, const Dims& shape,
                      const std::optional<Array>& weight, const std::optional<Array>& bias, double eps, bool centres) {
  check_floats(operation, "input", input);
  if (shape.empty() || shape.size() > input.rank() ||
      !std::equal(shape.begin(), shape.end(), input.shape().end() - shape.size()))
    fail<ShapeError>("{}: the input has shape {}, which does not end in {}", operation, input.shape(), shape);
  check_parameter(operation, "weight", weight, shape, input);
  check_parameter(operation, "bias", bias, shape, input);
  check_setting(operation, "eps", eps, 0, no_limit);
  if (input.size() == 0) return input.copy();
  const EngineGuard guard(engine_of(input));
  const auto is_member = [&](std::size_t axis) { return axis + shape.size() >= input.rank(); };
  return Normalization{input, weight, bias, Grouping(input.shape(), is_member, eps, centres, false)}.of_rows();
}

/// What a batch norm outside training multiplies each channel by.
Array inference_factor(const Array& variance, const std::optional<Array>& weight, double eps, DType dtype) {
  const std::uint64_t settings = digest_of("batch_norm", dtype, std::bit_cast<std::uint64_t>(eps));
  return memoized({&variance, weight ? &*weight : nullptr}, settings, [&] {
    return scaled_and_shifted(reciprocal(sqrt(variance.cast(dtype) + eps)), weight, std::nullopt, dtype);
  });
}

void check_running(std::string_view name, const Array& statistic) {
  check_writable(statistic);
  if (is_taped(statistic)) {
    fail<GradientError>(
        "batch_norm: the {} depends on what is being differentiated, so its update would be lost; keep it "
        "out of grad's first argument",
        name);
  }
}

/// `batch` has the batch's mean and variance.
void update_running(const Array& mean, const Array& variance, const std::array<Array, 2>& batch, double momentum,
                    std::int64_t count) {
  const auto blended = [&](const Array& old, const Array& fresh, double gain) {
    return widened(old) * (1 - momentum) + in_shape(fresh, old.shape()) * gain;
  };
  for (const Array& array : {mean, variance}) store_for_reuse(array);
  const PastRetrying writes_twice;
  mean.assign(blended(mean, batch[0], momentum));
  variance.assign(blended(variance, batch[1], momentum * count / (count - 1)));
}

}  // namespace

Array nn::layer_norm(const Array& input, const Dims& shape, const std::optional<Array>& weight,
                     const std::optional<Array>& bias, double eps) {
  return normalized_rows("layer_norm", input, shape, weight, bias, eps, true);
}

Array nn::rms_norm(const Array& input, const Dims& shape, const std::optional<Array>& weight,
                   std::optional<double> eps) {
  return normalized_rows("rms_norm", input, shape, weight, std::nullopt,
                         eps.value_or(epsilon_of(wide_type(input.dtype()))), false);
}

Array nn::batch_norm(const Array& input, const std::optional<Array>& running_mean,
                     const std::optional<Array>& running_var, const std::optional<Array>& weight,
                     const std::optional<Array>& bias, bool is_training, double momentum, double eps) {
  constexpr std::string_view operation = "batch_norm";
  check_floats(operation, "input", input);
  if (input.rank() < 2)
    fail<ShapeError>("batch_norm: the input has shape {}, not [batch, channels, ...]", input.shape());
  const Dims channels{input.shape()[1]};
  check_parameter(operation, "running mean", running_mean, channels, input);
  check_parameter(operation, "running variance", running_var, channels, input);
  check_parameter(operation, "weight", weight, channels, input);
  check_parameter(operation, "bias", bias, channels, input);
  check_setting(operation, "the momentum", momentum, 0, 1);
  check_setting(operation, "eps", eps, 0, no_limit);
  if (running_mean.has_value() != running_var.has_value() || (!is_training && !running_mean))
    throw ArgumentError("batch_norm: give both the running mean and the running variance, or in training, neither");
  if (input.size() == 0) return input.copy();
  if (is_training && input.size() == channels[0])
    fail<ShapeError>("batch_norm: training needs more than one value for each channel, but the input has shape {}",
                     input.shape());

  const EngineGuard guard(engine_of(input));
  const std::size_t axis = lies_last(input, 1) ? input.rank() - 1 : 1;
  const Array x = moved_axis(input, 1, axis);
  Dims along = Dims::filled(x.rank(), 1);
  along[axis] = channels[0];
  const auto aligned = [&](const std::optional<Array>& values) {
    return values ? std::optional(in_shape(*values, along)) : std::nullopt;
  };

  if (running_mean && running_var && !is_training) {
    const DType wide = wide_type(x.dtype());
    const Array factor = inference_factor(*running_var, weight, eps, wide);
    const Array centred = widened(x) - in_shape(running_mean->cast(wide), along);
    return as_result(moved_axis(scaled_and_shifted(centred, aligned(factor), aligned(bias), x.dtype()), axis, 1));
  }
  if (running_mean && running_var) {
    check_running("running mean", *running_mean);
    check_running("running variance", *running_var);
  }
  const Grouping groups(x.shape(), [&](std::size_t each) { return each != axis; }, eps, true, true);
  const auto [statistics, variance] = untaped([&] { return statistics_of(x, groups); });
  const Array value = Normalization{x, aligned(weight), aligned(bias), groups}.composed(statistics);
  if (running_mean && running_var && statistics.mean) {
    statistics.scale.evaluate();  // so that the writes have little left to do
    update_running(*running_mean, *running_var, {*statistics.mean, variance}, momentum, groups.count);
  }
  return as_result(moved_axis(value, axis, 1));
}

}  // namespace curium
