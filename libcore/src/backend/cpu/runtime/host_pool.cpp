#include "backend/cpu/runtime/host_pool.hpp"

#include <malloc.h>
#include <sys/mman.h>

#include <algorithm>
#include <iterator>
#include <new>

#include "support/integers.hpp"

namespace curium::detail::cpu {
namespace {

constexpr std::int64_t least_mapped_bytes = std::int64_t{1} << 17;

/// Spare buffers may take this much, or thrice as much as those in use: one collection in a loop frees up to that.
constexpr std::int64_t spare_allowance = std::int64_t{512} << 20;

std::byte* map(std::int64_t bytes) {
  void* const data = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (data == MAP_FAILED) return nullptr;
  madvise(data, bytes, MADV_HUGEPAGE);
  return static_cast<std::byte*>(data);
}

}  // namespace

std::byte* HostPool::allocate(std::int64_t bytes) {
  const bool is_small = bytes < least_mapped_bytes;
  const std::int64_t size = is_small ? bytes : size_class(bytes);
  used_bytes_ += size;
  std::byte* data = is_small ? small_.allocate(size) : take_spare(size);
  // Spare buffers of other sizes must not pile up.
  trim_to(data != nullptr ? spare_bytes_ : std::max(spare_allowance, spare_bytes_ - size));
  if (data == nullptr && !is_small) data = map(size);
  if (data == nullptr) {
    trim_to(0);
    data = is_small ? small_.allocate(size) : map(size);
  }
  if (data == nullptr) used_bytes_ -= size;
  return data;
}

void HostPool::release() {
  trim_to(0);
  small_.free_idle();
  malloc_trim(0);
}

void HostPool::deallocate(std::byte* data, std::int64_t bytes) noexcept {
  const bool is_small = bytes < least_mapped_bytes;
  const std::int64_t size = is_small ? bytes : size_class(bytes);
  used_bytes_ -= size;
  if (is_small) return small_.deallocate(data, size);
  try {
    spare_.push_back({data, size});
    spare_bytes_ += size;
  } catch (const std::bad_alloc&) {
    munmap(data, size);
  }
  trim_to(std::max(spare_allowance, 3 * used_bytes_));
}

std::byte* HostPool::take_spare(std::int64_t bytes) {
  const auto newest = std::ranges::find(spare_.rbegin(), spare_.rend(), bytes, &Mapping::bytes);
  if (newest == spare_.rend()) return nullptr;
  std::byte* const data = newest->data;
  spare_.erase(std::next(newest).base());
  spare_bytes_ -= bytes;
  return data;
}

void HostPool::trim_to(std::int64_t bytes) {
  // The rest of the process needs some of what the limit leaves.
  bytes = std::min(bytes, std::max<std::int64_t>(limit_ - used_bytes_, 0) / 2);
  for (; spare_bytes_ > bytes; spare_.pop_front()) {
    munmap(spare_.front().data, spare_.front().bytes);
    spare_bytes_ -= spare_.front().bytes;
  }
}

}  // namespace curium::detail::cpu
