#pragma once

#include "graph/node.hpp"

namespace curium::detail {

/// Starts the kernels that compute a node, and stores it. If that throws, the node stays pending.
void evaluate(Node& node);

/// A new stored node with the view's elements, in row-major order.
NodePtr stored_copy(const NodeView& source);

}  // namespace curium::detail
