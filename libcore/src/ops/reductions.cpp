// Checks a reduction, and builds its node.

#include "curium/reductions.hpp"

#include <array>
#include <utility>
#include <vector>

#include "array/axis_group.hpp"
#include "array/view.hpp"
#include "curium/creation.hpp"
#include "curium/elementwise.hpp"
#include "curium/error.hpp"
#include "graph/build.hpp"
#include "graph/entry.hpp"
#include "ops/fold_order.hpp"
#include "ops/staged_fold.hpp"
#include "support/message.hpp"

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
}};

const ReductionRule& rule_for(Reduction reduction) { return rules.at(static_cast<std::size_t>(reduction)); }

DType input_type(Reduction reduction, DType dtype) {
  if (reduction == Reduction::All || reduction == Reduction::Any) return DType::Bit;
  return reduction == Reduction::Mean && !is_float(dtype) && !is_complex(dtype) ? DType::DFloat : dtype;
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

Array reduce_skipping_nan(Reduction reduction, const Array& array, ReduceOptions options) {
  options.nan = false;
  const Array missing = is_nan(array);
  if (reduction != Reduction::Mean) {
    return reduce(reduction, where(missing, reduction == Reduction::Prod ? 1 : 0, array), options);
  }
  const Array wide = where(missing, 0, array).cast(promote(array.dtype(), DType::DFloat));
  return (sum(wide, options) / sum(~missing, options)).cast(array.dtype());
}

}  // namespace

std::string_view to_string(Reduction reduction) { return rule_for(reduction).name; }

Array reduce(Reduction reduction, const Array& array, const ReduceOptions& options) {
  const AxisGroup reduced(to_string(reduction), array.shape(), options.axes);
  const Dims shape = reduced.reduced_shape(options.keepdims);
  const DType input = input_type(reduction, array.dtype());
  const bool minds_nan = options.nan && (is_float(array.dtype()) || is_complex(array.dtype())) && input != DType::Bit;
  const Reducer reducer = minds_nan ? rule_for(reduction).nan_reducer : rule_for(reduction).reducer;
  const bool is_by_parts = reduction == Reduction::KahanSum && is_complex(input);
  if (!accepts(reducer, input) && !is_by_parts) fail<TypeError>("{} is not defined for {}", reduction, input);
  if (array.size() == 0) return reduce_nothing(reduction, array, shape);

  const Entry entry(engine_of(array));
  if (minds_nan && reducer == rule_for(reduction).reducer) return reduce_skipping_nan(reduction, array, options);
  if (is_mean_of_small_integers(reduction, array)) return sum(array, options).cast(input) / reduced.length();
  if (is_by_parts) return make_complex(kahan_sum(real(array), options), kahan_sum(imag(array), options));
  Window source = window_as(array, input);
  const DType output = result_type(reducer, input, reduced.length());
  const auto last = fold_first_stage(source, reducer == Reducer::Mean ? Reducer::Sum : reducer, reduced);
  if (!last) return array_of(fold_node(std::move(source), reducer, reduced, output, shape));
  if (reducer != Reducer::Mean) return array_of(fold_node(last->source, reducer, last->reduced, output, shape));
  const Array total = array_of(fold_node(last->source, Reducer::Sum, last->reduced, last->source.node->dtype, shape));
  return (total / reduced.length()).cast(output);
}

}  // namespace curium
