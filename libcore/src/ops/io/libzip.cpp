#include "ops/io/libzip.hpp"

#include <new>
#include <utility>

#include "support/required_library.hpp"

namespace curium::detail {

const Libzip& libzip() {
  static const Libzip functions{[] {
    // Debian 12 and Ubuntu 24.04 give the same library the older number.
    if (auto library = SharedLibrary::open("libzip.so.4")) return *library;
    return required_library("libzip.so.5", ".npz files need libzip (on Debian and Ubuntu, libzip4 or libzip5)");
  }()};
  return functions;
}

std::unique_ptr<zip_source_t, void (*)(zip_source_t*)> ZipSource::handle() {
  zip_source_t* const source = libzip().zip_source_function_create(callback, this, nullptr);
  if (source == nullptr) throw std::bad_alloc();
  return {source, libzip().zip_source_free};
}

zip_int64_t ZipSource::callback(void* self, void* data, zip_uint64_t length, zip_source_cmd_t command) noexcept {
  auto& source = *static_cast<ZipSource*>(self);
  if (command == ZIP_SOURCE_FREE) return 0;
  if (command == ZIP_SOURCE_ERROR) {
    static_cast<int*>(data)[0] = ZIP_ER_INTERNAL;
    static_cast<int*>(data)[1] = 0;
    return 2 * sizeof(int);
  }
  try {
    return source.answer(command, {static_cast<std::byte*>(data), length});
  } catch (...) {
    if (!source.failure_) source.failure_ = std::current_exception();
    return -1;
  }
}

std::int64_t ZipSource::report_size(std::span<std::byte> stat, std::int64_t bytes) {
  auto& fields = *reinterpret_cast<zip_stat_t*>(stat.data());
  fields.size = bytes;
  fields.valid |= ZIP_STAT_SIZE;
  return sizeof fields;
}

std::int64_t ZipSource::sought(std::span<std::byte> arguments, std::int64_t position, std::int64_t size) {
  position = libzip().zip_source_seek_compute_offset(position, size, arguments.data(), arguments.size(), nullptr);
  if (position < 0) throw FileError("the zip archive is damaged: it points outside the file");
  return position;
}

ZipHandle::ZipHandle(ZipSource& source, int flags, std::exception_ptr& failure)
    : archive_(nullptr, libzip().zip_discard), failure_(failure) {
  auto handle = source.handle();
  zip_error_t error{};
  const std::unique_ptr<zip_error_t, void (*)(zip_error_t*)> error_text(&error, libzip().zip_error_fini);
  archive_.reset(libzip().zip_open_from_source(handle.get(), flags, &error));
  if (archive_ == nullptr) {
    if (failure_) std::rethrow_exception(failure_);
    fail<FileError>("it is truncated or damaged, and does not open as .npz (libzip: {})",
                    libzip().zip_error_strerror(&error));
  }
  std::ignore = handle.release();
  failure_ = nullptr;  // libzip may have tried a false directory first
}

void ZipHandle::check(bool succeeded, zip_file_t* member) const {
  if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
  if (succeeded) return;
  if (member != nullptr) fail<FileError>("it is damaged (libzip: {})", libzip().zip_file_strerror(member));
  fail<FileError>("libzip: {}", libzip().zip_strerror(get()));
}

void ZipHandle::close() {
  const bool is_closed = libzip().zip_close(get()) == 0;
  if (is_closed) std::ignore = archive_.release();
  check(is_closed);
}

}  // namespace curium::detail
