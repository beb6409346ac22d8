#pragma once

#include <span>

#include "graph/node.hpp"

namespace curium::detail {

/// Whether the node is pending, and its kernel would be a map that nests no reduction.
bool is_plain_map(const Node& node);

/// Evaluates plain maps of one shape in one pass, or if they read joins, in one for each region that those mark out.
void store_maps(std::span<const NodePtr> nodes);

}  // namespace curium::detail
