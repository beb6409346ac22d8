// What a parameter of a user's kernel takes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "curium/dtype.hpp"

namespace curium::detail {

struct Parameter {
  enum class Kind : std::uint8_t {
    Number,
    Pointer,
    Record,        ///< a struct or a vector, by value
    LocalPointer,  ///< to OpenCL's local memory
    Unknown,       ///< only its size is known, and perhaps that it is no float
  };

  Kind kind = Kind::Unknown;
  std::string type;  ///< as messages show it
  std::size_t size = 0;
  /// The type of a number, of a vector's lanes, or of those pointed to. For Unknown, an integer type.
  std::optional<DType> element = std::nullopt;
  /// Another type of array with the same memory, such as SComplex for `float2`.
  std::optional<DType> alternative = std::nullopt;
  /// What the address in a pointer must be a multiple of.
  std::size_t alignment = 1;
  bool is_const = false;

  bool may_write() const { return !is_const && (kind == Kind::Pointer || (kind == Kind::Unknown && size == 8)); }
};

/// From a type as the C++ demangler or an OpenCL runtime spells it. It is Unknown unless the type is built in,
/// or a pointer. If `size` is 0, a built-in type takes the size that it has in OpenCL.
Parameter parameter_of(std::string_view type, std::size_t size);

}  // namespace curium::detail
