#pragma once

// Operations on an operand that the result's type does not hold, such as the 300 of `UInt8[200] / 300`. Converting it
// first would change the result, so they are built from operations in other types, and converted at the end.

#include <optional>
#include <span>

#include "curium/array.hpp"
#include "curium/op.hpp"

namespace curium::detail {

/// Whether the operand means the same to every operation once it is converted to `dtype`.
bool converts_safely(const Operand& operand, DType dtype);

/// The type in which an array of `dtype` is combined with the operand.
DType type_beside(DType dtype, const Operand& operand);

/// As `Array::cast`, for a number of any size too.
Array cast_operand(const Operand& operand, DType dtype, Device device);

/// The result, in a type and a shape that the caller converts and broadcasts; or nothing, if converting the operands to
/// `dtype` gives it. It needs the engine's lock.
std::optional<Array> apply_to_mixed(Op op, std::span<const Operand> operands, DType dtype, Device device);

/// Whether the operation only picks, or copies bits from, an operand, which it may as well round first.
bool selects(Op op);

}  // namespace curium::detail
