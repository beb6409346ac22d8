// Selection by a tournament. A row is cut into chunks, and one pass finds the best element of each. The best k
// elements lie in the k chunks with the best winners, so only those are read again. The work does not depend on the
// values, and nothing waits for the device.
#include <bit>
#include <cmath>

#include "array/tape.hpp"
#include "curium/arranging.hpp"
#include "curium/creation.hpp"
#include "curium/elementwise.hpp"
#include "curium/error.hpp"
#include "curium/shaping.hpp"
#include "curium/sorting.hpp"
#include "graph/engine_guard.hpp"
#include "ops/shape/axis_group.hpp"
#include "ops/shape/composing.hpp"
#include "ops/sort/sorted_rows.hpp"
#include "support/message.hpp"
#include "types/shape.hpp"

namespace curium {

using namespace detail;

namespace {

/// With shorter chunks, the candidates would be most of the row.
constexpr std::int64_t least_tournament_chunk = 4;

/// A round of the tournament takes about as long as sorting this many launches' worth of elements.
constexpr std::int64_t launches_per_round = 4;

/// `rows` is a contiguous matrix, and `columns` has some Int64 positions for each of its rows.
Array take_from_rows(const Array& rows, const Array& columns) {
  const Array starts =
      seq({rows.shape()[0], 1}, rows.impl().layout.offset, rows.shape()[1], DType::Int64, rows.device());
  return elements_at(whole_storage(rows), starts + columns);
}

Array top_columns_by_sorting(const Array& rows, std::int64_t k, bool largest) {
  if (!largest) return argsort(rows, {1})[{all, Range{0, k - 1}}].cast(DType::Int64);
  // Read from its end, a stable sort of the reversed row has equal elements in their first order.
  const std::int64_t length = rows.shape()[1];
  return length - 1 - argsort(rows[{all, Range{-1, 0, -1}}], {1})[{all, Range{-1, length - k, -1}}].cast(DType::Int64);
}

/// The positions of each row's best `k`, best first.
Array top_columns(const Array& rows, std::int64_t k, bool largest) {
  const std::int64_t count = rows.shape()[0];
  const std::int64_t length = rows.shape()[1];
  // This makes the winners about as many as the candidates.
  const auto chunk = static_cast<std::int64_t>(std::bit_floor(static_cast<std::uint64_t>(std::sqrt(length / k))));
  if (chunk < least_tournament_chunk ||
      rows.size() <= launches_per_round * engine_of(rows).capabilities.points_per_launch)
    return top_columns_by_sorting(rows, k, largest);

  const std::int64_t covered = length / chunk * chunk;
  const Array chunks = reshape(rows[{all, Range{0, covered - 1}}], {count, length / chunk, chunk});
  const Array winners = largest ? max(chunks, {.axes = {2}, .nan = true}) : min(chunks, {.axes = {2}});
  const Array best_chunks = sort(top_columns(winners, k, largest), {1});

  const auto range = [&](std::int64_t first, std::int64_t size) {
    return seq({size}, first, 1, DType::Int64, rows.device());
  };
  Array candidates = reshape(with_axis(best_chunks, 0) * chunk + range(0, chunk), {count, k * chunk});
  if (covered < length)
    candidates =
        concatenate({candidates, broadcast_to(range(covered, length - covered), {count, length - covered})}, 1);
  return take_from_rows(candidates, top_columns(take_from_rows(rows, candidates), k, largest));
}

}  // namespace

TopK topk(const Array& array, std::int64_t k, std::int64_t axis, bool largest) {
  check_ordered("topk", array.dtype());
  const std::size_t along = checked_axis("topk", axis, array.rank());
  const std::int64_t length = array.shape()[along];
  if (k < 0 || k > length)
    fail<ArgumentError>("topk: cannot take {} of the {} elements along axis {}", k, length, axis);
  Dims shape = array.shape();
  shape[along] = k;
  if (product(shape) == 0)
    return {zeros(shape, array.dtype(), array.device()), zeros(shape, index_type(length), array.device())};

  const EngineGuard guard(engine_of(array));
  const Array lines = AxisGroup("topk", array.shape(), {axis}).to_rows(array);
  const Array rows = reshape(lines.is_contiguous() ? lines : lines.copy(), {array.size() / length, length});
  const Array columns = untaped([&] { return top_columns(rows, k, largest); });

  const AxisGroup group("topk", shape, {axis});
  Dims by_rows = lines.shape();
  by_rows.back() = k;
  return {group.from_rows(reshaped_copy(take_from_rows(rows, columns), by_rows)),
          group.from_rows(reshaped_copy(columns.cast(index_type(length)), by_rows))};
}

}  // namespace curium
