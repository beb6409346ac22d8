#include "ir/reduction_split.hpp"

#include <algorithm>
#include <numeric>

#include "support/integers.hpp"

namespace curium::detail {
namespace {

constexpr std::int64_t warp_threads = 32;
static_assert(warp_threads * max_pack_state_bytes == max_tile_outputs * max_state_bytes);

// What a thread should have to do, so that merging with the others costs little.
constexpr std::int64_t least_packs_per_thread = 4;
constexpr std::int64_t least_packs_per_column_thread = 16;
constexpr std::int64_t least_packs_per_chunk = 8;

/// A kernel that goes over its rows again finds them in the cache only if few are under way at once. So rows of up to
/// this many packs get larger blocks.
constexpr std::int64_t most_cached_packs = std::int64_t{1} << 15;
constexpr std::int64_t largest_block_threads = 1024;

/// With fewer, packs that span rows keep most of a block's threads at work, and are aligned.
constexpr std::int64_t few_columns = fold_block_threads / 2;
constexpr std::int64_t least_spanned_rows = 4096;

/// A block takes `sweep` reduced points at a time.
FoldCut with_chunks(FoldCut cut, std::int64_t outputs, std::int64_t reduced, std::int64_t sweep, std::int64_t blocks) {
  const std::int64_t chunks =
      std::min(blocks / divide_up(outputs, cut.width), reduced / (sweep * least_packs_per_chunk));
  cut.chunk = round_up(divide_up(reduced, std::max<std::int64_t>(chunks, 1)), sweep);
  cut.chunks = divide_up(reduced, cut.chunk);
  return cut;
}

/// Packs that divide the rows stay aligned, which is worth half their width.
std::int64_t lanes_along(std::int64_t length, std::int64_t most_lanes) {
  const std::int64_t dividing = std::gcd(length, most_lanes);
  const std::int64_t fitting = std::min(power_of_two_below(length / 2), most_lanes);
  return 2 * dividing >= fitting && (dividing > 1 || fitting <= 2) ? dividing : fitting;
}

/// Where a row's threads take less than a cache line at a time, the first cache must keep the rest for them. With more
/// than four packs for each thread, it cannot keep up.
std::int64_t sharers_to_fit_cache(std::int64_t length, std::int64_t lanes, std::int64_t most_lanes) {
  if (length < 2 * most_lanes) return 1;
  return std::min<std::int64_t>(power_of_two_below((divide_up(length, lanes) - 1) / 2), most_lanes > 4 ? 8 : 4);
}

FoldCut cut_rows(std::int64_t outputs, std::int64_t reduced, std::int64_t most_lanes) {
  const std::int64_t lanes = outputs == 1 ? most_lanes : lanes_along(reduced, most_lanes);
  const std::int64_t packs = reduced / lanes;
  std::int64_t sharers = std::min(power_of_two_below(packs / least_packs_per_thread), fold_block_threads);
  if (outputs > 1) sharers = std::max(sharers, sharers_to_fit_cache(reduced, lanes, most_lanes));
  if (2 * outputs > fold_blocks && packs <= most_cached_packs)
    sharers = std::max(sharers, std::min(power_of_two_below(packs / least_packs_per_chunk), largest_block_threads));
  return with_chunks({lanes, sharers, divide_up(fold_block_threads, sharers)}, outputs, reduced, sharers * lanes,
                     fold_blocks);
}

FoldCut cut_columns(std::int64_t outputs, std::int64_t reduced, std::int64_t most_lanes, bool rows_adjoin) {
  // A state for each lane takes so many registers that half as many blocks run at once.
  constexpr std::int64_t blocks = fold_blocks / 2;
  if (rows_adjoin && outputs % most_lanes != 0 && outputs < few_columns && reduced >= least_spanned_rows) {
    const std::int64_t rows_of_whole_packs = most_lanes / std::gcd(outputs, most_lanes);
    const std::int64_t sharers = fold_block_threads * most_lanes / outputs / rows_of_whole_packs * rows_of_whole_packs;
    return with_chunks({.lanes = most_lanes, .sharers = sharers, .width = outputs, .spans_rows = true}, outputs,
                       reduced, sharers, blocks);
  }
  const std::int64_t lanes = std::min(power_of_two_below(outputs), most_lanes);
  const std::int64_t packs = divide_up(outputs, lanes);
  const std::int64_t least_across =
      divide_up(packs, divide_up(packs, std::min(warp_threads, max_tile_outputs / lanes)));
  const std::int64_t across =
      std::max(least_across, fold_block_threads / power_of_two_below(reduced / least_packs_per_column_thread));
  const std::int64_t sharers = fold_block_threads / across;
  // A block that is wider for want of rows has too many outputs to merge with others.
  return with_chunks({lanes, sharers, across * lanes}, outputs, reduced, sharers, across > least_across ? 1 : blocks);
}

}  // namespace

FoldCut cut_fold(std::int64_t outputs, std::int64_t reduced, const Fold& fold, std::int64_t most_lanes) {
  return fold.reduced_axis_is_fastest ? cut_rows(outputs, reduced, most_lanes)
                                      : cut_columns(outputs, reduced, most_lanes, fold.rows_adjoin);
}

}  // namespace curium::detail
