// libzip's functions, and its callbacks as a class.
#pragma once

#include <zip.h>

#include <cstddef>
#include <cstdint>
#include <exception>
#include <memory>
#include <span>

#include "support/shared_library.hpp"

namespace curium::detail {

struct Libzip {
  SharedLibrary library;
  CURIUM_IMPORT(zip_close);
  CURIUM_IMPORT(zip_discard);
  CURIUM_IMPORT(zip_error_fini);
  CURIUM_IMPORT(zip_error_strerror);
  CURIUM_IMPORT(zip_fclose);
  CURIUM_IMPORT(zip_file_add);
  CURIUM_IMPORT(zip_file_strerror);
  CURIUM_IMPORT(zip_fopen_index);
  CURIUM_IMPORT(zip_fread);
  CURIUM_IMPORT(zip_get_num_entries);
  CURIUM_IMPORT(zip_open_from_source);
  CURIUM_IMPORT(zip_set_file_compression);
  CURIUM_IMPORT(zip_source_free);
  CURIUM_IMPORT(zip_source_function_create);
  CURIUM_IMPORT(zip_source_seek_compute_offset);
  CURIUM_IMPORT(zip_stat_index);
  CURIUM_IMPORT(zip_strerror);
};

/// Throws DeviceError if it is not installed.
const Libzip& libzip();

/// Where libzip reads an archive or a new member from, or writes an archive to. It must outlive the archive.
class ZipSource {
 public:
  /// An exception cannot pass through libzip, so it waits in `failure`.
  explicit ZipSource(std::exception_ptr& failure) : failure_(failure) {}
  virtual ~ZipSource() = default;
  ZipSource(const ZipSource&) = delete;
  ZipSource& operator=(const ZipSource&) = delete;

  /// For libzip to take over.
  std::unique_ptr<zip_source_t, void (*)(zip_source_t*)> handle();

 protected:
  /// Answers any command but those for errors and freeing.
  virtual std::int64_t answer(zip_source_cmd_t command, std::span<std::byte> data) = 0;

  static std::int64_t report_size(std::span<std::byte> stat, std::int64_t bytes);
  /// Where a seek command leads. Throws FileError if that is outside the size.
  static std::int64_t sought(std::span<std::byte> arguments, std::int64_t position, std::int64_t size);

 private:
  static zip_int64_t callback(void* self, void* data, zip_uint64_t length, zip_source_cmd_t command) noexcept;

  std::exception_ptr& failure_;
};

class ZipHandle {
 public:
  /// `failure` is that of its sources.
  ZipHandle(ZipSource& source, int flags, std::exception_ptr& failure);

  zip_t* get() const { return archive_.get(); }

  /// Throws what a source threw, or else a FileError with the archive's last error, or a member's.
  void check(bool succeeded, zip_file_t* member = nullptr) const;

  /// Writes the members that were added.
  void close();

 private:
  std::unique_ptr<zip_t, void (*)(zip_t*)> archive_;
  std::exception_ptr& failure_;
};

}  // namespace curium::detail
