// Questions about an array's values that a call must answer before it returns. They wait for the device only if its
// bounds leave the answer open, and what they find is remembered until it is written to. They need an EngineGuard.
// A trace measures nothing, and so assumes the worst.
#pragma once

#include <cstdint>
#include <optional>

#include "curium/array.hpp"
#include "types/bounds.hpp"

namespace curium::detail {

/// Bounds of the elements that lie within `allowed`, or nothing if the elements do not. A float counts as its whole
/// part, and NaN as out of range.
std::optional<Bounds> bounds_within(const Array& array, const Bounds& allowed);

/// During a trace: whether its replays already hold the array to these bounds. If not, the caller must have them do so.
bool is_checked_in_replay(const Array& array, const Bounds& allowed);

/// The very least and greatest of one or more integers.
Bounds extremes_of(const Array& array);

/// The array has integers or bits.
bool has_zero(const Array& array);

}  // namespace curium::detail
