#include "ir/reduction_split.hpp"

#include <algorithm>
#include <numeric>

#include "support/integers.hpp"

namespace curium::detail {
namespace {

constexpr std::int64_t warp_threads = 32;
static_assert(warp_threads * max_vector_state_bytes == max_tile_outputs * max_state_bytes);

// What a thread should have to do, so that merging with the others costs little.
constexpr std::int64_t least_vectors_per_thread = 4;
constexpr std::int64_t least_vectors_per_column_thread = 16;
constexpr std::int64_t least_vectors_per_chunk = 8;

/// A kernel that goes over its rows again finds them in the cache only if few are under way at once. So rows of up to
/// this many vectors get larger blocks.
constexpr std::int64_t most_cached_vectors = std::int64_t{1} << 15;
constexpr std::int64_t least_vectors_per_cached_thread = 6;
constexpr std::int64_t largest_block_threads = 1024;

/// With fewer, vectors that span rows keep most of a block's threads at work, and are aligned.
constexpr std::int64_t few_columns = reduction_block_threads / 2;
constexpr std::int64_t least_spanned_rows = 4096;

/// A block takes `sweep` reduced points at a time.
ReductionSplit with_chunks(ReductionSplit split, std::int64_t outputs, std::int64_t reduced, std::int64_t sweep,
                           std::int64_t blocks) {
  const std::int64_t chunks =
      std::min(blocks / divide_up(outputs, split.width), reduced / (sweep * least_vectors_per_chunk));
  split.chunk = round_up(divide_up(reduced, std::max<std::int64_t>(chunks, 1)), sweep);
  split.chunks = divide_up(reduced, split.chunk);
  return split;
}

/// Vectors that divide the rows stay aligned, which is worth half their width.
std::int64_t vector_width_along(std::int64_t length, std::int64_t max_vector_width) {
  const std::int64_t dividing = std::gcd(length, max_vector_width);
  const std::int64_t fitting = std::min(power_of_two_below(length / 2), max_vector_width);
  return 2 * dividing >= fitting && (dividing > 1 || fitting <= 2) ? dividing : fitting;
}

/// Where a row's threads take less than a cache line at a time, the L1 cache must keep the rest for them. With more
/// than four vectors for each thread, it cannot keep up.
std::int64_t threads_to_fit_l1(std::int64_t length, std::int64_t vector_width, std::int64_t max_vector_width) {
  if (length < 2 * max_vector_width) return 1;
  return std::min<std::int64_t>(power_of_two_below((divide_up(length, vector_width) - 1) / 2),
                                max_vector_width > 4 ? 8 : 4);
}

ReductionSplit cut_rows(std::int64_t outputs, std::int64_t reduced, std::int64_t max_vector_width) {
  const std::int64_t vector_width = outputs == 1 ? max_vector_width : vector_width_along(reduced, max_vector_width);
  const std::int64_t vectors = reduced / vector_width;
  std::int64_t threads_per_output =
      std::min(power_of_two_below(vectors / least_vectors_per_thread), reduction_block_threads);
  if (outputs > 1)
    threads_per_output = std::max(threads_per_output, threads_to_fit_l1(reduced, vector_width, max_vector_width));
  if (2 * outputs > reduction_blocks && vectors <= most_cached_vectors)
    threads_per_output =
        std::max(threads_per_output,
                 std::min(power_of_two_below(vectors / least_vectors_per_cached_thread), largest_block_threads));
  return with_chunks({vector_width, threads_per_output, divide_up(reduction_block_threads, threads_per_output)},
                     outputs, reduced, threads_per_output * vector_width, reduction_blocks);
}

ReductionSplit cut_columns(std::int64_t outputs, std::int64_t reduced, std::int64_t max_vector_width,
                           bool rows_adjoin) {
  // A state for each component takes so many registers that half as many blocks run at once.
  constexpr std::int64_t blocks = reduction_blocks / 2;
  if (rows_adjoin && outputs % max_vector_width != 0 && outputs < few_columns && reduced >= least_spanned_rows) {
    const std::int64_t rows_of_whole_vectors = max_vector_width / std::gcd(outputs, max_vector_width);
    const std::int64_t threads_per_output =
        reduction_block_threads * max_vector_width / outputs / rows_of_whole_vectors * rows_of_whole_vectors;
    return with_chunks({.vector_width = max_vector_width,
                        .threads_per_output = threads_per_output,
                        .width = outputs,
                        .spans_rows = true},
                       outputs, reduced, threads_per_output, blocks);
  }
  const std::int64_t vector_width = std::min(power_of_two_below(outputs), max_vector_width);
  const std::int64_t vectors = divide_up(outputs, vector_width);
  const std::int64_t least_across =
      divide_up(vectors, divide_up(vectors, std::min(warp_threads, max_tile_outputs / vector_width)));
  const std::int64_t across =
      std::max(least_across, reduction_block_threads / power_of_two_below(reduced / least_vectors_per_column_thread));
  const std::int64_t threads_per_output = reduction_block_threads / across;
  // A block that is wider for want of rows has too many outputs to merge with others.
  return with_chunks({vector_width, threads_per_output, across * vector_width}, outputs, reduced, threads_per_output,
                     across > least_across ? 1 : blocks);
}

}  // namespace

std::optional<std::int64_t> vector_width_that_fixes_order(const Kernel& kernel) {
  if (kernel.reduction && !is_exact(kernel.reduction->reducer, kernel.result_type()))
    return vector_width_of(kernel.result_type());
  for (const SiblingReduction& sibling : kernel.siblings) {
    const DType dtype = kernel.steps[sibling.result].dtype;
    if (!is_exact(sibling.reducer, dtype)) return vector_width_of(dtype);
  }
  return std::nullopt;
}

ReductionSplit split_reduction(std::int64_t outputs, std::int64_t reduced, const ReduceSpec& reduction,
                               std::int64_t max_vector_width) {
  return reduction.reduced_axis_is_fastest ? cut_rows(outputs, reduced, max_vector_width)
                                           : cut_columns(outputs, reduced, max_vector_width, reduction.rows_adjoin);
}

}  // namespace curium::detail
