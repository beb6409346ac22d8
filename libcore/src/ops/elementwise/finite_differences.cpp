// The slope of samples, from the parabola through each three neighbours.
#include "array/view.hpp"
#include "curium/arranging.hpp"
#include "curium/elementwise.hpp"
#include "curium/functions.hpp"
#include "graph/engine_guard.hpp"
#include "ops/elementwise/mixed_operands.hpp"
#include "ops/shape/composing.hpp"
#include "types/shape.hpp"

namespace curium {

using namespace detail;

namespace {

/// The distances between neighbours, along that axis and broadcast over the others; or with no axes, the one distance.
Array steps_of(const Operand& spacing, const Array& array, std::size_t axis) {
  Array given = cast_operand(spacing, DType::DFloat, array.device());
  check_same_device("gradient", array, given);
  if (given.rank() == 0) return given;
  if (given.shape() != Dims{array.shape()[axis]})
    fail<ShapeError>("gradient: coordinates of shape {} do not fit axis {} of shape {}", given.shape(), axis,
                     array.shape());
  Dims shape = Dims::filled(array.rank(), 1);
  shape[axis] = given.size() - 1;
  return in_shape(diff(given), shape);
}

}  // namespace

Array gradient(const Array& array, const Operand& spacing, std::int64_t axis, std::int64_t edge_order) {
  check_numbers("gradient", array);
  const std::size_t along = checked_axis("gradient", axis, array.rank());
  const std::int64_t length = array.shape()[along];
  if (edge_order != 1 && edge_order != 2) fail<ArgumentError>("gradient: the edge order is 1 or 2, not {}", edge_order);
  if (length <= edge_order)
    fail<ShapeError>("gradient: axis {} of shape {} needs {} elements or more", along, array.shape(), edge_order + 1);

  const EngineGuard guard(engine_of(array));
  const DType dtype = inexact_type(array.dtype());
  const Array samples = array.cast(wide_type(dtype));
  const Array steps = steps_of(spacing, array, along).cast(real_type(samples.dtype()));
  const auto part = [&](const Array& values, std::int64_t first, std::int64_t count) {
    return values.rank() == 0 ? values : values[along_axis(along, Range{first, first + count - 1})];
  };
  const auto secants = [&](std::int64_t first, std::int64_t count) {
    return (part(samples, first + 1, count) - part(samples, first, count)) / part(steps, first, count);
  };

  // `near` and `far` number the two intervals at an end.
  const auto edge = [&](std::int64_t near, std::int64_t far) {
    const Array secant = secants(near, 1);
    if (edge_order == 1) return secant.cast(dtype);
    const Array share = part(steps, near, 1) / (part(steps, near, 1) + part(steps, far, 1));
    return (secant + (secant - secants(far, 1)) * share).cast(dtype);
  };
  const auto inside = [&](std::int64_t count) {
    const Array rise = part(samples, 2, count) - part(samples, 0, count);
    if (steps.rank() == 0) return rise / (steps * 2);
    const Array behind = part(steps, 0, count);
    const Array ahead = part(steps, 1, count);
    const Array weighted = (secants(0, count) * ahead + secants(1, count) * behind) / (behind + ahead);
    // Between even steps the middle sample has no weight, so it may be NaN or infinite.
    return where((behind == ahead) & ~is_finite(weighted), rise / (behind + ahead), weighted);
  };

  std::vector parts{edge(0, 1)};
  if (length > 2) parts.push_back(inside(length - 2).cast(dtype));
  parts.push_back(edge(length - 2, length - 3));
  return concatenate(parts, axis);
}

}  // namespace curium
