// What precedes the elements in a .safetensors file: a length, and a JSON object with an entry for each array.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "curium/dims.hpp"
#include "support/file.hpp"

namespace curium::detail {

/// The format's own limit.
inline constexpr std::uint64_t max_safetensors_header_bytes = 100'000'000;

struct SafetensorsEntry {
  std::string name;
  std::string type;  ///< such as "BF16"
  Dims shape;
  std::int64_t begin = 0;  ///< in bytes from the header's end
  std::int64_t end = 0;
};

struct SafetensorsHeader {
  std::vector<SafetensorsEntry> entries;
  std::map<std::string, std::string> metadata;
};

/// Leaves the file at its first element. It checks the header's form, not its numbers. Throws FileError with the cause.
SafetensorsHeader read_safetensors_header(Input& file);

/// It is padded to a multiple of 8 bytes. Its text must be UTF-8.
std::string format_safetensors_header(const SafetensorsHeader& header);

/// It is here because the JSON library has a decoder.
bool is_utf8(const std::string& text);

}  // namespace curium::detail
