// The median and percentiles: a sort, then one fused pass that picks from each row.

#include "array/view.hpp"
#include "curium/creation.hpp"
#include "curium/elementwise.hpp"
#include "curium/error.hpp"
#include "curium/functions.hpp"
#include "curium/shaping.hpp"
#include "curium/sorting.hpp"
#include "graph/engine_guard.hpp"
#include "ops/elementwise/point_between.hpp"
#include "ops/reduce/statistics.hpp"
#include "ops/shape/axis_group.hpp"
#include "ops/sort/sorted_rows.hpp"
#include "support/message.hpp"

namespace curium {

using namespace detail;

namespace {

/// The sorted elements behind each element of a result. It needs an EngineGuard.
class Samples {
 public:
  Samples(std::string_view operation, const Array& array, const ReduceOptions& options)
      : group_(operation, checked_shape(operation, array), options.axes),
        shape_(group_.reduced_shape(options.keepdims)),
        sorted_(sort_rows(group_.to_rows(array), group_.length())),
        keeps_nan_(options.nan && is_float(array.dtype())) {}

  /// That of a result.
  std::size_t axis_count() const { return shape_.size(); }

  /// The rank of the last element that counts, or 0 if none does.
  Array last_rank() const {
    if (!is_float(sorted_.dtype()) || keeps_nan_) return everywhere(group_.length() - 1);
    const Array numbers = sum(~is_nan(reshape(sorted_, {-1, group_.length()})), {.axes = {1}});
    return reshape(maximum(numbers - 1, 0), shape_);
  }

  Array at(const Array& ranks) const {
    return elements_at(sorted_, seq(shape_, 0, group_.length(), DType::Int64, sorted_.device()) + ranks);
  }

  /// With the option for NaN, a sample that has one gives that.
  Array unless_nan(const Array& result) const {
    if (!keeps_nan_) return result;
    const Array last = at(everywhere(group_.length() - 1));
    return where(is_nan(last), last, result);
  }

 private:
  static Dims checked_shape(std::string_view operation, const Array& array) {
    check_ordered(operation, array.dtype());
    if (array.size() == 0) fail<ShapeError>("{}: cannot reduce an empty array, of shape {}", operation, array.shape());
    return array.shape();
  }

  Array everywhere(std::int64_t rank) const { return full(shape_, rank, DType::Int64, sorted_.device()); }

  AxisGroup group_;
  Dims shape_;
  Array sorted_;
  bool keeps_nan_;
};

/// The mean of two numbers, without the overflow of their sum. That of integers is truncated.
Array midpoint(const Array& low, const Array& high) {
  if (is_float(low.dtype())) {
    const Array a = low.cast(DType::DFloat);
    const Array b = high.cast(DType::DFloat);
    return where(is_finite(a + b), (a + b) * 0.5, a * 0.5 + b * 0.5);
  }
  const Array differing = low ^ high;
  const Array rounded_down = (low & high) + (differing >> 1);
  return where(rounded_down < 0, rounded_down + (differing & 1), rounded_down);
}

void check_percent(double percent) {
  const bool is_in_range = percent >= 0 && percent <= 100;
  if (!is_in_range) fail<ArgumentError>("percentile: {} is out of range; give a number from 0 to 100", percent);
}

Array interpolated_at(const Samples& samples, const Operand& percent, DType dtype, const ReduceOptions& options) {
  // A rank that is whole but for rounding must not reach for its neighbour, which may be infinite.
  const Array rough_rank = samples.last_rank() * percent / 100;
  const Array rank = where(nearly_equal(rough_rank, rint(rough_rank)), rint(rough_rank), rough_rank);
  const Array low = samples.at(floor(rank).cast(DType::Int64)).cast(DType::DFloat);
  const Array high = samples.at(ceil(rank).cast(DType::Int64)).cast(DType::DFloat);
  const Array share = fraction(rank);
  const Array between = where(share == 0, low, point_between(low, high, share));
  return samples.unless_nan(
      between.cast(is_float(dtype) ? statistic_type(dtype, between.shape(), options) : DType::DFloat));
}

}  // namespace

Array median(const Array& array, const ReduceOptions& options) {
  const EngineGuard guard(engine_of(array));
  const Samples samples("median", array, options);
  const Array last = samples.last_rank();
  const Array middle = midpoint(samples.at(last >> 1), samples.at((last + 1) >> 1));
  return samples.unless_nan(middle.cast(statistic_type(array.dtype(), middle.shape(), options)));
}

Array percentile(const Array& array, double percent, const ReduceOptions& options) {
  check_percent(percent);
  const EngineGuard guard(engine_of(array));
  return interpolated_at(Samples("percentile", array, options), percent, array.dtype(), options);
}

Array percentiles(const Array& array, const std::vector<Scalar>& percents, const ReduceOptions& options) {
  std::vector<double> numbers;
  numbers.reserve(percents.size());
  for (const Scalar& percent : percents) {
    if (percent.is_complex()) throw TypeError("percentile: the percents must be real, not complex");
    check_percent(numbers.emplace_back(percent.as<double>()));
  }
  const EngineGuard guard(engine_of(array));
  const Samples samples("percentile", array, options);
  Dims shape = Dims::filled(samples.axis_count() + 1, 1);
  shape[0] = std::ssize(numbers);
  return interpolated_at(samples, curium::array(numbers, shape, array.device()), array.dtype(), options);
}

}  // namespace curium
