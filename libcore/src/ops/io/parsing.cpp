#include "ops/io/parsing.hpp"

#include <algorithm>
#include <utility>

#include "curium/error.hpp"

namespace curium::detail {
namespace {

std::string shortened(std::string_view text, std::size_t limit, unsigned char last_shown) {
  std::string shown(text.substr(0, limit));
  std::ranges::replace_if(shown, [&](unsigned char letter) { return letter < ' ' || letter > last_shown; }, '?');
  return text.size() > limit ? shown + "..." : shown;
}

}  // namespace

std::string read_header_text(Input& file, std::uint64_t bytes) {
  if (std::cmp_greater(bytes, file.remaining())) throw FileError("it is truncated, within its header");
  std::string text(bytes, '\0');
  file.read(std::as_writable_bytes(std::span(text)));
  return text;
}

std::uint64_t read_little_endian(Input& file, int width) {
  std::uint64_t value = 0;
  const std::string bytes = read_header_text(file, width);
  for (int i = 0; i < width; ++i) value |= std::uint64_t{static_cast<unsigned char>(bytes[i])} << (8 * i);
  return value;
}

std::string little_endian(std::uint64_t value, int width) {
  std::string bytes;
  for (int i = 0; i < width; ++i) bytes += static_cast<char>(value >> (8 * i));
  return bytes;
}

std::string excerpt(std::string_view text) {
  return shortened(text.substr(0, text.find_last_not_of(" \n") + 1), 60, '~');
}

std::string quoted_name(std::string_view name) { return '"' + shortened(name, 200, 0xff) + '"'; }

}  // namespace curium::detail
