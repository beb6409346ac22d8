#include "ops/reduce/statistics.hpp"

#include <optional>

#include "array/call.hpp"
#include "array/view.hpp"
#include "curium/creation.hpp"
#include "curium/elementwise.hpp"
#include "curium/shaping.hpp"
#include "runtime/engine.hpp"
#include "types/exactness.hpp"
#include "types/promotion.hpp"

namespace curium::detail {
namespace {

/// With more, the origin is the median of three elements, which one outlier cannot move.
constexpr std::int64_t most_for_any_origin = std::int64_t{1} << 20;
constexpr std::int64_t most_for_one_pass = std::int64_t{1} << 27;

/// Two passes would each compute a costly expression. If it is no larger than its sources, it had better be stored.
Array stored_if_costly(const Array& values, const Dims& axes) {
  constexpr std::int64_t largest_share = 16;
  const NodeView view = node_view(values);
  Node& node = *view.node;
  const bool is_along_rows = AxisGroup("var", values.shape(), axes).contains(values.rank() - 1) && !axes.empty();
  if (!node.is_expression() || !node.cost.costly_in_full || node.cost.expands || values.size() < least_tuned_size ||
      !view.layout.is_contiguous() || is_along_rows || node.bytes() > node.engine.budget().capacity() / largest_share)
    return values;
  return stored_later(values);
}

/// The sums of squares behind a variance or a root mean square. They are in double precision, and of scaled elements.
class Squares {
 public:
  Squares(Reduction statistic, const Array& array, const ReduceOptions& options, std::int64_t ddof)
      : group_(to_string(statistic), array.shape(), options.axes),
        along_{.axes = options.axes, .keepdims = true},
        shape_(group_.reduced_shape(options.keepdims)),
        is_centred_(statistic != Reduction::Rms),
        ddof_(ddof),
        missing_(options.nan && is_inexact(array.dtype()) ? std::optional(is_nan(array)) : std::nullopt),
        count_(missing_ ? sum(~*missing_, {options.axes, options.keepdims}).cast(DType::DFloat)
                        : full({}, group_.length(), DType::DFloat, array.device())) {}

  const Dims& shape() const { return shape_; }

  /// Whether `one_pass_variance` is as accurate as two passes.
  bool suits_one_pass(const Array& values) const {
    const bool can_rescale = ddof_ == 1 || group_.length() > std::max<std::int64_t>(ddof_, 1);
    return is_centred_ && !missing_ && can_rescale && values.dtype() == DType::SFloat &&
           group_.length() <= most_for_one_pass;
  }

  /// Sums the deviations from one of the elements, in double precision. That element is at most sqrt(n) standard
  /// deviations from the mean, so the subtraction loses at most log2(n) of the 29 bits that a double has to spare.
  Array one_pass_variance(const Array& values, DType output) const {
    const auto element_at = [&](double share) {
      Layout layout = values.impl().layout;
      for (std::size_t axis = 0; axis < layout.rank(); ++axis) {
        if (!group_.contains(axis)) continue;
        layout.offset += static_cast<std::int64_t>(share * (layout.shape[axis] - 1)) * layout.strides[axis];
        layout.shape[axis] = 1;
      }
      return with_layout(values, std::move(layout)).cast(DType::DFloat);
    };
    Array origin = element_at(0);
    if (group_.length() > most_for_any_origin) {
      const Array middle = element_at(0.5);
      origin = maximum(minimum(origin, middle), minimum(maximum(origin, middle), element_at(1)));
    }
    const NodeView deviations = node_view(values.cast(DType::DFloat) - origin);
    if (ddof_ == 1) return reduce_by(Reducer::Variance, deviations, group_, output, shape_);
    const Array of_sample = reduce_by(Reducer::Variance, deviations, group_, DType::DFloat, shape_);
    return (of_sample * (group_.length() - 1) / (group_.length() - ddof_)).cast(output);
  }

  /// Of real elements, or of one part of complex ones, times a power of two.
  Array mean_of(const Array& values, const std::optional<Array>& scale) const {
    const Array scaled = scale ? values * *scale : values;
    if (!is_centred_) return imag(moments_of(scaled)) / count_;
    // A mean never overflows, so it need not wait for the scale, and shares the pass that finds that.
    const Array centre = missing_ ? mean_of_present(scaled, *missing_)
                         : scale  ? mean(values, along_) * *scale
                                  : mean(values, along_);
    // The mean is rounded, so the deviations do not quite add up to 0. Their sum says what that adds to the squares.
    const Array moments = moments_of(scaled - centre);
    return maximum_or_nan(imag(moments) - square(real(moments)) / count_, 0) / maximum(count_ - ddof_, 0);
  }

 private:
  Array mean_of_present(const Array& values, const Array& missing) const {
    const Array total = sum(where(missing, 0, values).cast(DType::DFloat), along_);
    return (total / sum(~missing, along_)).cast(values.dtype());
  }

  Array moments_of(const Array& values) const {
    const Array present = missing_ ? where(*missing_, 0, values) : values;
    return reduce_by(Reducer::Moments, node_view(present), group_, DType::DComplex, shape_);
  }

  AxisGroup group_;
  ReduceOptions along_;
  Dims shape_;
  bool is_centred_;
  std::int64_t ddof_;
  std::optional<Array> missing_;
  Array count_;
};

}  // namespace

Array unit_scale(const Array& array, const Dims& axes) {
  constexpr int widest_shift = 1000;
  const Array magnitudes = is_complex(array.dtype()) ? maximum(abs(real(array)), abs(imag(array))) : abs(array);
  const Array exponents = exponent(max(magnitudes, {.axes = axes, .keepdims = true}));
  return ldexp(1.0, -minimum(maximum(exponents, -widest_shift), widest_shift));
}

Array shifted_to_floats(const Array& array, const Dims& axes) {
  if (is_inexact(array.dtype())) return array;
  if (holds(DType::DFloat, array.dtype())) return array.cast(DType::DFloat);
  return (array - min(array, {.axes = axes, .keepdims = true})).cast(DType::UInt64).cast(DType::DFloat);
}

Array spread(Reduction statistic, const Array& array, const ReduceOptions& options, std::int64_t ddof) {
  const Squares squares(statistic, array, options, ddof);
  const bool is_centred = statistic != Reduction::Rms;
  const DType usual = is_inexact(array.dtype()) ? real_type(array.dtype()) : DType::DFloat;
  const Array floats = is_centred ? shifted_to_floats(array, options.axes) : array;
  Array values = floats.cast(promote(floats.dtype(), is_inexact(array.dtype()) ? DType::SFloat : DType::DFloat));

  if (squares.suits_one_pass(values)) {
    const DType output = statistic_type(usual, squares.shape(), options);
    if (statistic == Reduction::Var) return squares.one_pass_variance(values, output);
    return sqrt(squares.one_pass_variance(values, DType::DFloat)).cast(output);
  }
  if (real_type(array.dtype()) == DType::DFloat) values = stored_if_costly(values, options.axes);
  // Doubles are scaled so that their squares fit, and singles, which are squared as doubles, so that their differences
  // do.
  std::optional<Array> scale;
  if (real_type(array.dtype()) == DType::DFloat) {
    scale = unit_scale(values, options.axes);
  } else if (is_centred && real_type(values.dtype()) == DType::SFloat) {
    scale = full({}, 0.5, DType::SFloat, array.device());
  }
  const auto mean_square = [&](const Array& part) { return squares.mean_of(part, scale); };
  Array result =
      is_complex(values.dtype()) ? mean_square(real(values)) + mean_square(imag(values)) : mean_square(values);
  if (statistic != Reduction::Var) result = sqrt(result);
  if (scale) {
    const Array factor = scale->rank() == 0 ? *scale : reshape(*scale, squares.shape());
    result = statistic == Reduction::Var ? result / factor / factor : result / factor;
  }
  return result.cast(statistic_type(usual, squares.shape(), options));
}

Array peak_to_peak(const Array& array, const ReduceOptions& options) {
  const Array greatest = max(array, options);
  const Array least = min(array, options);
  const bool is_whole_number = options.as_number && greatest.rank() == 0 && !is_float(array.dtype());
  const DType dtype = is_whole_number ? DType::UInt64 : statistic_type(array.dtype(), greatest.shape(), options);
  return greatest.cast(dtype) - least.cast(dtype);
}

}  // namespace curium::detail
