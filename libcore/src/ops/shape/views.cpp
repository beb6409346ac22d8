// The arrangements that strides can express.

#include <algorithm>
#include <bitset>

#include "array/view.hpp"
#include "curium/arranging.hpp"
#include "curium/error.hpp"
#include "support/message.hpp"
#include "types/shape.hpp"

namespace curium {

using namespace detail;

namespace {

using AxisSet = std::bitset<max_rank>;

Layout without(const Layout& layout, AxisSet dropped) {
  Layout result{{}, {}, layout.offset};
  for (std::size_t axis = 0; axis < layout.rank(); ++axis) {
    if (!dropped[axis]) result.add_axis(layout.shape[axis], layout.strides[axis]);
  }
  return result;
}

}  // namespace

Array broadcast_to(const Array& array, const Dims& shape) {
  checked_size(shape);
  if (array.rank() > shape.size() || !fills(array.shape(), shape)) {
    fail<ShapeError>("broadcast_to: shape {} does not broadcast to {}", array.shape(), shape);
  }
  return read_only(with_layout(array, array.impl().layout.broadcast_to(shape)));
}

Array squeeze(const Array& array, const Dims& axes) {
  AxisSet dropped;
  for (std::size_t axis = 0; axis < array.rank(); ++axis) dropped[axis] = axes.empty() && array.shape()[axis] == 1;
  for (const std::int64_t named : axes) {
    const std::size_t axis = checked_axis("squeeze", named, array.rank());
    if (array.shape()[axis] != 1) {
      fail<ShapeError>("squeeze: axis {} of shape {} does not have length 1", named, array.shape());
    }
    dropped.set(axis);
  }
  return with_layout(array, without(array.impl().layout, dropped));
}

Array diagonal(const Array& array, std::int64_t offset, std::int64_t row_axis, std::int64_t column_axis) {
  const Layout& layout = array.impl().layout;
  const std::size_t rows = checked_axis("diagonal", row_axis, layout.rank());
  const std::size_t columns = checked_axis("diagonal", column_axis, layout.rank());
  if (rows == columns) fail<ArgumentError>("diagonal: axes {} and {} are the same", row_axis, column_axis);
  if (offset != 0 && (offset >= layout.shape[columns] || offset <= -layout.shape[rows])) {
    fail<ArgumentError>("diagonal: offset {} lies outside {} rows and {} columns", offset, layout.shape[rows],
                        layout.shape[columns]);
  }

  const std::int64_t first_row = std::max<std::int64_t>(-offset, 0);
  const std::int64_t first_column = std::max<std::int64_t>(offset, 0);
  Layout result = without(layout, AxisSet().set(rows).set(columns));
  result.offset += first_row * layout.strides[rows] + first_column * layout.strides[columns];
  result.add_axis(std::min(layout.shape[rows] - first_row, layout.shape[columns] - first_column),
                  layout.strides[rows] + layout.strides[columns]);
  return with_layout(array, result);
}

}  // namespace curium
