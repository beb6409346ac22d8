#include "backend/cuda/schedule.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <numeric>

#include "array/layout.hpp"
#include "backend/cuda/device/arguments.hpp"
#include "backend/snippet.hpp"

namespace curium::detail::cuda {
namespace {

using device::block_threads;

constexpr std::int64_t pack_bytes = 16;
constexpr std::int64_t max_fold_lanes = 8;
constexpr std::int64_t warp_threads = 32;
static_assert(warp_threads * max_fold_lanes == max_tile_outputs);

/// Leaves a 32-bit index room to run past the end by a few blocks.
constexpr std::int64_t max_narrow_index = std::int64_t{1} << 30;

// What a thread of a fold should have to do, so that merging with the others costs little.
constexpr std::int64_t least_packs_per_thread = 4;
constexpr std::int64_t least_packs_per_chunk = 8;
constexpr std::int64_t most_partials_per_thread = 64;

constexpr std::int64_t packs_in_flight = 8;
constexpr std::int64_t max_batched_steps = 16;

std::int64_t power_of_two_below(std::int64_t value) {
  return static_cast<std::int64_t>(std::bit_floor(static_cast<std::uint64_t>(std::max<std::int64_t>(value, 1))));
}

bool needs_wide_index(const Kernel& kernel) {
  const auto reaches_far = [&](const Access& access) {
    const Span span = Layout{kernel.shape, access.strides}.span();
    return span.end - span.begin > max_narrow_index;
  };
  return kernel.size() > max_narrow_index || std::ranges::any_of(kernel.accesses, reaches_far);
}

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

std::int64_t map_blocks(const Kernel& kernel, const Schedule& schedule) {
  if (schedule.tile_axis == schedule.lane_axis) {
    return divide_up(kernel.size(),
                     std::int64_t{block_threads} * (schedule.lanes > 1 ? schedule.lanes : device::spread_elements));
  }
  Dims tiles = kernel.shape;
  tiles[schedule.tile_axis] = divide_up(tiles[schedule.tile_axis], device::tile_rows);
  tiles.back() = divide_up(tiles.back(), device::tile_columns(schedule.lanes));
  return product(tiles);
}

/// Such a snippet's accesses coalesce only if neighbouring threads have neighbouring points.
bool indexes_for_itself(const Kernel& kernel) {
  return kernel.snippet != nullptr && std::ranges::any_of(kernel.snippet->arguments, &Snippet::Argument::is_raw);
}

std::int64_t widest_step_bytes(const Kernel& kernel) {
  std::int64_t widest = 1;
  for (const Step& step : kernel.steps) widest = std::max(widest, bytes_of(1, step.dtype));
  return widest;
}

void schedule_map(const Kernel& kernel, Schedule& schedule) {
  schedule.lanes = static_cast<int>(pack_bytes / widest_step_bytes(kernel));
  schedule.lane_axis = kernel.shape.size() - 1;

  const auto is_misaligned = [&](const Access& access) {
    return access.base != nullptr && std::abs(access.strides.back()) == 1 &&
           schedule.walk_of(kernel, access) != Walk::Packed;
  };
  const bool packs = !kernel.scatter && !indexes_for_itself(kernel) &&
                     (kernel.shape.size() == 1 || kernel.shape.back() % schedule.lanes == 0) &&
                     schedule.walk_of(kernel, kernel.output()) == Walk::Packed &&
                     std::ranges::none_of(kernel.accesses, is_misaligned);
  if (!packs) schedule.lanes = 1;
  schedule.block_x = block_threads;
  schedule.tile_axis = tile_axis_of(kernel);
  schedule.tiles = map_blocks(kernel, schedule);
}

/// All but `batch` and `packs_straddle` follow from the fold and the two sizes alone.
void schedule_fold(const Kernel& kernel, const Fold& fold, Schedule& schedule) {
  const std::int64_t outputs = kernel.kept_size();
  const std::int64_t reduced = kernel.reduced_size();
  const bool along_rows = fold.reduced_axis_is_fastest;

  // Packs divide the faster size, so that rows stay aligned. One long row can have a tail instead.
  const DType folded = kernel.snippet != nullptr ? kernel.snippet->arguments.front().dtype : kernel.result_type();
  std::int64_t lanes = std::min(pack_bytes / bytes_of(1, folded), max_fold_lanes);
  if (!along_rows || outputs > 1) lanes = std::gcd(lanes, along_rows ? reduced : outputs);
  const std::int64_t points_per_pack = along_rows ? lanes : 1;

  const std::int64_t columns = along_rows ? 1 : std::min(power_of_two_below(2 * (outputs / lanes) - 1), warp_threads);
  const std::int64_t sharers =
      std::min(power_of_two_below(reduced / points_per_pack / least_packs_per_thread), block_threads / columns);
  schedule.block_x = along_rows ? sharers : block_threads / sharers;
  schedule.block_y = block_threads / schedule.block_x;
  schedule.tiles = divide_up(outputs, block_threads / sharers * (along_rows ? 1 : lanes));

  const std::int64_t sweep = sharers * points_per_pack;
  const std::int64_t chunks = std::min(
      {fold_blocks / schedule.tiles, reduced / (sweep * least_packs_per_chunk), sharers * most_partials_per_thread});
  schedule.chunk = round_up(divide_up(reduced, std::max<std::int64_t>(chunks, 1)), sweep);
  schedule.chunks = divide_up(reduced, schedule.chunk);

  schedule.lanes = static_cast<int>(lanes);
  schedule.lane_axis = (along_rows ? kernel.shape.size() : fold.kept_rank) - 1;
  const bool is_one_axis = schedule.lane_axis == (along_rows ? fold.kept_rank : 0);
  schedule.packs_straddle = !is_one_axis && kernel.shape[schedule.lane_axis] % lanes != 0;
  if (std::ssize(kernel.steps) <= max_batched_steps) {
    schedule.batch =
        static_cast<int>(divide_up(packs_in_flight, std::max<std::int64_t>(std::ssize(kernel.accesses) - 1, 1)));
  }
}

}  // namespace

Walk Schedule::walk_of(const Kernel& kernel, const Access& access) const {
  if (lanes == 1 || packs_straddle) return Walk::Packed;
  if (access.strides[lane_axis] != 1) return access.strides[lane_axis] == 0 ? Walk::Uniform : Walk::Strided;
  if (access.offset % lanes != 0) return Walk::Strided;
  for (std::size_t axis = 0; axis < kernel.shape.size(); ++axis) {
    if (axis != lane_axis && access.strides[axis] % lanes != 0) return Walk::Strided;
  }
  return Walk::Packed;
}

Schedule schedule_for(const Kernel& kernel) {
  Schedule schedule{.wide_index = needs_wide_index(kernel)};
  if (kernel.fold) {
    schedule_fold(kernel, *kernel.fold, schedule);
  } else {
    schedule_map(kernel, schedule);
  }
  return schedule;
}

void write_key(const Kernel& kernel, const Schedule& schedule, std::string& key) {
  const auto add = [&](auto... fields) {
    ((key += static_cast<char>(fields), key += static_cast<char>(static_cast<unsigned>(fields) >> 8U)), ...);
  };
  key.clear();
  add(kernel.shape.size(), kernel.output().dtype, kernel.result, kernel.scatter.has_value());
  if (kernel.scatter) add(kernel.scatter->positions, kernel.scatter->collision);
  add(schedule.wide_index, schedule.lanes, schedule.tile_axis, schedule.packs_straddle, schedule.batch,
      kernel.fold.has_value());
  if (kernel.fold) add(kernel.fold->reducer, kernel.fold->kept_rank, kernel.fold->reduced_axis_is_fastest);
  for (const Step& step : kernel.steps) {
    add(step.kind, step.dtype, step.op, step.slot);
    for (const std::uint16_t input : step.used_inputs()) add(input);
    if (step.is_read_in_packs()) add(schedule.walk_of(kernel, kernel.accesses[step.slot]));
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
