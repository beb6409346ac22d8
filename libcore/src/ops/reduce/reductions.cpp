// Checks a reduction, and builds its node.

#include "curium/reductions.hpp"

#include <array>
#include <utility>

#include "array/view.hpp"
#include "curium/creation.hpp"
#include "curium/elementwise.hpp"
#include "curium/error.hpp"
#include "curium/functions.hpp"
#include "graph/engine_guard.hpp"
#include "ops/derivatives.hpp"
#include "ops/reduce/reduction_order.hpp"
#include "ops/reduce/staged_reduction.hpp"
#include "ops/reduce/statistics.hpp"
#include "ops/shape/axis_group.hpp"
#include "support/message.hpp"
#include "types/exactness.hpp"
#include "types/promotion.hpp"

namespace curium {

using namespace detail;

namespace {

struct ReductionRule {
  std::string_view name;
  Reducer reducer;
  Reducer nan_reducer;  ///< for the `nan` option; if it is the same, NaN is left out instead
};

constexpr std::array<ReductionRule, reduction_count> rules{{
    {"sum", Reducer::Sum, Reducer::Sum},
    {"prod", Reducer::Product, Reducer::Product},
    {"mean", Reducer::Mean, Reducer::Mean},
    {"min", Reducer::Min, Reducer::MinOrNan},
    {"max", Reducer::Max, Reducer::MaxOrNan},
    {"argmin", Reducer::ArgMin, Reducer::ArgMinOrNan},
    {"argmax", Reducer::ArgMax, Reducer::ArgMaxOrNan},
    {"all", Reducer::Min, Reducer::Min},
    {"any", Reducer::Max, Reducer::Max},
    {"kahan_sum", Reducer::CompensatedSum, Reducer::CompensatedSum},
    {"var", Reducer::Moments, Reducer::Moments},
    {"stddev", Reducer::Moments, Reducer::Moments},
    {"rms", Reducer::Moments, Reducer::Moments},
    {"ptp", Reducer::Max, Reducer::MaxOrNan},
}};

const ReductionRule& rule_for(Reduction reduction) { return rules.at(static_cast<std::size_t>(reduction)); }

DType input_type(Reduction reduction, DType dtype) {
  if (reduction == Reduction::All || reduction == Reduction::Any) return DType::Bit;
  const bool is_averaged = reduction == Reduction::Mean && !is_inexact(dtype) && holds(DType::DFloat, dtype);
  return is_averaged ? DType::DFloat : dtype;
}

/// Their sum is exact either way, and much quicker in integers, which is worth a second kernel for a large array.
bool is_mean_of_small_integers(Reduction reduction, const Array& array) {
  return reduction == Reduction::Mean && !is_float(array.dtype()) && size_of(array.dtype()) <= 2 &&
         array.size() >= least_tuned_size;
}

Array reduce_nothing(Reduction reduction, const Array& array, const Dims& shape) {
  if (array.dtype() == DType::Bit && reduction == Reduction::Sum) return zeros(shape, DType::Int64, array.device());
  // In Numo, `all?` of nothing is false too.
  if (reduction == Reduction::All || reduction == Reduction::Any) return zeros(shape, DType::Bit, array.device());
  fail<ShapeError>("{}: cannot reduce an empty array, of shape {}", reduction, array.shape());
}

/// As the reducer Mean<double> does it: where the sum overflows, a scaled one stands in.
Array mean_from_sums(const Array& wide, const Operand& count, const ReduceOptions& options) {
  const auto divided = [&](const Array& total) { return apply_op(Op::Divide, std::array<Operand, 2>{total, count}); };
  const Array plain = divided(sum(wide, options));
  return where(is_finite(plain), plain, divided(sum(wide * 0x1p-64, options)) * 0x1p64);
}

Array reduce_skipping_nan(Reduction reduction, const Array& array, ReduceOptions options, DType output) {
  options.nan = false;
  const Array missing = is_nan(array);
  if (reduction != Reduction::Mean) {
    return reduce(reduction, where(missing, reduction == Reduction::Prod ? 1 : 0, array), options);
  }
  const Array wide = where(missing, 0, array).cast(promote(array.dtype(), DType::DFloat));
  const Array count = sum(~missing, options).cast(DType::DFloat);
  if (real_type(array.dtype()) == DType::DFloat) return mean_from_sums(wide, count, options);
  return (sum(wide, options) / count).cast(output);
}

/// The reducers of the two stages in which a GPU may reduce.
std::pair<Reducer, Reducer> stages_of(Reducer reducer) {
  if (reducer == Reducer::Moments || reducer == Reducer::Variance) return {Reducer::Moments, Reducer::Sum};
  if (reducer == Reducer::Mean) return {Reducer::Sum, Reducer::Sum};
  return {reducer, reducer};
}

Array spread_with_ddof(Reduction statistic, const Array& array, std::int64_t ddof, const ReduceOptions& options) {
  if (ddof < 0) fail<ArgumentError>("{}: ddof must be 0 or more, not {}", statistic, ddof);
  if (array.size() == 0) return reduce(statistic, array, options);  // which refuses it
  const EngineGuard guard(engine_of(array));
  const Array value = untaped([&] { return spread(statistic, array, options, ddof); });
  return is_taped(array) ? record_spread(value, statistic, array, options, ddof) : value;
}

}  // namespace

Array var_with_ddof(const Array& array, std::int64_t ddof, const ReduceOptions& options) {
  return spread_with_ddof(Reduction::Var, array, ddof, options);
}

Array stddev_with_ddof(const Array& array, std::int64_t ddof, const ReduceOptions& options) {
  return spread_with_ddof(Reduction::Stddev, array, ddof, options);
}

std::string_view to_string(Reduction reduction) { return rule_for(reduction).name; }

Array detail::reduce_by(Reducer reducer, NodeView source, const AxisGroup& reduced, DType output, const Dims& shape) {
  const auto [first, second] = stages_of(reducer);
  // A mean of 64-bit elements has a state that no type holds.
  const bool has_stages = reducer != Reducer::Mean || size_of(real_type(source.node->dtype)) < 8;
  const auto last = has_stages ? reduce_first_stage(source, first, reduced) : std::nullopt;
  if (!last) return array_of(ordered_reduce_node(std::move(source), reducer, reduced, output, shape));
  if (reducer != Reducer::Mean && reducer != Reducer::Variance)
    return array_of(ordered_reduce_node(last->source, second, last->reduced, output, shape));
  const Array total =
      array_of(ordered_reduce_node(last->source, second, last->reduced, last->source.node->dtype, shape));
  if (reducer == Reducer::Mean) return (total / reduced.length()).cast(output);
  return (maximum_or_nan(imag(total) - square(real(total)) / reduced.length(), 0) / (reduced.length() - 1))
      .cast(output);
}

Array reduce(Reduction reduction, const Array& array, const ReduceOptions& options) {
  if (is_taped(array)) return taped_reduce(reduction, array, options);
  const AxisGroup reduced(to_string(reduction), array.shape(), options.axes);
  const Dims shape = reduced.reduced_shape(options.keepdims);
  const DType input = input_type(reduction, array.dtype());
  const bool minds_nan = options.nan && is_inexact(input);
  const Reducer reducer = minds_nan ? rule_for(reduction).nan_reducer : rule_for(reduction).reducer;
  const bool is_by_parts = reduction == Reduction::KahanSum && is_complex(input);
  const bool is_from_sums = reduction == Reduction::Mean && input == DType::DComplex;
  if (!accepts(reducer, input) && !is_by_parts && !is_from_sums && reducer != Reducer::Moments)
    fail<TypeError>("{} is not defined for {}", reduction, input);
  if (array.size() == 0) return reduce_nothing(reduction, array, shape);

  const EngineGuard guard(engine_of(array));
  if (reducer == Reducer::Moments) return spread(reduction, array, options);
  if (reduction == Reduction::Ptp) return peak_to_peak(array, options);
  const DType usual = result_type(reducer, input, reduced.length());
  const DType output = accumulates(reducer) ? statistic_type(usual, shape, options) : usual;
  if (minds_nan && reducer == rule_for(reduction).reducer && is_inexact(array.dtype()))
    return reduce_skipping_nan(reduction, array, options, output);
  if (is_mean_of_small_integers(reduction, array)) return sum(array, options).cast(input) / reduced.length();
  if (is_from_sums) return mean_from_sums(array, reduced.length(), options);
  if (is_by_parts)
    return make_complex(reduce(reduction, real(array), options), reduce(reduction, imag(array), options));
  NodeView source = node_view_as(array, input);
  if (reducer == Reducer::Mean && input == DType::DFloat && reduce_first_stage(source, Reducer::Sum, reduced))
    return mean_from_sums(array.cast(input), reduced.length(), options);
  return reduce_by(reducer, std::move(source), reduced, output, shape);
}

}  // namespace curium
