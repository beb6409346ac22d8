// Regular files. A failure is a FileError that gives the cause alone, for the caller to put in context.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <span>

namespace curium::detail {

struct CloseStream {
  void operator()(std::FILE* stream) const { std::fclose(stream); }
};
using OpenFile = std::unique_ptr<std::FILE, CloseStream>;

/// A file that is read once from its start.
class InputFile {
 public:
  explicit InputFile(const std::filesystem::path& path);

  /// The bytes that have not been read yet.
  std::int64_t remaining() const { return remaining_; }

  /// Fills all of `destination`.
  void read(std::span<std::byte> destination);

 private:
  OpenFile stream_;
  std::int64_t remaining_ = 0;
};

/// A file that is written beside its path, and moved there only by `commit`. It takes the permissions
/// of the one that it replaces, and follows a symbolic link to it.
class ReplacementFile {
 public:
  explicit ReplacementFile(const std::filesystem::path& path);
  ~ReplacementFile();
  ReplacementFile(const ReplacementFile&) = delete;
  ReplacementFile& operator=(const ReplacementFile&) = delete;

  void write(std::span<const std::byte> bytes);
  void commit();

 private:
  std::filesystem::path target_;
  std::filesystem::path draft_;  ///< empty once it is committed
  OpenFile stream_;
};

}  // namespace curium::detail
