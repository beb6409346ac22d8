// The reducers of scalar/reducers.hpp that a kernel can name.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "curium/dtype.hpp"
#include "types/promotion.hpp"

// X(name, the types it takes)
#define CURIUM_REDUCERS(X)                                                                            \
  X(Sum, true)                                                                                        \
  X(Product, type != DType::Bit)                                                                      \
  X(Mean, is_float(type) || type == DType::SComplex || type == DType::Int64 || type == DType::UInt64) \
  X(Moments, type == DType::SFloat || type == DType::DFloat)                                          \
  X(Variance, type == DType::DFloat)                                                                  \
  X(CompensatedSum, is_float(type))                                                                   \
  X(Min, !is_complex(type))                                                                           \
  X(Max, !is_complex(type))                                                                           \
  X(MinOrNan, is_float(type))                                                                         \
  X(MaxOrNan, is_float(type))                                                                         \
  X(ArgMin, !is_complex(type))                                                                        \
  X(ArgMax, !is_complex(type))                                                                        \
  X(ArgMinOrNan, is_float(type))                                                                      \
  X(ArgMaxOrNan, is_float(type))

namespace curium::detail {

#define CURIUM_ENUMERATOR(Name, condition) Name,
enum class Reducer : std::uint8_t { CURIUM_REDUCERS(CURIUM_ENUMERATOR) };
#undef CURIUM_ENUMERATOR

/// The most bytes that a reducer's State takes.
inline constexpr std::int64_t max_state_bytes = 16;

constexpr std::string_view to_string(Reducer reducer) {
#define CURIUM_NAME(Name, condition) std::string_view(#Name),
  return std::array{CURIUM_REDUCERS(CURIUM_NAME)}.at(static_cast<std::size_t>(reducer));
#undef CURIUM_NAME
}

constexpr bool accepts(Reducer reducer, DType type) {
#define CURIUM_CONDITION(Name, condition) (condition),
  return std::array{CURIUM_REDUCERS(CURIUM_CONDITION)}.at(static_cast<std::size_t>(reducer));
#undef CURIUM_CONDITION
}

/// Whether its result is a position along the reduced axes.
constexpr bool finds_position(Reducer reducer) { return reducer >= Reducer::ArgMin; }

/// Whether it accumulates floats in double precision, and so can give DFloat in place of a half type.
constexpr bool accumulates(Reducer reducer) { return reducer < Reducer::Min; }

/// The type of the result of reducing `count` elements.
constexpr DType result_type(Reducer reducer, DType input, std::int64_t count) {
  if (finds_position(reducer)) return index_type(count);
  if (reducer == Reducer::Moments) return DType::DComplex;
  if (reducer == Reducer::Mean && is_integer(input)) return DType::DFloat;
  if ((reducer != Reducer::Sum && reducer != Reducer::Product) || is_float(input) || is_complex(input)) return input;
  return is_unsigned(input) ? DType::UInt64 : DType::Int64;
}

}  // namespace curium::detail
