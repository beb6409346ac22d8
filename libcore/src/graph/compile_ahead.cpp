#include "graph/compile_ahead.hpp"

#include <memory>
#include <unordered_map>

#include "graph/primitive.hpp"
#include "graph/siblings.hpp"
#include "runtime/engine.hpp"
#include "support/own_stack.hpp"

namespace curium::detail {
namespace {

/// Copies pending nodes, which evaluating would change. The copies share the stored ones.
class Copier {
 public:
  NodePtr copy_of(const NodePtr& node) {
    if (node->is_stored()) return node;
    if (const auto found = copies_.find(node.get()); found != copies_.end()) return found->second;
    std::vector<NodeView> operands;
    operands.reserve(node->operands.size());
    for (const Edge& edge : node->operands) operands.push_back({copy_of(edge.node), edge.layout});
    const auto copy = std::make_shared<Node>(node->engine, node->kind, node->dtype, node->shape);
    copy->op = node->op;
    copy->constant = node->constant;
    copy->reduction = node->reduction;
    copy->cost = node->cost;
    copy->pieces = node->pieces;
    copy->computations = node->computations;
    if (node->call) copy->call = call_for(copy, *node);
    copy->set_operands(operands);
    return copies_[node.get()] = copy;
  }

 private:
  /// The node's call, with the copy as its only output that is kept.
  static std::shared_ptr<const Call> call_for(const NodePtr& copy, const Node& node) {
    const auto call = std::make_shared<Call>(*node.call);
    for (std::weak_ptr<Node>& output : call->nodes) output = output.lock().get() == &node ? copy : nullptr;
    return call;
  }

  std::unordered_map<const Node*, NodePtr> copies_;
};

class DryRun {
 public:
  DryRun(Engine& engine, std::vector<Kernel>& kernels) : engine_(engine) { engine_.dry_run_kernels = &kernels; }
  ~DryRun() { engine_.dry_run_kernels = nullptr; }
  DryRun(const DryRun&) = delete;
  DryRun& operator=(const DryRun&) = delete;

 private:
  Engine& engine_;
};

}  // namespace

CompileAhead::CompileAhead(Engine& engine, std::span<const NodePtr> nodes) : engine_(engine), nodes_(nodes) {
  if (engine_.upcoming == nullptr) engine_.upcoming = this;
}

CompileAhead::~CompileAhead() {
  if (engine_.upcoming == this) engine_.upcoming = nullptr;
}

std::vector<Kernel> CompileAhead::kernels() const {
  // The planner may already be as deep in the stack as it ever goes.
  return on_own_stack([this] {
    Copier copier;
    std::vector<NodePtr> copies;
    copies.reserve(nodes_.size());
    for (const NodePtr& node : nodes_) copies.push_back(copier.copy_of(node));
    std::vector<Kernel> kernels;
    const DryRun dry_run(engine_, kernels);
    evaluate_together(copies);
    return kernels;
  });
}

}  // namespace curium::detail
