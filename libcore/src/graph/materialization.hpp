// Which pending nodes are stored although nobody asked for them.
//
// A reference count cannot tell a dead temporary from a live array under a garbage collector, so
// these rules store only what is provably in use. They change memory use and kernels, never a value.
#pragma once

#include "graph/node.hpp"

namespace curium::detail {

/// Whether CURIUM_EAGER asks for every node to be evaluated alone.
bool is_eager();

/// Pending calls add nothing to a kernel, but deepen the graph and retain memory as any node does.
bool has_too_many_calls(const CostEstimate& cost, Engine& engine);

/// Stores those operands of a new node that should not be fused into it, and sets its cost estimate.
/// This is what bounds the size of a kernel and the depth of the graph.
void apply_fusion_limits(Node& node);

}  // namespace curium::detail
