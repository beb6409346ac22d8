#pragma once

#include <cstdint>
#include <optional>
#include <variant>

namespace curium {

class Array;

/// Part of an axis. As in a Ruby range, `last` is included unless `exclusive` is set, and negative
/// bounds count from the end. A missing bound is the end of the axis on that side of the walk.
struct Range {
  std::optional<std::int64_t> first = std::nullopt;
  std::optional<std::int64_t> last = std::nullopt;
  std::int64_t step = 1;
  bool exclusive = false;
};

struct NewAxis {};
struct RestAxes {};

inline constexpr Range all{};                 ///< a whole axis
inline constexpr Range reversed{.step = -1};  ///< a whole axis, backwards
inline constexpr NewAxis new_axis{};          ///< a new axis of length 1
inline constexpr RestAxes rest{};             ///< every axis that no other index takes

/// What to take from one axis. An integer takes one position and drops the axis. An array of one axis
/// takes the positions in it, or if it is of Bit, those where it is 1; several combine as an outer product.
using Index = std::variant<std::int64_t, Range, NewAxis, RestAxes, Array>;

}  // namespace curium
