#include "ops/io/text_lines.hpp"

#include <algorithm>
#include <utility>

#include "curium/error.hpp"
#include "support/message.hpp"

namespace curium::detail {

TextLines::TextLines(Input& file) : file_(file) {
  refill();
  if (buffer_.starts_with("\xEF\xBB\xBF")) start_ = 3;
  if (buffer_.starts_with("\x1f\x8b")) throw FileError("it is compressed with gzip; decompress it first");
  const bool has_null_half = buffer_.size() > 1 && (buffer_[0] == '\0') != (buffer_[1] == '\0');
  if (buffer_.starts_with("\xFF\xFE") || buffer_.starts_with("\xFE\xFF") || has_null_half)
    throw FileError("it is in UTF-16; save it as UTF-8");
}

std::optional<std::string_view> TextLines::next() {
  // There is then room for the longest line, and for both bytes of its end.
  if (buffer_.size() - start_ < max_line_bytes + 2 && file_.remaining() > 0) refill();
  const std::string_view rest = std::string_view(buffer_).substr(start_);
  if (rest.empty()) return std::nullopt;
  const std::string_view line(rest.begin(),
                              std::ranges::find_if(rest, [](char letter) { return letter == '\n' || letter == '\r'; }));
  ++number_;
  if (line.size() > max_line_bytes) fail<FileError>("line {} is longer than {} bytes", number_, max_line_bytes);
  start_ += std::min(line.size() + (rest.substr(line.size()).starts_with("\r\n") ? 2 : 1), rest.size());
  return line;
}

void TextLines::refill() {
  buffer_.erase(0, std::exchange(start_, 0));
  const std::size_t kept = buffer_.size();
  buffer_.resize(kept + std::min<std::int64_t>(file_.remaining(), 4 * max_line_bytes));
  file_.read(std::as_writable_bytes(std::span(buffer_).subspan(kept)));
}

}  // namespace curium::detail
