// What the readers of file headers share. A failure is a FileError that gives the cause alone.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "support/file.hpp"

namespace curium::detail {

/// Allocates only if the file has that many bytes.
std::string read_header_text(Input& file, std::uint64_t bytes);

std::uint64_t read_little_endian(Input& file, int width);
std::string little_endian(std::uint64_t value, int width);

/// The start of some of a file's text, in ASCII, for a message.
std::string excerpt(std::string_view text);

/// A name in UTF-8, quoted and shortened for a message.
std::string quoted_name(std::string_view name);

}  // namespace curium::detail
