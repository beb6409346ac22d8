// Arrays in which the elements occur several times.
#include <algorithm>

#include "array/view.hpp"
#include "curium/creation.hpp"
#include "curium/elementwise.hpp"
#include "curium/functions.hpp"
#include "curium/shaping.hpp"
#include "curium/sorting.hpp"
#include "graph/engine_guard.hpp"
#include "ops/shape/composing.hpp"
#include "types/exactness.hpp"
#include "types/shape.hpp"

namespace curium {

using namespace detail;

namespace {

void check_count(std::string_view operation, std::int64_t count) {
  if (count < 1) fail<ArgumentError>("{}: the count {} is not a positive Integer", operation, count);
}

/// Along each axis, all of it occurs `whole` times, and within that each element `each` times.
Array repeated(const Array& array, const Dims& whole, const Dims& each) {
  const Layout& source = array.impl().layout;
  Layout spread{{}, {}, source.offset};
  const auto add_axis = [&](std::int64_t length, std::int64_t stride) {
    if (length != 1) spread.add_axis(length, stride);
  };
  Dims shape;
  for (std::size_t axis = 0; axis < source.rank(); ++axis) {
    add_axis(whole[axis], 0);
    add_axis(source.shape[axis], source.strides[axis]);
    add_axis(each[axis], 0);
    shape.push_back(checked_size({whole[axis], source.shape[axis], each[axis]}));
  }
  checked_size(shape);
  checked_size(spread.shape);
  return reshaped_copy(with_layout(array, spread), shape);
}

/// The index that each element of the result comes from.
Array repeated_indices(const Array& counts, std::int64_t length) {
  const EngineGuard guard(engine_of(counts));
  if (!is_integer(counts.dtype()) || counts.shape() != Dims{length} || any_of(counts < 0).item<bool>())
    fail<ArgumentError>("repeat: an axis of length {} needs as many Integer counts, none negative", length);
  // A sum of floats does not wrap around, and is exact for any size that an array may have.
  const std::int64_t total = length == 0 ? 0 : sum(counts.cast(DType::DFloat)).cast(DType::Int64).item<std::int64_t>();
  const Array places = seq({total}, 0, 1, DType::Int64, counts.device());
  return searchsorted(cumsum(counts.cast(DType::Int64)), places, Side::Right);
}

}  // namespace

Array tile(const Array& array, const Dims& counts) {
  for (const std::int64_t count : counts) check_count("tile", count);
  const std::size_t rank = std::max(array.rank(), counts.size());
  return repeated(with_layout(array, array.impl().layout.broadcast_to(with_leading_ones(array.shape(), rank))),
                  with_leading_ones(counts, rank), Dims::filled(rank, 1));
}

Array repeat(const Array& array, const Operand& counts, std::optional<std::int64_t> axis) {
  if (!axis) return repeat(flatten(array), counts, 0);
  const std::size_t along = checked_axis("repeat", *axis, array.rank());
  if (counts.array() != nullptr) {
    check_same_device("repeat", array, *counts.array());
    return array[along_axis(along, repeated_indices(*counts.array(), array.shape()[along]))].copy();
  }
  if (!counts.scalar()->is_integer() || !holds(DType::Int64, *counts.scalar()))
    fail<ArgumentError>("repeat: the count {} is not a positive Integer", counts.scalar()->as<double>());
  Dims each = Dims::filled(array.rank(), 1);
  each[along] = counts.scalar()->as<std::int64_t>();
  check_count("repeat", each[along]);
  return repeated(array, Dims::filled(array.rank(), 1), each);
}

}  // namespace curium
