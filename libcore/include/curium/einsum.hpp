#pragma once

#include <initializer_list>
#include <span>
#include <string_view>

#include "curium/array.hpp"
#include "curium/dot.hpp"

namespace curium {

/// Sums products of up to 64 operands, as NumPy's subscripts say: `einsum("...ij,...jk->...ik", {a, b})`.
///
/// It contracts them in pairs, in the order that takes the least arithmetic; for more than 8, in a greedy one.
/// The result is a new array of the promoted type, as that of `dot` is. Throws ArgumentError for the subscripts,
/// ShapeError for lengths that differ, and TypeError if every operand is of Bit.
Array einsum(std::string_view subscripts, std::span<const Array> operands, Precision precision = Precision::Full);

inline Array einsum(std::string_view subscripts, std::initializer_list<Array> operands,
                    Precision precision = Precision::Full) {
  return einsum(subscripts, std::span(operands.begin(), operands.size()), precision);
}

}  // namespace curium
