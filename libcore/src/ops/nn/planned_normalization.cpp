#include "ops/nn/planned_normalization.hpp"

#include "array/call.hpp"
#include "device/networks.hpp"
#include "ops/nn/operands.hpp"
#include "support/digest.hpp"

namespace curium::detail {

namespace {

bool starts_aligned(const NodeView& view) {
  return view.layout.is_contiguous() && bytes_of(view.layout.offset, view.node->dtype) % 16 == 0;
}

NodeView aligned_elements(const Array& array) {
  const NodeView view = node_view(array);
  return starts_aligned(view) ? view : copy_of(view);
}

/// The pending sum of a residual connection, which the kernel computes and stores on its way.
bool is_residual_sum(const NodeView& view) {
  const Node& node = *view.node;
  const auto is_ready = [](const Edge& term) { return term.node->is_stored() && starts_aligned(term); };
  return node.kind == Node::Kind::Apply && node.op == Op::Add && view.layout.size() == node.size() &&
         std::ranges::all_of(node.operands, is_ready);
}

}  // namespace

std::vector<Array> planned_normalization(const Array& input, std::int64_t width, const std::optional<Array>& weight,
                                         const std::optional<Array>& bias, double eps, bool centres,
                                         bool gives_statistics) {
  Engine& engine = engine_of(input);
  if (!engine.capabilities.has_network_plans) return {};
  const DType dtype = input.dtype();
  const auto is_narrow = [&](const std::optional<Array>& parameter) {
    return !parameter || parameter->dtype() == dtype;
  };
  const RowNormalization job{
      dtype,  is_narrow(weight) && is_narrow(bias) ? dtype : wide_type(dtype), input.size() / width, width, eps,
      centres};
  const Networks::Plan plan = engine.backend().networks().plan_normalization(job);
  if (!plan) return {};

  std::vector<NodeView> operands{aligned_elements(input)};
  if (weight) operands.push_back(aligned_elements(weight->cast(job.parameter_type)));
  if (bias) operands.push_back(aligned_elements(bias->cast(job.parameter_type)));
  std::vector<Output> outputs{{dtype, input.shape()}};
  if (gives_statistics) outputs.insert(outputs.end(), 2, {wide_type(dtype), {job.rows}});

  const auto run = [plan, gives_statistics, has_weight = weight.has_value(),
                    has_bias = bias.has_value()](Invocation& call) {
    using Slot = RowNormalization::Slot;
    BufferUses buffers(Slot::SlotCount);
    if (has_weight) buffers[Slot::Weight] = reads(call.input(1));
    if (has_bias) buffers[Slot::Bias] = reads(call.input(call.operand_count() - 1));
    const NodePtr source = call.operand(0).node;
    const bool adds = is_residual_sum(call.operand(0));
    Buffer sum = adds ? Buffer(call.engine(), source->bytes()) : Buffer();
    buffers[Slot::Input] = reads(adds ? first_element(source->operands[0]) : call.input(0));
    if (adds) buffers[Slot::Addend] = reads(first_element(source->operands[1]));
    buffers[Slot::Output] = writes(call.output());
    buffers[Slot::Sum] = writes_if_wanted(sum.start());
    if (gives_statistics) buffers[Slot::Means] = writes(call.output(1));
    if (gives_statistics) buffers[Slot::Scales] = writes(call.output(2));
    call.submit(std::move(buffers), [plan](CallContext& context) { plan->run(context.addresses, nullptr); });
    if (adds) source->store(std::move(sum));
  };
  const Primitive primitive{centres ? "layer_norm" : "rms_norm", run,
                            digest_of(width, std::bit_cast<std::uint64_t>(eps), weight.has_value())};
  std::vector<Array> results;
  std::ranges::transform(call_nodes(primitive, engine, operands, std::move(outputs)), std::back_inserter(results),
                         array_of);
  return results;
}

}  // namespace curium::detail
