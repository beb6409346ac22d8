// The orders that follow from an ascending, stable sort.
#include "array/tape.hpp"
#include "array/view.hpp"
#include "curium/elementwise.hpp"
#include "curium/functions.hpp"
#include "curium/sorting.hpp"
#include "graph/engine_guard.hpp"
#include "ops/sort/sorted_rows.hpp"
#include "support/message.hpp"
#include "types/shape.hpp"

namespace curium {

using namespace detail;

namespace {

/// Reverses the order of the numbers exactly, leaves NaN as NaN, and is its own inverse.
Array mirrored(std::string_view operation, const Array& array) {
  check_ordered(operation, array.dtype());
  return is_float(array.dtype()) ? -array : ~array;
}

void check_ranks(std::string_view operation, const Array& array, std::span<const std::int64_t> ranks,
                 std::int64_t axis) {
  check_ordered(operation, array.dtype());
  const std::int64_t length = array.shape()[checked_axis(operation, axis, array.rank())];
  for (const std::int64_t rank : ranks) {
    if (rank < -length || rank >= length)
      fail<IndexError>("{}: rank {} is out of range for axis {} of shape {}", operation, rank, axis, array.shape());
  }
}

}  // namespace

Array sort_descending(const Array& array, const Dims& axes) {
  return mirrored("sort", sort(mirrored("sort", array), axes));
}

Array argsort_descending(const Array& array, const Dims& axes) { return argsort(mirrored("argsort", array), axes); }

Array partition(const Array& array, const std::vector<std::int64_t>& ranks, std::int64_t axis) {
  check_ranks("partition", array, ranks, axis);
  return sort(array, {axis});
}

Array argpartition(const Array& array, const std::vector<std::int64_t>& ranks, std::int64_t axis) {
  check_ranks("argpartition", array, ranks, axis);
  return argsort(array, {axis});
}

Array lexsort(const std::vector<Array>& keys, std::int64_t axis) {
  if (keys.empty()) throw ArgumentError("lexsort needs at least one key");
  const Array& first = keys.front();
  checked_axis("lexsort", axis, first.rank());
  for (const Array& key : keys) {
    if (key.shape() != first.shape())
      fail<ShapeError>("lexsort: keys of shapes {} and {} differ", first.shape(), key.shape());
    check_ordered("lexsort", sortable_type(key.dtype()));
    check_same_device("lexsort", first, key);
  }

  const Untaped indices_are_constant;
  const EngineGuard guard(engine_of(first));
  const auto order_of = [&](const Array& key) { return argsort(key.cast(sortable_type(key.dtype())), {axis}); };
  Array order = order_of(first);
  for (const Array& key : std::span(keys).subspan(1))
    order = take_along_axis(order, order_of(take_along_axis(key, order, axis)), axis);
  return order;
}

}  // namespace curium
