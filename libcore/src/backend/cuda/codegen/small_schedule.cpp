#include "backend/cuda/codegen/small_schedule.hpp"

#include <algorithm>

#include "ir/loop_nest.hpp"
#include "ir/reduction_split.hpp"

namespace curium::detail::cuda {
namespace {

/// A broadcast of small arrays may have this many.
constexpr std::int64_t most_small_points = 8 * least_tuned_size;

int small_unroll_for(const Kernel& kernel) {
  const bool nests_loops = (kernel.reduction && !kernel.inner_reductions.empty()) || kernel.has_loop();
  return nests_loops || kernel.steps.size() > 2 * max_unrolled_steps ? 1 : loads_in_flight;
}

Schedule small_inner_schedule(const Kernel& kernel, const Step& step) {
  const InnerReduction& inner = kernel.inner_reductions[step.slot];
  const ReductionSplit split = split_reduction(inner.outputs, inner.length, inner.reduction,
                                               vector_width_of(kernel.steps[step.inputs[0]].dtype));
  return {.is_small = true,
          .unroll_factor = kernel.steps.size() > 2 * max_unrolled_steps ? 1 : static_cast<int>(loads_in_flight),
          .threads_per_output = split.threads_per_output,
          .run = inner.reduction.reduced_axis_is_fastest ? split.vector_width : 1};
}

void give_rows_to_blocks(const Kernel& kernel, std::int64_t threads_per_row, Schedule& schedule) {
  schedule.threads_per_output = schedule.block_x = threads_per_row;
  schedule.block_y = divide_up(device::block_threads, threads_per_row);
  schedule.tiles = divide_up(kernel.kept_size(), schedule.block_y);
}

void schedule_small_reduction(const Kernel& kernel, const ReduceSpec& reduction, Schedule& schedule) {
  schedule.max_run = static_cast<int>(vector_width_that_fixes_order(kernel).value_or(1));
  const ReductionSplit split = split_reduction(kernel.kept_size(), kernel.reduced_size(), reduction, schedule.max_run);
  schedule.chunks = split.chunks;
  schedule.chunk = split.chunk;
  if (reduction.reduced_axis_is_fastest) {
    schedule.run = split.vector_width;
    give_rows_to_blocks(kernel, split.threads_per_output, schedule);
  } else {
    schedule.threads_per_output = split.threads_per_output;
    schedule.width = split.width;
    schedule.tiles = divide_up(kernel.kept_size(), split.width);
  }
}

}  // namespace

bool is_small(const Kernel& kernel) {
  const std::int64_t points = points_of(kernel);
  if (points < least_tuned_size || points >= most_small_points) return points < least_tuned_size;
  const Dims reach = reach_of(kernel);
  return std::ranges::all_of(kernel.accesses, [&](const Access& access) {
    std::int64_t elements = 1;
    for (std::size_t axis = 0; axis < reach.size(); ++axis) elements *= access.strides[axis] != 0 ? reach[axis] : 1;
    return elements < least_tuned_size;
  });
}

std::optional<Schedule> small_schedule_for(const Kernel& kernel) {
  Schedule schedule{.is_small = true, .wide_index = needs_wide_index(kernel)};
  if (kernel.reduction || kernel.row_rank) schedule.unroll_factor = small_unroll_for(kernel);
  for (const Step& step : kernel.steps) {
    if (step.kind == Step::Kind::Reduce) schedule.inner.push_back(small_inner_schedule(kernel, step));
  }
  if (kernel.reduction) {
    schedule_small_reduction(kernel, *kernel.reduction, schedule);
  } else if (kernel.row_rank) {
    give_rows_to_blocks(kernel, schedule.inner.front().threads_per_output, schedule);
  } else {
    schedule.tiles = divide_up(kernel.size(), device::block_threads);
  }
  return schedule.block_x <= device::block_threads ? std::optional(std::move(schedule)) : std::nullopt;
}

void pad_axes(const Kernel& kernel, Schedule& schedule) {
  const auto short_of = [](std::size_t wanted, std::size_t rank) { return wanted - std::min(wanted, rank); };
  const bool has_rows = kernel.reduction || kernel.row_rank;
  schedule.kept_padding = short_of(has_rows ? 3 : 4, kernel.kept_rank());
  schedule.reduced_padding = has_rows ? short_of(2, kernel.outer_rank() - kernel.kept_rank()) : 0;
}

}  // namespace curium::detail::cuda
