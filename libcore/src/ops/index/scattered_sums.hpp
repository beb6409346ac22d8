// The functions need an EngineGuard.
#pragma once

#include "curium/array.hpp"
#include "graph/node.hpp"

namespace curium::detail {

/// A pending copy of a flat array, into which each value has been merged at its offset. The device must take that
/// scatter as it is.
Array scattered(const Array& initial, const NodeView& offsets, const Array& values, Scatter::Collision collision);

/// The same for sums of DFloat, on any device. They are as accurate as `sum`, and they repeat.
Array scattered_sums(const Array& initial, const NodeView& offsets, const Array& addends);

}  // namespace curium::detail
