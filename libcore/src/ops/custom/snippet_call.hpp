#pragma once

#include <optional>
#include <span>
#include <vector>

#include "curium/array.hpp"
#include "ir/snippet.hpp"
#include "ops/reduce/reduction_order.hpp"

namespace curium::detail {

/// The shape that the arrays that are not raw broadcast to, if there are any. Throws unless all are on one device.
std::optional<Dims> broadcast_arguments(const Snippet& snippet, std::span<const Operand> arguments);

/// The first of them that is an array, or null.
const Array* first_array(std::span<const Operand> arguments);

// These launch a snippet at once, since it may not compile. The arguments have been checked, and the shape is not
// empty. They throw DeviceError on the CPU.

/// Gives new arrays for the outputs, unless those are among the arguments.
std::vector<Array> map_snippet(const Snippet& snippet, std::span<const Operand> arguments, Engine& engine,
                               const Dims& shape);

/// `indices` gives each point's `i`, over the shape that the inputs broadcast to.
Array reduce_snippet(const Snippet& snippet, std::span<const Operand> inputs, const Layout& indices,
                     const ReductionOrder& order, const Dims& result_shape);

}  // namespace curium::detail
