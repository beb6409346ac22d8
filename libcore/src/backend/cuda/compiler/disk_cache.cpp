#include "backend/cuda/compiler/disk_cache.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <fstream>
#include <functional>
#include <random>
#include <utility>
#include <vector>

#include "support/message.hpp"
#include "support/private_folder.hpp"

namespace curium::detail::cuda {

namespace fs = std::filesystem;

namespace {

constexpr std::string_view entry_extension = ".kernel";
constexpr std::size_t digest_length = 32;

std::string digest(std::string_view bytes) {
  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  return message("{:016x}{:016x}", hash.high64, hash.low64);
}

/// It covers the recipe too, so that an entry under the wrong name is a miss.
std::string checksum(std::string_view recipe, std::string_view bytes) { return digest(digest(recipe) + digest(bytes)); }

/// The file is never open to others, whatever the umask.
bool write_new(const fs::path& path, std::string_view bytes) {
  const int file = open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
  if (file < 0) return false;
  const bool is_whole = write(file, bytes.data(), bytes.size()) == std::ssize(bytes);
  return close(file) == 0 && is_whole;
}

}  // namespace

DiskCache::DiskCache(const fs::path& folder, std::uintmax_t capacity)
    : folder_(make_private_folder(folder).value_or("")), capacity_(capacity) {}

fs::path DiskCache::path_of(std::string_view recipe) const { return folder_ / digest(recipe).append(entry_extension); }

std::optional<std::string> DiskCache::find(std::string_view recipe) const {
  const fs::path path = path_of(recipe);
  if (folder_.empty() || !is_private_file(path)) return std::nullopt;
  std::error_code failure;
  const std::uintmax_t size = fs::file_size(path, failure);
  if (failure || size < digest_length || size > capacity_) return std::nullopt;

  std::string entry(size, '\0');
  std::ifstream(path, std::ios::binary).read(entry.data(), static_cast<std::streamsize>(size));
  std::string bytes = entry.substr(digest_length);
  if (!entry.starts_with(checksum(recipe, bytes))) return std::nullopt;
  fs::last_write_time(path, fs::file_time_type::clock::now(), failure);
  return bytes;
}

void DiskCache::save(std::string_view recipe, std::string_view bytes) const {
  if (folder_.empty()) return;
  // A draft that a crash leaves behind is pruned like any entry.
  const fs::path draft = path_of(message("{} {}", getpid(), std::random_device()()));
  const fs::path entry = path_of(recipe);
  std::error_code ignored;
  if (write_new(draft, checksum(recipe, bytes).append(bytes))) fs::rename(draft, entry, ignored);
  fs::remove(draft, ignored);
  prune();
}

void DiskCache::prune() const {
  std::error_code failure;
  std::vector<std::pair<fs::file_time_type, fs::path>> entries;
  for (fs::directory_iterator entry(folder_, failure); entry != fs::directory_iterator(); entry.increment(failure)) {
    if (entry->path().extension() == entry_extension)
      entries.emplace_back(entry->last_write_time(failure), entry->path());
  }
  std::ranges::sort(entries, std::greater());
  std::uintmax_t total = 0;
  for (const auto& [used, path] : entries) {
    const std::uintmax_t size = fs::file_size(path, failure);
    total += failure ? 0 : size;
    if (total > capacity_) fs::remove(path, failure);
  }
}

}  // namespace curium::detail::cuda
