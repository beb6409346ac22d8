// What precedes the elements in a .npy file: a signature, a version, a length and a Python dictionary.
#pragma once

#include <cstdint>
#include <string>

#include "curium/dims.hpp"
#include "curium/dtype.hpp"
#include "support/file.hpp"

namespace curium::detail {

/// The most that format 1.0 can hold. Only record types, which Curium lacks, need more.
inline constexpr std::int64_t max_npy_header_bytes = 65535;

struct NpyHeader {
  DType dtype = {};
  Dims shape;
  bool is_big_endian = false;
  bool is_column_major = false;
};

/// Leaves the file at its first element. Throws FileError with the cause.
NpyHeader read_npy_header(InputFile& file);

/// For little-endian elements in row-major order. Throws TypeError if NumPy lacks the type.
std::string format_npy_header(DType dtype, const Dims& shape);

}  // namespace curium::detail
