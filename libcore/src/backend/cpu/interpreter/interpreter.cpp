#include "backend/cpu/interpreter/interpreter.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <utility>

namespace curium::detail::cpu {
namespace {

const Element& stream_of(const Kernel& kernel, const Step& step) {
  return step.loads_stream ? *reinterpret_cast<const Element*>(kernel.accesses[step.stream].first())
                           : kernel.constants[step.stream];
}

std::int64_t register_length(const Kernel& kernel) { return round_up(std::min(kernel.size(), chunk_size), group_size); }

}  // namespace

Program::Program(const Kernel& kernel) : kernel_(kernel), instructions_(kernel.steps.size()) {
  const std::int64_t length = register_length(kernel);
  accesses_.reserve(kernel.accesses.size());
  for (const Access& access : kernel.accesses) accesses_.emplace_back(access, kernel.shape);
  for (std::size_t i = 0; i < kernel.steps.size(); ++i) {
    const Step& step = kernel.steps[i];
    // The extra line keeps registers from falling on the same cache sets.
    register_bytes_ = std::max(register_bytes_, round_up(bytes_of(length, step.dtype), cache_line) + cache_line);
    if (step.kind != Step::Kind::Apply && step.kind != Step::Kind::Cast) continue;
    const DType operands = kernel.steps[step.used_inputs().back()].dtype;
    instructions_[i].loop =
        step.kind == Step::Kind::Apply ? op_loop(step.op, operands) : cast_loop(operands, step.dtype);
  }
  for (const ScalarCall& call : kernel.calls) routines_.push_back(std::make_unique<RoutineProgram>(kernel, call));
  if (kernel.shape.back() >= least_affine_row) find_affine_steps();
  assign_registers();
}

void Program::find_affine_steps() {
  const auto spread = [&](std::size_t step) { instructions_[step].is_spread = true; };
  for (std::size_t i = 0; i < kernel_.steps.size(); ++i) {
    const Step& step = kernel_.steps[i];
    std::array<AffineStep, max_arity> inputs;
    std::ranges::transform(step.used_inputs(), inputs.begin(),
                           [&](auto input) { return instructions_[input].affine_step; });
    instructions_[i].affine_step = affine_step_of(kernel_, step, inputs);
    if (instructions_[i].affine_step) {
      has_affine_steps_ |= step.kind != Step::Kind::Constant;
    } else if (step.kind == Step::Kind::Gather && is_consecutive(step.inputs[0])) {
      moves_rows_ = true;
    } else {
      std::ranges::for_each(kernel_.inputs_of(step), spread);
    }
  }
  spread(kernel_.result);
  for (const ExtraOutput& extra : kernel_.extra_outputs) spread(extra.result);
  if (!kernel_.scatter) return;
  spread(kernel_.scatter->positions);
  moves_rows_ |= is_consecutive(kernel_.scatter->positions);
}

void Program::assign_registers() {
  constexpr std::size_t never = std::numeric_limits<std::size_t>::max();
  const std::span<const Step> steps = kernel_.steps;
  for (std::size_t i = 0; i < steps.size(); ++i) {
    for (const std::size_t input : kernel_.inputs_of(steps[i])) instructions_[input].last_use = i;
  }
  instructions_[kernel_.result].last_use = never;
  for (const ExtraOutput& extra : kernel_.extra_outputs) instructions_[extra.result].last_use = never;
  if (kernel_.scatter) instructions_[kernel_.scatter->positions].last_use = never;

  // The steps whose registers are free are a list, linked through `last_use`.
  std::size_t free = never;
  for (std::size_t i = 0; i < steps.size(); ++i) {
    // A constant is filled in once, so it shares its register with nothing.
    const bool is_constant = steps[i].kind == Step::Kind::Constant;
    if (is_constant) instructions_[i].last_use = never;
    if (is_constant || free == never) {
      instructions_[i].register_index = register_count_++;
    } else {
      instructions_[i].register_index = instructions_[free].register_index;
      free = instructions_[free].last_use;
    }
    for (const std::size_t input : kernel_.inputs_of(steps[i])) {
      if (instructions_[input].last_use == i) instructions_[input].last_use = std::exchange(free, input);
    }
  }
}

Interpreter::Interpreter(const Program& program, Scratch& scratch, std::int64_t spare_bytes)
    : program_(program),
      registers_(scratch.reserve(program.register_count_ * program.register_bytes_ + spare_bytes)),
      values_(program.instructions_.size()) {
  const Kernel& kernel = program.kernel();
  routines_.reserve(program.routines_.size());
  for (const auto& routine : program.routines_) routines_.emplace_back(*routine, register_length(kernel));
  for (std::size_t i = 0; i < kernel.steps.size(); ++i) {
    const Step& step = kernel.steps[i];
    if (step.kind == Step::Kind::Constant)
      fill(register_of(i), register_length(kernel), kernel.constants[step.slot].bytes.data(), step.dtype);
  }
}

const std::byte* Interpreter::run(Chunk chunk, std::byte* destination) {
  const std::size_t result = program_.kernel().result;
  const std::int64_t row_size = program_.kernel().shape.back();
  uses_affine_steps_ = program_.has_affine_steps_ && chunk.first % row_size + chunk.count <= row_size;
  for (std::size_t i = 0; i < values_.size(); ++i) {
    const Program::Instruction& instruction = program_.instructions_[i];
    if (instruction.is_supplied) continue;
    values_[i] = uses_affine_steps_ && instruction.affine_step
                     ? run_affine(i, *instruction.affine_step, chunk)
                     : run_step(i, chunk, i == result ? destination : nullptr);
  }
  return values_[result];
}

void Interpreter::scatter(const Scatter& scatter, std::int64_t count) const {
  const Strided& output = program_.output();
  const std::byte* const results = values_[program_.kernel().result];
  const std::int64_t first = first_integer(scatter.positions);
  if (scatter.merges()) {
    output.scatter_merge(scatter.collision, values_[scatter.positions], count, results);
  } else if (uses_affine_steps_ && program_.is_consecutive(scatter.positions) && first >= 0) {
    std::copy_n(results, bytes_of(count, program_.kernel().result_type()), output.element_at(first));
  } else {
    output.scatter(values_[scatter.positions], count, results);
  }
}

const std::byte* Interpreter::run_affine(std::size_t index, std::int64_t affine_step, Chunk chunk) {
  const Step& step = program_.kernel().steps[index];
  std::byte* const values = register_of(index);
  if (step.kind == Step::Kind::Constant) return values;
  run_step(index, {chunk.first, 1}, nullptr);
  if (!program_.instructions_[index].is_spread) return values;
  if (affine_step == 0) {
    fill(values, chunk.count, values, step.dtype);
  } else {
    auto* const counts = reinterpret_cast<std::int64_t*>(values);
    write_counts(counts, *counts, affine_step, chunk.count);
  }
  return values;
}

const std::byte* Interpreter::run_step(std::size_t index, Chunk chunk, std::byte* destination) {
  const Step& step = program_.kernel().steps[index];

  // Loops run on to the end of a group, which only a register has room for.
  const bool is_whole_groups = chunk.count % group_size == 0;
  std::byte* const output = destination != nullptr && is_whole_groups ? destination : register_of(index);
  switch (step.kind) {
    case Step::Kind::Reduce:  // `run_kernel` has made it a load
    case Step::Kind::Constant: return register_of(index);
    case Step::Kind::Position: program_.accesses_[step.slot].load_positions(chunk, output); break;
    case Step::Kind::Random:
      program_.accesses_[step.slot].load_random(chunk, stream_of(program_.kernel(), step), output);
      break;
    case Step::Kind::Gather: {
      const Strided& access = program_.accesses_[step.slot];
      if (uses_affine_steps_ && program_.is_consecutive(step.inputs[0])) {
        const std::byte* const in_place = access.element_at(first_integer(step.inputs[0]));
        if (is_whole_groups) return in_place;
        std::copy_n(in_place, bytes_of(chunk.count, step.dtype), output);
      } else {
        access.gather(values_[step.inputs[0]], chunk.count, output);
      }
      break;
    }
    case Step::Kind::Load: {
      const Strided& access = program_.accesses_[step.slot];
      if (const std::byte* in_place = is_whole_groups ? access.dense(chunk) : nullptr) return in_place;
      access.load(chunk, output);
      break;
    }
    case Step::Kind::Routine:
      routines_[step.slot].run(values_, program_.kernel().inputs_of(step), chunk.count);
      return routines_[step.slot].output(0);
    case Step::Kind::Result: return routines_[program_.kernel().steps[step.inputs[0]].slot].output(step.slot);
    case Step::Kind::Cast:
    case Step::Kind::Apply: {
      const std::array inputs{values_[step.inputs[0]], values_[step.inputs[1]], values_[step.inputs[2]]};
      program_.instructions_[index].loop(output, inputs.data(), divide_up(chunk.count, group_size));
      break;
    }
  }
  return output;
}

}  // namespace curium::detail::cpu
