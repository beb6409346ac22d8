#include "graph/retained_buffers.hpp"

#include <algorithm>
#include <unordered_map>

#include "curium/error.hpp"
#include "graph/barrier.hpp"
#include "graph/claims.hpp"
#include "graph/evaluate.hpp"
#include "graph/exact_cost.hpp"
#include "graph/plan.hpp"
#include "runtime/engine.hpp"

namespace curium::detail {
namespace {

/// The stored nodes that it retains, and that are no array's storage any more.
std::vector<const Node*> orphans_beneath(const Node& node) {
  std::vector<const Node*> nodes = nodes_beneath(node);
  std::erase_if(nodes, [](const Node* each) { return !each->is_stored() || each->owned; });
  return nodes;
}

bool retains_too_much(const Node& node, std::int64_t retained_bytes) {
  const std::int64_t excess = std::min(node.bytes(), node.engine.budget().capacity() / retained_share);
  return retained_bytes > std::max(node.bytes() + excess, least_retained_bytes);
}

/// A buffer that the node alone reads, element for element, and that no array has any more.
Node* spent_operand(const Node& node) {
  if (node.kind != Node::Kind::Apply && node.kind != Node::Kind::Cast) return nullptr;
  for (const Node* reader : private_nodes(node)) {
    for (const Edge& edge : reader->operands) {
      Node& operand = *edge.node;
      if (operand.is_stored() && edge.node.use_count() == 1 && !operand.buffer.must_stay() &&
          operand.dtype == node.dtype && operand.size() == node.size() && edge.layout == Layout::contiguous(node.shape))
        return &operand;
    }
  }
  return nullptr;
}

/// It may be for want of room that the node is stored, so it takes over an operand's buffer where it can.
void store_retaining_node(Node& node) {
  if (spent_operand(node) == nullptr || node.cost.reduction_levels > 0) return store_if_room(node);
  try {
    const NodeView result = whole(node.shared_from_this());
    static_cast<void>(Plan(result));  // which stores what cannot be fused, and so may let go of operands
    Node* const spent = spent_operand(node);
    if (spent == nullptr) return evaluate(node);
    Plan(result).write(spent->buffer.start(), result.layout);
    node.store(std::move(spent->buffer));
  } catch (const OutOfMemoryError&) {  // NOLINT(bugprone-empty-catch): it can go on being fused
  }
}

}  // namespace

void release_retained_buffers(Engine& engine) {
  if (is_guest()) return;
  const ClaimScope exclusive(ClaimScope::Exclusive{});
  // Once memory is short, any saving counts. Storing one of the readers of a buffer saves only its share of that.
  const bool is_short = engine.budget().is_half_full();
  std::unordered_map<const Node*, std::int64_t> readers;
  engine.retaining_nodes.each([&](const Node& node) {
    if (!is_short || !node.owned) return;
    for (const Node* orphan : orphans_beneath(node)) ++readers[orphan];
  });
  engine.retaining_nodes.each([&](Node& node) {
    if (!node.owned) return;
    std::int64_t retained = 0;
    std::int64_t share = 0;
    for (const Node* orphan : orphans_beneath(node)) {
      retained += orphan->bytes();
      if (is_short) share += orphan->bytes() / std::max<std::int64_t>(readers[orphan], 1);
    }
    if (retains_too_much(node, retained) || share > node.bytes()) store_retaining_node(node);
  });
}

}  // namespace curium::detail
