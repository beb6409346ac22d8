#pragma once

#include <array>
#include <concepts>
#include <optional>
#include <span>

#include "curium/array.hpp"
#include "curium/op.hpp"

namespace curium {

/// Applies an operation to operands that are broadcast together. At least one of them must be an array.
///
/// The result has their promoted type, or `dtype` if that is given. An operand that this type cannot hold keeps its
/// value all the same: comparisons go by value, an integer result is the exact one wrapped, and an HFloat or BFloat
/// result is rounded once.
Array apply_op(Op op, std::span<const Operand> operands, std::optional<DType> dtype = std::nullopt);

/// As `apply_op`, but if the result has the type and shape of `target` it is written there, and
/// `target` is returned.
Array apply_op_inplace(Op op, std::span<const Operand> operands, const Array& target);

namespace detail {

template <class... Arguments>
concept Operands = (std::convertible_to<Arguments, Operand> && ...) && (std::same_as<Arguments, Array> || ...);

const Array& update(Op op, const Array& target, const Operand& operand);

}  // namespace detail

// One function per row of the table: `exp(x)`, `maximum(x, 0)`, `where(x > 0, x, y)`.
#define CURIUM_OP(Name, function, number, count, ...)                            \
  template <class... Arguments>                                                  \
    requires(sizeof...(Arguments) == (count) && detail::Operands<Arguments...>)  \
  Array function(const Arguments&... operands) {                                 \
    return apply_op(Op::Name, std::array<Operand, count>{Operand(operands)...}); \
  }
#include "curium/op_table.def"
#undef CURIUM_OP

#define CURIUM_OPERATOR(symbol, function)         \
  template <class A, class B>                     \
    requires detail::Operands<A, B>               \
  Array operator symbol(const A& a, const B& b) { \
    return function(a, b);                        \
  }

// `a += b` writes through `a`, keeping its type and shape.
#define CURIUM_UPDATING_OPERATOR(symbol, Name, function)                         \
  CURIUM_OPERATOR(symbol, function)                                              \
  inline Array operator symbol##=(const Array& target, const Operand& operand) { \
    return detail::update(Op::Name, target, operand);                            \
  }

CURIUM_UPDATING_OPERATOR(+, Add, add)
CURIUM_UPDATING_OPERATOR(-, Subtract, subtract)
CURIUM_UPDATING_OPERATOR(*, Multiply, multiply)
CURIUM_UPDATING_OPERATOR(/, Divide, divide)
CURIUM_UPDATING_OPERATOR(%, Modulo, modulo)
CURIUM_UPDATING_OPERATOR(&, BitAnd, bit_and)
CURIUM_UPDATING_OPERATOR(|, BitOr, bit_or)
CURIUM_UPDATING_OPERATOR(^, BitXor, bit_xor)
CURIUM_UPDATING_OPERATOR(<<, ShiftLeft, shift_left)
CURIUM_UPDATING_OPERATOR(>>, ShiftRight, shift_right)
CURIUM_OPERATOR(==, equal)
CURIUM_OPERATOR(!=, not_equal)
CURIUM_OPERATOR(<, less)
CURIUM_OPERATOR(<=, less_equal)
CURIUM_OPERATOR(>, greater)
CURIUM_OPERATOR(>=, greater_equal)
#undef CURIUM_UPDATING_OPERATOR
#undef CURIUM_OPERATOR

inline Array operator-(const Array& array) { return negate(array); }
inline Array operator~(const Array& array) { return bit_not(array); }

}  // namespace curium
