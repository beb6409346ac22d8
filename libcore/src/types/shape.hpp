// Checks on the shapes and axes that callers give. `operation` names the call in an error.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "curium/dims.hpp"

namespace curium::detail {

/// The number of elements. Throws ArgumentError for a negative length, too many axes, or a size
/// that overflows.
std::int64_t checked_size(const Dims& shape);

/// The axis counted from 0. Throws DimensionError if it is not one of `rank`.
std::size_t checked_axis(std::string_view operation, std::int64_t axis, std::size_t rank);

/// The shape that both broadcast to. Throws ShapeError if there is none.
Dims broadcast_shapes(std::string_view operation, const Dims& a, const Dims& b);

/// Whether `source` can fill `target`, by broadcasting or by dropping leading axes of length 1.
bool fills(const Dims& source, const Dims& target);

}  // namespace curium::detail
