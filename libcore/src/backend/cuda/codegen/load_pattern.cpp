#include "backend/cuda/codegen/load_pattern.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "backend/cuda/codegen/tile_schedule.hpp"
#include "ir/affine_step.hpp"
#include "ir/reduction_split.hpp"

namespace curium::detail::cuda {
namespace {

/// With fewer in a row, most warps have one that crosses a row.
constexpr std::int64_t least_vectors_to_branch = 64;

/// The axis that a vector reaches by so many carries.
std::size_t axis_after(const Kernel& kernel, const Schedule& schedule, std::size_t carries) {
  return schedule.vector_axis + (carries > schedule.vector_axis ? kernel.outer_rank() : 0) - carries;
}

bool crosses_rows(const Kernel& kernel, const Schedule& schedule, const Access& access) {
  for (std::size_t carries = 1; carries < schedule.carry_axes; ++carries) {
    const std::size_t from = axis_after(kernel, schedule, carries - 1);
    if (access.strides[axis_after(kernel, schedule, carries)] != access.strides[from] * kernel.shape[from]) return true;
  }
  return false;
}

bool stays_through_column_reduction(const Kernel& kernel, const Access& access) {
  return kernel.reduction && !kernel.reduction->reduced_axis_is_fastest &&
         std::all_of(access.strides.begin() + kernel.reduction->kept_rank, access.strides.end(),
                     [](std::int64_t stride) { return stride == 0; });
}

RowCrossing row_crossing_of(const Kernel& kernel, const Schedule& schedule, const Access& access) {
  if (!crosses_rows(kernel, schedule, access)) return RowCrossing::Never;
  if (stays_through_column_reduction(kernel, access)) return RowCrossing::Hoisted;
  const bool is_worth_a_variant =
      access.base != nullptr && schedule.vector_width > 4 && kernel.size() >= least_tuned_size;
  const std::int64_t vectors = kernel.shape[schedule.vector_axis] / schedule.vector_width;
  if (!is_worth_a_variant || vectors == 0) return RowCrossing::Often;
  return vectors < least_vectors_to_branch ? RowCrossing::Blended : RowCrossing::Once;
}

bool has_aligned_vectors(const Kernel& kernel, const Schedule& schedule, const Access& access) {
  if (schedule.tail == Tail::Overlapped) return false;
  if (kernel.reduction || schedule.tail == Tail::None) return is_aligned(kernel, schedule, access);
  // The vectors are those of the output. Random numbers must also start a block of them.
  return is_aligned(kernel, schedule, access, &kernel.output()) &&
         (access.base != nullptr || is_aligned(kernel, schedule, access));
}

/// A map of narrow elements is held back by its arithmetic, and a reduction by its loads.
LoadPattern unaligned_pattern(const Kernel& kernel, const Access& access) {
  if (!access.is_padded) return LoadPattern::Strided;
  return size_of(access.dtype) < 4 && !kernel.reduction ? LoadPattern::FinelyShifted : LoadPattern::Shifted;
}

bool is_last_pass_over_row(const Kernel& kernel, const Schedule& schedule, const Access& access) {
  return kernel.row_rank && !schedule.inner.empty() && access.base != nullptr &&
         access.strides[*kernel.row_rank - 1] != 0;
}

}  // namespace

LoadPlan plan_load(const Kernel& kernel, const Schedule& schedule, std::uint16_t slot) {
  const Access& access = kernel.accesses[slot];
  if (std::ranges::count(schedule.tile.staged, slot) != 0)
    return {.pattern = LoadPattern::Staged, .depth = depth_of(schedule.tile, access)};
  LoadPlan plan;
  if (schedule.is_small) return plan;
  for (std::size_t axis = 0; axis < std::min<std::size_t>(kernel.shape.size(), 16); ++axis)
    plan.still_axes |= (access.strides[axis] == 0 ? 1U : 0U) << axis;
  if (schedule.vector_width == 1) return plan;
  plan.crossing = row_crossing_of(kernel, schedule, access);
  const std::int64_t stride = access.strides[schedule.vector_axis];
  if (stride != 1) {
    plan.pattern = stride == 0                                                      ? LoadPattern::Uniform
                   : stride == -1 && access.is_padded && schedule.vector_width != 3 ? LoadPattern::Reversed
                                                                                    : LoadPattern::Strided;
  } else if (!std::has_single_bit(static_cast<unsigned>(schedule.vector_width))) {
    plan.pattern = LoadPattern::Strided;
  } else if (plan.crossing != RowCrossing::Never || !has_aligned_vectors(kernel, schedule, access)) {
    plan.pattern = unaligned_pattern(kernel, access);
  } else if (is_last_pass_over_row(kernel, schedule, access)) {
    plan.pattern = LoadPattern::Streamed;
  }
  return plan;
}

std::vector<bool> row_gathers(const Kernel& kernel, const Schedule& schedule) {
  const auto is_candidate = [&](const Step& step) {
    return step.kind == Step::Kind::Gather && size_of(step.dtype) <= 4 && kernel.accesses[step.slot].is_padded;
  };
  if (kernel.reduction || !kernel.inner_reductions.empty() || schedule.vector_width <= 2 || schedule.carry_axes > 1 ||
      std::ranges::none_of(kernel.steps, is_candidate))
    return {};
  std::vector<AffineStep> affine_steps;
  std::vector<bool> gathers;
  for (const Step& step : kernel.steps) {
    std::array<AffineStep, max_arity> inputs;
    std::ranges::transform(step.used_inputs(), inputs.begin(),
                           [&](std::uint16_t input) { return affine_steps[input]; });
    gathers.push_back(is_candidate(step) && inputs[0] == 1);
    affine_steps.push_back(affine_step_of(kernel, step, inputs));
  }
  return gathers;
}

bool stores_vectors(const Kernel& kernel, const Schedule& schedule, std::uint16_t slot) {
  return plan_load(kernel, schedule, slot).pattern == LoadPattern::Vectorized;
}

bool is_aligned(const Kernel& kernel, const Schedule& schedule, const Access& access, const Access* other) {
  std::uint64_t carried = 0;
  for (std::size_t carries = 0; carries < schedule.carry_axes; ++carries)
    carried |= std::uint64_t{1} << axis_after(kernel, schedule, carries);
  std::int64_t bits = access.offset - (other != nullptr ? other->offset : 0);
  for (std::size_t axis = 0; axis < access.strides.size(); ++axis) {
    if ((carried >> axis & 1U) == 0) bits |= access.strides[axis] - (other != nullptr ? other->strides[axis] : 0);
  }
  return (bits & (schedule.vector_width - 1)) == 0;
}

std::int64_t vector_width_of_widest_step(const Kernel& kernel) {
  std::int64_t vector_width = vector_bytes;
  for (const Step& step : kernel.steps) vector_width = std::min(vector_width, vector_width_of(step.dtype));
  return vector_width;
}

}  // namespace curium::detail::cuda
