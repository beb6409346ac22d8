// Where each frequency lies in a spectrum.
#include <cmath>

#include "curium/arranging.hpp"
#include "curium/creation.hpp"
#include "curium/elementwise.hpp"
#include "curium/error.hpp"
#include "curium/functions.hpp"
#include "ops/shape/axis_group.hpp"
#include "support/message.hpp"

namespace curium {

using namespace detail;

namespace {

/// The distance between neighbouring frequencies.
double resolution_of(std::string_view operation, std::int64_t count, const Scalar& spacing, DType dtype) {
  if (!is_float(dtype)) fail<TypeError>("{} gives a float type, not {}", operation, dtype);
  if (count < 1) fail<ArgumentError>("{}: the count must be 1 or more, not {}", operation, count);
  const auto step = spacing.as<double>();
  if (spacing.is_complex() || !std::isfinite(step) || step == 0)
    fail<ArgumentError>("{}: the spacing must be real, finite and other than 0", operation);
  return 1 / (static_cast<double>(count) * step);
}

Array rolled_by_halves(std::string_view operation, const Array& array, const Dims& axes, int direction) {
  const AxisGroup group(operation, array.shape(), axes);
  Array result = array;
  for (std::int64_t axis = 0; axis < std::ssize(array.shape()); ++axis) {
    if (group.contains(axis)) result = roll(result, direction * (array.shape()[axis] / 2), axis);
  }
  return result.is(array) ? array.copy() : result;
}

}  // namespace

Array fftfreq(std::int64_t count, Scalar spacing, DType dtype, Device device) {
  const double resolution = resolution_of("fftfreq", count, spacing, dtype);
  const Array terms = seq({count}, 0, 1, DType::Int64, device);
  return (where(terms <= (count - 1) / 2, terms, terms - count) * resolution).cast(dtype);
}

Array rfftfreq(std::int64_t count, Scalar spacing, DType dtype, Device device) {
  return seq({count / 2 + 1}, 0, resolution_of("rfftfreq", count, spacing, dtype), dtype, device);
}

Array fftshift(const Array& array, const Dims& axes) { return rolled_by_halves("fftshift", array, axes, 1); }

Array ifftshift(const Array& array, const Dims& axes) { return rolled_by_halves("ifftshift", array, axes, -1); }

}  // namespace curium
