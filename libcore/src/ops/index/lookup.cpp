#include "ops/index/lookup.hpp"

#include <algorithm>

#include "array/view.hpp"
#include "curium/elementwise.hpp"
#include "curium/error.hpp"
#include "curium/reductions.hpp"
#include "curium/selection.hpp"
#include "curium/shaping.hpp"
#include "graph/build.hpp"
#include "graph/engine_guard.hpp"
#include "support/message.hpp"

namespace curium::detail {

Array checked_positions(const Array& index, std::size_t axis, const Dims& shape) {
  const std::int64_t length = shape[axis];
  if (index.dtype() == DType::Bit) {
    if (index.size() == length) return nonzero(index).cast(DType::Int64);
    fail<IndexError>("a mask of {} elements does not fit axis {} of shape {}", index.size(), axis, shape);
  }

  // A cast would take NaN for position 0.
  if (is_float(index.dtype()) && any_of(~is_finite(index)).item<bool>())
    fail<IndexError>("an index for axis {} of shape {} is NaN or infinite", axis, shape);

  // A cast for each use, since one that the check had computed would be stored.
  const auto positions = [&] { return index.cast(DType::Int64); };
  // The cast makes the upper half of UInt64 negative, where it must not count from the end.
  const std::int64_t least = is_unsigned(index.dtype()) ? 0 : -length;
  if (any_of((positions() < least) | (positions() >= length)).item<bool>()) {
    const auto refuse = [&](auto position) {
      fail<IndexError>("index {} is out of range for axis {} of shape {}", position, axis, shape);
    };
    if (is_unsigned(index.dtype())) refuse(max(index).item<std::uint64_t>());
    const auto highest = max(positions()).item<std::int64_t>();
    refuse(highest >= length ? highest : min(positions()).item<std::int64_t>());
  }
  const Array given = positions();
  return where(given < 0, given + length, given);
}

Array look_up(const Array& array, const Layout& layout, std::span<const Lookup> lookups) {
  const EngineGuard guard(engine_of(array));
  Array offsets = array_of(cast_node(positions(engine_of(array), layout), DType::Int64));
  for (const Lookup& lookup : lookups) {
    Dims shape = Dims::filled(layout.rank(), 1);
    std::ranges::copy(lookup.positions.shape(), shape.begin() + lookup.first_axis);
    offsets = offsets + reshape(lookup.positions, shape) * lookup.stride;
  }
  return with_positions(array, cast_node(node_view(offsets), DType::Int64),
                        std::ranges::any_of(lookups, &Lookup::may_repeat));
}

}  // namespace curium::detail
