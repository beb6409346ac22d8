// Views through index arrays: a base and an expression of offsets, which fuses into whatever reads it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "curium/array.hpp"
#include "types/layout.hpp"

namespace curium::detail {

/// An index array's share of a view's offsets.
struct Lookup {
  Array positions;         ///< checked
  std::size_t first_axis;  ///< the view's axis that its own first one lies along
  std::int64_t stride;
  bool may_repeat;
};

/// What an index array or a mask selects along one axis of `shape`, as Int64 positions from the start.
/// Throws IndexError if any is out of range.
Array checked_positions(const Array& index, std::size_t axis, const Dims& shape);

/// The view whose elements lie where `layout` and the lookups together put them.
Array look_up(const Array& array, const Layout& layout, std::span<const Lookup> lookups);

}  // namespace curium::detail
