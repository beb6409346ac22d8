#include "graph/primitive.hpp"

#include <string>
#include <utility>

#include "graph/evaluate.hpp"
#include "runtime/recording/recorder.hpp"
#include "support/digest.hpp"

namespace curium::detail {

void Invocation::run(Node& node) {
  const std::shared_ptr<const Call> call = node.call;  // storing the node lets go of it
  Invocation invocation(node);
  call->primitive.run(invocation);
  for (std::size_t index = 0; index < call->outputs.size(); ++index) invocation.output(index);
  for (std::size_t index = 0; index < call->outputs.size(); ++index) {
    const NodePtr output = call->nodes[index].lock();
    if (output && !output->is_stored()) output->store(std::move(invocation.buffers_[index]));
  }
}

BufferRef Invocation::input(std::size_t index) const {
  evaluate(*operand(index).node);
  return first_element(operand(index));
}

BufferRef Invocation::output(std::size_t index) {
  const auto& [dtype, shape, spare_elements, bounds] = node_.call->outputs[index];
  Buffer& buffer = buffers_[index];
  if (buffer.start().allocation == nullptr && product(shape) > 0)
    buffer = Buffer(engine(), bytes_of(product(shape) + spare_elements, dtype));
  return buffer.start();
}

void Invocation::submit(BufferUses buffers, std::function<void(CallContext&)> issue) const {
  submit(std::move(buffers), [name = node_.call->primitive.name] { return Work{std::string(name)}; }, std::move(issue));
}

void Invocation::submit(BufferUses buffers, std::function<Work()> describe,
                        std::function<void(CallContext&)> issue) const {
  const Primitive& primitive = node_.call->primitive;
  Digest identity;
  if (Recorder::active() != nullptr) {
    identity.add(primitive.name, primitive.settings);
    for (const Edge& edge : node_.operands) identity.add(edge.node->dtype, edge.layout.shape, edge.layout.strides);
    for (const Output& output : node_.call->outputs) identity.add(output.dtype, output.shape);
  }
  detail::submit(
      engine(),
      {std::move(buffers),
       LibraryCall{std::move(describe), std::move(issue), identity.value(), primitive.is_capturable}, node_.origin});
}

}  // namespace curium::detail
