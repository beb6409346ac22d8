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

/// Bytes that are read once, in order, and whose number is known.
class Input {
 public:
  virtual ~Input() = default;

  /// The bytes that have not been read yet.
  virtual std::int64_t remaining() const = 0;

  /// Fills all of `destination`.
  virtual void read(std::span<std::byte> destination) = 0;
};

/// A copy shares the open file, and has a position of its own.
class InputFile final : public Input {
 public:
  explicit InputFile(const std::filesystem::path& path);

  std::int64_t remaining() const override { return end_ - position_; }
  void read(std::span<std::byte> destination) override;
  void skip(std::int64_t bytes) { position_ += bytes; }

 private:
  std::shared_ptr<std::FILE> stream_;
  std::int64_t position_ = 0;
  std::int64_t end_ = 0;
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
  /// Sets where the next write goes.
  void seek(std::int64_t position);
  void commit();

 private:
  std::filesystem::path target_;
  std::filesystem::path draft_;  ///< empty once it is committed
  OpenFile stream_;
  std::size_t unsynced_ = 0;  ///< bytes written since the disk was last set to work
};

}  // namespace curium::detail
