#pragma once

#include <optional>

#include "graph/node.hpp"
#include "ops/shape/axis_group.hpp"

namespace curium::detail {

/// What is left of a reduction after a first stage.
struct LastStage {
  Window source;
  AxisGroup reduced;
};

/// Where kept and reduced axes alternate in memory and the fastest are short, a GPU's threads would read scattered
/// scraps. It then folds the slower axes first, which leaves long runs of outputs. Rows of bytes that have gaps between
/// them are likewise summed one by one first. The first results keep every bit that a single fold's states would. The
/// reducer must not be Mean.
std::optional<LastStage> fold_first_stage(const Window& source, Reducer reducer, const AxisGroup& reduced);

}  // namespace curium::detail
