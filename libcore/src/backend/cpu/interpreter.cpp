#include "backend/cpu/interpreter.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <utility>

namespace curium::detail::cpu {
namespace {

constexpr std::int64_t cache_line = 64;

std::int64_t register_length(const Kernel& kernel) {
  return round_up(std::min(kernel.size(), stretch_size), group_size);
}

}  // namespace

std::byte* Scratch::reserve(std::int64_t bytes) {
  lines_.resize(std::max<std::size_t>(lines_.size(), divide_up(bytes, cache_line)));
  return lines_.data()->bytes.data();
}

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
  assign_registers();
}

void Program::assign_registers() {
  constexpr std::size_t never = std::numeric_limits<std::size_t>::max();
  const std::vector<Step>& steps = kernel_.steps;
  for (std::size_t i = 0; i < steps.size(); ++i) {
    for (const std::size_t input : steps[i].used_inputs()) instructions_[input].last_use = i;
  }
  instructions_[kernel_.result].last_use = never;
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
    for (const std::size_t input : steps[i].used_inputs()) {
      if (instructions_[input].last_use == i) instructions_[input].last_use = std::exchange(free, input);
    }
  }
}

Interpreter::Interpreter(const Program& program, Scratch& scratch, std::int64_t spare_bytes)
    : program_(program),
      registers_(scratch.reserve(program.register_count_ * program.register_bytes_ + spare_bytes)),
      values_(program.instructions_.size()) {
  const Kernel& kernel = program.kernel();
  for (std::size_t i = 0; i < kernel.steps.size(); ++i) {
    const Step& step = kernel.steps[i];
    if (step.kind == Step::Kind::Constant)
      fill(register_of(i), register_length(kernel), kernel.constants[step.slot], step.dtype);
  }
}

const std::byte* Interpreter::run(Stretch stretch, std::byte* destination) {
  const std::size_t result = program_.kernel().result;
  for (std::size_t i = 0; i < values_.size(); ++i) {
    if (!program_.instructions_[i].is_supplied) values_[i] = run_step(i, stretch, i == result ? destination : nullptr);
  }
  return values_[result];
}

const std::byte* Interpreter::run_step(std::size_t index, Stretch stretch, std::byte* destination) {
  const Step& step = program_.kernel().steps[index];
  std::byte* output = register_of(index);

  // Loops run on to the end of a group, which only a register has room for.
  const bool is_whole_groups = stretch.count % group_size == 0;
  switch (step.kind) {
    case Step::Kind::Fold:  // planned for a GPU alone
    case Step::Kind::Constant: break;
    case Step::Kind::Position: program_.accesses_[step.slot].load_positions(stretch, output); break;
    case Step::Kind::Random:
      program_.accesses_[step.slot].load_random(stretch, program_.kernel().constants[step.stream], output);
      break;
    case Step::Kind::Gather:
      program_.accesses_[step.slot].gather(values_[step.inputs[0]], stretch.count, output);
      break;
    case Step::Kind::Load: {
      const Strided& access = program_.accesses_[step.slot];
      if (const std::byte* in_place = is_whole_groups ? access.dense(stretch) : nullptr) return in_place;
      access.load(stretch, output);
      break;
    }
    case Step::Kind::Cast:
    case Step::Kind::Apply: {
      if (destination != nullptr && is_whole_groups) output = destination;
      const std::array inputs{values_[step.inputs[0]], values_[step.inputs[1]], values_[step.inputs[2]]};
      program_.instructions_[index].loop(output, inputs.data(), divide_up(stretch.count, group_size));
      break;
    }
  }
  return output;
}

}  // namespace curium::detail::cpu
