#pragma once

#include <complex>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <type_traits>

namespace curium {

/// The type of an array's elements, under Numo's names. The numbers are those of the C ABI.
enum class DType : std::uint8_t {
  Bit,  ///< 0 or 1, in a byte
  Int8,
  Int16,
  Int32,
  Int64,
  UInt8,
  UInt16,
  UInt32,
  UInt64,
  HFloat,    ///< IEEE binary16
  BFloat,    ///< bfloat16
  SFloat,    ///< float
  DFloat,    ///< double
  SComplex,  ///< two floats
  DComplex,  ///< two doubles
};

inline constexpr int dtype_count = static_cast<int>(DType::DComplex) + 1;

constexpr bool is_integer(DType type) { return type >= DType::Int8 && type <= DType::UInt64; }
constexpr bool is_unsigned(DType type) { return type >= DType::UInt8 && type <= DType::UInt64; }
constexpr bool is_float(DType type) { return type >= DType::HFloat && type <= DType::DFloat; }
constexpr bool is_half(DType type) { return type == DType::HFloat || type == DType::BFloat; }
constexpr bool is_complex(DType type) { return type >= DType::SComplex; }

/// The bytes that one element takes.
std::size_t size_of(DType type);

std::string_view to_string(DType type);

/// The type in which two arrays are combined, by Numo's table.
DType promote(DType a, DType b);

/// The element type that has the representation of the C++ type `T`.
template <class T>
constexpr DType dtype_of() {
  if constexpr (std::is_same_v<T, bool>) {
    return DType::Bit;
  } else if constexpr (std::is_integral_v<T>) {
    constexpr int width = (sizeof(T) >= 2 ? 1 : 0) + (sizeof(T) >= 4 ? 1 : 0) + (sizeof(T) >= 8 ? 1 : 0);
    return static_cast<DType>(static_cast<int>(std::is_signed_v<T> ? DType::Int8 : DType::UInt8) + width);
  } else if constexpr (std::is_same_v<T, float>) {
    return DType::SFloat;
  } else if constexpr (std::is_same_v<T, double>) {
    return DType::DFloat;
  } else if constexpr (std::is_same_v<T, std::complex<float>>) {
    return DType::SComplex;
  } else {
    static_assert(std::is_same_v<T, std::complex<double>>, "no element type has this representation");
    return DType::DComplex;
  }
}

}  // namespace curium
