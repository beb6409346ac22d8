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

static_assert(block_threads == fold_block_threads);

constexpr std::int64_t max_narrow_chunk = std::int64_t{1} << 23;

/// For loads that the cache serves, it is as fast and compiles sooner. In a crowded block, the registers that it saves
/// let a second one run.
constexpr int short_batch = 2;
constexpr std::int64_t least_crowded_block = 1024;

constexpr std::int64_t most_rows_per_thread = 4;

/// Of rows that a thread reads piecemeal, the first cache has room for this many full packs.
constexpr std::int64_t most_cached_packs_per_thread = 4;

/// How many packs to load before using the first, of the `packs` that a thread has.
int batch_for(const Kernel& kernel, const Schedule& schedule, const std::vector<std::uint16_t>& steps,
              std::size_t moving_axis, std::int64_t packs) {
  if (steps.size() > max_batched_steps) return 1;
  std::int64_t loads = 0;
  for (const std::uint16_t index : steps) {
    const Step& step = kernel.steps[index];
    if (!step.is_read_in_packs()) continue;
    if (reading_of(kernel, schedule, step.slot).branches()) return 1;  // a branch parts its loads anyway
    if (kernel.accesses[step.slot].strides[moving_axis] != 0) ++loads;
  }
  // The packs of rows that no pack divides are shifted into place, which holds each load up for longer.
  const bool is_shifted = kernel.fold && kernel.fold->reduced_axis_is_fastest && schedule.tail == Tail::Overlapped;
  std::int64_t batch = divide_up(is_shifted ? 2 * loads_in_flight : loads_in_flight, std::max<std::int64_t>(loads, 1));
  if (kernel.size() >= least_tuned_size) batch = std::clamp<std::int64_t>(packs, 1, batch);
  return static_cast<int>(batch);
}

/// Where batches take all of a row, no code is needed for the rest, and the kernel compiles a fifth sooner.
Batches batches_along(const Kernel& kernel, const Schedule& schedule, std::int64_t length) {
  const bool are_even = length % (schedule.sharers * schedule.lanes * schedule.batch) == 0;
  return are_even && schedule.batch > 1 && kernel.size() >= least_tuned_size ? Batches::Even : Batches::Any;
}

/// A thread with a few packs of a row would otherwise wait for a batch, and then again for each of the rest.
void fit_batches_to_rows(const Kernel& kernel, Schedule& schedule) {
  if (kernel.size() < least_tuned_size || schedule.chunks > 1 || schedule.tail == Tail::Singly) return;
  schedule.batches = batches_along(kernel, schedule, kernel.reduced_size());
  const std::int64_t packs = divide_up(kernel.reduced_size(), schedule.sharers * schedule.lanes);
  if (schedule.batches == Batches::Even || packs > 2 * std::min<std::int64_t>(schedule.batch, loads_in_flight)) return;
  schedule.batch = static_cast<int>(packs);
  schedule.batches = Batches::One;
}

/// A fold that rounds must have the packs of its type, wherever its elements come from. Others have those that suit
/// their loads.
std::int64_t most_lanes_of_fold(const Kernel& kernel, const Fold& fold) {
  if (kernel.snippet != nullptr)
    return std::min(lanes_of(kernel.snippet->arguments.front().dtype), max_pack_state_bytes / max_state_bytes);
  if (!is_exact(fold.reducer, kernel.result_type())) return lanes_of(kernel.result_type());
  std::int64_t states = state_bytes(fold.reducer, kernel.result_type());
  for (const SiblingFold& sibling : kernel.siblings) {
    const DType dtype = kernel.steps[sibling.result].dtype;
    if (!is_exact(sibling.reducer, dtype)) return lanes_of(dtype);
    states += state_bytes(sibling.reducer, dtype);
  }
  // Each lane has its own copy of an inner fold's code.
  if (!kernel.inner_folds.empty()) return 4;
  std::int64_t lanes = power_of_two_below(max_pack_state_bytes / states);
  const std::size_t lane_axis = (fold.reduced_axis_is_fastest ? kernel.outer_rank() : fold.kept_rank) - 1;
  for (const Step& step : kernel.steps) {
    if (step.is_read_in_packs() && kernel.accesses[step.slot].strides[lane_axis] != 0)
      lanes = std::min(lanes, lanes_of(step.dtype));
  }
  return lanes;
}

/// Lays packs along the axes from `first` to `end`, as if they were one.
void pack_axes(const Kernel& kernel, std::size_t first, std::size_t end, Schedule& schedule) {
  schedule.lane_axis = end - 1;
  if (kernel.shape[end - 1] % schedule.lanes != 0) schedule.pack_axes = end - first;
  if (product({kernel.shape.begin() + first, end - first}) % schedule.lanes != 0) schedule.tail = Tail::Overlapped;
}

void share_rows(std::int64_t rows, Schedule& schedule) {
  schedule.block_x = schedule.sharers;
  schedule.block_y = divide_up(block_threads, schedule.sharers);
  schedule.tiles = divide_up(rows, schedule.block_y * schedule.rows_per_thread);
}

void schedule_row_fold(const Kernel& kernel, const Fold& fold, Schedule& schedule) {
  pack_axes(kernel, fold.kept_rank, kernel.outer_rank(), schedule);
  // One row then stays aligned, and has one kernel whatever its length.
  if (kernel.kept_size() == 1) schedule.tail = schedule.lanes > 1 ? Tail::Singly : Tail::None;
  const bool is_light = kernel.inner_folds.empty() && kernel.steps.size() <= max_batched_steps;
  const std::int64_t most_lanes = most_lanes_of_fold(kernel, fold);
  if (is_light && kernel.size() >= least_tuned_size && schedule.sharers == 1 &&
      kernel.reduced_size() < 2 * most_lanes) {
    const std::int64_t cached_rows = most_cached_packs_per_thread * most_lanes / kernel.reduced_size();
    schedule.rows_per_thread =
        static_cast<int>(std::min({most_rows_per_thread, 2 * most_lanes / schedule.lanes, cached_rows}));
  }
  // In a search among a few candidates, a warp whose threads have different rows loads each candidate just once.
  constexpr std::int64_t rows_to_fill_a_gpu = std::int64_t{1} << 16;
  const bool is_search = !kernel.inner_folds.empty() && kernel.siblings.empty() && finds_position(fold.reducer);
  if (is_search && kernel.kept_size() >= rows_to_fill_a_gpu)
    schedule.sharers = std::min<std::int64_t>(schedule.sharers, 2);
  share_rows(kernel.kept_size(), schedule);
}

/// Wider packs of outputs would leave gaps in a warp's writes.
bool has_narrow_outputs(const Kernel& kernel, int lanes) {
  const auto is_narrow = [&](const Access& output) { return lanes <= 2 * lanes_of(output.dtype); };
  return is_narrow(kernel.output()) && std::ranges::all_of(kernel.siblings, [&](const SiblingFold& sibling) {
           return is_narrow(kernel.accesses[sibling.output]);
         });
}

void schedule_column_fold(const Kernel& kernel, const Fold& fold, std::int64_t width, Schedule& schedule) {
  // A pack that is longer than a run of outputs is loaded lane by lane, so it may as well be short. Where a thread has
  // whole columns, that changes no order.
  const bool outruns = kernel.shape[fold.kept_rank - 1] < schedule.lanes;
  const int short_lanes = outruns ? std::min(schedule.lanes, 4) : schedule.lanes;
  schedule.has_short_columns = schedule.sharers == 1 && schedule.chunks == 1 && kernel.size() >= least_tuned_size &&
                               has_narrow_outputs(kernel, short_lanes);
  if (schedule.has_short_columns) schedule.lanes = short_lanes;
  pack_axes(kernel, 0, fold.kept_rank, schedule);
  schedule.width = width;
  schedule.tiles = divide_up(kernel.kept_size(), width);
  if (!schedule.has_short_columns) return;
  if (schedule.tail == Tail::Overlapped) schedule.tail = Tail::Singly;
  const std::int64_t slots = kernel.kept_size() / schedule.lanes + kernel.kept_size() % schedule.lanes;
  schedule.tiles = divide_up(slots, block_threads);
}

int resident_threads_of(const Kernel& kernel, const Fold& fold, const Schedule& schedule) {
  constexpr int all_threads = 2048;
  if (kernel.snippet != nullptr || schedule.has_short_columns) return 0;
  // Unless it is told that few need fit, the assembler saves registers by issuing a batch's loads one by one.
  if (!fold.reduced_axis_is_fastest || schedule.batches == Batches::One) return all_threads / 2;
  if (schedule.chunks == 1) return schedule.tail == Tail::Overlapped ? all_threads / 2 : 0;
  // Chunks of rows are so many that one register more would leave a second, small wave. Shifted packs take that one.
  const bool is_plain = kernel.steps.size() == 1 && kernel.steps[0].kind == Step::Kind::Load &&
                        kernel.siblings.empty() && kernel.shape.size() == 2 && !schedule.wide_index &&
                        state_bytes(fold.reducer, kernel.result_type()) < max_state_bytes;
  return is_plain && reading_of(kernel, schedule, kernel.steps[0].slot).walk == Walk::Shifted ? all_threads : 0;
}

/// Whether an earlier fold of the kernel has loaded all that these steps do. Its own loads come before it.
bool reloads(const Kernel& kernel, const std::vector<std::uint16_t>& steps, const Step& fold) {
  const auto has_fold_after = [&](std::uint16_t index) {
    return std::any_of(&kernel.steps[index], &fold, [](const Step& step) { return step.kind == Step::Kind::Fold; });
  };
  return std::ranges::all_of(
      steps, [&](std::uint16_t index) { return !kernel.steps[index].is_read_in_packs() || has_fold_after(index); });
}

}  // namespace

Schedule schedule_inner_fold(const Kernel& kernel, const Step& step) {
  const InnerFold& inner = kernel.inner_folds[step.slot];
  const bool along_rows = inner.fold.reduced_axis_is_fastest;
  const FoldCut cut = cut_fold(inner.outputs, inner.length, inner.fold, lanes_of(kernel.steps[step.inputs[0]].dtype));
  Schedule schedule{.lanes = along_rows ? static_cast<int>(cut.lanes) : 1, .lane_axis = kernel.outer_rank()};
  if (inner.length % schedule.lanes != 0) schedule.tail = Tail::Overlapped;
  schedule.sharers = cut.sharers;
  if (!kernel.row_rank) return schedule;
  const std::vector<std::uint16_t> steps = steps_for(kernel, step.inputs[0]);
  schedule.batch = batch_for(kernel, schedule, steps, schedule.lane_axis, inner.length / cut.lanes / cut.sharers);
  if (reloads(kernel, steps, step)) schedule.batch = std::min(schedule.batch, short_batch);
  schedule.batches = batches_along(kernel, schedule, inner.length);
  return schedule;
}

void schedule_fold(const Kernel& kernel, const Fold& fold, Schedule& schedule) {
  const bool along_rows = fold.reduced_axis_is_fastest;
  const FoldCut cut = cut_fold(kernel.kept_size(), kernel.reduced_size(), fold, most_lanes_of_fold(kernel, fold));
  schedule.lanes = static_cast<int>(cut.lanes);
  schedule.sharers = cut.sharers;
  schedule.chunks = cut.chunks;
  schedule.chunk = cut.chunk;
  schedule.merges_chunks = cut.chunks > 1 || kernel.size() < least_tuned_size;
  schedule.narrow_states = cut.chunk <= max_narrow_chunk && kernel.reduced_size() <= max_narrow_index;
  if (along_rows) {
    schedule_row_fold(kernel, fold, schedule);
  } else {
    schedule_column_fold(kernel, fold, cut.width, schedule);
  }
  if (cut.spans_rows) {
    schedule.pack_axes = kernel.outer_rank();
    schedule.tail = Tail::Singly;
  }
  if (!kernel.inner_folds.empty() || schedule.rows_per_thread > 1) return;
  const std::int64_t packs = std::min(cut.chunk, kernel.reduced_size()) / cut.sharers / (along_rows ? cut.lanes : 1);
  schedule.batch = batch_for(kernel, schedule, own_steps(kernel), kernel.outer_rank() - 1, packs);
  if (schedule.batch == 1) return;
  if (along_rows) fit_batches_to_rows(kernel, schedule);
  schedule.resident_threads = resident_threads_of(kernel, fold, schedule);
}

/// A row has the threads that each of its folds would have alone. They then share its columns.
void schedule_rows(const Kernel& kernel, Schedule& schedule) {
  schedule.sharers = schedule.inner.front().sharers;
  share_rows(kernel.kept_size(), schedule);
  schedule.lane_axis = kernel.outer_rank() - 1;
  const std::int64_t length = kernel.shape[schedule.lane_axis];
  const std::int64_t lanes = lanes_of_widest_step(kernel);
  const bool has_edges = length % lanes != 0 && length == kernel.reduced_size() && length >= 2 * lanes * lanes;
  schedule.lanes = static_cast<int>(has_edges ? lanes : std::gcd(lanes, length));
  if (has_edges) schedule.tail = Tail::Singly;
  if (kernel.reduced_size() == 1) return;
  schedule.batch = batch_for(kernel, schedule, own_steps(kernel), schedule.lane_axis,
                             kernel.reduced_size() / schedule.lanes / schedule.sharers);
  if (schedule.sharers >= least_crowded_block) schedule.batch = std::min(schedule.batch, short_batch);
  if (!has_edges) schedule.batches = batches_along(kernel, schedule, kernel.reduced_size());
}

}  // namespace curium::detail::cuda
