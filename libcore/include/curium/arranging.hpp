#pragma once

#include <cstdint>
#include <initializer_list>
#include <span>

#include "curium/array.hpp"

namespace curium {

/// A view that repeats the array to fill `shape`. It refuses writes, as do the views taken from it.
Array broadcast_to(const Array& array, const Dims& shape);

/// A view without those axes, whose length must be 1. With no axes, it drops every one of length 1.
Array squeeze(const Array& array, const Dims& axes = {});

/// A view in which a diagonal, `offset` above the main one, replaces two axes and comes last.
Array diagonal(const Array& array, std::int64_t offset = 0, std::int64_t row_axis = -2, std::int64_t column_axis = -1);

/// The arrays one after another along an axis, promoted to one type. Their other lengths must agree.
/// Each is computed straight into its place.
Array concatenate(std::span<const Array> arrays, std::int64_t axis = 0);

inline Array concatenate(std::initializer_list<Array> arrays, std::int64_t axis = 0) {
  return concatenate(std::span(arrays.begin(), arrays.size()), axis);
}

/// The elements moved `shift` places along an axis; those that leave one end enter at the other.
/// It fuses with what reads it.
Array roll(const Array& array, std::int64_t shift, std::int64_t axis);

/// Where new elements come from, shown for `1 2 3`. The numbers are those of the C ABI.
enum class PadMode : std::uint8_t {
  Constant,   ///< `0 0 | 1 2 3 | 0 0`
  Edge,       ///< `1 1 | 1 2 3 | 3 3`
  Reflect,    ///< `3 2 | 1 2 3 | 2 1`
  Symmetric,  ///< `2 1 | 1 2 3 | 3 2`
  Wrap,       ///< `2 3 | 1 2 3 | 1 2`
};

inline constexpr int pad_mode_count = static_cast<int>(PadMode::Wrap) + 1;

/// The array with `before[i]` and `after[i]` more elements on axis `i`. `value` is for PadMode::Constant.
Array pad(const Array& array, const Dims& before, const Dims& after, PadMode mode = PadMode::Constant,
          Scalar value = 0);

}  // namespace curium
