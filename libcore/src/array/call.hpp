// Calls of primitives on arrays. The functions need an EngineGuard.
#pragma once

#include <utility>
#include <vector>

#include "array/view.hpp"
#include "graph/build.hpp"
#include "graph/evaluate.hpp"
#include "graph/plan.hpp"
#include "graph/primitive.hpp"
#include "graph/siblings.hpp"

namespace curium::detail {

/// A pending array that the primitive computes. There is at least one operand.
inline Array call(Primitive primitive, const std::vector<NodeView>& operands, Output output) {
  return array_of(
      call_nodes(std::move(primitive), operands.front().node->engine, operands, {std::move(output)}).front());
}

/// For a primitive that may raise as it runs, which must then be at its call.
inline std::vector<Array> call_now(Primitive primitive, Engine& engine, const std::vector<NodeView>& operands,
                                   std::vector<Output> outputs) {
  std::vector<Array> results;
  for (const NodePtr& node : call_nodes(std::move(primitive), engine, operands, std::move(outputs))) {
    evaluate(*node);
    results.push_back(array_of(node));
  }
  return results;
}

/// The elements, which no kernel will fuse: they are stored when something first needs them.
inline Array stored_later(const Array& array) {
  const auto run = [](Invocation& call) {
    store_siblings_beneath(*call.operand(0).node);
    Plan(call.operand(0)).write(call.output(), Layout::contiguous(call.operand(0).layout.shape));
  };
  return call({"store", run}, {node_view(array)}, {array.dtype(), array.shape()});
}

/// A pending copy of the elements, in row-major order.
inline NodeView copy_of(const NodeView& view) { return whole(cast_node(view, view.node->dtype)); }

/// The elements side by side, in row-major order: where they are if they lie so, else a pending copy.
inline NodeView dense(const Array& array) {
  NodeView view = node_view(array);
  return view.layout.is_contiguous() ? view : copy_of(view);
}

}  // namespace curium::detail
