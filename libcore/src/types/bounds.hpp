// What is known of an array's integers without looking at them.
#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <span>

#include "curium/op.hpp"
#include "types/element_types.hpp"

namespace curium::detail {

struct Bounds {
  /// It holds the elements of every integer type, and their sums.
  __extension__ using Integer = __int128;

  Integer least;
  Integer greatest;
  bool may_be_zero = least <= 0 && greatest >= 0;

  /// All that an integer type or Bit holds.
  static Bounds of(DType dtype);
  /// The least and the greatest of one or more integers, which may be at any alignment.
  static Bounds of(std::span<const std::byte> elements, DType dtype);

  bool lies_within(const Bounds& other) const { return least >= other.least && greatest <= other.greatest; }

  friend Bounds operator|(const Bounds& a, const Bounds& b) {
    return {std::min(a.least, b.least), std::max(a.greatest, b.greatest), a.may_be_zero || b.may_be_zero};
  }
  friend Bounds operator&(const Bounds& a, const Bounds& b) {
    Bounds both{std::max(a.least, b.least), std::min(a.greatest, b.greatest)};
    both.may_be_zero &= a.may_be_zero && b.may_be_zero;
    return both;
  }
};

/// Of an operation's exact result, before it wraps. Each operand's lie within its type's.
std::optional<Bounds> bounds_of(Op op, std::span<const Bounds> operands);

}  // namespace curium::detail
