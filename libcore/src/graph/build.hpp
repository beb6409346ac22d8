// Makes nodes. Types and shapes have been checked; any of these may store an operand first.
#pragma once

#include <span>
#include <vector>

#include "graph/primitive.hpp"
#include "scalar/philox.hpp"

namespace curium::detail {

NodePtr stored_node(Engine& engine, DType dtype, const Dims& shape, Buffer buffer);

/// A stored node whose elements are not yet set.
NodePtr allocate_node(Engine& engine, DType dtype, const Dims& shape, PinnedMemory* pinned = nullptr);

NodePtr constant_node(Engine& engine, const Element& value, DType dtype, const Dims& shape);

/// The positions that a layout maps its elements to, as Int64.
NodeView positions(Engine& engine, const Layout& layout);

/// `dtype` is UInt32 or UInt64.
NodePtr random_node(Engine& engine, scalar::RandomStream stream, DType dtype, const Dims& shape);

NodePtr cast_node(NodeView source, DType dtype);

/// The operands have one shape and are taken.
NodePtr apply_node(Op op, std::span<NodeView> operands);

/// As that, for a step that the core adds itself.
template <class... Views>
NodeView applied(Op op, Views... operands) {
  std::array<NodeView, sizeof...(Views)> views{std::move(operands)...};
  return whole(apply_node(op, views));
}

/// An Int64 everywhere in the shape.
inline NodeView index_constant(Engine& engine, std::int64_t value, const Dims& shape) {
  return {constant_node(engine, to_element(value, DType::Int64), DType::Int64, {}), Layout::still(shape)};
}

/// Every one of `offsets`, which are Int64, is a position in `source`.
NodePtr gather_node(NodeView offsets, NodePtr source);

/// `source` has the kept axes first. `shape` may differ from theirs by axes of length 1.
NodePtr reduce_node(NodeView source, const ReduceSpec& reduction, DType dtype, const Dims& shape);

/// The routine has one output. The operands are its inputs, which have one shape, and then its memories. They are
/// taken.
NodePtr routine_node(std::shared_ptr<const ScalarRoutine> routine, std::span<NodeView> operands);

/// A node for each output.
std::vector<NodePtr> call_nodes(Primitive primitive, Engine& engine, std::span<const NodeView> operands,
                                std::vector<Output> outputs);

}  // namespace curium::detail
