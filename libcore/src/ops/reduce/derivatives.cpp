#include "ops/derivatives.hpp"

#include "curium/creation.hpp"
#include "curium/elementwise.hpp"
#include "curium/functions.hpp"
#include "curium/reductions.hpp"
#include "ops/shape/axis_group.hpp"
#include "ops/shape/composing.hpp"

namespace curium::detail {
namespace {

Array without_nan(const Array& array, const ReduceOptions& options, int neutral) {
  return options.nan ? where(is_nan(array), neutral, array) : array;
}

/// The number of elements that count in each group, less `fewer`.
Array count_of(const Array& array, const ReduceOptions& along, std::int64_t fewer) {
  const Array all = along.nan
                        ? sum(~is_nan(array), {.axes = along.axes, .keepdims = true})
                        : full({}, AxisGroup("grad", array.shape(), along.axes).length(), DType::Int64, array.device());
  return maximum(all - fewer, 0).cast(array.dtype());
}

/// The slope of Var, Stddev or Rms at each element. It squares nothing, so it holds wherever the statistic does.
Array slopes_of_spread(Reduction statistic, const Array& x, const ReduceOptions& along, std::int64_t ddof) {
  const auto relative = [](const Array& terms, const Array& spread) { return where(spread == 0, 0, terms / spread); };
  const Array count = count_of(x, along, ddof);
  if (statistic == Reduction::Rms) return relative(x, rms(x, along)) / count;

  // The difference of halves cannot overflow. The second mean is what rounding took from the first.
  const Array rough = x * 0.5 - untaped([&] { return mean(x, along) * 0.5; });
  const Array halves = rough - mean(rough, along);
  if (statistic == Reduction::Var) return halves / count * 4;
  return relative(halves, stddev_with_ddof(rough, ddof, along)) / count;
}

/// One reduction of a taped array, and the ways to its derivative.
class TapedReduction {
 public:
  TapedReduction(const Array& array, const ReduceOptions& options, Array value)
      : array_(array),
        options_(options),
        group_("grad", array.shape(), options.axes),
        kept_(group_.reduced_shape(true)),
        value_(std::move(value)) {}

  Array as_sum() const {
    return record(value_, without_nan(array_, options_, 0),
                  [kept = kept_, shape = array_.shape()](const Array& cotangent) {
                    return broadcast_to(in_shape(cotangent, kept), shape);
                  });
  }

  Array as_product() const {
    const Array factors = without_nan(array_, options_, 1);
    return record(value_, factors,
                  [kept = kept_, axes = options_.axes, saved = Saved(factors)](const Array& cotangent) {
                    return times_partial(in_shape(cotangent, kept), products_of_others(*saved, axes));
                  });
  }

  /// Equal elements share it.
  Array as_extreme() const {
    const Saved extreme(in_shape(value_, kept_).cast(array_.dtype()).copy());
    return record(
        value_, array_, [extreme, kept = kept_, axes = options_.axes, saved = Saved(array_)](const Array& cotangent) {
          const Array is_chosen = *saved == *extreme;
          return where(is_chosen, in_shape(cotangent, kept) / sum(is_chosen, {.axes = axes, .keepdims = true}), 0);
        });
  }

  Array as_mean() const {
    const Array terms = widened(without_nan(array_, options_, 0));
    return as(sum(terms, {.axes = options_.axes, .keepdims = true}) / count_of(widened(array_), options_, 0));
  }

  Array as_spread(Reduction statistic, std::int64_t ddof) const {
    return record(
        value_, array_,
        [statistic, ddof, kept = kept_, along = kept_options(), saved = Saved(array_)](const Array& cotangent) {
          const Array x = widened(*saved);
          const Array factor = in_shape(cotangent, kept).cast(x.dtype());
          const Array share = times_partial(factor, slopes_of_spread(statistic, x, along, ddof));
          return along.nan ? where(is_nan(x), 0, share) : share;
        });
  }

  Array as_range() const { return as(max(array_, options_) - min(array_, options_)); }

 private:
  Array as(const Array& formula) const { return record_as(value_, in_shape(formula, value_.shape())); }
  ReduceOptions kept_options() const { return {.axes = options_.axes, .keepdims = true, .nan = options_.nan}; }

  const Array& array_;
  const ReduceOptions& options_;
  AxisGroup group_;
  Dims kept_;
  Array value_;
};

}  // namespace

Array record_spread(const Array& value, Reduction statistic, const Array& array, const ReduceOptions& options,
                    std::int64_t ddof) {
  return TapedReduction(array, options, value).as_spread(statistic, ddof);
}

Array taped_reduce(Reduction reduction, const Array& array, const ReduceOptions& options) {
  Array value = untaped([&] { return reduce(reduction, array, options); });
  if (!is_float(value.dtype())) return value;
  const TapedReduction taped(array, options, std::move(value));
  switch (reduction) {
    case Reduction::Sum:
    case Reduction::KahanSum: return taped.as_sum();
    case Reduction::Prod: return taped.as_product();
    case Reduction::Mean: return taped.as_mean();
    case Reduction::Min:
    case Reduction::Max: return taped.as_extreme();
    case Reduction::Var:
    case Reduction::Stddev: return taped.as_spread(reduction, 1);
    case Reduction::Rms: return taped.as_spread(reduction, 0);
    case Reduction::Ptp: return taped.as_range();
    case Reduction::ArgMin:
    case Reduction::ArgMax:
    case Reduction::All:
    case Reduction::Any: break;
  }
  fail_derivative(to_string(reduction));
}

}  // namespace curium::detail
