#include "ir/loop_nest.hpp"

#include <algorithm>
#include <numeric>

namespace curium::detail {
namespace {

constexpr std::int64_t no_axis = -1;

/// The entries at `axes`, with 0 for `no_axis`.
Dims pick(const Dims& values, const Dims& axes) {
  Dims picked;
  for (const std::int64_t axis : axes) picked.push_back(axis == no_axis ? 0 : values[axis]);
  return picked;
}

struct Collapsed {
  Dims shape;
  Dims stride_axes;  ///< for each new axis, the innermost of those merged into it

  void append(const Kernel& kernel, std::size_t begin, std::size_t end) {
    const std::size_t first = shape.size();
    for (std::size_t axis = begin; axis < end; ++axis) {
      const std::int64_t length = kernel.shape[axis];
      if (length == 1) continue;
      const auto continues = [&](const Access& access) {
        return access.strides[stride_axes.back()] == length * access.strides[axis];
      };
      if (shape.size() == first || !std::ranges::all_of(kernel.accesses, continues)) open_axis();
      shape.back() *= length;
      stride_axes.back() = static_cast<std::int64_t>(axis);
    }
    if (shape.size() == first) open_axis();
  }

  void open_axis() {
    shape.push_back(1);
    stride_axes.push_back(no_axis);
  }
};

}  // namespace

void reorder_axes(Kernel& kernel, const Dims& axes) {
  kernel.shape = pick(kernel.shape, axes);
  for (Access& access : kernel.accesses) access.strides = pick(access.strides, axes);
}

void collapse_axes(Kernel& kernel) {
  if (kernel.shape.size() == 1 && kernel.shape[0] > 1 && !kernel.reduction && !kernel.row_rank) return;
  Collapsed nest;
  const std::size_t kept_rank = kernel.kept_rank();
  nest.append(kernel, 0, kept_rank);
  if (kernel.reduction || kernel.row_rank) {
    (kernel.reduction ? kernel.reduction->kept_rank : *kernel.row_rank) = nest.shape.size();
    nest.append(kernel, kept_rank, kernel.outer_rank());
  }
  if (!kernel.inner_reductions.empty()) {
    nest.shape.push_back(1);
    nest.stride_axes.push_back(static_cast<std::int64_t>(kernel.outer_rank()));
  }
  kernel.shape = nest.shape;
  for (Access& access : kernel.accesses) access.strides = pick(access.strides, nest.stride_axes);
}

Dims reach_of(const Kernel& kernel) {
  Dims reach = kernel.shape;
  for (const InnerReduction& inner : kernel.inner_reductions) reach.back() = std::max(reach.back(), inner.length);
  return reach;
}

std::vector<std::uint16_t> steps_for(const Kernel& kernel, std::size_t result) {
  std::vector<bool> is_needed(result + 1);
  is_needed[result] = true;
  std::vector<std::uint16_t> needed;
  for (std::size_t index = result + 1; index-- > 0;) {
    if (!is_needed[index]) continue;
    needed.push_back(static_cast<std::uint16_t>(index));
    if (kernel.steps[index].kind == Step::Kind::Reduce) continue;
    for (const std::uint16_t input : kernel.inputs_of(kernel.steps[index])) is_needed[input] = true;
  }
  std::ranges::reverse(needed);
  return needed;
}

std::vector<std::uint16_t> own_steps(const Kernel& kernel) {
  if (!kernel.inner_reductions.empty()) return steps_for(kernel, kernel.result);
  std::vector<std::uint16_t> steps(kernel.steps.size());
  std::iota(steps.begin(), steps.end(), 0);
  return steps;
}

}  // namespace curium::detail
