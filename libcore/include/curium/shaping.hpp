#pragma once

#include "curium/array.hpp"

namespace curium {

/// A view whose axis `i` is the array's axis `axes[i]`. With no axes, their order is reversed.
Array transpose(const Array& array, const Dims& axes = {});

/// A view of the same elements, in row-major order, under another shape. One length may be -1,
/// which stands for whatever is left.
Array reshape(const Array& array, const Dims& shape);

/// As `reshape`, but a new contiguous array.
Array reshape_copy(const Array& array, const Dims& shape);

inline Array flatten(const Array& array) { return reshape(array, {array.size()}); }

}  // namespace curium
