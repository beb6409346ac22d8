#include "backend/cuda/map_schedule.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <optional>

#include "array/layout.hpp"
#include "backend/cuda/reading.hpp"
#include "backend/snippet.hpp"

namespace curium::detail::cuda {
namespace {

using device::band_lines;
using device::block_threads;

/// Eight blocks then share a multiprocessor, and each of their threads has a pack at least.
constexpr std::int64_t most_staged_bytes = 16 << 10;
constexpr std::size_t most_staged = 4;

bool is_worth_tiling(const Kernel& kernel, std::size_t axis) {
  constexpr std::int64_t least_side = 32;
  const std::int64_t rows = kernel.shape[axis];
  const std::int64_t columns = kernel.shape.back();
  const bool is_long_enough = rows >= least_side || kernel.size() >= least_tuned_size;
  return columns >= least_side && rows * columns >= least_side * least_side && is_long_enough;
}

bool runs_along(const Access& access, std::size_t axis) {
  return std::abs(access.strides[axis]) == 1 && std::abs(access.strides.back()) > 1;
}

/// The axis along which the first transposed operand runs, of those that are worth tiles.
std::optional<std::size_t> transposed_axis(const Kernel& kernel) {
  for (const Step& step : kernel.steps) {
    for (std::size_t axis = 0; step.kind == Step::Kind::Load && axis + 1 < kernel.shape.size(); ++axis) {
      if (runs_along(kernel.accesses[step.slot], axis) && is_worth_tiling(kernel, axis)) return axis;
    }
  }
  return std::nullopt;
}

void stage_loads(const Kernel& kernel, Tile& tile) {
  for (const Step& step : kernel.steps) {
    if (step.kind == Step::Kind::Load && runs_along(kernel.accesses[step.slot], tile.axis) &&
        tile.staged.size() < most_staged)
      tile.staged.push_back(step.slot);
  }
}

void size_tile(const Kernel& kernel, int lanes, Tile& tile) {
  std::int64_t point_bytes = 0;
  for (const std::uint16_t slot : tile.staged) point_bytes += bytes_of(1, kernel.accesses[slot].dtype);
  const std::int64_t points = power_of_two_below(most_staged_bytes / point_bytes);
  const auto fitted = [&](std::int64_t side, std::int64_t length) {
    return kernel.size() < least_tuned_size ? side : std::min(side, power_of_two_above(length));
  };
  // Rows with no packs are likely to be unaligned. Each then writes parts of two sectors, so they are made longer.
  const std::int64_t square_side = std::int64_t{1} << std::countr_zero(static_cast<std::uint64_t>(points)) / 2;
  const std::int64_t rows = fitted(lanes > 1 ? square_side : square_side / 2, kernel.shape[tile.axis]);
  tile.columns = fitted(points / rows, kernel.shape.back());
  tile.rows = fitted(std::min<std::int64_t>(points / tile.columns, block_threads), kernel.shape[tile.axis]);
}

void schedule_tiles(const Kernel& kernel, Schedule& schedule) {
  Tile& tile = schedule.tile;
  size_tile(kernel, schedule.lanes, tile);
  const std::int64_t packs = tile.rows * tile.columns / schedule.lanes / block_threads;
  if (kernel.steps.size() <= max_batched_steps)
    schedule.batch = static_cast<int>(std::clamp<std::int64_t>(packs, 1, std::min(tile.rows, loads_in_flight)));
  Dims tiles = kernel.shape;
  tiles[tile.axis] = divide_up(tiles[tile.axis], tile.rows);
  tiles.back() = divide_up(tiles.back(), tile.columns);
  schedule.tiles = product(tiles);
}

/// Such a snippet's accesses coalesce only if neighbouring threads have neighbouring points.
bool indexes_for_itself(const Kernel& kernel) {
  return kernel.snippet != nullptr && std::ranges::any_of(kernel.snippet->arguments, &Snippet::Argument::is_raw);
}

/// A line's edges take up to two threads for each lane. But where packs run on into the next row, each access whose
/// rows have gaps is loaded lane by lane.
std::int64_t least_packs_per_lane_of_line(const Kernel& kernel, const Schedule& schedule) {
  const auto has_gaps = [&](const Access& access) {
    return access.strides[schedule.lane_axis - 1] != access.strides.back() * kernel.shape.back();
  };
  return schedule.lanes > 4 && std::ranges::count_if(kernel.accesses, has_gaps) > 1 ? 1 : 32;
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
  if (kernel.snippet != nullptr || schedule.tile.is_used() || schedule.lanes <= 2) return false;
  if (rank == 1) return true;

  const std::int64_t packs_per_lane = length / schedule.lanes / schedule.lanes;
  if (packs_per_lane < least_packs_per_lane_of_line(kernel, schedule) ||
      length / schedule.lanes < device::warp_threads) {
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
  schedule.block_y = std::max<std::int64_t>(lines >= band_lines ? band_lines : 1,
                                            lines > 1 ? block_threads / power_of_two_above(slots) : 1);
  schedule.block_x = block_threads / schedule.block_y;
  schedule.width = divide_up(slots, schedule.block_x);
  schedule.tiles = schedule.width * divide_up(lines, schedule.block_y);
}

void schedule_spread(const Kernel& kernel, Schedule& schedule) {
  // With less, too many threads of the last blocks would idle.
  constexpr std::int64_t least_length = 1024;
  constexpr std::int64_t least_lines = 16;
  const std::int64_t lines = kernel.size() / kernel.shape.back();
  if (kernel.size() < least_tuned_size || kernel.shape.back() < least_length || lines < least_lines) {
    schedule.tiles = divide_up(kernel.size(), std::int64_t{block_threads} * device::spread_elements);
    return;
  }
  schedule.line_axis = schedule.lane_axis;
  schedule.block_y = band_lines;
  schedule.block_x = block_threads / band_lines;
  schedule.width = divide_up(kernel.shape.back(), schedule.block_x * device::spread_elements);
  schedule.tiles = schedule.width * divide_up(lines, band_lines);
}

}  // namespace

void schedule_map(const Kernel& kernel, Schedule& schedule) {
  schedule.lanes = static_cast<int>(lanes_of_widest_step(kernel));
  schedule.lane_axis = kernel.shape.size() - 1;
  if (const auto axis = transposed_axis(kernel)) {
    schedule.tile.axis = *axis;
    stage_loads(kernel, schedule.tile);
  }
  if (!pack_map(kernel, schedule)) {
    schedule.lanes = 1;
    schedule.tail = Tail::None;
  }
  if (schedule.tile.is_used()) {
    schedule_tiles(kernel, schedule);
  } else if (schedule.lanes > 1) {
    schedule_lines(kernel, schedule);
  } else {
    schedule_spread(kernel, schedule);
  }
}

}  // namespace curium::detail::cuda
