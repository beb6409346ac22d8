// The rows of op_table.def as data, and what their columns mean.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "curium/op.hpp"
#include "types/promotion.hpp"

namespace curium::detail {

enum class Domain : std::uint8_t { All, Numbers, Reals, Integers, Bits, Floats, Inexact, Complexes, RealMath, Math };
enum class ResultRule : std::uint8_t { Same, Bit, Real, Complex, Int32 };
enum class Cost : std::uint8_t { Cheap, Costly };

struct OpRule {
  Op op;
  std::string_view name;
  std::size_t arity;
  Domain domain;
  ResultRule result;
  Cost cost;
};

inline constexpr std::array op_rules{
#define CURIUM_OP(Name, function, number, arity, domain, result, cost) \
  OpRule{Op::Name, #function, arity, Domain::domain, ResultRule::result, Cost::cost},
#include "curium/op_table.def"
#undef CURIUM_OP
};

inline constexpr std::size_t max_arity = 3;

constexpr const OpRule& rule_of(Op op) { return op_rules.at(static_cast<std::size_t>(op)); }

constexpr bool accepts(Domain domain, DType type) {
  switch (domain) {
    case Domain::All: return true;
    case Domain::Numbers: return type != DType::Bit;
    case Domain::Reals: return is_integer(type) || is_float(type);
    case Domain::Integers: return is_integer(type);
    case Domain::Bits: return is_integer(type) || type == DType::Bit;
    case Domain::Floats:
    case Domain::RealMath: return is_float(type);
    case Domain::Inexact:
    case Domain::Math: return is_float(type) || is_complex(type);
    case Domain::Complexes: return is_complex(type);
  }
  return false;
}

constexpr DType result_type(Op op, DType operands) {
  switch (rule_of(op).result) {
    case ResultRule::Same: break;
    case ResultRule::Bit: return DType::Bit;
    case ResultRule::Real: return real_type(operands);
    case ResultRule::Complex: return complex_type(operands);
    case ResultRule::Int32: return DType::Int32;
  }
  return operands;
}

/// `where` alone has an operand outside the common type: its mask.
constexpr bool is_mask(Op op, std::size_t operand) { return op == Op::Where && operand == 0; }

}  // namespace curium::detail
