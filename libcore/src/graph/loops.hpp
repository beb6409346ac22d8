#pragma once

#include <vector>

#include "graph/node.hpp"

namespace curium::detail {

/// If the latest nodes repeat those before them, as the iterations of a loop do: the pending arrays that one iteration
/// hands to the next. Stored together, they compute what they share once. Otherwise, and for small arrays, none.
///
/// For `s *= exp(noise); total += s; alive &= s < cap` those are `s`, `total` and `alive`.
std::vector<NodePtr> loop_variables_beneath(Node& newest);

}  // namespace curium::detail
