#include <algorithm>

#include "ops/io/libzip.hpp"
#include "ops/io/zip.hpp"

namespace curium::detail {
namespace {

/// Deflate spends at least two bits on a run of 258 bytes.
constexpr std::uint64_t greatest_deflate_ratio = 1032;

class FileSource final : public ZipSource {
 public:
  FileSource(const InputFile& file, std::exception_ptr& failure) : ZipSource(failure), whole_(file), rest_(file) {}

 private:
  std::int64_t answer(zip_source_cmd_t command, std::span<std::byte> data) override {
    const std::int64_t position = whole_.remaining() - rest_.remaining();
    switch (command) {
      case ZIP_SOURCE_SUPPORTS: return ZIP_SOURCE_SUPPORTS_SEEKABLE;
      case ZIP_SOURCE_STAT: return report_size(data, whole_.remaining());
      case ZIP_SOURCE_TELL: return position;
      case ZIP_SOURCE_SEEK: rest_.skip(sought(data, position, whole_.remaining()) - position); return 0;
      case ZIP_SOURCE_READ:
        data = data.first(std::min(std::ssize(data), rest_.remaining()));
        rest_.read(data);
        return std::ssize(data);
      default: return 0;
    }
  }

  InputFile whole_;
  InputFile rest_;
};

class MemberInput final : public Input {
 public:
  MemberInput(const ZipHandle& archive, std::size_t member, std::int64_t bytes)
      : archive_(archive),
        file_(libzip().zip_fopen_index(archive.get(), member, 0), libzip().zip_fclose),
        declared_(bytes),
        remaining_(bytes) {
    archive_.check(file_ != nullptr);
  }

  std::int64_t remaining() const override { return remaining_; }

  void read(std::span<std::byte> destination) override {
    while (!destination.empty()) {
      const std::int64_t count = read_some(destination);
      if (count == 0) fail<FileError>("it is truncated: it ends before the {} bytes that it declares", declared_);
      destination = destination.subspan(count);
      remaining_ -= count;
    }
    std::byte extra{};
    if (remaining_ == 0 && read_some({&extra, 1}) > 0)
      fail<FileError>("it expands past the {} bytes that it declares", declared_);
  }

 private:
  std::int64_t read_some(std::span<std::byte> destination) {
    constexpr std::size_t cached_bytes = std::size_t{1} << 18;  // so that the checksum finds them in L2
    const std::int64_t count =
        libzip().zip_fread(file_.get(), destination.data(), std::min(destination.size(), cached_bytes));
    archive_.check(count >= 0, file_.get());
    return count;
  }

  const ZipHandle& archive_;
  std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> file_;
  std::int64_t declared_;
  std::int64_t remaining_;
};

}  // namespace

struct ZipReader::State {
  explicit State(const InputFile& file)
      : source(std::make_unique<FileSource>(file, failure)), archive(*source, ZIP_RDONLY, failure) {}

  std::exception_ptr failure;
  std::unique_ptr<ZipSource> source;
  ZipHandle archive;
  std::vector<zip_stat_t> members;
};

ZipReader::ZipReader(const InputFile& file) : state_(std::make_unique<State>(file)) {
  zip_t* const archive = state_->archive.get();
  std::uint64_t unclaimed = file.remaining();
  for (std::int64_t index = 0; index < libzip().zip_get_num_entries(archive, 0); ++index) {
    zip_stat_t& member = state_->members.emplace_back();
    state_->archive.check(libzip().zip_stat_index(archive, index, 0, &member) == 0);
    if (member.comp_size > unclaimed) throw FileError("its members overlap, or declare more bytes than the file has");
    unclaimed -= member.comp_size;
  }
}

ZipReader::~ZipReader() = default;

std::vector<std::string> ZipReader::member_names() const {
  std::vector<std::string> names(state_->members.size());
  std::ranges::transform(state_->members, names.begin(), &zip_stat_t::name);
  return names;
}

std::unique_ptr<Input> ZipReader::open(std::size_t member) const {
  const zip_stat_t& stat = state_->members[member];
  if (stat.encryption_method != ZIP_EM_NONE) throw FileError("it is encrypted");
  if (stat.comp_method != ZIP_CM_STORE && stat.comp_method != ZIP_CM_DEFLATE)
    fail<FileError>("it is compressed by zip's method {}; only Deflate, which NumPy writes, is read", stat.comp_method);
  if (stat.size > stat.comp_size * (stat.comp_method == ZIP_CM_STORE ? 1 : greatest_deflate_ratio))
    fail<FileError>("it declares {} bytes, more than its {} in the archive can hold", stat.size, stat.comp_size);
  return std::make_unique<MemberInput>(state_->archive, member, stat.size);
}

}  // namespace curium::detail
