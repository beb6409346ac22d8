#include "backend/cuda/codegen/routine_bounds.hpp"

#include <algorithm>

#include "ir/loop_nest.hpp"
#include "types/layout.hpp"

namespace curium::detail::cuda {
namespace {

Bounds bounds_of_range(InputRange range) {
  switch (range) {
    case InputRange::Coordinates: return {0, INT16_MAX};
    case InputRange::Natural: return {0, INT32_MAX / 2};
    case InputRange::Small: return {-INT32_MAX / 2, INT32_MAX / 2};
    default: return Bounds::of(DType::Int64);
  }
}

bool has_range(const Step& input) {
  return input.dtype == DType::Int64 && (input.kind == Step::Kind::Constant || input.kind == Step::Kind::Position);
}

Bounds bounds_of_constant(const Element& constant, DType dtype) {
  return Bounds::of(std::span(constant.bytes).first(bytes_of(1, dtype)), dtype);
}

bool fits_in_32_bits(const Bounds& bounds) { return bounds.lies_within(Bounds::of(DType::Int32)); }

}  // namespace

InputRange input_range_of(const Kernel& kernel, const ScalarCall& call) {
  Bounds all{0, 0};
  for (const std::uint16_t input : call.inputs) {
    const Step& step = kernel.steps[input];
    if (!has_range(step)) continue;
    if (step.kind == Step::Kind::Constant) {
      all = all | bounds_of_constant(kernel.constants[step.slot], step.dtype);
    } else {
      const Access& access = kernel.accesses[step.slot];
      const Span span = Layout{reach_of(kernel), access.strides, access.offset}.span();
      all = all | Bounds{span.begin, span.end - 1};
    }
  }
  for (const InputRange range : {InputRange::Coordinates, InputRange::Natural, InputRange::Small}) {
    if (all.lies_within(bounds_of_range(range))) return range;
  }
  return InputRange::Any;
}

RegisterBounds::RegisterBounds(const Kernel& kernel, const ScalarCall& call)
    : call_(call), routine_(*call.routine), last_set_at_(routine_.registers.size()), bounds_(last_set_at_.size()) {
  const Bounds of_inputs = bounds_of_range(input_range_of(kernel, call));
  for (int number = 0; number < std::ssize(bounds_); ++number) {
    const auto& [dtype, constant] = routine_.registers[number];
    if (!is_integer(dtype)) continue;
    if (constant) bounds_[number] = bounds_of_constant(routine_.constants[number], dtype);
    if (number < routine_.input_count)
      bounds_[number] = has_range(kernel.steps[call.inputs[number]]) ? of_inputs : Bounds::of(dtype);
  }
  for (std::size_t position = 0; const ScalarCode::Instruction& instruction : routine_.instructions) {
    ++position;
    if (instruction.target != ScalarCode::Instruction::no_target) last_set_at_[instruction.target] = position;
  }
}

/// Nothing is known of a register that a later instruction sets, as in a loop.
Bounds RegisterBounds::of(int number) const {
  const Bounds any = Bounds::of(routine_.type_of(number));
  return last_set_at_[number] <= position_ ? bounds_[number].value_or(any) : any;
}

bool RegisterBounds::is_narrow(int number) const {
  return routine_.type_of(number) == DType::Int64 && fits_in_32_bits(of(number));
}

bool RegisterBounds::may_narrow() const {
  const ScalarCode::Instruction& instruction = routine_.instructions[position_];
  const auto fits = [&](int operand) { return routine_.type_of(operand) == DType::Bit || is_narrow(operand); };
  if (!is_narrow(instruction.operands.back()) || !std::ranges::all_of(instruction.operands, fits)) return false;
  const std::optional<Bounds> result = value_bounds();
  return routine_.type_of(instruction.target) == DType::Bit || (result && fits_in_32_bits(*result));
}

/// Of the next instruction's value, before it wraps.
std::optional<Bounds> RegisterBounds::value_bounds() const {
  using Kind = ScalarCode::Instruction::Kind;
  const auto& [kind, target, subject, detail, operands] = routine_.instructions[position_];
  if (kind == Kind::Length) return Bounds{0, call_.has_wide_offsets ? INT64_MAX : INT32_MAX};
  if ((kind != Kind::Convert && kind != Kind::Apply) || is_inexact(routine_.type_of(operands.back())))
    return std::nullopt;
  std::vector<Bounds> given(operands.size());
  std::ranges::transform(operands, given.begin(), [&](int operand) { return of(operand); });
  return kind == Kind::Convert ? given.front() : bounds_of(static_cast<Op>(subject), given);
}

void RegisterBounds::advance() {
  const int target = routine_.instructions[position_].target;
  if (target != ScalarCode::Instruction::no_target && is_integer(routine_.type_of(target))) {
    const Bounds any = Bounds::of(routine_.type_of(target));
    const Bounds exact = value_bounds().value_or(any);
    const Bounds value = exact.lies_within(any) ? exact : any;
    bounds_[target] = bounds_[target].value_or(value) | value;
  }
  ++position_;
}

}  // namespace curium::detail::cuda
