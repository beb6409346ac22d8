#include "ops/custom/snippet_call.hpp"

#include <algorithm>
#include <memory>
#include <utility>

#include "array/call.hpp"
#include "curium/error.hpp"
#include "graph/engine_guard.hpp"
#include "graph/plan.hpp"
#include "ops/custom/borrowed_buffer.hpp"
#include "ops/elementwise/traced_operands.hpp"
#include "support/message.hpp"
#include "types/shape.hpp"

namespace curium::detail {
namespace {

using Role = Snippet::Argument::Role;

/// Pending inputs are computed in the snippet's kernel until they come to this many values.
constexpr int max_fused_values = 64;

Engine& checked_for_snippets(Engine& engine, std::string_view name) {
  if (engine.capabilities.runs_cuda_source) return engine;
  const GpuSurvey& gpus = survey_gpus();
  fail<DeviceError>("{} is CUDA C++, which runs on a GPU, not on the CPU: {}", name,
                    gpus.usable.empty() ? gpus.obstacle : R"(move its arrays with to("cuda"))");
}

/// An input that an output could overwrite before it is read becomes a pending copy, which the barrier protects.
Operand apart_from_outputs(const Snippet& snippet, std::span<const Operand> arguments, std::size_t index) {
  const Array* const input = arguments[index].array();
  for (std::size_t other = 0; input != nullptr && other < arguments.size(); ++other) {
    if (!snippet.arguments[other].is_output()) continue;
    const View& output = arguments[other].array()->impl();
    const bool is_in_place = snippet.arguments[index].role == Role::Input &&
                             snippet.arguments[other].role == Role::Output && input->is_contiguous() &&
                             input->impl().layout == output.layout;
    if (input->impl().storage == output.storage && !is_in_place) return input->copy();
  }
  return arguments[index];
}

/// A raw input is dense, and any other is broadcast to the shape.
std::vector<NodeView> inputs_of(const Snippet& snippet, std::span<const Operand> arguments, Engine& engine,
                                const Dims& shape) {
  std::vector<NodeView> inputs;
  int values = 0;
  for (std::size_t index = 0; !snippet.arguments[index].is_output(); ++index) {
    const Snippet::Argument& parameter = snippet.arguments[index];
    const Operand input = apart_from_outputs(snippet, arguments, index);
    Node& node = *inputs
                      .emplace_back(parameter.is_raw() ? dense(input.array()->cast(parameter.dtype))
                                                       : elements_of(input, parameter.dtype, shape, engine))
                      .node;
    if (node.is_expression()) values += node.cost.values;
    if (parameter.is_raw() || (node.is_expression() && values > max_fused_values)) evaluate(node);
  }
  return inputs;
}

/// Builds the kernel of a snippet, from its arguments in order.
class SnippetKernel {
 public:
  SnippetKernel(Engine& engine, const Snippet& snippet, const Dims& shape)
      : engine_(engine), snippet_(std::make_shared<Snippet>(snippet)), shape_(shape), plan_(engine, shape) {}

  void add_input(const NodeView& input) {
    Snippet::Argument& argument = snippet_->arguments[added_++];
    if (argument.is_raw()) return add_raw(argument, reads(first_element(input)), input.layout.size());
    argument.value = plan_.add_value(input);
  }

  /// The code sees the values that it has.
  void add_output(BufferUse memory, std::int64_t size) {
    Snippet::Argument& argument = snippet_->arguments[added_++];
    if (argument.is_raw()) return add_raw(argument, memory, size);
    argument.access = plan_.add_memory(memory, argument.dtype, Layout::contiguous(shape_).strides);
    argument.value = plan_.add_load(argument.access);
  }

  /// The code sees zeros. It may leave any of a raw output's elements alone, so those are written first.
  void add_new_output(BufferRef memory) {
    Snippet::Argument& argument = snippet_->arguments[added_++];
    const NodeView zeros = node_view_as(0, argument.dtype, shape_, engine_);
    if (argument.is_raw()) {
      Plan(zeros).write(memory, Layout::contiguous(shape_));
      return add_raw(argument, writes(memory), product(shape_));
    }
    argument.access = plan_.add_memory(writes(memory), argument.dtype, Layout::contiguous(shape_).strides);
    argument.value = plan_.add_value(zeros);
  }

  void map() { plan_.map(snippet_); }

  void reduce(const ReduceSpec& reduction, const Dims& index_strides, BufferRef output) {
    snippet_->positions = plan_.add_indices(index_strides);
    plan_.reduce(reduction, output, snippet_->arguments.back().dtype, snippet_);
  }

 private:
  void add_raw(Snippet::Argument& argument, BufferUse memory, std::int64_t size) {
    argument.access = plan_.add_memory(memory, argument.dtype, Dims::filled(shape_.size(), 0));
    argument.value = plan_.add_constant(to_element(size, DType::Int64));
  }

  Engine& engine_;
  std::shared_ptr<Snippet> snippet_;
  Dims shape_;
  Plan plan_;
  std::size_t added_ = 0;
};

/// This is a write, and so no primitive. The inputs exist by now, so the barrier sees those that read an output.
void map_in_place(const Snippet& snippet, std::span<const NodeView> inputs, std::span<const Operand> outputs,
                  Engine& engine, const Dims& shape) {
  std::vector<BorrowedBuffer> borrowed;
  borrowed.reserve(outputs.size());
  for (const Operand& output : outputs) borrowed.emplace_back(*output.array(), BorrowedBuffer::Access::ReadAndWrite);
  SnippetKernel kernel(engine, snippet, shape);
  for (const NodeView& input : inputs) kernel.add_input(input);
  for (std::size_t index = 0; index < outputs.size(); ++index)
    kernel.add_output(borrowed[index].use(), outputs[index].array()->size());
  kernel.map();
  for (const BorrowedBuffer& output : borrowed) output.give_back();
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
    if (!snippet.arguments[index].is_raw() && !arguments[index].is_traced())
      shape = broadcast_shapes(snippet.name, shape.value_or(Dims()), array->shape());
  }
  return shape;
}

std::vector<Array> map_snippet(const Snippet& snippet, std::span<const Operand> arguments, Engine& engine,
                               const Dims& shape) {
  const EngineGuard guard(checked_for_snippets(engine, snippet.name));
  const std::vector<NodeView> inputs = inputs_of(snippet, arguments, engine, shape);
  if (arguments.size() > inputs.size()) {
    map_in_place(snippet, inputs, arguments.subspan(inputs.size()), engine, shape);
    return {};
  }

  std::vector<Output> outputs;
  for (const Snippet::Argument& output : std::span(snippet.arguments).subspan(inputs.size()))
    outputs.push_back({output.dtype, shape});
  const auto run = [snippet, shape, input_count = inputs.size()](Invocation& call) {
    SnippetKernel kernel(call.engine(), snippet, shape);
    for (std::size_t index = 0; index < input_count; ++index) kernel.add_input(call.operand(index));
    for (std::size_t index = 0; input_count + index < snippet.arguments.size(); ++index)
      kernel.add_new_output(call.output(index));
    kernel.map();
  };
  return call_now({snippet.name, run}, engine, inputs, std::move(outputs));
}

Array reduce_snippet(const Snippet& snippet, std::span<const Operand> inputs, const Layout& indices,
                     const ReductionOrder& order, const Dims& result_shape) {
  Engine& engine = engine_of(*first_array(inputs));
  const EngineGuard guard(checked_for_snippets(engine, snippet.name));
  std::vector<NodeView> views = inputs_of(snippet, inputs, engine, indices.shape);
  for (std::size_t index = 0; index < views.size(); ++index) {
    if (!snippet.arguments[index].is_raw()) views[index].layout = views[index].layout.permuted(order.axes);
  }
  const auto run = [snippet, reduction = order.reduction, points = indices.permuted(order.axes)](Invocation& call) {
    SnippetKernel kernel(call.engine(), snippet, points.shape);
    for (std::size_t index = 0; index < call.operand_count(); ++index) kernel.add_input(call.operand(index));
    kernel.reduce(reduction, points.strides, call.output());
  };
  return call_now({snippet.name, run}, engine, views, {{snippet.arguments.back().dtype, result_shape}}).front();
}

}  // namespace curium::detail
