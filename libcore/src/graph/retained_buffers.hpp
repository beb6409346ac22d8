// A pending array keeps its operands' buffers alive. `big.sum(0)` may be all that still holds `big`, and storing the
// sum then frees that.
#pragma once

#include <cstdint>

#include "graph/node.hpp"

namespace curium::detail {

/// A pending node may retain one part in so many of the device's memory.
inline constexpr std::int64_t retained_share = 8;

/// Below this, the nodes themselves take about as much as they retain.
inline constexpr std::int64_t least_retained_bytes = std::int64_t{1} << 12;

/// Stores the arrays that alone keep much larger buffers alive. It is for just after a collection, when they
/// are likely to be in use.
void release_retained_buffers(Engine& engine);

}  // namespace curium::detail
