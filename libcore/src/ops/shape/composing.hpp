// What the functions that are composed of others share.
#pragma once

#include <string_view>
#include <vector>

#include "curium/array.hpp"
#include "curium/error.hpp"
#include "support/message.hpp"
#include "types/promotion.hpp"

namespace curium::detail {

/// Throws TypeError for Bit.
inline void check_numbers(std::string_view operation, const Array& array) {
  if (array.dtype() == DType::Bit) fail<TypeError>("{} is not defined for Bit", operation);
}

inline Array widened(const Array& array) { return array.cast(wide_type(array.dtype())); }

/// The type of a function with fractions: that of floats or complex numbers, or else DFloat.
constexpr DType inexact_type(DType dtype) { return is_inexact(dtype) ? dtype : DType::DFloat; }

/// The lengths, after as many of 1 as make up the rank.
Dims with_leading_ones(const Dims& lengths, std::size_t rank);

/// A view with another axis of length 1, before the last `trailing` ones.
Array with_axis(const Array& array, std::size_t trailing);

/// Indices that take `index` from one axis, and all of the others.
std::vector<Index> along_axis(std::size_t axis, Index index);

/// A new array of the same size. It is computed in the old shape, by strides, where a view might need a table of
/// offsets.
Array reshaped_copy(const Array& array, const Dims& shape);

/// The array itself if it has that shape, else a view if strides can give one, else a copy.
Array in_shape(const Array& array, const Dims& shape);

}  // namespace curium::detail
