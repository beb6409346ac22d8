// Products that pair each element of one array with each of another's.
#include <algorithm>

#include "curium/elementwise.hpp"
#include "curium/functions.hpp"
#include "curium/shaping.hpp"
#include "ops/shape/composing.hpp"
#include "types/shape.hpp"

namespace curium {

using namespace detail;

Array outer(const Array& a, const Array& b, std::optional<std::int64_t> axis) {
  check_numbers("outer", a);
  if (!axis) return with_axis(a, 0) * (b.rank() == 0 ? b : with_axis(b, 1));
  const auto [fewer, more] = std::minmax({a.rank(), b.rank()});
  const std::size_t trailing = more - 1 - checked_axis("outer", *axis, a.rank());
  if (trailing >= fewer)
    fail<ArgumentError>("outer: shapes {} and {} do not share axis {}", a.shape(), b.shape(), *axis);
  return with_axis(a, trailing) * with_axis(b, trailing + 1);
}

Array kron(const Array& a, const Array& b) {
  check_numbers("kron", a);
  const std::size_t rank = std::max(a.rank(), b.rank());
  const Dims blocks = with_leading_ones(a.shape(), rank);
  const Dims block = with_leading_ones(b.shape(), rank);
  Dims left;
  Dims right;
  Dims shape;
  for (std::size_t axis = 0; axis < rank; ++axis) {
    left.push_back(blocks[axis]);
    left.push_back(1);
    right.push_back(1);
    right.push_back(block[axis]);
    shape.push_back(checked_size({blocks[axis], block[axis]}));
  }
  return reshaped_copy(reshape(a, left) * reshape(b, right), shape);
}

}  // namespace curium
