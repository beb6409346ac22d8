#include "graph/node.hpp"

#include "runtime/engine.hpp"

namespace curium::detail {

void Edge::redirect(NodeView copy) {
  node->readers.remove(*this);
  static_cast<NodeView&>(*this) = std::move(copy);
}

Node::Node(Engine& owner, Kind initial_kind, DType element_type, const Dims& lengths)
    : engine(owner), kind(initial_kind), dtype(element_type), shape(lengths), size_(product(lengths)) {}

Node::~Node() {
  // A call that is retried builds its nodes again, which must not upset the period of a loop's serial numbers.
  if (serial != 0 && serial == engine.nodes_built) --engine.nodes_built;
  drop_operands();
}

void Node::set_operands(std::span<NodeView> views) {
  operands.reserve(views.size());  // readers point at the edges, which therefore never move
  for (NodeView& view : views) {
    Edge& edge = operands.emplace_back(std::move(view), this);
    if (edge.node->owned) edge.node->readers.add(edge);
  }
}

void Node::store(Buffer values) {
  engine.lock().check_unclaimed(claim);
  buffer = std::move(values);
  kind = Kind::Stored;
  leave_list();  // of retaining nodes
  cost = {.retained_bytes = bytes()};
  call.reset();
  routine.reset();
  pieces.reset();
  drop_operands();
}

void Node::drop_operands() {
  if (operands.empty()) return;
  for (Edge& edge : operands) edge.node->readers.remove(edge);
  RecycledVector<Edge>().swap(operands);
}

}  // namespace curium::detail
