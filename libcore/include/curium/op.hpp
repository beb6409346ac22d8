#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace curium {

/// An element-wise operation: a row of op_table.def.
enum class Op : std::uint8_t {
#define CURIUM_OP(Name, function, number, ...) Name = (number),
#include "curium/op_table.def"
#undef CURIUM_OP
};

/// How many operations there are. Their numbers run from 0 without a gap.
int op_count();
std::string_view to_string(Op op);
std::size_t arity(Op op);
/// Whether it is a maths function, which takes integers as DFloat.
bool is_math(Op op);

}  // namespace curium
