#include "backend/cuda/codegen/load_pattern.hpp"

#include <algorithm>

#include "backend/cuda/codegen/tile_schedule.hpp"
#include "ir/reduction_split.hpp"

namespace curium::detail::cuda {
namespace {

/// With fewer in a row, most warps have one that breaks.
constexpr std::int64_t least_packs_to_branch = 64;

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

bool stays_through_column_fold(const Kernel& kernel, const Access& access) {
  return kernel.fold && !kernel.fold->reduced_axis_is_fastest &&
         std::all_of(access.strides.begin() + kernel.fold->kept_rank, access.strides.end(),
                     [](std::int64_t stride) { return stride == 0; });
}

Break break_of(const Kernel& kernel, const Schedule& schedule, const Access& access) {
  if (!breaks_at_carry(kernel, schedule, access)) return Break::Never;
  if (stays_through_column_fold(kernel, access)) return Break::Hoisted;
  const bool is_worth_a_variant = access.base != nullptr && schedule.lanes > 4 && kernel.size() >= least_tuned_size;
  const std::int64_t packs = kernel.shape[schedule.lane_axis] / schedule.lanes;
  if (!is_worth_a_variant || packs == 0) return Break::Often;
  return packs < least_packs_to_branch ? Break::Blended : Break::Once;
}

bool has_aligned_packs(const Kernel& kernel, const Schedule& schedule, const Access& access) {
  if (schedule.tail == Tail::Overlapped) return false;
  if (kernel.fold || schedule.tail == Tail::None) return is_aligned(kernel, schedule, access);
  // The packs are those of the output. Random numbers must also start a block of them.
  return is_aligned(kernel, schedule, access, &kernel.output()) &&
         (access.base != nullptr || is_aligned(kernel, schedule, access));
}

/// A map of narrow elements is held back by its arithmetic, and a fold by its loads.
Walk unaligned_walk(const Kernel& kernel, const Access& access) {
  if (!access.is_padded) return Walk::Strided;
  return size_of(access.dtype) < 4 && !kernel.fold ? Walk::FinelyShifted : Walk::Shifted;
}

bool is_last_pass_over_row(const Kernel& kernel, const Schedule& schedule, const Access& access) {
  return kernel.row_rank && !schedule.inner.empty() && access.base != nullptr &&
         access.strides[*kernel.row_rank - 1] != 0;
}

}  // namespace

Reading reading_of(const Kernel& kernel, const Schedule& schedule, std::uint16_t slot) {
  const Access& access = kernel.accesses[slot];
  if (std::ranges::count(schedule.tile.staged, slot) != 0)
    return {.walk = Walk::Staged, .depth = depth_of(schedule.tile, access)};
  Reading reading;
  for (std::size_t axis = 0; axis < std::min<std::size_t>(kernel.shape.size(), 16); ++axis)
    reading.still_axes |= (access.strides[axis] == 0 ? 1U : 0U) << axis;
  if (schedule.lanes == 1) return reading;
  reading.breaks = break_of(kernel, schedule, access);
  const std::int64_t stride = access.strides[schedule.lane_axis];
  if (stride != 1) {
    reading.walk = stride == 0 ? Walk::Uniform : stride == -1 && access.is_padded ? Walk::Reversed : Walk::Strided;
  } else if (reading.breaks != Break::Never || !has_aligned_packs(kernel, schedule, access)) {
    reading.walk = unaligned_walk(kernel, access);
  } else if (is_last_pass_over_row(kernel, schedule, access)) {
    reading.walk = Walk::Streamed;
  }
  return reading;
}

bool is_aligned(const Kernel& kernel, const Schedule& schedule, const Access& access, const Access* other) {
  std::uint64_t carried = 0;
  for (std::size_t carries = 0; carries < schedule.pack_axes; ++carries)
    carried |= std::uint64_t{1} << axis_after(kernel, schedule, carries);
  std::int64_t bits = access.offset - (other != nullptr ? other->offset : 0);
  for (std::size_t axis = 0; axis < access.strides.size(); ++axis) {
    if ((carried >> axis & 1U) == 0) bits |= access.strides[axis] - (other != nullptr ? other->strides[axis] : 0);
  }
  return (bits & (schedule.lanes - 1)) == 0;
}

std::int64_t lanes_of_widest_step(const Kernel& kernel) {
  std::int64_t lanes = pack_bytes;
  for (const Step& step : kernel.steps) lanes = std::min(lanes, lanes_of(step.dtype));
  return lanes;
}

}  // namespace curium::detail::cuda
