#include "backend/cuda/schedule.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <numeric>

#include "array/layout.hpp"
#include "backend/fold_cut.hpp"
#include "backend/loop_nest.hpp"
#include "backend/snippet.hpp"

namespace curium::detail::cuda {
namespace {

using device::band_lines;
using device::block_threads;

static_assert(block_threads == fold_block_threads);

/// Leaves a 32-bit index room to run past the end by a few blocks.
constexpr std::int64_t max_narrow_index = std::int64_t{1} << 30;
constexpr std::int64_t max_narrow_chunk = std::int64_t{1} << 23;

constexpr std::int64_t loads_in_flight = 4;

/// Unless it is told that no more blocks need fit, the assembler saves registers by issuing a batch's loads one by one.
constexpr int resident_column_blocks = 4;

/// For loads that the cache serves, it is as fast and compiles sooner. In a crowded block, the registers that it saves
/// let a second one run.
constexpr int short_batch = 2;
constexpr std::int64_t least_crowded_block = 1024;

constexpr std::size_t max_batched_steps = 16;
constexpr std::int64_t most_rows_per_thread = 4;

/// Of rows that a thread reads piecemeal, the first cache has room for this many full packs.
constexpr std::int64_t most_cached_packs_per_thread = 4;

/// A smaller kernel is over too soon to be worth a variant that suits its lengths.
constexpr std::int64_t least_tuned_size = std::int64_t{1} << 20;

bool needs_wide_index(const Kernel& kernel) {
  const Dims reach = reach_of(kernel);
  const auto reaches_far = [&](const Access& access) {
    std::int64_t span = 1;
    for (std::size_t axis = 0; axis < reach.size(); ++axis) span += std::abs(access.strides[axis]) * (reach[axis] - 1);
    return span > max_narrow_index;
  };
  return std::max(kernel.kept_size(), kernel.reduced_size()) > max_narrow_index ||
         std::ranges::any_of(kernel.accesses, reaches_far);
}

/// The axis that a pack reaches by so many carries.
std::size_t axis_after(const Kernel& kernel, const Schedule& schedule, std::size_t carries) {
  return schedule.lane_axis + (carries > schedule.lane_axis ? kernel.outer_rank() : 0) - carries;
}

bool breaks_at_carry(const Kernel& kernel, const Schedule& schedule, const Access& access) {
  for (std::size_t carries = 1; carries < schedule.pack_axes; ++carries) {
    const std::size_t from = axis_after(kernel, schedule, carries - 1);
    if (access.strides[axis_after(kernel, schedule, carries)] != access.strides[from] * kernel.shape[from]) return true;
  }
  return false;
}

/// Whether the access, which has unit stride through a pack, is aligned wherever `other` is, or without one, wherever a
/// whole number of packs has gone before.
bool is_aligned(const Kernel& kernel, const Schedule& schedule, const Access& access, const Access* other = nullptr) {
  std::uint64_t carried = 0;
  for (std::size_t carries = 0; carries < schedule.pack_axes; ++carries)
    carried |= std::uint64_t{1} << axis_after(kernel, schedule, carries);
  std::int64_t bits = access.offset - (other != nullptr ? other->offset : 0);
  for (std::size_t axis = 0; axis < access.strides.size(); ++axis) {
    if ((carried >> axis & 1U) == 0) bits |= access.strides[axis] - (other != nullptr ? other->strides[axis] : 0);
  }
  return (bits & (schedule.lanes - 1)) == 0;
}

bool has_aligned_packs(const Kernel& kernel, const Schedule& schedule, const Access& access) {
  if (schedule.tail == Tail::Overlapped) return false;
  if (kernel.fold || schedule.tail == Tail::None) return is_aligned(kernel, schedule, access);
  // The packs are those of the output. Random numbers must also start a block of them.
  return is_aligned(kernel, schedule, access, &kernel.output()) &&
         (access.base != nullptr || is_aligned(kernel, schedule, access));
}

std::int64_t lanes_of_widest_step(const Kernel& kernel) {
  std::int64_t lanes = pack_bytes;
  for (const Step& step : kernel.steps) lanes = std::min(lanes, lanes_of(step.dtype));
  return lanes;
}

/// How many packs to load before using the first, of the `packs` that a thread has.
int batch_for(const Kernel& kernel, const Schedule& schedule, const std::vector<std::uint16_t>& steps,
              std::size_t moving_axis, std::int64_t packs) {
  if (steps.size() > max_batched_steps) return 1;
  std::int64_t loads = 0;
  for (const std::uint16_t index : steps) {
    const Step& step = kernel.steps[index];
    if (!step.is_read_in_packs()) continue;
    const Access& access = kernel.accesses[step.slot];
    if (schedule.reading_of(kernel, access).breaks) return 1;  // a branch parts its loads anyway
    if (access.strides[moving_axis] != 0) ++loads;
  }
  // The packs of rows that no pack divides are shifted into place, which holds each load up for longer.
  const bool is_shifted = kernel.fold && kernel.fold->reduced_axis_is_fastest && schedule.tail == Tail::Overlapped;
  std::int64_t batch = divide_up(is_shifted ? 2 * loads_in_flight : loads_in_flight, std::max<std::int64_t>(loads, 1));
  if (kernel.size() >= least_tuned_size) batch = std::clamp<std::int64_t>(packs, 1, batch);
  return static_cast<int>(batch);
}

// Maps

std::size_t tile_axis_of(const Kernel& kernel) {
  const std::size_t last = kernel.shape.size() - 1;
  if (kernel.shape[last] < device::tile_rows) return last;
  for (const Access& access : kernel.accesses) {
    if (access.base == nullptr || std::abs(access.strides[last]) <= 1) continue;
    for (std::size_t axis = 0; axis < last; ++axis) {
      if (std::abs(access.strides[axis]) == 1 && kernel.shape[axis] >= device::tile_rows) return axis;
    }
  }
  return last;
}

/// Such a snippet's accesses coalesce only if neighbouring threads have neighbouring points.
bool indexes_for_itself(const Kernel& kernel) {
  return kernel.snippet != nullptr && std::ranges::any_of(kernel.snippet->arguments, &Snippet::Argument::is_raw);
}

/// Chooses how the points are cut into packs, unless they cannot be.
bool pack_map(const Kernel& kernel, Schedule& schedule) {
  const Access& output = kernel.output();
  if (schedule.lanes == 1 || kernel.scatter || indexes_for_itself(kernel) || output.strides.back() != 1) return false;
  const std::size_t rank = kernel.shape.size();
  const std::int64_t length = kernel.shape.back();
  const auto is_packed = [&](const Access& access) {
    return access.base == nullptr || access.strides.back() != 1 || is_aligned(kernel, schedule, access);
  };
  const bool is_whole = (rank == 1 || length % schedule.lanes == 0) && is_aligned(kernel, schedule, output);
  const bool is_regular = is_whole && std::ranges::all_of(kernel.accesses, is_packed);
  if (rank == 1 || !is_whole) schedule.tail = Tail::Singly;
  if (is_regular) return true;
  // A snippet stores to its own outputs, and a tile has no edges. Two lanes gain less than the edges cost.
  if (kernel.snippet != nullptr || schedule.tile_axis != schedule.lane_axis || schedule.lanes <= 2) return false;
  if (rank == 1) return true;

  // A line's edges take up to two threads for each lane.
  constexpr std::int64_t least_packs_per_lane = 32;
  const std::int64_t packs_per_lane = length / schedule.lanes / schedule.lanes;
  if (packs_per_lane < least_packs_per_lane || length / schedule.lanes < device::warp_threads) {
    if (is_whole) return true;
    if (output.offset % schedule.lanes == 0 && Layout{kernel.shape, output.strides}.is_contiguous()) {
      schedule.pack_axes = rank;
      return true;
    }
    if (packs_per_lane == 0) return false;
  }
  schedule.line_axis = schedule.lane_axis;
  return true;
}

void schedule_lines(const Kernel& kernel, Schedule& schedule) {
  const std::int64_t length = schedule.line_axis > 0 ? kernel.shape.back() : kernel.size();
  const std::int64_t lines = kernel.size() / length;
  const std::int64_t slots = length / schedule.lanes + (schedule.tail == Tail::Singly ? 2 * (schedule.lanes - 1) : 0);
  const auto rounded_slots = static_cast<std::int64_t>(std::bit_ceil(static_cast<std::uint64_t>(slots)));
  schedule.block_y =
      std::max<std::int64_t>(lines >= band_lines ? band_lines : 1, lines > 1 ? block_threads / rounded_slots : 1);
  schedule.block_x = block_threads / schedule.block_y;
  schedule.width = divide_up(slots, schedule.block_x);
  schedule.tiles = schedule.width * divide_up(lines, schedule.block_y);
}

void schedule_spread(const Kernel& kernel, Schedule& schedule) {
  constexpr std::int64_t least_length = 1024;  // or too many threads of each line's last block would idle
  const std::int64_t lines = kernel.size() / kernel.shape.back();
  if (kernel.size() < least_tuned_size || kernel.shape.back() < least_length || lines < band_lines * band_lines) {
    schedule.tiles = divide_up(kernel.size(), std::int64_t{block_threads} * device::spread_elements);
    return;
  }
  schedule.line_axis = schedule.lane_axis;
  schedule.block_y = band_lines;
  schedule.block_x = block_threads / band_lines;
  schedule.width = divide_up(kernel.shape.back(), schedule.block_x * device::spread_elements);
  schedule.tiles = schedule.width * divide_up(lines, band_lines);
}

void schedule_map(const Kernel& kernel, Schedule& schedule) {
  schedule.lanes = static_cast<int>(lanes_of_widest_step(kernel));
  schedule.lane_axis = kernel.shape.size() - 1;
  schedule.tile_axis = tile_axis_of(kernel);
  if (!pack_map(kernel, schedule)) {
    schedule.lanes = 1;
    schedule.tail = Tail::None;
  }
  if (schedule.tile_axis != schedule.lane_axis) {
    Dims tiles = kernel.shape;
    tiles[schedule.tile_axis] = divide_up(tiles[schedule.tile_axis], device::tile_rows);
    tiles.back() = divide_up(tiles.back(), device::tile_columns(schedule.lanes));
    schedule.tiles = product(tiles);
  } else if (schedule.lanes > 1) {
    schedule_lines(kernel, schedule);
  } else {
    schedule_spread(kernel, schedule);
  }
}

// Folds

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
  auto lanes = static_cast<std::int64_t>(std::bit_floor(static_cast<std::uint64_t>(max_pack_state_bytes / states)));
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
bool has_narrow_outputs(const Kernel& kernel, const Schedule& schedule) {
  const auto is_narrow = [&](const Access& output) { return schedule.lanes <= 2 * lanes_of(output.dtype); };
  return is_narrow(kernel.output()) && std::ranges::all_of(kernel.siblings, [&](const SiblingFold& sibling) {
           return is_narrow(kernel.accesses[sibling.output]);
         });
}

void schedule_column_fold(const Kernel& kernel, const Fold& fold, std::int64_t width, Schedule& schedule) {
  pack_axes(kernel, 0, fold.kept_rank, schedule);
  schedule.width = width;
  schedule.tiles = divide_up(kernel.kept_size(), width);
  schedule.has_short_columns = schedule.sharers == 1 && schedule.chunks == 1 && kernel.size() >= least_tuned_size &&
                               has_narrow_outputs(kernel, schedule);
  if (!schedule.has_short_columns) return;
  if (schedule.tail == Tail::Overlapped) schedule.tail = Tail::Singly;
  const std::int64_t slots = kernel.kept_size() / schedule.lanes + kernel.kept_size() % schedule.lanes;
  schedule.tiles = divide_up(slots, block_threads);
}

void schedule_fold(const Kernel& kernel, const Fold& fold, Schedule& schedule) {
  const bool along_rows = fold.reduced_axis_is_fastest;
  const FoldCut cut = cut_fold(kernel.kept_size(), kernel.reduced_size(), along_rows, most_lanes_of_fold(kernel, fold));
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
  if (!along_rows && !schedule.has_short_columns && schedule.batch > 1 && kernel.snippet == nullptr)
    schedule.resident_blocks = resident_column_blocks;
}

/// Whether an earlier fold of the kernel has loaded all that these steps do. Its own loads come before it.
bool reloads(const Kernel& kernel, const std::vector<std::uint16_t>& steps, const Step& fold) {
  const auto has_fold_after = [&](std::uint16_t index) {
    return std::any_of(&kernel.steps[index], &fold, [](const Step& step) { return step.kind == Step::Kind::Fold; });
  };
  return std::ranges::all_of(
      steps, [&](std::uint16_t index) { return !kernel.steps[index].is_read_in_packs() || has_fold_after(index); });
}

Schedule schedule_inner_fold(const Kernel& kernel, const Step& step) {
  const InnerFold& inner = kernel.inner_folds[step.slot];
  const bool along_rows = inner.fold.reduced_axis_is_fastest;
  const FoldCut cut = cut_fold(inner.outputs, inner.length, along_rows, lanes_of(kernel.steps[step.inputs[0]].dtype));
  Schedule schedule{.lanes = along_rows ? static_cast<int>(cut.lanes) : 1, .lane_axis = kernel.outer_rank()};
  if (inner.length % schedule.lanes != 0) schedule.tail = Tail::Overlapped;
  schedule.sharers = cut.sharers;
  if (!kernel.row_rank) return schedule;
  const std::vector<std::uint16_t> steps = steps_for(kernel, step.inputs[0]);
  schedule.batch = batch_for(kernel, schedule, steps, schedule.lane_axis, inner.length / cut.lanes / cut.sharers);
  if (reloads(kernel, steps, step)) schedule.batch = std::min(schedule.batch, short_batch);
  return schedule;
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
}

}  // namespace

Reading Schedule::reading_of(const Kernel& kernel, const Access& access) const {
  Reading reading;
  for (std::size_t axis = 0; axis < std::min<std::size_t>(kernel.shape.size(), 16); ++axis)
    reading.still_axes |= (access.strides[axis] == 0 ? 1U : 0U) << axis;
  if (lanes == 1) return reading;
  reading.breaks = breaks_at_carry(kernel, *this, access);
  reading.breaks_once =
      reading.breaks && lanes > 4 && kernel.shape[lane_axis] >= lanes && kernel.size() >= least_tuned_size;
  const std::int64_t stride = access.strides[lane_axis];
  if (stride != 1) {
    reading.walk = stride == 0 ? Walk::Uniform : stride == -1 && access.is_padded ? Walk::Reversed : Walk::Strided;
  } else if (reading.breaks || !has_aligned_packs(kernel, *this, access)) {
    reading.walk = access.is_padded ? Walk::Shifted : Walk::Strided;
  } else if (kernel.row_rank && !inner.empty() && access.base != nullptr && access.strides[*kernel.row_rank - 1] != 0) {
    reading.walk = Walk::Streamed;  // the last pass over a row
  }
  return reading;
}

Schedule schedule_for(const Kernel& kernel) {
  Schedule schedule{.wide_index = needs_wide_index(kernel)};
  for (const Step& step : kernel.steps) {
    if (step.kind == Step::Kind::Fold) schedule.inner.push_back(schedule_inner_fold(kernel, step));
  }
  if (kernel.fold) {
    schedule_fold(kernel, *kernel.fold, schedule);
  } else if (kernel.row_rank) {
    schedule_rows(kernel, schedule);
  } else {
    schedule_map(kernel, schedule);
  }
  return schedule;
}

void write_key(const Kernel& kernel, const Schedule& schedule, std::string& key) {
  const auto add = [&](auto... fields) {
    const std::array words{static_cast<std::uint16_t>(fields)...};
    key.append(reinterpret_cast<const char*>(words.data()), sizeof words);
  };
  const auto add_reading = [&](const Reading& reading) {
    add(reading.walk, reading.breaks, reading.breaks_once, reading.still_axes);
  };
  key.clear();
  add(kernel.shape.size(), kernel.steps.size(), kernel.output().dtype, kernel.result, kernel.scatter.has_value(),
      kernel.fold.has_value(), schedule.wide_index, schedule.lanes, schedule.pack_axes, schedule.tail, schedule.batch,
      schedule.tile_axis, schedule.line_axis, schedule.block_x * schedule.block_y);
  if (kernel.scatter) add(kernel.scatter->positions, kernel.scatter->collision);
  if (kernel.fold) {
    add(kernel.fold->reducer, kernel.fold->kept_rank, kernel.fold->reduced_axis_is_fastest, schedule.rows_per_thread,
        schedule.narrow_states, schedule.merges_chunks, schedule.has_short_columns, schedule.resident_blocks,
        kernel.siblings.size());
  }
  for (const SiblingFold& sibling : kernel.siblings)
    add(sibling.reducer, sibling.result, sibling.output, kernel.accesses[sibling.output].dtype);
  for (const Step& step : kernel.steps) {
    add(step.kind, step.dtype, step.op, step.slot);
    for (const std::uint16_t input : step.used_inputs()) add(input);
    if (!step.is_read_in_packs()) continue;
    add_reading(schedule.reading_of(kernel, kernel.accesses[step.slot]));
    for (const Schedule& inner : schedule.inner) add_reading(inner.reading_of(kernel, kernel.accesses[step.slot]));
  }
  for (std::size_t index = 0; index < schedule.inner.size(); ++index) {
    const Schedule& inner = schedule.inner[index];
    add(kernel.inner_folds[index].fold.reducer, kernel.inner_folds[index].length_constant, inner.lanes, inner.tail,
        inner.batch, kernel.row_rank ? *kernel.row_rank : inner.sharers);
  }
  if (const Snippet* const snippet = kernel.snippet) {
    const auto add_text = [&](auto... texts) { ((key += texts, key += '\0'), ...); };
    add_text(snippet->name, snippet->preamble, snippet->body, snippet->state_type, snippet->identity, snippet->merge,
             snippet->finish);
    for (const Snippet::Argument& argument : snippet->arguments) {
      add_text(argument.name);
      add(argument.placeholder, argument.dtype, argument.role, argument.value, argument.access);
    }
  }
}

}  // namespace curium::detail::cuda
