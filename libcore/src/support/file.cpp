#include "support/file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <random>
#include <system_error>

#include "curium/error.hpp"
#include "support/message.hpp"

namespace curium::detail {
namespace {

void check(bool succeeded) {
  if (!succeeded) throw FileError(std::generic_category().message(errno));
}

/// A pipe has no size to hold a header against, and a device must not be renamed over.
void check_regular(const struct stat& status) {
  if (S_ISDIR(status.st_mode)) throw FileError("it is a directory");
  if (!S_ISREG(status.st_mode)) throw FileError("it is not a regular file");
}

}  // namespace

InputFile::InputFile(const std::filesystem::path& path) {
  struct stat status = {};
  check(stat(path.c_str(), &status) == 0);
  check_regular(status);  // before opening, which would wait for a pipe's writer
  stream_ = OpenFile(std::fopen(path.c_str(), "rbe"));
  check(stream_ != nullptr && fstat(fileno(stream_.get()), &status) == 0);
  end_ = status.st_size;
}

void InputFile::read(std::span<std::byte> destination) {
  while (!destination.empty()) {
    const ssize_t count = pread(fileno(stream_.get()), destination.data(), destination.size(), position_);
    if (count < 0 && errno == EINTR) continue;
    check(count >= 0);
    if (count == 0) throw FileError("it is truncated");
    position_ += count;
    destination = destination.subspan(count);
  }
}

ReplacementFile::ReplacementFile(const std::filesystem::path& path) {
  std::error_code error;
  target_ = std::filesystem::weakly_canonical(path, error);
  // That leaves a link whose file is yet to be made.
  constexpr int most_links = 40;  // as in Linux
  std::error_code missing;
  for (int links = 0; !error && std::filesystem::is_symlink(target_, missing); ++links) {
    if (links == most_links) throw FileError(std::make_error_code(std::errc::too_many_symbolic_link_levels).message());
    const std::filesystem::path next = target_.parent_path() / std::filesystem::read_symlink(target_, error);
    if (!error) target_ = std::filesystem::weakly_canonical(next, error);
  }
  if (error) throw FileError(error.message());

  struct stat old = {};
  const bool replaces = stat(target_.c_str(), &old) == 0;
  if (replaces) {
    check_regular(old);
    check(access(target_.c_str(), W_OK) == 0);  // which a rename would not ask
  }

  std::random_device random;
  draft_ = target_.parent_path() / message(".curium-{:08x}{:08x}.tmp", random(), random());
  stream_.reset(std::fopen(draft_.c_str(), "wbxe"));
  check(stream_ != nullptr);
  if (replaces) fchmod(fileno(stream_.get()), old.st_mode & ACCESSPERMS);  // some file systems have no modes
}

ReplacementFile::~ReplacementFile() {
  if (!draft_.empty()) unlink(draft_.c_str());
}

void ReplacementFile::write(std::span<const std::byte> bytes) {
  // Flushed, so that a child forked meanwhile has nothing to write again when it exits.
  check(std::fwrite(bytes.data(), 1, bytes.size(), stream_.get()) == bytes.size() && std::fflush(stream_.get()) == 0);

  // The disk then works while the rest is written, and not only in `commit`, which reports any failure.
  constexpr std::size_t writeback_bytes = std::size_t{16} << 20;
  unsynced_ += bytes.size();
  if (unsynced_ < writeback_bytes) return;
  sync_file_range(fileno(stream_.get()), 0, 0, SYNC_FILE_RANGE_WRITE);
  unsynced_ = 0;
}

void ReplacementFile::seek(std::int64_t position) { check(fseeko(stream_.get(), position, SEEK_SET) == 0); }

void ReplacementFile::commit() {
  check(fsync(fileno(stream_.get())) == 0);
  check(std::rename(draft_.c_str(), target_.c_str()) == 0);
  draft_.clear();
}

}  // namespace curium::detail
