#include "backend/cuda/codegen/schedule.hpp"

#include <algorithm>
#include <cstdlib>

#include "backend/cuda/codegen/load_pattern.hpp"
#include "backend/cuda/codegen/map_schedule.hpp"
#include "backend/cuda/codegen/reduce_schedule.hpp"
#include "backend/cuda/codegen/routine_bounds.hpp"
#include "ir/loop_nest.hpp"
#include "ir/snippet.hpp"

namespace curium::detail::cuda {

bool needs_wide_index(const Kernel& kernel) {
  const Dims reach = reach_of(kernel);
  const auto reaches_far = [&](const Access& access) {
    std::int64_t span = 1;
    for (std::size_t axis = 0; axis < reach.size(); ++axis) span += std::abs(access.strides[axis]) * (reach[axis] - 1);
    return span > max_narrow_index;
  };
  return std::max(kernel.kept_size(), kernel.reduced_size()) > max_narrow_index ||
         std::ranges::any_of(kernel.accesses, reaches_far);
}

Schedule schedule_for(const Kernel& kernel, const CardLimits& card) {
  Schedule schedule{.wide_index = needs_wide_index(kernel)};
  for (const Step& step : kernel.steps) {
    if (step.kind == Step::Kind::Reduce) schedule.inner.push_back(schedule_inner_reduction(kernel, step));
  }
  if (kernel.reduction) {
    schedule_reduction(kernel, *kernel.reduction, card, schedule);
  } else if (kernel.row_rank) {
    schedule_rows(kernel, schedule);
  } else {
    schedule_map(kernel, schedule);
  }
  return schedule;
}

void write_key(const Kernel& kernel, const Schedule& schedule, std::string& key) {
  const auto add = [&](auto... fields) {
    const std::array words{static_cast<std::uint16_t>(fields)...};
    key.append(reinterpret_cast<const char*>(words.data()), sizeof words);
  };
  const auto add_reading = [&](const LoadPlan& plan) { add(plan.pattern, plan.crossing, plan.still_axes, plan.depth); };
  key.clear();
  const Ranks ranks(kernel, schedule);
  add(schedule.is_small, schedule.max_run, ranks.all, ranks.kept, kernel.steps.size(), kernel.output().dtype,
      kernel.result, kernel.scatter.has_value(), kernel.reduction.has_value(), schedule.wide_index,
      schedule.vector_width, schedule.carry_axes, schedule.tail, schedule.unroll_factor, schedule.unroll_fit,
      schedule.resident_threads, schedule.tile.axis, schedule.tile.rows, schedule.tile.columns,
      schedule.tile.goes_down_first, schedule.line_axis, schedule.block_x * schedule.block_y);
  const std::vector<bool> gathers = row_gathers(kernel, schedule);
  add(kernel.extra_outputs.size(), gathers.size());
  for (const bool is_row_gather : gathers) add(is_row_gather);
  for (const ExtraOutput& extra : kernel.extra_outputs)
    add(extra.result, extra.output, stores_vectors(kernel, schedule, extra.output));
  if (kernel.scatter) add(kernel.scatter->positions, kernel.scatter->collision);
  if (kernel.reduction) {
    add(kernel.reduction->reducer, kernel.reduction->reduced_axis_is_fastest, schedule.rows_per_thread,
        schedule.band_rows, schedule.narrow_states, schedule.merges_chunks, schedule.has_short_columns,
        kernel.siblings.size());
  }
  for (const SiblingReduction& sibling : kernel.siblings)
    add(sibling.reducer, sibling.result, sibling.output, kernel.accesses[sibling.output].dtype);
  for (const Step& step : kernel.steps) {
    add(step.kind, step.dtype, step.op, step.slot);
    if (step.kind == Step::Kind::Random) add(step.stream, step.loads_stream);
    for (const std::uint16_t input : kernel.inputs_of(step)) add(input);
    if (!step.is_read_in_vectors() || schedule.is_small) continue;
    add_reading(plan_load(kernel, schedule, step.slot));
    for (const Schedule& inner : schedule.inner) add_reading(plan_load(kernel, inner, step.slot));
  }
  for (std::size_t index = 0; index < schedule.inner.size(); ++index) {
    const Schedule& inner = schedule.inner[index];
    add(kernel.inner_reductions[index].reduction.reducer, kernel.inner_reductions[index].length_constant,
        inner.fixed_length, inner.vector_width, inner.tail, inner.unroll_factor, inner.unroll_fit,
        kernel.row_rank.has_value(), kernel.row_rank || schedule.is_small ? 0 : inner.threads_per_output);
  }
  for (const ScalarCall& call : kernel.calls) {
    const std::uint64_t digest = call.routine->digest;
    add(digest, digest >> 16, digest >> 32, digest >> 48, call.has_wide_offsets, call.ticket,
        input_range_of(kernel, call));
    for (const auto& [access, first_axis] : call.memories) add(access, first_axis);
  }
  if (const Snippet* const snippet = kernel.snippet.get()) {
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
