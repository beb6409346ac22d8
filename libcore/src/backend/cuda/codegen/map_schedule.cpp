#include "backend/cuda/codegen/map_schedule.hpp"

#include <algorithm>
#include <array>

#include "backend/cuda/codegen/load_pattern.hpp"
#include "backend/cuda/codegen/tile_schedule.hpp"
#include "ir/reduction_split.hpp"
#include "ir/snippet.hpp"
#include "types/layout.hpp"

namespace curium::detail::cuda {
namespace {

using device::band_lines;
using device::block_threads;

/// Such a snippet's accesses coalesce only if neighbouring threads have neighbouring points.
bool indexes_for_itself(const Kernel& kernel) {
  return kernel.snippet != nullptr && std::ranges::any_of(kernel.snippet->arguments, &Snippet::Argument::is_raw);
}

/// A line's edges take up to two threads for each component. But where vectors run on into the next row, each access
/// whose rows have gaps is loaded in two parts, or if its elements are wide, component by component.
std::int64_t least_vectors_per_component_of_line(const Kernel& kernel, const Schedule& schedule) {
  const auto has_gaps = [&](const Access& access) {
    return access.strides[schedule.vector_axis - 1] != access.strides.back() * kernel.shape.back();
  };
  const std::int64_t gaps = schedule.vector_width > 4 ? std::ranges::count_if(kernel.accesses, has_gaps) : 0;
  constexpr std::array by_gaps{32, 32, 8, 2};
  return by_gaps.at(std::min(gaps, std::ssize(by_gaps) - 1));
}

/// Only loads and stores limit a vector to 16 bytes. Wider values that stay in registers, such as a gather's offsets or
/// a half type's SFloat steps, limit it only by the length of the unrolled code.
std::int64_t vector_width_of_map(const Kernel& kernel) {
  constexpr std::int64_t most_widening = 4;
  constexpr std::int64_t most_unrolled_steps = 384;
  std::int64_t width = vector_width_of_widest_step(kernel);
  if (kernel.snippet != nullptr || kernel.size() < least_tuned_size) return width;

  std::int64_t limit = std::min(most_widening * width, vector_width_of(kernel.output().dtype));
  for (const ExtraOutput& extra : kernel.extra_outputs)
    limit = std::min(limit, vector_width_of(kernel.accesses[extra.output].dtype));
  for (const Step& step : kernel.steps) {
    if (step.is_read_in_vectors() && kernel.accesses[step.slot].strides.back() != 0)
      limit = std::min(limit, vector_width_of(step.dtype));
  }
  while (width < limit && 2 * width * std::ssize(kernel.steps) <= most_unrolled_steps) width *= 2;
  return width;
}

/// Chooses how the points are cut into vectors, unless they cannot be.
bool vectorize_map(const Kernel& kernel, Schedule& schedule) {
  const Access& output = kernel.output();
  if (schedule.tile.is_flat) {
    schedule.carry_axes = 2;
    schedule.tail = Tail::Singly;
    return true;
  }
  if (schedule.vector_width == 1 || kernel.scatter || indexes_for_itself(kernel) || output.strides.back() != 1)
    return false;
  const std::size_t rank = kernel.shape.size();
  const std::int64_t length = kernel.shape.back();
  const auto is_vectorized = [&](const Access& access) {
    return access.base == nullptr || access.strides.back() != 1 || is_aligned(kernel, schedule, access);
  };
  const bool is_whole = (rank == 1 || length % schedule.vector_width == 0) && is_aligned(kernel, schedule, output);
  const bool is_regular = is_whole && std::ranges::all_of(kernel.accesses, is_vectorized);
  if (rank == 1 || !is_whole) schedule.tail = Tail::Singly;
  if (is_regular) return true;
  // A snippet stores to its own outputs. Two components gain less than the edges cost.
  if (kernel.snippet != nullptr || schedule.vector_width <= 2) return false;
  if (schedule.tile.is_used()) return kernel.size() >= least_tuned_size;
  if (rank == 1) return true;

  const std::int64_t vectors_per_component = length / schedule.vector_width / schedule.vector_width;
  if (vectors_per_component < least_vectors_per_component_of_line(kernel, schedule) ||
      length / schedule.vector_width < device::warp_threads) {
    if (is_whole) return true;
    if (output.offset % schedule.vector_width == 0 && Layout{kernel.shape, output.strides}.is_contiguous()) {
      schedule.carry_axes = rank;
      return true;
    }
    if (vectors_per_component == 0) return false;
  }
  schedule.line_axis = schedule.vector_axis;
  return true;
}

void schedule_lines(const Kernel& kernel, Schedule& schedule) {
  const std::int64_t length = schedule.line_axis > 0 ? kernel.shape.back() : kernel.size();
  const std::int64_t lines = kernel.size() / length;
  const std::int64_t slots =
      length / schedule.vector_width + (schedule.tail == Tail::Singly ? 2 * (schedule.vector_width - 1) : 0);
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
  schedule.line_axis = schedule.vector_axis;
  schedule.block_y = band_lines;
  schedule.block_x = block_threads / band_lines;
  schedule.width = divide_up(kernel.shape.back(), schedule.block_x * device::spread_elements);
  schedule.tiles = schedule.width * divide_up(lines, band_lines);
}

}  // namespace

void schedule_map(const Kernel& kernel, Schedule& schedule) {
  schedule.vector_width = static_cast<int>(vector_width_of_map(kernel));
  schedule.vector_axis = kernel.shape.size() - 1;
  choose_tile(kernel, schedule);
  if (!vectorize_map(kernel, schedule)) {
    schedule.vector_width = 1;
    schedule.tail = Tail::None;
  }
  if (schedule.tile.is_used()) {
    schedule_tiles(kernel, schedule);
  } else if (schedule.vector_width > 1) {
    schedule_lines(kernel, schedule);
  } else {
    schedule_spread(kernel, schedule);
  }
}

}  // namespace curium::detail::cuda
