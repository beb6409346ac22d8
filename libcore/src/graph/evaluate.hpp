#pragma once

#include "graph/node.hpp"

namespace curium::detail {

/// Starts the kernels that compute a node, and stores it. If that throws, the node stays pending.
void evaluate(Node& node);

/// A new stored node with the window's elements, in row-major order.
NodePtr stored_copy(const Window& source);

}  // namespace curium::detail
