#include <algorithm>
#include <array>
#include <ctime>
#include <deque>

#include "ops/io/libzip.hpp"
#include "ops/io/parsing.hpp"
#include "ops/io/zip.hpp"

namespace curium::detail {
namespace {

/// zlib's default, and so NumPy's. libzip's own, 9, is several times slower.
constexpr int deflate_level = 6;

constexpr std::size_t max_member_name_bytes = 65535;

/// The format's first day, so that the same members always make the same file.
std::time_t zip_epoch() {
  std::tm day{};
  day.tm_year = 80;
  day.tm_mday = 1;
  day.tm_isdst = -1;
  return std::mktime(&day);
}

/// libzip writes 8 KiB at a time, which this gathers.
class FileSink final : public ZipSource {
 public:
  FileSink(ReplacementFile& file, std::exception_ptr& failure) : ZipSource(failure), file_(file) {}

 private:
  std::int64_t answer(zip_source_cmd_t command, std::span<std::byte> data) override {
    switch (command) {
      case ZIP_SOURCE_SUPPORTS: return ZIP_SOURCE_SUPPORTS_WRITABLE;
      case ZIP_SOURCE_STAT: return report_size(data, 0);
      case ZIP_SOURCE_TELL_WRITE: return position_;
      case ZIP_SOURCE_WRITE: gather(data); return std::ssize(data);
      case ZIP_SOURCE_COMMIT_WRITE: flush(); return 0;
      case ZIP_SOURCE_SEEK_WRITE:
        flush();
        position_ = sought(data, position_, size_);
        file_.seek(position_);
        return 0;
      default: return 0;
    }
  }

  void gather(std::span<const std::byte> bytes) {
    constexpr std::size_t enough = std::size_t{1} << 18;
    gathered_.insert(gathered_.end(), bytes.begin(), bytes.end());
    position_ += std::ssize(bytes);
    size_ = std::max(size_, position_);
    if (gathered_.size() >= enough) flush();
  }

  void flush() {
    if (!gathered_.empty()) file_.write(gathered_);
    gathered_.clear();
  }

  ReplacementFile& file_;
  std::vector<std::byte> gathered_;
  std::int64_t position_ = 0;
  std::int64_t size_ = 0;
};

class MemberSource final : public ZipSource {
 public:
  MemberSource(const ZipMember& member, std::time_t time, std::exception_ptr& failure)
      : ZipSource(failure), member_(member), time_(time) {}

 private:
  std::int64_t answer(zip_source_cmd_t command, std::span<std::byte> data) override {
    switch (command) {
      case ZIP_SOURCE_SUPPORTS: return ZIP_SOURCE_SUPPORTS_READABLE;
      case ZIP_SOURCE_STAT: return describe(data);
      case ZIP_SOURCE_OPEN: pieces_ = member_.open(); return 0;
      case ZIP_SOURCE_READ: return read(data);
      case ZIP_SOURCE_CLOSE: pieces_ = nullptr; return 0;
      default: return 0;
    }
  }

  std::int64_t describe(std::span<std::byte> stat) const {
    auto& fields = *reinterpret_cast<zip_stat_t*>(stat.data());
    fields.mtime = time_;
    fields.valid |= ZIP_STAT_MTIME;
    return report_size(stat, member_.bytes);
  }

  std::int64_t read(std::span<std::byte> destination) {
    if (piece_.empty()) piece_ = pieces_();
    const std::size_t count = std::min(destination.size(), piece_.size());
    std::ranges::copy(piece_.first(count), destination.begin());
    piece_ = piece_.subspan(count);
    return static_cast<std::int64_t>(count);
  }

  const ZipMember& member_;
  std::time_t time_;
  ZipMember::Pieces pieces_;
  std::span<const std::byte> piece_;
};

}  // namespace

void write_zip(ReplacementFile& file, std::span<const ZipMember> members, bool compress) {
  if (members.empty()) {  // for which libzip writes nothing
    constexpr std::array<char, 22> end_of_directory{'P', 'K', 5, 6};
    file.write(std::as_bytes(std::span(end_of_directory)));
    return;
  }
  std::exception_ptr failure;
  FileSink sink(file, failure);
  std::deque<MemberSource> sources;
  ZipHandle archive(sink, ZIP_CREATE | ZIP_TRUNCATE, failure);
  const std::time_t time = zip_epoch();
  for (const ZipMember& member : members) {
    if (member.name.size() > max_member_name_bytes)
      fail<FileError>("{} is too long a name; the limit is {} bytes", quoted_name(member.name), max_member_name_bytes);
    auto source = sources.emplace_back(member, time, failure).handle();
    const std::int64_t index =
        libzip().zip_file_add(archive.get(), member.name.c_str(), source.get(), ZIP_FL_ENC_UTF_8);
    if (index >= 0) std::ignore = source.release();
    archive.check(index >= 0);
    const int method = compress ? ZIP_CM_DEFLATE : ZIP_CM_STORE;
    archive.check(libzip().zip_set_file_compression(archive.get(), index, method, compress ? deflate_level : 0) == 0);
  }
  archive.close();
}

}  // namespace curium::detail
