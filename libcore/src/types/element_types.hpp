// The one place that pairs each DType with the C++ type of its elements.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <type_traits>

#include "curium/dtype.hpp"
#include "curium/scalar.hpp"
#include "scalar/elements.hpp"

// clang-format off
#define CURIUM_ELEMENT_TYPES(X) \
  X(Bit, Bit) X(Int8, i8) X(Int16, i16) X(Int32, i32) X(Int64, i64) \
  X(UInt8, u8) X(UInt16, u16) X(UInt32, u32) X(UInt64, u64) \
  X(HFloat, Half) X(BFloat, BFloat) X(SFloat, f32) X(DFloat, f64) X(SComplex, c32) X(DComplex, c64)
// clang-format on

namespace curium::detail {

template <DType Type>
struct ElementTraits;

#define CURIUM_TRAITS(Name, Element)  \
  template <>                         \
  struct ElementTraits<DType::Name> { \
    using type = scalar::Element;     \
  };
CURIUM_ELEMENT_TYPES(CURIUM_TRAITS)
#undef CURIUM_TRAITS

template <DType Type>
using ElementOf = typename ElementTraits<Type>::type;

/// Calls `function.operator()<dtype>()`, with `dtype` as a compile-time constant.
template <class Function>
decltype(auto) dispatch(DType dtype, Function function) {
  switch (dtype) {
#define CURIUM_CASE(Name, Element) \
  case DType::Name: return function.template operator()<DType::Name>();
    CURIUM_ELEMENT_TYPES(CURIUM_CASE)
#undef CURIUM_CASE
  }
  __builtin_unreachable();
}

/// The element type's name in namespace `scalar`, for generated source.
constexpr std::string_view element_type_name(DType dtype) {
#define CURIUM_NAME(Name, Element) std::string_view(#Element),
  return std::array{CURIUM_ELEMENT_TYPES(CURIUM_NAME)}.at(static_cast<std::size_t>(dtype));
#undef CURIUM_NAME
}

/// The bytes that `count` elements take.
inline std::int64_t bytes_of(std::int64_t count, DType dtype) {
  return count * dispatch(dtype, []<DType Type>() { return std::int64_t{sizeof(ElementOf<Type>)}; });
}

/// One element of any type, as it lies in memory.
struct alignas(16) Element {
  std::array<std::byte, 16> bytes{};
};

/// Throws RangeError if the type cannot take the number.
Element to_element(const Scalar& number, DType dtype);
Scalar to_scalar(const Element& element, DType dtype);

}  // namespace curium::detail
