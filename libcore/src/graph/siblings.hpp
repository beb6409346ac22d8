// Siblings are reductions, or maps, of one shape over a common source. They share a pass, and have the bits that each
// would have alone.
#pragma once

#include <span>

#include "graph/node.hpp"

namespace curium::detail {

/// Stores the reductions beneath the node that no kernel would nest, with siblings together.
void store_siblings_beneath(Node& node);

/// Evaluates one or more nodes of one engine, with the siblings among and beneath them together.
void evaluate_together(std::span<const NodePtr> nodes);

}  // namespace curium::detail
