#include "backend/cpu/host_pool.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <bit>
#include <iterator>
#include <new>

#include "support/integers.hpp"

namespace curium::detail::cpu {
namespace {

constexpr std::int64_t least_mapped_bytes = std::int64_t{1} << 17;

/// Spare blocks may take this much, or thrice as much as those in use: one collection in a loop frees up to that.
constexpr std::int64_t spare_allowance = std::int64_t{512} << 20;

/// Eight sizes to each doubling, so that similar requests share blocks.
std::int64_t size_class(std::int64_t bytes) {
  return round_up(bytes, static_cast<std::int64_t>(std::bit_floor(static_cast<std::uint64_t>(bytes)) / 8));
}

std::byte* map(std::int64_t bytes) {
  void* const data = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (data == MAP_FAILED) return nullptr;
  madvise(data, bytes, MADV_HUGEPAGE);
  return static_cast<std::byte*>(data);
}

}  // namespace

std::byte* HostPool::allocate(std::int64_t bytes) {
  if (bytes < least_mapped_bytes) return small_.allocate(bytes);
  const std::int64_t size = size_class(bytes);
  std::byte* data = take_spare(size);
  if (data == nullptr) {
    trim_to(std::max(spare_allowance, spare_bytes_ - size));  // so that spare blocks of other sizes do not pile up
    data = map(size);
  }
  if (data == nullptr) {
    trim_to(0);
    data = map(size);
  }
  if (data != nullptr) used_bytes_ += size;
  return data;
}

void HostPool::deallocate(std::byte* data, std::int64_t bytes) noexcept {
  if (bytes < least_mapped_bytes) return small_.deallocate(data, bytes);
  const std::int64_t size = size_class(bytes);
  used_bytes_ -= size;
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
  for (; spare_bytes_ > bytes; spare_.pop_front()) {
    munmap(spare_.front().data, spare_.front().bytes);
    spare_bytes_ -= spare_.front().bytes;
  }
}

}  // namespace curium::detail::cpu
