#include "backend/fold_cut.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

#include "support/integers.hpp"

namespace curium::detail {
namespace {

constexpr std::int64_t pack_bytes = 16;
constexpr std::int64_t max_lanes = 8;
constexpr std::int64_t warp_threads = 32;
static_assert(warp_threads * max_lanes == max_tile_outputs);

// What a thread should have to do, so that merging with the others costs little.
constexpr std::int64_t least_packs_per_thread = 4;
constexpr std::int64_t least_packs_per_chunk = 8;
constexpr std::int64_t most_partials_per_thread = 64;

std::int64_t power_of_two_below(std::int64_t value) {
  return static_cast<std::int64_t>(std::bit_floor(static_cast<std::uint64_t>(std::max<std::int64_t>(value, 1))));
}

}  // namespace

FoldCut cut_fold(std::int64_t outputs, std::int64_t reduced, bool along_rows, DType dtype) {
  // Packs divide the faster size, so that rows stay aligned. One long row can have a tail instead.
  std::int64_t lanes = std::min(pack_bytes / static_cast<std::int64_t>(size_of(dtype)), max_lanes);
  if (!along_rows || outputs > 1) lanes = std::gcd(lanes, along_rows ? reduced : outputs);
  const std::int64_t points_per_pack = along_rows ? lanes : 1;

  const std::int64_t columns = along_rows ? 1 : std::min(power_of_two_below(2 * (outputs / lanes) - 1), warp_threads);
  const std::int64_t sharers =
      std::min(power_of_two_below(reduced / points_per_pack / least_packs_per_thread), fold_block_threads / columns);
  const std::int64_t tiles = divide_up(outputs, fold_block_threads / sharers * (along_rows ? 1 : lanes));

  const std::int64_t sweep = sharers * points_per_pack;
  const std::int64_t chunks =
      std::min({fold_blocks / tiles, reduced / (sweep * least_packs_per_chunk), sharers * most_partials_per_thread});
  const std::int64_t chunk = round_up(divide_up(reduced, std::max<std::int64_t>(chunks, 1)), sweep);
  return {lanes, points_per_pack, sharers, tiles, divide_up(reduced, chunk), chunk};
}

}  // namespace curium::detail
