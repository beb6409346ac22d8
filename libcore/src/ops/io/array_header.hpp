#pragma once

#include <cstdint>

#include "curium/dims.hpp"
#include "curium/dtype.hpp"
#include "curium/error.hpp"
#include "types/shape.hpp"

namespace curium::detail {

/// What a file says of an array's elements.
struct ArrayHeader {
  DType dtype = {};
  Dims shape;
  bool is_big_endian = false;
  bool is_column_major = false;
};

/// The size of the elements. Throws FileError for a shape that no array can have.
inline std::int64_t checked_bytes(const ArrayHeader& header) {
  try {
    return checked_size(header.shape) * static_cast<std::int64_t>(size_of(header.dtype));
  } catch (const ArgumentError& error) {
    throw FileError(error.what());
  }
}

}  // namespace curium::detail
