#include "graph/exact_cost.hpp"

#include <algorithm>
#include <utility>
#include <vector>

namespace curium::detail {
namespace {

void count_buffer(const Node& node, ExactCost& exact) {
  ++exact.buffers;
  exact.retained_bytes += node.bytes();
  exact.largest_buffer_bytes = std::max(exact.largest_buffer_bytes, node.bytes());
  if (!node.owned) exact.orphans.push_back(&node);
}

}  // namespace

ExactCost exact_cost(const Node& root) {
  ExactCost exact;
  std::vector<std::pair<const Node*, Layout>> seen{{&root, Layout::contiguous(root.shape)}};
  for (std::size_t next = 0; next < seen.size(); ++next) {
    const Node& node = *seen[next].first;
    for (const Edge& edge : node.operands) {
      const Node* const operand = edge.node.get();
      if (operand->kind == Node::Kind::Constant) continue;
      const auto composed = node.is_fusible(edge) ? compose(seen[next].second, edge.layout) : std::nullopt;
      const Layout& layout = composed ? *composed : edge.layout;
      const auto is_operand = [&](const auto& pair) { return pair.first == operand; };
      if (std::ranges::any_of(seen, [&](const auto& pair) { return is_operand(pair) && pair.second == layout; })) {
        continue;
      }
      if (operand->is_stored() && std::ranges::none_of(seen, is_operand)) count_buffer(*operand, exact);
      seen.emplace_back(operand, layout);
    }
  }
  exact.values = static_cast<int>(seen.size());
  return exact;
}

}  // namespace curium::detail
