#include "backend/cuda/codegen/reduce_schedule.hpp"

#include <algorithm>
#include <numeric>

#include "backend/cuda/codegen/load_pattern.hpp"
#include "ir/loop_nest.hpp"
#include "ir/reduction_split.hpp"
#include "ir/snippet.hpp"

namespace curium::detail::cuda {
namespace {

using device::block_threads;

static_assert(block_threads == reduction_block_threads);

constexpr std::int64_t max_narrow_chunk = std::int64_t{1} << 23;

/// Unroll by 2 for cached loads and for 1,024-thread blocks: as fast, quicker to compile, and few enough registers for
/// two blocks per SM.
constexpr int short_unroll = 2;
constexpr std::int64_t least_crowded_block = 1024;

constexpr std::int64_t most_rows_per_thread = 4;
constexpr int band_rows = 4;

/// A thread that reads its own row is uncoalesced, and relies on L1, which holds this many vectors for each thread.
constexpr std::int64_t most_cached_vectors_per_thread = 4;

/// How many vectors to load before using the first, of the `vectors` that a thread has.
int unroll_for(const Kernel& kernel, const Schedule& schedule, const std::vector<std::uint16_t>& steps,
               std::size_t moving_axis, std::int64_t vectors) {
  if (steps.size() > max_unrolled_steps) return 1;
  std::int64_t loads = 0;
  for (const std::uint16_t index : steps) {
    const Step& step = kernel.steps[index];
    if (!step.is_read_in_vectors()) continue;
    if (plan_load(kernel, schedule, step.slot).branches()) return 1;  // loads do not overlap across a branch
    if (kernel.accesses[step.slot].strides[moving_axis] != 0) ++loads;
  }
  // Unaligned rows are funnel-shifted into vectors. That adds latency, so twice as many loads are kept in flight.
  const bool is_shifted =
      kernel.reduction && kernel.reduction->reduced_axis_is_fastest && schedule.tail == Tail::Overlapped;
  std::int64_t unroll_factor =
      divide_up(is_shifted ? 2 * loads_in_flight : loads_in_flight, std::max<std::int64_t>(loads, 1));
  if (kernel.size() >= least_tuned_size) unroll_factor = std::clamp<std::int64_t>(vectors, 1, unroll_factor);
  return static_cast<int>(unroll_factor);
}

/// If the unrolled loop divides the row, no remainder loop is generated, and the kernel compiles a fifth faster.
UnrollFit unroll_fit_along(const Kernel& kernel, const Schedule& schedule, std::int64_t length) {
  const bool are_even = length % (schedule.threads_per_output * schedule.vector_width * schedule.unroll_factor) == 0;
  return are_even && schedule.unroll_factor > 1 && kernel.size() >= least_tuned_size ? UnrollFit::Even : UnrollFit::Any;
}

/// Unrolls a short row fully. A remainder loop would pay the memory's latency once for each of its vectors.
void fit_unroll_to_rows(const Kernel& kernel, Schedule& schedule) {
  if (kernel.size() < least_tuned_size || schedule.chunks > 1 || schedule.tail == Tail::Singly) return;
  schedule.unroll_fit = unroll_fit_along(kernel, schedule, kernel.reduced_size());
  const std::int64_t vectors = divide_up(kernel.reduced_size(), schedule.threads_per_output * schedule.vector_width);
  if (schedule.unroll_fit == UnrollFit::Even ||
      vectors > 2 * std::min<std::int64_t>(schedule.unroll_factor, loads_in_flight))
    return;
  schedule.unroll_factor = static_cast<int>(vectors);
  schedule.unroll_fit = UnrollFit::One;
}

/// The vector width fixes the order of summation, so a reduction that rounds always takes its type's width. An exact
/// one takes the width that suits its loads.
std::int64_t max_vector_width_of_reduction(const Kernel& kernel, const ReduceSpec& reduction) {
  if (kernel.snippet != nullptr)
    return std::min(vector_width_of(kernel.snippet->arguments.front().dtype), max_vector_state_bytes / max_state_bytes);
  if (const auto width = vector_width_that_fixes_order(kernel)) return *width;
  std::int64_t states = state_bytes(reduction.reducer, kernel.result_type());
  for (const SiblingReduction& sibling : kernel.siblings)
    states += state_bytes(sibling.reducer, kernel.steps[sibling.result].dtype);
  // Each component has its own copy of an inner reduction's code.
  if (!kernel.inner_reductions.empty()) return 4;
  std::int64_t vector_width = power_of_two_below(max_vector_state_bytes / states);
  const std::size_t vector_axis = (reduction.reduced_axis_is_fastest ? kernel.outer_rank() : reduction.kept_rank) - 1;
  for (const Step& step : kernel.steps) {
    if (step.is_read_in_vectors() && kernel.accesses[step.slot].strides[vector_axis] != 0)
      vector_width = std::min(vector_width, vector_width_of(step.dtype));
  }
  return vector_width;
}

/// Lays vectors along the axes from `first` to `end`, as if they were one.
void span_axes(const Kernel& kernel, std::size_t first, std::size_t end, Schedule& schedule) {
  schedule.vector_axis = end - 1;
  if (kernel.shape[end - 1] % schedule.vector_width != 0) schedule.carry_axes = end - first;
  if (product({kernel.shape.begin() + first, end - first}) % schedule.vector_width != 0)
    schedule.tail = Tail::Overlapped;
}

void share_rows(std::int64_t rows, Schedule& schedule) {
  schedule.block_x = schedule.threads_per_output;
  schedule.block_y = divide_up(block_threads, schedule.threads_per_output);
  schedule.tiles = divide_up(rows, schedule.block_y * schedule.rows_per_thread);
}

void schedule_row_reduction(const Kernel& kernel, const ReduceSpec& reduction, const CardLimits& card,
                            Schedule& schedule) {
  span_axes(kernel, reduction.kept_rank, kernel.outer_rank(), schedule);
  // One row then stays aligned, and has one kernel whatever its length.
  if (kernel.kept_size() == 1) schedule.tail = schedule.vector_width > 1 ? Tail::Singly : Tail::None;
  const bool is_light = kernel.inner_reductions.empty() && kernel.steps.size() <= max_unrolled_steps;
  const std::int64_t max_vector_width = max_vector_width_of_reduction(kernel, reduction);
  if (is_light && kernel.size() >= least_tuned_size && schedule.threads_per_output == 1 &&
      kernel.reduced_size() < 2 * max_vector_width) {
    const std::int64_t cached_rows = most_cached_vectors_per_thread * max_vector_width / kernel.reduced_size();
    schedule.rows_per_thread =
        static_cast<int>(std::min({most_rows_per_thread, 2 * max_vector_width / schedule.vector_width, cached_rows}));
  }
  // In a search among a few candidates, a warp whose threads have different rows loads each candidate just once.
  const std::int64_t rows_to_fill_a_gpu = power_of_two_below(std::int64_t{card.multiprocessors} * card.threads) / 4;
  const bool is_search =
      !kernel.inner_reductions.empty() && kernel.siblings.empty() && finds_position(reduction.reducer);
  if (is_search && kernel.kept_size() >= rows_to_fill_a_gpu)
    schedule.threads_per_output = std::min<std::int64_t>(schedule.threads_per_output, 2);
  share_rows(kernel.kept_size(), schedule);
}

/// Wider vectors of outputs would leave gaps in a warp's writes.
bool has_narrow_outputs(const Kernel& kernel, int vector_width) {
  const auto is_narrow = [&](const Access& output) { return vector_width <= 2 * vector_width_of(output.dtype); };
  return is_narrow(kernel.output()) && std::ranges::all_of(kernel.siblings, [&](const SiblingReduction& sibling) {
           return is_narrow(kernel.accesses[sibling.output]);
         });
}

/// Gives each thread the whole of a short last axis of outputs, so that what those share is computed once: in an n-body
/// sum, the distance of a pair. The threads of an output, and so the order, stay as they are. Returns the block's
/// width.
std::int64_t keep_short_axis_in_thread(const Kernel& kernel, const ReductionSplit& split, Schedule& schedule) {
  const std::int64_t length = kernel.shape[kernel.kept_rank() - 1];
  const bool has_16_bit_steps =
      std::ranges::any_of(kernel.steps, [](const Step& step) { return size_of(step.dtype) == 2; });
  if (kernel.inner_reductions.empty() || kernel.size() < least_tuned_size || length == 1 || length > max_short_axis ||
      split.spans_rows || split.threads_per_output == 1 || has_16_bit_steps)
    return split.width;
  const std::int64_t width = split.width / split.vector_width * length;
  const bool merges_alike = width <= max_tile_outputs && block_threads / width == block_threads / split.width &&
                            divide_up(kernel.kept_size(), width) * split.chunks <= reduction_blocks;
  if (split.chunks > 1 && !merges_alike) return split.width;
  schedule.vector_width = static_cast<int>(length);
  return width;
}

/// Whether an operand is read again for each row of outputs, as `b` is in `(a[true, true, :new] * b).sum(axis: 1)`. A
/// block then takes a band of several rows, so that L1 serves what would otherwise come from L2 for each.
bool suits_bands(const Kernel& kernel, std::size_t kept_rank, std::int64_t width, const Schedule& schedule) {
  if (kept_rank < 2 || kernel.size() < least_tuned_size || schedule.chunks > 1 || schedule.has_short_columns ||
      kernel.snippet != nullptr || width % (std::int64_t{band_rows} * schedule.vector_width) != 0 ||
      kernel.shape[kept_rank - 1] < width || kernel.shape[kept_rank - 2] < band_rows)
    return false;
  return std::ranges::any_of(kernel.accesses, [&](const Access& access) {
    return access.strides[kept_rank - 2] == 0 && access.strides[kept_rank - 1] != 0 &&
           access.strides[kernel.outer_rank() - 1] != 0;
  });
}

void schedule_column_reduction(const Kernel& kernel, const ReduceSpec& reduction, std::int64_t width,
                               Schedule& schedule) {
  // A vector that is longer than a run of outputs is loaded component by component, so it may as well be short. Where a
  // thread has whole columns, that changes no order.
  const bool outruns = kernel.shape[reduction.kept_rank - 1] < schedule.vector_width;
  const int short_vector_width = outruns ? std::min(schedule.vector_width, 4) : schedule.vector_width;
  schedule.has_short_columns = schedule.threads_per_output == 1 && schedule.chunks == 1 &&
                               kernel.size() >= least_tuned_size && has_narrow_outputs(kernel, short_vector_width);
  if (schedule.has_short_columns) schedule.vector_width = short_vector_width;
  schedule.width = width;
  if (suits_bands(kernel, reduction.kept_rank, width, schedule)) {
    const std::int64_t length = kernel.shape[reduction.kept_rank - 1];
    span_axes(kernel, reduction.kept_rank - 1, reduction.kept_rank, schedule);
    schedule.band_rows = band_rows;
    schedule.tiles = divide_up(kernel.kept_size() / length, band_rows) * divide_up(length, width / band_rows);
    return;
  }
  span_axes(kernel, 0, reduction.kept_rank, schedule);
  schedule.tiles = divide_up(kernel.kept_size(), width);
  if (!schedule.has_short_columns) return;
  if (schedule.tail == Tail::Overlapped) schedule.tail = Tail::Singly;
  const std::int64_t slots = kernel.kept_size() / schedule.vector_width + kernel.kept_size() % schedule.vector_width;
  schedule.tiles = divide_up(slots, block_threads);
}

int resident_threads_of(const Kernel& kernel, const ReduceSpec& reduction, const CardLimits& card,
                        const Schedule& schedule) {
  const auto threads_at = [&](int registers_each) { return std::min(card.threads, card.registers / registers_each); };
  if (kernel.snippet != nullptr || schedule.has_short_columns) return 0;
  // Without launch bounds that allow 64 registers, ptxas saves registers by serialising the unrolled loads.
  if (!reduction.reduced_axis_is_fastest || schedule.unroll_fit == UnrollFit::One) return threads_at(64);
  if (schedule.chunks == 1) return schedule.tail == Tail::Overlapped ? threads_at(64) : 0;
  // A split reduction fills one wave at 32 registers a thread. Shifted loads would take 33, and leave a tail wave.
  const bool is_plain = kernel.steps.size() == 1 && kernel.steps[0].kind == Step::Kind::Load &&
                        kernel.siblings.empty() && kernel.shape.size() == 2 && !schedule.wide_index &&
                        state_bytes(reduction.reducer, kernel.result_type()) < max_state_bytes;
  return is_plain && plan_load(kernel, schedule, kernel.steps[0].slot).pattern == LoadPattern::Shifted ? threads_at(32)
                                                                                                       : 0;
}

/// Whether an earlier reduction of the kernel has loaded all that these steps do. Its own loads come before it.
bool reloads(const Kernel& kernel, const std::vector<std::uint16_t>& steps, const Step& reduction) {
  const auto has_reduction_after = [&](std::uint16_t index) {
    return std::any_of(&kernel.steps[index], &reduction,
                       [](const Step& step) { return step.kind == Step::Kind::Reduce; });
  };
  return std::ranges::all_of(steps, [&](std::uint16_t index) {
    return !kernel.steps[index].is_read_in_vectors() || has_reduction_after(index);
  });
}

}  // namespace

Schedule schedule_inner_reduction(const Kernel& kernel, const Step& step) {
  const InnerReduction& inner = kernel.inner_reductions[step.slot];
  const bool along_rows = inner.reduction.reduced_axis_is_fastest;
  const ReductionSplit split = split_reduction(inner.outputs, inner.length, inner.reduction,
                                               vector_width_of(kernel.steps[step.inputs[0]].dtype));
  Schedule schedule{.vector_width = along_rows ? static_cast<int>(split.vector_width) : 1,
                    .vector_axis = kernel.outer_rank()};
  if (inner.length % schedule.vector_width != 0) schedule.tail = Tail::Overlapped;
  schedule.threads_per_output = split.threads_per_output;
  if (!kernel.row_rank) {
    const bool is_unrolled = kernel.size() >= least_tuned_size && inner.length <= 2 * max_short_axis;
    schedule.fixed_length = is_unrolled ? static_cast<int>(inner.length) : 0;
    return schedule;
  }
  const std::vector<std::uint16_t> steps = steps_for(kernel, step.inputs[0]);
  schedule.unroll_factor = unroll_for(kernel, schedule, steps, schedule.vector_axis,
                                      inner.length / split.vector_width / split.threads_per_output);
  if (reloads(kernel, steps, step)) schedule.unroll_factor = std::min(schedule.unroll_factor, short_unroll);
  schedule.unroll_fit = unroll_fit_along(kernel, schedule, inner.length);
  return schedule;
}

void schedule_reduction(const Kernel& kernel, const ReduceSpec& reduction, const CardLimits& card, Schedule& schedule) {
  const bool along_rows = reduction.reduced_axis_is_fastest;
  const ReductionSplit split = split_reduction(kernel.kept_size(), kernel.reduced_size(), reduction,
                                               max_vector_width_of_reduction(kernel, reduction));
  schedule.vector_width = static_cast<int>(split.vector_width);
  schedule.threads_per_output = split.threads_per_output;
  schedule.chunks = split.chunks;
  schedule.chunk = split.chunk;
  schedule.merges_chunks = split.chunks > 1 || kernel.size() < least_tuned_size;
  schedule.narrow_states = split.chunk <= max_narrow_chunk && kernel.reduced_size() <= max_narrow_index;
  if (along_rows) {
    schedule_row_reduction(kernel, reduction, card, schedule);
  } else {
    schedule_column_reduction(kernel, reduction, keep_short_axis_in_thread(kernel, split, schedule), schedule);
  }
  if (split.spans_rows) {
    schedule.carry_axes = kernel.outer_rank();
    schedule.tail = Tail::Singly;
  }
  if (!kernel.inner_reductions.empty() || schedule.rows_per_thread > 1) return;
  const std::int64_t vectors =
      std::min(split.chunk, kernel.reduced_size()) / split.threads_per_output / (along_rows ? split.vector_width : 1);
  schedule.unroll_factor = unroll_for(kernel, schedule, own_steps(kernel), kernel.outer_rank() - 1, vectors);
  if (schedule.unroll_factor == 1) return;
  if (along_rows) fit_unroll_to_rows(kernel, schedule);
  schedule.resident_threads = resident_threads_of(kernel, reduction, card, schedule);
}

/// A row has the threads that each of its reductions would have alone. They then share its columns.
void schedule_rows(const Kernel& kernel, Schedule& schedule) {
  schedule.threads_per_output = schedule.inner.front().threads_per_output;
  share_rows(kernel.kept_size(), schedule);
  schedule.vector_axis = kernel.outer_rank() - 1;
  const std::int64_t length = kernel.shape[schedule.vector_axis];
  const std::int64_t vector_width = vector_width_of_widest_step(kernel);
  const bool has_edges =
      length % vector_width != 0 && length == kernel.reduced_size() && length >= 2 * vector_width * vector_width;
  schedule.vector_width = static_cast<int>(has_edges ? vector_width : std::gcd(vector_width, length));
  if (has_edges) schedule.tail = Tail::Singly;
  if (kernel.reduced_size() == 1) return;
  schedule.unroll_factor = unroll_for(kernel, schedule, own_steps(kernel), schedule.vector_axis,
                                      kernel.reduced_size() / schedule.vector_width / schedule.threads_per_output);
  if (schedule.threads_per_output >= least_crowded_block)
    schedule.unroll_factor = std::min(schedule.unroll_factor, short_unroll);
  if (!has_edges) schedule.unroll_fit = unroll_fit_along(kernel, schedule, kernel.reduced_size());
}

}  // namespace curium::detail::cuda
