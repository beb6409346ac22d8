#include "backend/cuda/codegen/wordwise_source.hpp"

#include <algorithm>
#include <string_view>
#include <utility>

#include "backend/cuda/codegen/step_source.hpp"
#include "support/message.hpp"

namespace curium::detail::cuda {
namespace {

constexpr std::string_view packed_pattern = R"(    const auto words{0} = wordwise::apply<wordwise::{1}<{2}>>({3});
    const auto whole{0} = vector_from<{4}, VectorWidth>(words{0});
)";

constexpr std::string_view unpacked_pattern = R"(    Vector<{0}, VectorWidth> {1}{2};
#pragma unroll
    for (int i = 0; i < VectorWidth; ++i) {1}{2}.component[i] = {3};
)";

bool is_computed(const Step& step) { return step.kind == Step::Kind::Apply || step.kind == Step::Kind::Cast; }
bool rounds_to_half(const Step& step) { return is_computed(step) && is_half(step.dtype); }

/// Whether kernels/fused/wordwise.cuh has the step's operation, for the type of its inputs.
bool has_wordwise_function(const Kernel& kernel, const Step& step) {
  if (step.kind != Step::Kind::Apply) return false;
  const DType input = kernel.steps[step.inputs[0]].dtype;
  switch (step.op) {
    case Op::Add:
    case Op::Subtract:
    case Op::Multiply:
    case Op::Square: return is_half(input) || (is_integer(input) && size_of(input) <= 2);
    case Op::Equal:
    case Op::NotEqual:
    case Op::Less:
    case Op::LessEqual:
    case Op::Greater:
    case Op::GreaterEqual: return is_integer(input) && size_of(input) == 1;
    default: return false;
  }
}

class WordwiseWriter {
 public:
  explicit WordwiseWriter(const Kernel& kernel)
      : kernel_(kernel), source_{std::vector<bool>(kernel.steps.size()), {}}, is_packed_(kernel.steps.size()) {}

  /// Whether the step is computed from values that are all known before the loop over components.
  bool has_inputs_of(const Step& step) const {
    return is_computed(step) && std::ranges::all_of(step.used_inputs(), [&](std::uint16_t input) {
             return source_.has_step[input] || kernel_.steps[input].is_read_in_vectors() ||
                    is_uniform(kernel_.steps[input]);
           });
  }

  void add_packed(std::uint16_t index) {
    const Step& step = kernel_.steps[index];
    std::string operands;
    for (const std::uint16_t input : step.used_inputs()) operands += (operands.empty() ? "" : ", ") + words_of(input);
    source_.statements +=
        message(packed_pattern, index, step.op, element_type_name(kernel_.steps[step.inputs[0]].dtype), operands,
                element_type_name(step.dtype));
    source_.has_step[index] = true;
    is_packed_[index] = true;
  }

  void add_unpacked(std::uint16_t index) {
    const Step& step = kernel_.steps[index];
    const std::string_view type = element_type_name(step.dtype);
    const auto input_source = [this](std::uint16_t input) { return component_of(input); };
    const DType input = kernel_.steps[step.used_inputs().back()].dtype;
    if (is_half(step.dtype) && (is_half(input) || input == DType::SFloat)) {
      source_.statements += message(unpacked_pattern, "f32", "wide", index, unrounded_expression(step, input_source));
      source_.statements += message("    const auto whole{0} = wordwise::narrow<{1}>(wide{0});\n", index, type);
    } else {
      source_.statements +=
          message(unpacked_pattern, type, "whole", index, step_expression(kernel_, step, input_source));
    }
    source_.has_step[index] = true;
  }

  WordwiseSource finish() && { return std::move(source_); }

 private:
  bool is_uniform(const Step& step) const {
    return step.kind == Step::Kind::Constant || (step.kind == Step::Kind::Reduce && kernel_.row_rank);
  }

  std::string component_of(std::uint16_t index) const {
    return source_.has_step[index] ? message("whole{}.component[i]", index)
                                   : step_expression(kernel_, kernel_.steps[index], {});
  }

  std::string words_of(std::uint16_t index) const {
    const Step& step = kernel_.steps[index];
    if (source_.has_step[index]) return message(is_packed_[index] ? "words{}" : "words_of(whole{})", index);
    if (is_uniform(step)) return message("repeated<VectorWidth>({})", component_of(index));
    return message("words_of(vector{})", step.slot);
  }

  const Kernel& kernel_;
  WordwiseSource source_;
  std::vector<bool> is_packed_;
};

}  // namespace

bool uses_words(const Kernel& kernel) {
  return std::ranges::any_of(
      kernel.steps, [&](const Step& step) { return has_wordwise_function(kernel, step) || rounds_to_half(step); });
}

WordwiseSource wordwise_source(const Kernel& kernel, const Schedule& schedule,
                               const std::vector<std::uint16_t>& steps) {
  WordwiseWriter writer(kernel);
  // Other steps lie between those on half types. They are computed a vector at a time too, so that the next can be
  // packed.
  const bool takes_all = schedule.vector_width > 1 && std::ranges::any_of(kernel.steps, rounds_to_half);
  for (const std::uint16_t index : steps) {
    const Step& step = kernel.steps[index];
    if (!writer.has_inputs_of(step)) continue;
    if (has_wordwise_function(kernel, step) && bytes_of(schedule.vector_width, step.dtype) >= 4) {
      writer.add_packed(index);
    } else if (takes_all) {
      writer.add_unpacked(index);
    }
  }
  return std::move(writer).finish();
}

}  // namespace curium::detail::cuda
