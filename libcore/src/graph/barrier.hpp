// The write barrier: the one way to change a stored node, which no pending reader may notice.
#pragma once

#include <optional>
#include <vector>

#include "graph/node.hpp"

namespace curium::detail {

/// The elements of a stored node that a write replaces.
struct Destination {
  NodePtr node;
  Layout layout;                    ///< unused if there are offsets
  std::optional<NodeView> offsets;  ///< the position of each element, if strides cannot give it
  Scatter::Collision collision = Scatter::Collision::Harmless;
};

/// The source, and the nodes under it that nothing else refers to and that it reads element for element.
std::vector<const Node*> private_nodes(const Node& source);

/// Writes `source`, a new node that nothing else refers to, and returns the node that now holds the
/// array's elements: the destination's own, or a fresh one if that was cheaper than saving what its
/// readers see. If it throws, no value has changed.
NodePtr write_through_barrier(const Destination& destination, const NodePtr& source);

/// For a write that is no kernel of the planner's. Returns a node with all of the elements, of which the
/// destination's have no reader: its own, or a fresh one. If it throws, no value has changed.
NodePtr open_for_writing(const Destination& destination);

}  // namespace curium::detail
