#include "graph/claims.hpp"

#include <unordered_set>
#include <vector>

#include "runtime/engine.hpp"

namespace curium::detail {

ClaimScope::ClaimScope(std::span<const NodePtr> roots, Writes writes)
    : root_(roots.front().get()), roots_(roots), writes_(writes) {}

ClaimScope::ClaimScope(Node& root, Writes writes) : root_(&root), writes_(writes) {}

bool ClaimScope::lend_lock() {
  std::vector<Node*> left;
  for (const ClaimScope* scope = this; scope != nullptr; scope = scope->outer_) {
    if (scope->is_exclusive_) return false;
    left.push_back(scope->root_);
    for (const NodePtr& root : scope->roots_) left.push_back(root.get());
  }
  std::unordered_set<Node*> seen;
  while (!left.empty()) {
    Node& node = *left.back();
    left.pop_back();
    if (!seen.insert(&node).second) continue;
    node.engine.lock().claim(node.claim);
    for (const Edge& edge : node.operands) left.push_back(edge.node.get());
  }
  return root_->engine.lock().lend(root_->engine.device());
}

void ClaimScope::reclaim_lock() noexcept { root_->engine.lock().reclaim(); }

}  // namespace curium::detail
