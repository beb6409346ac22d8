#include "backend/cuda/schedule.hpp"

#include <algorithm>
#include <cstdlib>
#include <numeric>

#include "array/layout.hpp"
#include "backend/cuda/device/arguments.hpp"
#include "backend/loop_nest.hpp"
#include "backend/snippet.hpp"

namespace curium::detail::cuda {
namespace {

using device::block_threads;

constexpr std::int64_t pack_bytes = 16;
static_assert(block_threads == fold_block_threads);

/// Leaves a 32-bit index room to run past the end by a few blocks.
constexpr std::int64_t max_narrow_index = std::int64_t{1} << 30;

constexpr std::int64_t packs_in_flight = 8;
constexpr std::size_t max_batched_steps = 16;

bool needs_wide_index(const Kernel& kernel) {
  const Dims reach = reach_of(kernel);
  const auto reaches_far = [&](const Access& access) {
    const Span span = Layout{reach, access.strides}.span();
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

/// How many packs to load before using the first, in a pass that makes that many loads for each.
int batch_for(std::size_t steps, std::size_t loads) {
  if (steps > max_batched_steps) return 1;
  return static_cast<int>(divide_up(packs_in_flight, std::max<std::int64_t>(loads, 1)));
}

/// For one of a kernel's several passes, whose threads have few packs each.
int batch_of_part(const Kernel& kernel, std::size_t result) {
  const std::vector<std::uint16_t> steps = steps_for(kernel, result);
  const auto loads =
      std::ranges::count_if(steps, [&](std::uint16_t index) { return kernel.steps[index].is_read_in_packs(); });
  return batch_for(steps.size(), std::max<std::size_t>(loads, 2));
}

void schedule_fold(const Kernel& kernel, const Fold& fold, Schedule& schedule) {
  const bool along_rows = fold.reduced_axis_is_fastest;
  const DType folded = kernel.snippet != nullptr ? kernel.snippet->arguments.front().dtype : kernel.result_type();
  const FoldCut cut = cut_fold(kernel.kept_size(), kernel.reduced_size(), along_rows, folded);
  schedule.block_x = along_rows ? cut.sharers : block_threads / cut.sharers;
  schedule.block_y = block_threads / schedule.block_x;
  schedule.tiles = cut.tiles;
  schedule.chunk = cut.chunk;
  schedule.chunks = cut.chunks;

  schedule.lanes = static_cast<int>(cut.lanes);
  schedule.lane_axis = (along_rows ? kernel.outer_rank() : fold.kept_rank) - 1;
  const bool is_one_axis = schedule.lane_axis == (along_rows ? fold.kept_rank : 0);
  schedule.packs_straddle = !is_one_axis && kernel.shape[schedule.lane_axis] % cut.lanes != 0;
  if (kernel.inner_folds.empty()) schedule.batch = batch_for(kernel.steps.size(), kernel.accesses.size() - 1);
}

Schedule schedule_inner_fold(const Kernel& kernel, const Step& step) {
  const InnerFold& inner = kernel.inner_folds[step.slot];
  const FoldCut cut =
      cut_fold(inner.outputs, inner.length, inner.fold.reduced_axis_is_fastest, kernel.steps[step.inputs[0]].dtype);
  return {.lanes = static_cast<int>(cut.points_per_pack),
          .lane_axis = kernel.outer_rank(),
          .batch = batch_of_part(kernel, step.inputs[0]),
          .block_x = cut.sharers};
}

/// A row has the threads that each of its folds would have alone. They then share its columns.
void schedule_rows(const Kernel& kernel, Schedule& schedule) {
  schedule.block_x = schedule.inner.front().block_x;
  schedule.block_y = block_threads / schedule.block_x;
  schedule.tiles = divide_up(kernel.kept_size(), schedule.block_y);
  schedule.lane_axis = kernel.outer_rank() - 1;
  schedule.lanes = static_cast<int>(std::gcd(pack_bytes / widest_step_bytes(kernel), kernel.shape[schedule.lane_axis]));
  if (kernel.reduced_size() > 1) schedule.batch = batch_of_part(kernel, kernel.result);
}

}  // namespace

Walk Schedule::walk_of(const Kernel& kernel, const Access& access) const {
  if (lanes == 1 || packs_straddle) return Walk::Packed;
  if (access.strides[lane_axis] != 1) return access.strides[lane_axis] == 0 ? Walk::Uniform : Walk::Strided;
  if (access.offset % lanes != 0) return Walk::Strided;
  for (std::size_t axis = 0; axis < kernel.shape.size(); ++axis) {
    if (axis != lane_axis && access.strides[axis] % lanes != 0) return Walk::Strided;
  }
  const bool is_last_pass = kernel.row_rank && !inner.empty();
  const bool is_of_one_row = is_last_pass && access.base != nullptr && access.strides[kernel.kept_rank() - 1] != 0;
  return is_of_one_row ? Walk::Streamed : Walk::Packed;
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
    if (!step.is_read_in_packs()) continue;
    add(schedule.walk_of(kernel, kernel.accesses[step.slot]));
    for (const Schedule& inner : schedule.inner) add(inner.walk_of(kernel, kernel.accesses[step.slot]));
  }
  for (std::size_t index = 0; index < schedule.inner.size(); ++index) {
    const Schedule& inner = schedule.inner[index];
    add(kernel.inner_folds[index].fold.reducer, kernel.inner_folds[index].length_constant, inner.lanes, inner.batch,
        kernel.row_rank ? *kernel.row_rank : inner.block_x);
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
