#pragma once

#include "curium/dtype.hpp"
#include "curium/scalar.hpp"

namespace curium::detail {

constexpr bool is_inexact(DType type) { return is_float(type) || is_complex(type); }

/// The type that a half type computes in; any other inexact type is its own.
inline DType wide_type(DType type) { return promote(type, DType::SFloat); }

/// The type of a complex type's parts; any other type is its own.
constexpr DType real_type(DType type) {
  if (type == DType::SComplex) return DType::SFloat;
  return type == DType::DComplex ? DType::DFloat : type;
}

/// The complex type that holds a real type's values.
constexpr DType complex_type(DType type) {
  return type == DType::SComplex || (is_float(type) && type != DType::DFloat) ? DType::SComplex : DType::DComplex;
}

/// The type in which an array is combined with a number.
DType promote(DType type, const Scalar& number);

/// The same for a list of numbers, which has the type `listed`.
DType promote_by_kind(DType type, DType listed);

/// The type of results that count up to `limit`: Int32 if that holds it, else Int64.
constexpr DType index_type(std::int64_t limit) { return limit <= INT32_MAX ? DType::Int32 : DType::Int64; }

}  // namespace curium::detail
