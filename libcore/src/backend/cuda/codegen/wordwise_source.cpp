#include "backend/cuda/codegen/wordwise_source.hpp"

#include <algorithm>
#include <string_view>

#include "support/message.hpp"

namespace curium::detail::cuda {
namespace {

constexpr std::string_view step_pattern = R"(    const auto words{0} = wordwise::apply<wordwise::{1}<{2}>>({3});
    const auto whole{0} = vector_from<{4}, VectorWidth>(words{0});
)";

std::string words_of(const Kernel& kernel, std::uint16_t index) {
  const Step& step = kernel.steps[index];
  if (step.kind == Step::Kind::Apply) return message("words{}", index);
  if (step.kind == Step::Kind::Load) return message("words_of(vector{})", step.slot);
  return message("repeated<VectorWidth>(constant<{}>(in.constants[{}]))", element_type_name(step.dtype), step.slot);
}

}  // namespace

bool has_wordwise_function(const Kernel& kernel, const Step& step) {
  if (step.kind != Step::Kind::Apply) return false;
  const DType input = kernel.steps[step.inputs[0]].dtype;
  switch (step.op) {
    case Op::Add:
    case Op::Subtract:
    case Op::Multiply:
    case Op::Square: return input == DType::HFloat || (is_integer(input) && size_of(input) <= 2);
    case Op::Equal:
    case Op::NotEqual:
    case Op::Less:
    case Op::LessEqual:
    case Op::Greater:
    case Op::GreaterEqual: return is_integer(input) && size_of(input) == 1;
    default: return false;
  }
}

WordwiseSource wordwise_source(const Kernel& kernel, const Schedule& schedule,
                               const std::vector<std::uint16_t>& steps) {
  WordwiseSource source{std::vector<bool>(kernel.steps.size()), {}};
  const auto comes_whole = [&](std::uint16_t input) {
    const Step::Kind kind = kernel.steps[input].kind;
    return source.has_step[input] || kind == Step::Kind::Load || kind == Step::Kind::Constant;
  };
  for (const std::uint16_t index : steps) {
    const Step& step = kernel.steps[index];
    if (!has_wordwise_function(kernel, step) || bytes_of(schedule.vector_width, step.dtype) < 4 ||
        !std::ranges::all_of(step.used_inputs(), comes_whole))
      continue;
    std::string operands;
    for (const std::uint16_t input : step.used_inputs())
      operands += (operands.empty() ? "" : ", ") + words_of(kernel, input);
    source.has_step[index] = true;
    source.statements += message(step_pattern, index, step.op, element_type_name(kernel.steps[step.inputs[0]].dtype),
                                 operands, element_type_name(step.dtype));
  }
  return source;
}

}  // namespace curium::detail::cuda
