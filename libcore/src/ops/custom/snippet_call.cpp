#include "ops/custom/snippet_call.hpp"

#include <algorithm>
#include <utility>

#include "curium/creation.hpp"
#include "curium/error.hpp"
#include "graph/build.hpp"
#include "graph/evaluate.hpp"
#include "support/message.hpp"
#include "types/shape.hpp"

namespace curium::detail {
namespace {

using Role = Snippet::Argument::Role;

/// Pending inputs are computed in the snippet's kernel until they come to this many values.
constexpr int max_fused_values = 64;

Engine& checked_for_snippets(Engine& engine, std::string_view name) {
  if (!engine.device().is_cpu()) return engine;
  const GpuSurvey& gpus = survey_gpus();
  fail<DeviceError>("{} is CUDA C++, which runs on a GPU, not on the CPU: {}", name,
                    gpus.usable.empty() ? gpus.obstacle : R"(move its arrays with to("cuda"))");
}

}  // namespace

const Array* first_array(std::span<const Operand> arguments) {
  const auto found = std::ranges::find_if(arguments, &Operand::array);
  return found != arguments.end() ? found->array() : nullptr;
}

std::optional<Dims> broadcast_arguments(const Snippet& snippet, std::span<const Operand> arguments) {
  std::optional<Dims> shape;
  for (std::size_t index = 0; index < arguments.size(); ++index) {
    const Array* const array = arguments[index].array();
    if (array == nullptr) continue;
    check_same_device(snippet.name, *first_array(arguments), *array);
    if (!snippet.arguments[index].is_raw())
      shape = broadcast_shapes(snippet.name, shape.value_or(Dims()), array->shape());
  }
  return shape;
}

SnippetCall::SnippetCall(Snippet snippet, std::span<const Operand> arguments, Engine& engine, const Dims& shape,
                         const Dims& order)
    : guard_(checked_for_snippets(engine, snippet.name)),
      engine_(engine),
      snippet_(std::move(snippet)),
      arguments_(arguments.begin(), arguments.end()),
      shape_(shape),
      order_(order),
      sources_(arguments.size()) {
  // The inputs come first, so that the write barrier sees those that read an output.
  int values = 0;
  for (std::size_t index = 0; index < arguments.size(); ++index) {
    if (snippet_.arguments[index].is_output()) continue;
    take_input(index);
    const std::optional<NodeView>& view = sources_[index].view;
    if (!view || !view->node->is_expression()) continue;
    values += view->node->cost.values;
    if (values > max_fused_values) evaluate(*view->node);
  }
  for (std::size_t index = 0; index < arguments.size(); ++index) {
    if (snippet_.arguments[index].is_output())
      sources_[index].borrowed.emplace(*arguments[index].array(), BorrowedBuffer::Access::ReadAndWrite);
  }
}

/// An input that an output could overwrite before it is read becomes a pending copy, which the barrier protects.
Operand SnippetCall::apart_from_outputs(std::size_t index) const {
  const Array* const input = arguments_[index].array();
  for (std::size_t other = 0; input != nullptr && other < arguments_.size(); ++other) {
    if (!snippet_.arguments[other].is_output()) continue;
    const View& output = arguments_[other].array()->impl();
    const bool is_in_place = snippet_.arguments[index].role == Role::Input &&
                             snippet_.arguments[other].role == Role::Output && input->is_contiguous() &&
                             input->impl().layout == output.layout;
    if (input->impl().storage == output.storage && !is_in_place) return input->copy();
  }
  return arguments_[index];
}

void SnippetCall::take_input(std::size_t index) {
  const Snippet::Argument& parameter = snippet_.arguments[index];
  const Operand input = apart_from_outputs(index);
  if (parameter.is_raw()) {
    sources_[index].borrowed.emplace(input.array()->cast(parameter.dtype), BorrowedBuffer::Access::Read);
    return;
  }
  NodeView view = node_view_as(input, parameter.dtype, shape_, engine_);
  view.layout = view.layout.permuted(order_);
  sources_[index].view = std::move(view);
}

void SnippetCall::add_arguments(Plan& plan, std::size_t given) {
  for (std::size_t index = 0; index < arguments_.size(); ++index) {
    Snippet::Argument& parameter = snippet_.arguments[index];
    const auto& [view, borrowed] = sources_[index];
    if (view) parameter.value = plan.add_value(*view);
    if (!borrowed) continue;
    if (parameter.is_raw()) {
      parameter.access = plan.add_memory(borrowed->data(), parameter.dtype, Dims::filled(shape_.size(), 0));
      parameter.value = plan.add_constant(to_element(arguments_[index].array()->size(), DType::Int64));
    } else {
      parameter.access = plan.add_memory(borrowed->data(), parameter.dtype, Layout::contiguous(shape_).strides);
      parameter.value = index < given ? plan.add_load(parameter.access)
                                      : plan.add_value(node_view_as(0, parameter.dtype, shape_, engine_));
    }
  }
}

std::vector<Array> SnippetCall::map() {
  std::vector<Array> made;
  // The code may leave any of a raw output's elements alone, so a new one is given as zeros.
  const std::size_t given = arguments_.size();
  for (std::size_t index = given; index < snippet_.arguments.size(); ++index) {
    const DType dtype = snippet_.arguments[index].dtype;
    made.push_back(snippet_.arguments[index].is_raw() ? zeros(shape_, dtype, engine_.device())
                                                      : array_of(allocate_node(engine_, dtype, shape_)));
    arguments_.emplace_back(made.back());
    sources_.push_back({std::nullopt, BorrowedBuffer(made.back(), BorrowedBuffer::Access::ReadAndWrite)});
  }
  Plan plan(engine_, shape_);
  add_arguments(plan, given);
  plan.map(snippet_);
  for (const Source& source : sources_) {
    if (source.borrowed) source.borrowed->give_back();
  }
  return made;
}

Array SnippetCall::reduce(const ReduceSpec& reduction, const Layout& positions, const Dims& result_shape) {
  Plan plan(engine_, positions.shape);
  add_arguments(plan, arguments_.size());
  snippet_.positions = plan.add_memory(nullptr, DType::Int64, positions.strides);
  const NodePtr result = allocate_node(engine_, snippet_.arguments.back().dtype, result_shape);
  plan.reduce(reduction, result->buffer, result->dtype, &snippet_);
  return array_of(result);
}

}  // namespace curium::detail
