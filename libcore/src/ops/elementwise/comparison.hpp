#pragma once

// Comparisons by value, of operands that their promoted type would wrap or round. These need an engine's lock.

#include "curium/array.hpp"
#include "curium/op.hpp"

namespace curium::detail {

constexpr bool is_comparison(Op op) { return op >= Op::Equal && op <= Op::GreaterEqual; }

/// At least one operand is an array.
Array compare_by_value(Op op, const Operand& a, const Operand& b);

/// The operand's array, as a comparison with elements of `dtype` sees it: a list's floats are rounded as single ones
/// are.
Array as_compared_with(const Operand& operand, DType dtype);

/// For each of `values`, an element of `dtype` with no other between the two. Both types are real.
Array neighbours_in(DType dtype, const Array& values);

}  // namespace curium::detail
