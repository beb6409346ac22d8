// The diagonals and triangles of matrices.
#include <algorithm>
#include <cstdlib>

#include "curium/arranging.hpp"
#include "curium/creation.hpp"
#include "curium/elementwise.hpp"
#include "curium/functions.hpp"
#include "curium/selection.hpp"
#include "curium/shaping.hpp"
#include "ops/shape/composing.hpp"
#include "types/promotion.hpp"
#include "types/shape.hpp"

namespace curium {

using namespace detail;

namespace {

/// Which diagonal each element of a matrix lies on.
Array diagonal_numbers(std::int64_t rows, std::int64_t columns, Device device) {
  return seq({1, columns}, 0, 1, DType::Int64, device) - seq({rows, 1}, 0, 1, DType::Int64, device);
}

Array diagonal_numbers(std::string_view operation, const Array& matrices) {
  const Dims& shape = matrices.shape();
  if (shape.size() < 2) fail<ShapeError>("{}: shape {} has fewer than two axes", operation, shape);
  return diagonal_numbers(shape[shape.size() - 2], shape.back(), matrices.device());
}

Array zero_unless(const Array& mask, const Array& array) {
  return where(mask, array, zeros({}, array.dtype(), array.device()));
}

}  // namespace

Array triu(const Array& array, std::int64_t offset) {
  return zero_unless(diagonal_numbers("triu", array) >= offset, array);
}
Array tril(const Array& array, std::int64_t offset) {
  return zero_unless(diagonal_numbers("tril", array) <= offset, array);
}

Array eye(const Dims& shape, DType dtype, Device device, const Operand& value, std::int64_t offset) {
  const Array empty = zeros(shape, dtype, device);
  check_numbers("eye", empty);
  if (shape.size() < 2) fail<DimensionError>("eye: shape {} has fewer than two axes", shape);
  diagonal(empty, offset);  // which checks the offset
  const Array values =
      value.scalar() != nullptr ? full({}, *value.scalar(), dtype, device) : value.array()->cast(dtype);
  return where(diagonal_numbers("eye", empty) == offset, broadcast_to(values, shape), empty);
}

Array diag(const Array& array, std::int64_t offset) {
  const Array vectors = array.rank() == 0 ? flatten(array) : array;
  const Dims none = Dims::filled(vectors.rank(), 0);
  Dims extra = none;
  extra.back() = std::abs(std::max(offset, -INT64_MAX));
  const std::int64_t side = vectors.shape().back() + checked_size({extra.back()});
  checked_size({side, side});
  // Above the main diagonal an element's index is its row, and below it its column.
  const Array lines = with_axis(offset == 0 ? vectors : pad(vectors, none, extra), offset >= 0 ? 0 : 1);
  return zero_unless(diagonal_numbers(side, side, array.device()) == offset, lines);
}

Array triu_indices(std::int64_t rows, std::int64_t columns, std::int64_t offset, Device device) {
  return nonzero(diagonal_numbers(rows, columns, device) >= offset);
}

Array tril_indices(std::int64_t rows, std::int64_t columns, std::int64_t offset, Device device) {
  return nonzero(diagonal_numbers(rows, columns, device) <= offset);
}

Array diag_indices(std::int64_t rows, std::int64_t columns, std::int64_t offset, Device device) {
  const std::int64_t size = checked_size({rows, columns});
  if (size == 0 || offset <= -rows || offset >= columns) return zeros({0}, DType::Int32, device);
  return diagonal(seq({rows, columns}, 0, 1, index_type(size), device), offset).copy();
}

}  // namespace curium
