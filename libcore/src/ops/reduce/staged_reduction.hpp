#pragma once

#include <optional>

#include "graph/node.hpp"
#include "ops/shape/axis_group.hpp"

namespace curium::detail {

/// What is left of a reduction after a first stage.
struct LastStage {
  NodeView source;
  AxisGroup reduced;
};

/// Where kept and reduced axes alternate in memory and the fastest are short, a GPU's threads would read scattered
/// scraps. It then reduces the slower axes first, which leaves long runs of outputs. Rows of bytes that have gaps
/// between them are likewise summed one by one first. The first results keep every bit that a single reduction's states
/// would. The reducer must not be Mean.
std::optional<LastStage> reduce_first_stage(const NodeView& source, Reducer reducer, const AxisGroup& reduced);

}  // namespace curium::detail
