#pragma once

#include "graph/node.hpp"

namespace curium::detail {

/// Submits the commands that compute a node, and stores it. If that throws, the node stays pending.
void evaluate(Node& node);

/// As `evaluate`, but the node stays pending if memory runs out.
void store_if_room(Node& node);

/// Evaluates the pending calls that a node stands on. No kernel could fuse them, so that is never work wasted.
/// A map can read the pieces of a join, so the topmost of those may be left to its plan.
void store_calls_beneath(Node& node, bool spares_joins = true);

/// A new stored node with the view's elements, in row-major order.
NodePtr stored_copy(const NodeView& source);

}  // namespace curium::detail
