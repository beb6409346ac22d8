#include "graph/evaluate.hpp"

#include "curium/cooperation.hpp"
#include "graph/build.hpp"
#include "graph/compile_ahead.hpp"
#include "graph/plan.hpp"
#include "graph/siblings.hpp"
#include "runtime/engine.hpp"

namespace curium::detail {

void evaluate(Node& node) {
  if (node.is_stored()) return;
  if (node.engine.only_defers) throw Retry(Retry::After::AllowingBlock);
  const Window result = whole(node.shared_from_this());
  const Goal goal(node.engine, {&result.node, 1});
  store_siblings_beneath(node);
  const Nesting::Mode nesting = Nesting::mode_for(node);
  const bool reduces = node.kind == Node::Kind::Reduce && nesting != Nesting::Mode::PerRow;
  Plan plan(reduces ? node.operands.front() : result, nesting);
  Block block(node.engine, node.bytes());
  if (reduces) {
    plan.reduce(node.fold, block, node.dtype);
  } else {
    plan.write(block, result.layout);
  }
  node.store(std::move(block));
}

NodePtr stored_copy(const Window& source) {
  Plan plan(source);
  NodePtr copy = allocate_node(source.node->engine, source.node->dtype, source.layout.shape);
  plan.write(copy->block, Layout::contiguous(copy->shape));
  return copy;
}

}  // namespace curium::detail
