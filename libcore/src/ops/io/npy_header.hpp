// What precedes the elements in a .npy file: a signature, a version, a length and a Python dictionary.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "ops/io/array_header.hpp"
#include "support/file.hpp"

namespace curium::detail {

/// The most that format 1.0 can hold. Only record types, which Curium lacks, need more.
inline constexpr std::int64_t max_npy_header_bytes = 65535;

inline constexpr std::string_view npy_signature = "\x93NUMPY";

/// Leaves the file at its first element, and checks that all that remains is elements. Throws FileError with the cause.
ArrayHeader read_npy_header(Input& file);

/// For little-endian elements in row-major order. Throws TypeError if NumPy lacks the type.
std::string format_npy_header(DType dtype, const Dims& shape);

/// The whole of a file that has one short string of ASCII, as bytes or as Unicode.
std::string read_npy_text(Input& file);
std::string format_npy_text(std::string_view text);

}  // namespace curium::detail
