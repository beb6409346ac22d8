#include "backend/cuda/codegen/step_source.hpp"

#include <string_view>

#include "support/message.hpp"

namespace curium::detail::cuda {

std::string unrounded_expression(const Step& step, const InputSource& input_source) {
  std::string inputs;
  for (const std::uint16_t input : step.used_inputs())
    inputs += message("{}widen({})", inputs.empty() ? "" : ", ", input_source(input));
  return step.kind == Step::Kind::Apply ? message("scalar::{}({})", step.op, inputs) : inputs;
}

std::string step_expression(const Kernel& kernel, const Step& step, const InputSource& input_source) {
  const std::string_view type = element_type_name(step.dtype);
  switch (step.kind) {
    case Step::Kind::Load:
    case Step::Kind::Random: return message("vector{}.component[i]", step.slot);
    case Step::Kind::Position: return message("position(in.accesses[{}], here)", step.slot);
    case Step::Kind::Constant: return message("constant<{}>(in.constants[{}])", type, step.slot);
    case Step::Kind::Gather:
      return message("element<{}>(in.accesses[{}], {})", type, step.slot, input_source(step.inputs[0]));
    case Step::Kind::Reduce:
      return message(kernel.row_rank ? "row.reduction{}" : "reduction{}.component[i]", step.slot);
    case Step::Kind::Routine: return message("results{}.result0", step.slot);
    case Step::Kind::Result: return message("results{}.result{}", kernel.steps[step.inputs[0]].slot, step.slot);
    default: return message("convert<{}>({})", type, unrounded_expression(step, input_source));
  }
}

}  // namespace curium::detail::cuda
