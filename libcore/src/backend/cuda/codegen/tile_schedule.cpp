#include "backend/cuda/codegen/tile_schedule.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>

#include "ir/reduction_split.hpp"

namespace curium::detail::cuda {
namespace {

using device::block_threads;

/// Small enough for eight blocks per SM, and large enough for a vector per thread.
constexpr std::int64_t most_staged_bytes = 16 << 10;
constexpr std::size_t most_staged = 4;

constexpr std::int64_t least_side = 32;
constexpr std::int64_t least_aspect_to_go_down = 4;
constexpr std::int64_t sector_bytes = 32;

bool runs_along(const Access& access, std::size_t axis) {
  return std::abs(access.strides[axis]) == 1 && std::abs(access.strides.back()) > 1;
}

Tile tile_along(const Kernel& kernel, std::size_t axis) {
  Tile tile{.axis = axis};
  for (const Step& step : kernel.steps) {
    if (step.kind == Step::Kind::Load && runs_along(kernel.accesses[step.slot], axis) &&
        tile.staged.size() < most_staged)
      tile.staged.push_back(step.slot);
  }
  return tile;
}

std::int64_t most_points(const Kernel& kernel, const Tile& tile) {
  std::int64_t point_bytes = 0;
  for (const std::uint16_t slot : tile.staged) point_bytes += bytes_of(1, kernel.accesses[slot].dtype);
  return power_of_two_below(most_staged_bytes / point_bytes);
}

/// Scalar loads of narrow elements would keep too few bytes in flight.
bool fills_by_vectors(const Tile& tile, const Access& access) {
  return access.is_padded && access.strides[tile.axis] == 1 && size_of(access.dtype) <= 4;
}

/// Two bytes are too few to be shifted out of words. The one odd stride is that from the first to the second.
bool has_aligned_pairs(const Access& access) {
  const auto is_odd = [](std::int64_t distance) { return distance % 2 != 0; };
  return !is_odd(access.offset) && std::ranges::count_if(access.strides, is_odd) == 1;
}

/// Short rows that no vector divides would be mostly edges.
bool try_to_flatten(const Kernel& kernel, std::int64_t vector_width, Tile& tile) {
  const Access& output = kernel.output();
  const std::size_t rank = kernel.shape.size();
  const std::int64_t length = kernel.shape.back();
  if (kernel.size() < least_tuned_size || kernel.snippet != nullptr || kernel.scatter || vector_width <= 2 ||
      (length >= least_side && length % vector_width == 0) || tile.axis != rank - 2 ||
      output.strides[tile.axis] != length || output.strides.back() != 1)
    return false;
  const auto is_aligned = [&](std::int64_t distance) { return distance % vector_width == 0; };
  if (!is_aligned(output.offset) || !std::all_of(output.strides.begin(), output.strides.end() - 2, is_aligned))
    return false;

  const std::int64_t columns = power_of_two_above(length);
  const std::int64_t rows = std::min(most_points(kernel, tile) / columns, block_threads * vector_width);
  const auto suits = [&](std::uint16_t slot) {
    const Access& access = kernel.accesses[slot];
    return fills_by_vectors(tile, access) && bytes_of(rows, access.dtype) >= sector_bytes;
  };
  if (2 * kernel.shape[tile.axis] < rows || !std::ranges::all_of(tile.staged, suits)) return false;
  tile.rows = rows;
  tile.columns = columns;
  tile.is_flat = true;
  return true;
}

bool is_worth_tiling(const Kernel& kernel, std::size_t axis) {
  const std::int64_t rows = kernel.shape[axis];
  const std::int64_t columns = kernel.shape.back();
  const bool is_long_enough = rows >= least_side || kernel.size() >= least_tuned_size;
  return columns >= least_side && rows * columns >= least_side * least_side && is_long_enough;
}

void size_tile(const Kernel& kernel, const Schedule& schedule, Tile& tile) {
  const std::int64_t points = most_points(kernel, tile);
  const auto fitted = [&](std::int64_t side, std::int64_t length) {
    return kernel.size() < least_tuned_size ? side : std::min(side, power_of_two_above(length));
  };
  // An unaligned row writes parts of two sectors, so those are made longer.
  const Access& output = kernel.output();
  const bool splits_sectors = bytes_of(output.strides[tile.axis], output.dtype) % sector_bytes != 0;
  const bool is_aligned = schedule.vector_width > 1 && !(splits_sectors && kernel.size() >= least_tuned_size);
  const std::int64_t square_side = std::int64_t{1} << std::countr_zero(static_cast<std::uint64_t>(points)) / 2;
  const std::int64_t rows = fitted(is_aligned ? square_side : square_side / 2, kernel.shape[tile.axis]);
  tile.columns = fitted(points / rows, kernel.shape.back());
  tile.rows = fitted(std::min<std::int64_t>(points / tile.columns, block_threads), kernel.shape[tile.axis]);
}

}  // namespace

void choose_tile(const Kernel& kernel, Schedule& schedule) {
  for (const Step& step : kernel.steps) {
    for (std::size_t axis = 0; step.kind == Step::Kind::Load && axis + 1 < kernel.shape.size(); ++axis) {
      if (!runs_along(kernel.accesses[step.slot], axis)) continue;
      Tile tile = tile_along(kernel, axis);
      if (!try_to_flatten(kernel, schedule.vector_width, tile) && !is_worth_tiling(kernel, axis)) continue;
      schedule.tile = std::move(tile);
      return;
    }
  }
}

void schedule_tiles(const Kernel& kernel, Schedule& schedule) {
  Tile& tile = schedule.tile;
  if (!tile.is_flat) size_tile(kernel, schedule, tile);
  const std::int64_t vectors = tile.rows * tile.columns / schedule.vector_width / block_threads;
  if (kernel.steps.size() <= max_unrolled_steps)
    schedule.unroll_factor =
        static_cast<int>(std::clamp<std::int64_t>(vectors, 1, std::min(tile.rows, loads_in_flight)));
  Dims tiles = kernel.shape;
  tiles[tile.axis] = divide_up(tiles[tile.axis], tile.rows);
  tiles.back() = divide_up(tiles.back(), tile.columns);
  schedule.tiles = product(tiles);
  tile.goes_down_first =
      kernel.size() >= least_tuned_size && tiles.back() >= least_aspect_to_go_down * tiles[tile.axis];
}

int depth_of(const Tile& tile, const Access& access) {
  if (!fills_by_vectors(tile, access)) return 1;
  const std::int64_t depth = std::min(tile.rows, vector_width_of(access.dtype));
  return bytes_of(depth, access.dtype) >= 4 || has_aligned_pairs(access) ? static_cast<int>(depth) : 1;
}

}  // namespace curium::detail::cuda
