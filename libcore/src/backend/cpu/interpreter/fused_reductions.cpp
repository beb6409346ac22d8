// Runs a kernel with inner or sibling reductions as one plain kernel for each, with the bits that each has alone.
#include <algorithm>
#include <cstdint>
#include <vector>

#include "backend/cpu/interpreter/passes.hpp"
#include "ir/loop_nest.hpp"
#include "types/layout.hpp"

namespace curium::detail::cpu {
namespace {

/// The kernel with only the steps that lead to `result`, and with no other reduction in it or beside it.
Kernel part_for(const Kernel& kernel, std::size_t result) {
  Kernel part{
      .shape = kernel.shape, .accesses = kernel.accesses, .constants = kernel.constants, .reduction = kernel.reduction};
  std::vector<std::uint16_t> places(kernel.steps.size());
  for (const std::uint16_t index : steps_for(kernel, result)) {
    places[index] = static_cast<std::uint16_t>(part.steps.size());
    for (std::uint16_t& input : part.steps.emplace_back(kernel.steps[index]).inputs) input = places[input];
    if (Step& step = part.steps.back(); step.kind == Step::Kind::Routine) {
      for (std::uint16_t& input : part.calls.emplace_back(kernel.calls[step.slot]).inputs) input = places[input];
      step.slot = static_cast<std::uint16_t>(part.calls.size() - 1);
    }
  }
  part.result = places[result];
  return part;
}

/// Stores the inner reduction of a step in `memory`, and makes the step load it from there.
void store_inner_reduction(Kernel& kernel, Step& step, Scratch& memory, Workers& workers) {
  const InnerReduction& inner = kernel.inner_reductions[step.slot];
  const std::size_t kept_rank = kernel.row_rank.value_or(kernel.outer_rank());
  Dims outputs = kernel.shape;
  std::fill(outputs.begin() + kept_rank, outputs.end(), 1);
  const Access results{memory.reserve(bytes_of(product(outputs), step.dtype)), step.dtype, 0,
                       Layout::contiguous(outputs).broadcast_to(kernel.shape).strides};

  Kernel part = part_for(kernel, step.inputs[0]);
  ReduceSpec reduction = inner.reduction;
  reduction.kept_rank = kernel.outer_rank();
  part.reduction = reduction;
  part.shape = outputs;
  part.shape.back() = inner.length;
  part.accesses.front() = results;
  run_reduction(part, reduction, inner.outputs, workers);

  step = {.kind = Step::Kind::Load, .dtype = step.dtype, .slot = static_cast<std::uint16_t>(kernel.accesses.size())};
  kernel.accesses.push_back(results);
}

void run_with_inner_reductions(Kernel kernel, Workers& workers) {
  std::vector<Scratch> memory(kernel.inner_reductions.size());
  for (Step& step : kernel.steps) {
    if (step.kind == Step::Kind::Reduce) store_inner_reduction(kernel, step, memory[step.slot], workers);
  }
  Kernel rest = part_for(kernel, kernel.result);
  collapse_axes(rest);
  run_kernel(rest, workers);
}

}  // namespace

void run_kernel(const Kernel& kernel, Workers& workers) {
  if (!kernel.inner_reductions.empty()) return run_with_inner_reductions(kernel, workers);
  if (!kernel.reduction) return run_map(kernel, workers);
  if (kernel.siblings.empty()) return run_reduction(kernel, *kernel.reduction, kernel.kept_size(), workers);

  run_kernel(part_for(kernel, kernel.result), workers);
  for (const SiblingReduction& sibling : kernel.siblings) {
    Kernel part = part_for(kernel, sibling.result);
    ReduceSpec reduction = *kernel.reduction;
    reduction.reducer = sibling.reducer;
    part.accesses.front() = kernel.accesses[sibling.output];
    run_reduction(part, reduction, part.kept_size(), workers);
  }
}

}  // namespace curium::detail::cpu
