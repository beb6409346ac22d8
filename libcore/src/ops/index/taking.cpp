// Indexing one axis by an array of any shape.
#include <array>

#include "array/view.hpp"
#include "curium/arranging.hpp"
#include "curium/functions.hpp"
#include "curium/scatter.hpp"
#include "ops/index/lookup.hpp"
#include "support/message.hpp"
#include "types/shape.hpp"

namespace curium {

using namespace detail;

namespace {

void check_indices(std::string_view operation, const Array& array, const Array& indices) {
  check_same_device(operation, array, indices);
  if (!is_integer(indices.dtype()))
    fail<TypeError>("{}: the indices must be integers, not {}", operation, indices.dtype());
}

Array view_along_axis(std::string_view operation, const Array& array, const Array& indices, std::int64_t axis) {
  check_indices(operation, array, indices);
  const std::size_t along = checked_axis(operation, axis, array.rank());
  if (indices.rank() != array.rank()) {
    fail<ShapeError>("{}: indices of shape {} need as many axes as shape {} has", operation, indices.shape(),
                     array.shape());
  }
  Layout line_starts = array.impl().layout;
  line_starts.shape[along] = 1;
  const Dims shape = broadcast_shapes(operation, line_starts.shape, indices.shape());
  const Array positions = broadcast_to(checked_positions(indices, along, array.shape()), shape);
  return look_up(array, line_starts.broadcast_to(shape),
                 std::array{Lookup{positions, 0, line_starts.strides[along], true}});
}

}  // namespace

Array take(const Array& array, const Array& indices, std::optional<std::int64_t> axis) {
  check_indices("take", array, indices);
  if (!axis) return array[{indices}].copy();
  const std::size_t along = checked_axis("take", *axis, array.rank());
  const Layout& source = array.impl().layout;
  Layout layout{{}, {}, source.offset};
  for (std::size_t each = 0; each < source.rank(); ++each) {
    if (each != along) {
      layout.add_axis(source.shape[each], source.strides[each]);
    } else {
      for (const std::int64_t length : indices.shape()) layout.add_axis(length, 0);
    }
  }
  checked_size(layout.shape);
  const Lookup lookup{checked_positions(indices, along, array.shape()), along, source.strides[along], true};
  return look_up(array, layout, {&lookup, 1}).copy();
}

Array take_along_axis(const Array& array, const Array& indices, std::int64_t axis) {
  return view_along_axis("take_along_axis", array, indices, axis).copy();
}

void put_along_axis(const Array& target, const Array& indices, const Operand& values, std::int64_t axis) {
  view_along_axis("put_along_axis", target, indices, axis).assign(values);
}

}  // namespace curium
