#include "graph/exact_cost.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "runtime/engine.hpp"

namespace curium::detail {
namespace {

void count_buffer(const Node& node, ExactCost& exact) {
  ++exact.buffers;
  exact.retained_bytes += node.bytes();
  exact.largest_buffer_bytes = std::max(exact.largest_buffer_bytes, node.bytes());
}

}  // namespace

ExactCost exact_cost(const Node& root) {
  ExactCost exact;
  std::vector<std::pair<const Node*, Layout>> seen{{&root, Layout::contiguous(root.shape)}};
  for (std::size_t next = 0; next < seen.size(); ++next) {
    const Node& node = *seen[next].first;
    if (!node.is_expression()) continue;
    for (const Edge& edge : node.operands) {
      const Node* const operand = edge.node.get();
      if (operand->kind == Node::Kind::Constant) continue;
      const auto composed = node.is_fusible(edge) ? compose(seen[next].second, edge.layout) : std::nullopt;
      const Layout& layout = composed ? *composed : edge.layout;
      const auto is_operand = [&](const auto& pair) { return pair.first == operand; };
      if (std::ranges::any_of(seen, [&](const auto& pair) { return is_operand(pair) && pair.second == layout; })) {
        continue;
      }
      const bool takes_memory = operand->is_stored() || operand->kind == Node::Kind::Call;
      if (takes_memory && std::ranges::none_of(seen, is_operand)) count_buffer(*operand, exact);
      seen.emplace_back(operand, layout);
    }
  }
  exact.values = static_cast<int>(seen.size());
  return exact;
}

std::vector<const Node*> nodes_beneath(const Node& root) {
  constexpr std::size_t usual_most = 96;
  const std::uint64_t walk = ++root.engine.walks;
  std::vector<const Node*> nodes;
  nodes.reserve(usual_most);
  nodes.push_back(&root);
  for (std::size_t next = 0; next < nodes.size(); ++next) {
    for (const Edge& edge : nodes[next]->operands) {
      if (std::exchange(edge.node->last_walk, walk) != walk) nodes.push_back(edge.node.get());
    }
  }
  return nodes;
}

}  // namespace curium::detail
