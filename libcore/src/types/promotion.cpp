#include "types/promotion.hpp"

#include <algorithm>
#include <utility>

namespace curium {
namespace {

DType signed_type(DType type) {
  constexpr int distance = static_cast<int>(DType::UInt8) - static_cast<int>(DType::Int8);
  return static_cast<DType>(static_cast<int>(type) - distance);
}

/// Numo takes the signed type of the greater width, except that Int8 widens past its partner.
DType promote_mixed_signs(DType with_sign, DType without_sign) {
  if (with_sign == DType::Int8 && without_sign == DType::UInt16) return DType::Int32;
  if (with_sign == DType::Int8 && without_sign == DType::UInt32) return DType::Int64;
  return std::max(with_sign, signed_type(without_sign));
}

}  // namespace

DType promote(DType a, DType b) {
  if (a > b) std::swap(a, b);
  if (is_integer(a) && !is_unsigned(a) && is_unsigned(b)) return promote_mixed_signs(a, b);
  if (a == DType::HFloat && b == DType::BFloat) return DType::SFloat;
  if (a == DType::DFloat && b == DType::SComplex) return DType::DComplex;
  return b;
}

DType detail::promote(DType type, const Scalar& number) {
  if (number.is_integer()) return type;
  return promote_by_kind(type, number.is_complex() ? DType::DComplex : DType::DFloat);
}

DType detail::promote_by_kind(DType type, DType listed) {
  if (is_complex(listed)) return complex_type(type);
  return is_float(listed) && !is_inexact(type) ? DType::DFloat : type;
}

}  // namespace curium
