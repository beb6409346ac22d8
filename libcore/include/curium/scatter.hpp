#pragma once

#include <initializer_list>
#include <span>

#include "curium/array.hpp"

namespace curium {

/// A view of the points whose coordinates the indices give, one index for each axis. They are arrays of
/// one shape, which the view has, or ranges.
Array at(const Array& array, std::span<const Index> indices);

inline Array at(const Array& array, std::initializer_list<Index> indices) {
  return at(array, std::span(indices.begin(), indices.size()));
}

/// Writes `values`, broadcast, over the elements that `take_along_axis` would read. Where an index repeats in a line,
/// the last write wins.
void put_along_axis(const Array& target, const Array& indices, const Operand& values, std::int64_t axis = -1);

/// Adds `values`, broadcast, to `target[indices]`. An element that is selected several times gets every one of its
/// values, as accurately as from `sum`, and is converted to its type once. The result repeats on one device.
void scatter_add(const Array& target, std::span<const Index> indices, const Operand& values);

inline void scatter_add(const Array& target, std::initializer_list<Index> indices, const Operand& values) {
  scatter_add(target, std::span(indices.begin(), indices.size()), values);
}

/// Each element of `target[indices]` becomes the least of itself and its values. As `min` does, it skips NaN.
void scatter_min(const Array& target, std::span<const Index> indices, const Operand& values);

/// Likewise, the greatest.
void scatter_max(const Array& target, std::span<const Index> indices, const Operand& values);

}  // namespace curium
