#pragma once

#include "graph/node.hpp"

namespace curium::detail {

/// Values, and the position in a node that each goes to.
struct Scattering {
  NodeView offsets;
  NodePtr values;  ///< a new node, of the offsets' shape; floats to be added are in double precision
  Scatter::Collision collision;
};

/// A scattering with the same effect on `target` that its device can run with a repeatable result.
Scattering resolve_collisions(Scattering scattering, const NodePtr& target);

}  // namespace curium::detail
