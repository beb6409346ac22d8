#include "graph/node.hpp"

namespace curium::detail {

void Edge::redirect(Window copy) {
  node->readers.remove(*this);
  static_cast<Window&>(*this) = std::move(copy);
}

void Node::set_operands(std::span<Window> windows) {
  operands.reserve(windows.size());  // readers point at the edges, which therefore never move
  for (Window& window : windows) {
    Edge& edge = operands.emplace_back(Edge{std::move(window), this});
    if (edge.node->owned) edge.node->readers.add(edge);
  }
}

void Node::store(Block values) {
  block = std::move(values);
  kind = Kind::Stored;
  footprint = {.pinned_bytes = bytes()};
  drop_operands();
}

void Node::drop_operands() {
  for (Edge& edge : operands) edge.node->readers.remove(edge);
  operands = std::vector<Edge>();
}

}  // namespace curium::detail
