#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "support/file.hpp"

namespace curium::detail {

/// The lines of a text file, read a piece at a time. They may end in LF, CRLF or CR.
class TextLines {
 public:
  static constexpr std::size_t max_line_bytes = 1 << 20;

  /// It skips UTF-8's byte order mark. Throws FileError for UTF-16 and for a compressed file.
  explicit TextLines(Input& file);

  /// Valid until the next call. Throws FileError for a line past the limit.
  std::optional<std::string_view> next();
  /// Of the last line given, from 1.
  std::int64_t number() const { return number_; }

 private:
  void refill();

  Input& file_;
  std::string buffer_;
  std::size_t start_ = 0;
  std::int64_t number_ = 0;
};

}  // namespace curium::detail
