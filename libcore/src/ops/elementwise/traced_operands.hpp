// What an operation does with a number depends on its value: see mixed_operands.hpp. With a traced number, it takes
// every way, and selects by the value on the device. The functions need an EngineGuard.
#pragma once

#include <optional>
#include <span>

#include "array/view.hpp"
#include "curium/op.hpp"

namespace curium::detail {

/// The operand of an array of one element, if a trace is active and the value differs from call to call.
std::optional<Operand> traced_number_in(const Array& array);

/// As `node_view_as`. A replay holds a traced number to the range that `to_element` does.
NodeView elements_of(const Operand& operand, DType dtype, const Dims& shape, Engine& engine);

/// The result, if one of two operands is a traced number whose value would decide how `dtype` is computed in.
std::optional<Array> apply_to_traced(Op op, std::span<const Operand> operands, DType dtype);

}  // namespace curium::detail
