// Coordinates along each axis, from row-major indices.
#include <vector>

#include "array/view.hpp"
#include "curium/creation.hpp"
#include "curium/elementwise.hpp"
#include "curium/functions.hpp"
#include "curium/selection.hpp"
#include "graph/engine_guard.hpp"
#include "ops/reduce/deferred_checks.hpp"
#include "ops/reduce/measuring.hpp"
#include "support/message.hpp"
#include "types/promotion.hpp"
#include "types/shape.hpp"

namespace curium {

using namespace detail;

namespace {

Array coordinates_along(const Array& indices, const Dims& shape, std::size_t axis) {
  const DType dtype = index_type(product(shape));
  if (product(shape) == 0) return zeros(indices.shape(), dtype, indices.device());
  return indices.cast(dtype) / product({shape.begin() + axis + 1, shape.end()}) % shape[axis];
}

}  // namespace

Array unravel_index(const Array& indices, const Dims& shape, std::int64_t axis) {
  if (!is_integer(indices.dtype())) fail<TypeError>("unravel_index is not defined for {}", indices.dtype());
  const std::int64_t size = checked_size(shape);
  const std::size_t along = checked_axis("unravel_index", axis, shape.size());
  const EngineGuard guard(engine_of(indices));
  if (!bounds_within(indices, {0, size - 1})) {
    refuse_any((indices < 0) | (indices >= size), ErrorKind::Index,
               message("unravel_index: an index is negative, or past the {} elements of shape {}", size, shape));
  }
  return coordinates_along(indices, shape, along);
}

Array argwhere(const Array& array) {
  const Array indices = nonzero(array);
  if (array.rank() == 0) return zeros({indices.size(), 0}, indices.dtype(), array.device());
  std::vector<Array> columns;
  columns.reserve(array.rank());
  for (std::size_t axis = 0; axis < array.rank(); ++axis)
    columns.push_back(coordinates_along(indices, array.shape(), axis));
  return stack(columns, 1);
}

}  // namespace curium
