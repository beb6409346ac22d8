#include "graph/build.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "graph/evaluate.hpp"
#include "graph/materialization.hpp"
#include "runtime/engine.hpp"
#include "runtime/recording/recorder.hpp"
#include "support/digest.hpp"

namespace curium::detail {
namespace {

NodePtr make_node(Engine& engine, Node::Kind kind, DType dtype, const Dims& shape) {
  auto node = make_recycled<Node>(engine, kind, dtype, shape);
  if (node->size() == 0) node->store({});  // so that no kernel is ever empty
  return node;
}

void note_in_trace(Recorder& recorder, Node& node) {
  Digest digest;
  digest.add(node.kind, node.dtype, node.op, node.shape, node.reduction.reducer);
  if (node.routine) digest.add(node.routine->digest);
  for (const Edge& edge : node.operands) {
    digest.add(edge.node->serial, edge.layout.strides, edge.layout.offset, edge.node->constant.bytes);
  }
  node.origin = recorder.note(digest.value());
}

NodePtr connect(NodePtr node, std::span<NodeView> operands) {
  if (node->is_stored()) return node;
  node->set_operands(operands);
  if (Recorder* const recorder = Recorder::active()) [[unlikely]]
    note_in_trace(*recorder, *node);
  infer_bounds(*node);
  apply_fusion_limits(*node);
  // Other code's writes pass no barrier, so nothing may be left to read an exported buffer later.
  const auto is_exported = [](const Edge& operand) { return operand.node->buffer.is_exported(); };
  if (std::ranges::any_of(node->operands, is_exported)) evaluate(*node);
  return node;
}

/// Reads what is beneath a row-major copy of a channels-last array, if the view puts the channels last again.
void skip_undone_copy(NodeView& view) {
  const Node& copy = *view.node;
  if (!copy.reads_channels_last || copy.kind != Node::Kind::Cast || view.layout.is_contiguous()) return;
  const Edge& source = copy.operands.front();
  const std::optional<Layout> layout = compose(view.layout, source.layout);
  if (source.node->dtype == copy.dtype && layout && layout->is_contiguous() && layout->size() == source.node->size())
    view = {source.node, *layout};
}

NodePtr connect_elementwise(NodePtr node, std::span<NodeView> operands) {
  if (node->shape.size() >= 3) {
    std::ranges::for_each(operands, skip_undone_copy);
    const auto is_full = [](const NodeView& operand) { return !operand.layout.repeats(); };
    const auto agrees = [&](const NodeView& operand) { return !is_full(operand) || has_channels_last(operand); };
    node->reads_channels_last = std::ranges::any_of(operands, is_full) && std::ranges::all_of(operands, agrees);
  }
  return connect(std::move(node), operands);
}

void skip_mere_copies(NodeView& view) {
  while (view.node->is_mere_copy()) view.node = NodePtr(view.node->operands.front().node);
}

}  // namespace

NodePtr stored_node(Engine& engine, DType dtype, const Dims& shape, Buffer buffer) {
  NodePtr node = make_node(engine, Node::Kind::Stored, dtype, shape);
  node->store(std::move(buffer));
  return node;
}

NodePtr allocate_node(Engine& engine, DType dtype, const Dims& shape, PinnedMemory* pinned) {
  return stored_node(engine, dtype, shape, Buffer(engine, bytes_of(product(shape), dtype), pinned));
}

NodePtr constant_node(Engine& engine, const Element& value, DType dtype, const Dims& shape) {
  NodePtr node = make_node(engine, Node::Kind::Constant, dtype, shape);
  node->constant = value;
  if (is_integer(dtype) && !shape.empty() && !node->is_stored())
    node->bounds = bounds_of(whole(node));  // for when it is stored
  node->cost.values = 0;
  return node;
}

NodeView positions(Engine& engine, const Layout& layout) {
  const std::int64_t end = layout.size() == 0 ? 0 : layout.span().end;
  return {make_node(engine, Node::Kind::Position, DType::Int64, {end}), layout};
}

NodePtr random_node(Engine& engine, scalar::RandomStream stream, DType dtype, const Dims& shape) {
  NodePtr node = make_node(engine, Node::Kind::Random, dtype, shape);
  node->constant = std::bit_cast<Element>(stream);
  node->cost.costly = true;
  return node;
}

NodePtr cast_node(NodeView source, DType dtype) {
  NodePtr node = make_node(source.node->engine, Node::Kind::Cast, dtype, source.layout.shape);
  return connect_elementwise(std::move(node), {&source, 1});
}

NodePtr apply_node(Op op, std::span<NodeView> operands) {
  const NodeView& last = operands.back();
  NodePtr node = make_node(last.node->engine, Node::Kind::Apply, result_type(op, last.node->dtype), last.layout.shape);
  node->op = op;
  return connect_elementwise(std::move(node), operands);
}

NodePtr gather_node(NodeView offsets, NodePtr source) {
  NodePtr node = make_node(source->engine, Node::Kind::Gather, source->dtype, offsets.layout.shape);
  std::array operands{std::move(offsets), whole(std::move(source))};
  return connect(std::move(node), operands);
}

NodePtr reduce_node(NodeView source, const ReduceSpec& reduction, DType dtype, const Dims& shape) {
  NodePtr node = make_node(source.node->engine, Node::Kind::Reduce, dtype, shape);
  node->reduction = reduction;
  return connect(std::move(node), {&source, 1});
}

NodePtr routine_node(std::shared_ptr<const ScalarRoutine> routine, std::span<NodeView> operands) {
  const NodeView& first = operands.front();
  NodePtr node = make_node(first.node->engine, Node::Kind::Routine, routine->outputs.front(), first.layout.shape);
  if (!node->is_stored()) node->routine = std::move(routine);
  return connect(std::move(node), operands);
}

std::vector<NodePtr> call_nodes(Primitive primitive, Engine& engine, std::span<const NodeView> operands,
                                std::vector<Output> outputs) {
  const auto call = make_recycled<Call>(Call{std::move(primitive), std::move(outputs), {}});
  std::vector<NodePtr> nodes;
  nodes.reserve(call->outputs.size());
  for (const Output& output : call->outputs) {
    const NodePtr& node = nodes.emplace_back(make_node(engine, Node::Kind::Call, output.dtype, output.shape));
    if (node->bytes() > engine.budget().capacity()) engine.budget().refuse(node->bytes());  // it could never run
    if (!node->is_stored()) node->call = call;
    node->bounds = output.bounds;
  }
  call->nodes.assign(nodes.begin(), nodes.end());
  for (const NodePtr& node : nodes) {
    RecycledVector<NodeView> own(operands.begin(), operands.end());
    std::ranges::for_each(own, skip_mere_copies);
    connect(node, own);
  }
  return nodes;
}

}  // namespace curium::detail
