#include "ops/derivatives.hpp"

#include "curium/elementwise.hpp"
#include "curium/reductions.hpp"
#include "ops/shape/axis_group.hpp"
#include "ops/shape/composing.hpp"

namespace curium::detail {
namespace {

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
    return record(value_, without_nan(0), [kept = kept_, shape = array_.shape()](const Array& cotangent) {
      return broadcast_to(in_shape(cotangent, kept), shape);
    });
  }

  Array as_product() const {
    const Array factors = without_nan(1);
    return record(value_, factors,
                  [kept = kept_, axes = options_.axes, saved = Saved(factors)](const Array& cotangent) {
                    return in_shape(cotangent, kept) * products_of_others(*saved, axes);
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

  Array as_mean() const { return as(mean_of(wide())); }
  Array as_rms() const { return as(root_of_squares(mean_of(square(wide())))); }
  Array as_variance(std::int64_t ddof) const { return as(variance(ddof)); }
  Array as_deviation(std::int64_t ddof) const { return as(root_of_squares(variance(ddof))); }
  Array as_range() const { return as(max(array_, options_) - min(array_, options_)); }

 private:
  Array as(const Array& formula) const { return record_as(value_, in_shape(formula, value_.shape())); }

  Array without_nan(int neutral) const { return options_.nan ? where(is_nan(array_), neutral, array_) : array_; }
  Array wide() const { return without_nan(0).cast(promote(array_.dtype(), DType::SFloat)); }
  Array total(const Array& terms) const { return sum(terms, {.axes = options_.axes, .keepdims = true}); }

  Array divided(const Array& totals, std::int64_t fewer) const {
    return options_.nan ? totals / (total(~is_nan(array_)) - fewer).cast(totals.dtype())
                        : totals / (group_.length() - fewer);
  }
  Array mean_of(const Array& terms) const { return divided(total(terms), 0); }

  Array variance(std::int64_t ddof) const {
    const Array values = wide();
    const Array centred = values - mean_of(values);
    return divided(total(square(options_.nan ? where(is_nan(array_), 0, centred) : centred)), ddof);
  }

  const Array& array_;
  const ReduceOptions& options_;
  AxisGroup group_;
  Dims kept_;
  Array value_;
};

}  // namespace

Array record_spread(const Array& value, Reduction statistic, const Array& array, const ReduceOptions& options,
                    std::int64_t ddof) {
  const TapedReduction taped(array, options, value);
  return statistic == Reduction::Var ? taped.as_variance(ddof) : taped.as_deviation(ddof);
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
    case Reduction::Var: return taped.as_variance(1);
    case Reduction::Stddev: return taped.as_deviation(1);
    case Reduction::Rms: return taped.as_rms();
    case Reduction::Ptp: return taped.as_range();
    case Reduction::ArgMin:
    case Reduction::ArgMax:
    case Reduction::All:
    case Reduction::Any: break;
  }
  fail_derivative(to_string(reduction));
}

}  // namespace curium::detail
