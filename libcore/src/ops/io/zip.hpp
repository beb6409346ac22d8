// Zip archives, through libzip, which is opened at first use. A failure is a FileError that gives the cause alone.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "support/file.hpp"

namespace curium::detail {

/// It and its members' inputs are for one thread at a time.
class ZipReader {
 public:
  explicit ZipReader(const InputFile& file);
  ~ZipReader();
  ZipReader(const ZipReader&) = delete;
  ZipReader& operator=(const ZipReader&) = delete;

  /// In UTF-8.
  std::vector<std::string> member_names() const;

  /// The read that takes the last byte checks the member's checksum, and that it ends there.
  std::unique_ptr<Input> open(std::size_t member) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

struct ZipMember {
  /// Gives the next bytes, which last until the next call, or none at the end.
  using Pieces = std::function<std::span<const std::byte>()>;

  std::string name;
  std::int64_t bytes = 0;
  std::function<Pieces()> open;  ///< one member is open at a time
};

/// It uses ZIP64 where sizes or counts need that.
void write_zip(ReplacementFile& file, std::span<const ZipMember> members, bool compress);

}  // namespace curium::detail
