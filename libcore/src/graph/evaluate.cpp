#include "graph/evaluate.hpp"

#include <algorithm>

#include "curium/cooperation.hpp"
#include "curium/error.hpp"
#include "graph/build.hpp"
#include "graph/claims.hpp"
#include "graph/maps.hpp"
#include "graph/plan.hpp"
#include "graph/primitive.hpp"
#include "graph/siblings.hpp"
#include "runtime/engine.hpp"

namespace curium::detail {
namespace {

/// A call hides what is beneath it from the search for sibling reductions, so none may be pending there.
bool is_fusible_join(const Node& call) {
  return call.pieces &&
         std::ranges::none_of(call.operands, [](const Edge& edge) { return edge.node->cost.reduction_levels > 0; });
}

/// A copy of what nothing else can read any more takes over its buffer. Returns whether it did.
bool takes_over_source(Node& copy) {
  if (!copy.is_mere_copy()) return false;
  const NodePtr& source = copy.operands.front().node;
  if (source.use_count() > 1 || !source->is_stored() || source->buffer.must_stay()) return false;
  copy.store(std::move(source->buffer));
  return true;
}

/// Not inlined, so that a chain of calls does not keep a Plan's room on the stack at every link.
[[gnu::noinline]] void run_kernel_for(const NodeView& result) {
  Node& node = *result.node;
  store_siblings_beneath(node);
  if (node.cost.has_joins && is_plain_map(node)) return store_maps({&result.node, 1});
  const Nesting::Mode nesting = Nesting::mode_for(node);
  const bool reduces = node.kind == Node::Kind::Reduce && nesting != Nesting::Mode::PerRow;
  Plan plan(reduces ? node.operands.front() : result, nesting);
  Buffer buffer(node.engine, node.bytes());
  if (reduces) {
    plan.reduce(node.reduction, buffer.start(), node.dtype);
  } else {
    plan.write(buffer.start(), result.layout);
  }
  node.store(std::move(buffer));
}

}  // namespace

void evaluate(Node& node) {
  if (node.is_stored()) return;
  if (node.engine.only_defers) throw Retry(Retry::After::AllowingBlock);
  node.engine.lock().check_unclaimed(node.claim);
  const NodeView result = whole(node.shared_from_this());
  const ClaimScope claims(node);
  store_calls_beneath(node, node.kind != Node::Kind::Call);
  if (node.kind == Node::Kind::Call) return Invocation::run(node);
  if (!takes_over_source(node)) run_kernel_for(result);
}

void store_calls_beneath(Node& node, bool spares_joins) {
  if (node.cost.values_under_calls == 0) return;
  node.engine.lock().claim(node.claim);
  for (const Edge& edge : node.operands) {
    Node& operand = *edge.node;
    if (operand.kind != Node::Kind::Call) {
      store_calls_beneath(operand, spares_joins);
    } else if (spares_joins && is_fusible_join(operand)) {
      store_calls_beneath(operand, false);
    } else {
      evaluate(operand);
    }
  }
  if (node.kind == Node::Kind::Call) return;
  node.cost.values_under_calls = 0;
  node.cost.bytes_under_calls = 0;
  node.cost.call_levels = 0;
}

NodePtr stored_copy(const NodeView& source) {
  const ClaimScope claims(*source.node);
  Plan plan(source);
  NodePtr copy = allocate_node(source.node->engine, source.node->dtype, source.layout.shape);
  plan.write(copy->buffer.start(), Layout::contiguous(copy->shape));
  return copy;
}

void store_if_room(Node& node) {
  try {
    evaluate(node);
  } catch (const OutOfMemoryError&) {  // NOLINT(bugprone-empty-catch): it can go on being fused
  }
}

}  // namespace curium::detail
