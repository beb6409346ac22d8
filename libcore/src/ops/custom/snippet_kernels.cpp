// Checks the shapes of a call of a user's snippet.
#include <algorithm>
#include <utility>

#include "array/tape.hpp"
#include "curium/error.hpp"
#include "curium/snippets.hpp"
#include "ops/custom/signature.hpp"
#include "ops/custom/snippet_call.hpp"
#include "ops/reduce/reduction_order.hpp"
#include "runtime/engine.hpp"
#include "support/message.hpp"
#include "types/shape.hpp"

namespace curium {

using namespace detail;

namespace {

Dims shape_of_loop(const Snippet& snippet, std::span<const Operand> arguments, std::optional<std::int64_t> size) {
  const std::optional<Dims> broadcast = broadcast_arguments(snippet, arguments);
  if (!broadcast && !size) fail<ArgumentError>("{}: no array gives the count of elements; pass a size", snippet.name);
  const Dims shape = broadcast ? *broadcast : Dims{size.value_or(0)};
  if (const std::int64_t count = checked_size(shape); size.value_or(count) != count) {
    fail<ShapeError>("{}: the size is {}, but the arrays have shape {}", snippet.name, size.value_or(0), shape);
  }
  for (std::size_t index = 0; index < arguments.size(); ++index) {
    const Snippet::Argument& parameter = snippet.arguments[index];
    if (parameter.role == Snippet::Argument::Role::Output && arguments[index].array()->shape() != shape) {
      fail<ShapeError>("{}: the output {} has shape {}, not {}", snippet.name, parameter.name,
                       arguments[index].array()->shape(), shape);
    }
  }
  return shape;
}

/// The layout whose memory order the reduction should follow: that of the largest input.
Layout leading_layout(const Snippet& snippet, std::span<const Operand> inputs, const Dims& shape) {
  const Array* largest = nullptr;
  for (std::size_t index = 0; index < inputs.size(); ++index) {
    const Array* const array =
        snippet.arguments[index].is_raw() || inputs[index].is_traced() ? nullptr : inputs[index].array();
    if (array != nullptr && (largest == nullptr || array->size() > largest->size())) largest = array;
  }
  return largest->impl().layout.broadcast_to(shape);
}

/// Counts through the reduced axes, in row-major order.
Layout positions_through(const AxisGroup& reduced, const Dims& shape) {
  Layout positions{shape, Dims::filled(shape.size(), 0)};
  std::int64_t stride = 1;
  for (std::int64_t axis = std::ssize(shape) - 1; axis >= 0; --axis) {
    if (reduced.contains(axis)) positions.strides[axis] = std::exchange(stride, stride * shape[axis]);
  }
  return positions;
}

}  // namespace

ElementwiseKernel::ElementwiseKernel(Definition definition)
    : definition_(std::make_shared<Definition>(std::move(definition))),
      signature_(std::make_shared<Signature>(definition_->name, definition_->inputs, definition_->outputs)) {}

std::size_t ElementwiseKernel::input_count() const { return signature_->input_count(); }
std::size_t ElementwiseKernel::output_count() const { return signature_->output_count(); }

std::vector<Array> ElementwiseKernel::operator()(std::span<const Operand> arguments, const Extent& extent) const {
  if (is_any_taped(arguments)) fail_derivative(definition_->name);
  const Snippet snippet{.name = definition_->name,
                        .preamble = definition_->preamble,
                        .body = definition_->operation,
                        .arguments = signature_->bind(arguments)};
  const Dims shape = shape_of_loop(snippet, arguments, extent.size);
  const Array* const first = first_array(arguments);
  const Device device = first != nullptr ? first->device() : extent.device ? *extent.device : default_device();

  std::vector<Array> outputs;
  outputs.reserve(output_count());  // before any is written
  for (const Operand& given : arguments.subspan(input_count())) outputs.push_back(*given.array());
  if (product(shape) > 0)
    std::ranges::move(map_snippet(snippet, arguments, Engine::of(device), shape), std::back_inserter(outputs));
  for (std::size_t index = input_count() + outputs.size(); index < snippet.arguments.size(); ++index)
    outputs.emplace_back(shape, snippet.arguments[index].dtype, device);
  return outputs;
}

ReductionKernel::ReductionKernel(Definition definition)
    : definition_(std::make_shared<Definition>(std::move(definition))),
      signature_(std::make_shared<Signature>(definition_->name, definition_->inputs, definition_->output)) {
  if (signature_->output_count() != 1 || signature_->ends_raw()) {
    fail<ArgumentError>("{}: a reduction has one output, which is not raw, not \"{}\"", definition_->name,
                        definition_->output);
  }
}

Array ReductionKernel::operator()(std::span<const Operand> inputs, const ReduceOptions& options) const {
  const Definition& code = *definition_;
  if (is_any_taped(inputs)) fail_derivative(code.name);
  if (inputs.size() != signature_->input_count()) {
    fail<ArgumentError>("{} takes {} arguments, not {}", code.name, signature_->input_count(), inputs.size());
  }
  if (options.nan) fail<ArgumentError>("{} has no option for NaN; test for it in the code", code.name);
  const Snippet snippet{code.name,     code.preamble, code.map,    code.reduce_type,
                        code.identity, code.reduce,   code.finish, signature_->bind(inputs)};
  const std::optional<Dims> shape = broadcast_arguments(snippet, inputs);
  if (!shape) fail<ArgumentError>("{} needs an array that is not raw among its inputs", code.name);
  const AxisGroup reduced(code.name, *shape, options.axes);
  if (checked_size(*shape) == 0) fail<ShapeError>("{}: cannot reduce an empty array, of shape {}", code.name, *shape);

  const ReductionOrder order = order_reduction(leading_layout(snippet, inputs, *shape), Reducer::Sum, reduced);
  return reduce_snippet(snippet, inputs, positions_through(reduced, *shape), order,
                        reduced.reduced_shape(options.keepdims));
}

}  // namespace curium
