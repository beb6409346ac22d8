#include "array/view.hpp"
#include "curium/arranging.hpp"
#include "curium/elementwise.hpp"
#include "curium/functions.hpp"
#include "graph/engine_guard.hpp"
#include "ops/shape/axis_group.hpp"
#include "ops/shape/composing.hpp"
#include "types/shape.hpp"

namespace curium {

using namespace detail;

namespace {

/// A view with the axis last, in single precision at least if it has floats.
Array vectors_of_three(const Array& array, std::int64_t axis, DType dtype) {
  if (array.shape()[checked_axis("cross", axis, array.rank())] != 3)
    fail<ShapeError>("cross: axis {} of shape {} does not have length 3", axis, array.shape());
  return AxisGroup("cross", array.shape(), {axis}).to_rows(array.cast(is_half(dtype) ? DType::SFloat : dtype));
}

}  // namespace

Array cross(const Array& a, const Array& b, std::int64_t axis) {
  check_numbers("cross", a);
  check_same_device("cross", a, b);
  const DType dtype = promote(a.dtype(), b.dtype());
  const EngineGuard guard(engine_of(a));
  const Array left = vectors_of_three(a, axis, dtype);
  const Array right = vectors_of_three(b, axis, dtype);
  const Dims shape = broadcast_shapes("cross", left.shape(), right.shape());
  const Array products = roll(left, -1, -1) * roll(right, 1, -1) - roll(left, 1, -1) * roll(right, -1, -1);
  return AxisGroup("cross", shape, {axis}).from_rows(products.cast(dtype));
}

}  // namespace curium
