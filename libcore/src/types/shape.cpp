#include "types/shape.hpp"

#include <algorithm>

#include "curium/error.hpp"
#include "support/integers.hpp"
#include "support/message.hpp"

namespace curium::detail {
namespace {

/// Leaves room for the widest element, and for sums of sizes, in 64 bits.
constexpr std::int64_t max_size = std::int64_t{1} << 50;

std::int64_t length_from_back(const Dims& shape, std::size_t back) {
  return back <= shape.size() ? shape[shape.size() - back] : 1;
}

}  // namespace

std::int64_t checked_size(const Dims& shape) {
  if (shape.size() > max_rank) fail<ArgumentError>("{} axes are too many; the limit is {}", shape.size(), max_rank);
  std::int64_t extent = 1;
  for (const std::int64_t length : shape) {
    if (length < 0) fail<ArgumentError>("shape {} has a negative length", shape);
    if (__builtin_mul_overflow(extent, std::max<std::int64_t>(length, 1), &extent) || extent > max_size) {
      fail<ArgumentError>("shape {} is too large; the limit is {} elements", shape, max_size);
    }
  }
  return product(shape);
}

std::size_t checked_axis(std::string_view operation, std::int64_t axis, std::size_t rank) {
  const auto count = static_cast<std::int64_t>(rank);
  if (axis < -count || axis >= count) {
    fail<DimensionError>("{}: axis {} is out of range for a {}-d array", operation, axis, rank);
  }
  return static_cast<std::size_t>(axis < 0 ? axis + count : axis);
}

Dims broadcast_shapes(std::string_view operation, const Dims& a, const Dims& b) {
  Dims result;
  for (std::size_t back = std::max(a.size(), b.size()); back > 0; --back) {
    const std::int64_t left = length_from_back(a, back);
    const std::int64_t right = length_from_back(b, back);
    if (left != right && left != 1 && right != 1) {
      fail<ShapeError>("{}: shapes {} and {} do not broadcast ({} != {})", operation, a, b, left, right);
    }
    result.push_back(left == 1 ? right : left);
  }
  checked_size(result);
  return result;
}

bool fills(const Dims& source, const Dims& target) {
  for (std::size_t back = 1; back <= source.size(); ++back) {
    const std::int64_t length = length_from_back(source, back);
    if (length != 1 && length != length_from_back(target, back)) return false;
  }
  return true;
}

}  // namespace curium::detail
