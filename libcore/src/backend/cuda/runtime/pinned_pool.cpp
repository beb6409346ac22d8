// Pinning memory takes milliseconds, and unpinning it waits for every GPU. So buffers are kept for reuse, and given
// back only by a call that allocates, which may wait.
#include <algorithm>
#include <list>
#include <mutex>

#include "backend/cuda/runtime/context.hpp"
#include "curium/device.hpp"
#include "device/backend.hpp"
#include "device/caller.hpp"
#include "device/stream.hpp"
#include "support/integers.hpp"
#include "support/memory_limit.hpp"

namespace curium::detail {
namespace {

using namespace cuda;

std::int64_t pinned_size(std::int64_t bytes) {
  constexpr std::int64_t page_bytes = 4096;
  return round_up(size_class(bytes), page_bytes);
}

class PinnedPool final : public PinnedMemory {
 public:
  std::byte* allocate(std::int64_t bytes) override {
    std::list<Spare> entry(1);
    std::byte* const data = find_buffer(pinned_size(bytes));
    const std::lock_guard held(mutex_);
    if (data != nullptr) blank_entries_.splice(blank_entries_.end(), entry);
    return data;
  }

  std::byte* allocate_staging() override {
    for (const auto& use : oldest_of_many_uploads()) use->wait();
    return allocate(staging_bytes);
  }

  void deallocate(std::byte* data, std::int64_t bytes,
                  std::vector<std::shared_ptr<const BackendEvent>> last_uses) noexcept override {
    if (is_forked_child()) return;  // where another thread of the parent may have held the mutex
    const std::lock_guard held(mutex_);
    spares_.splice(spares_.end(), blank_entries_, blank_entries_.begin());
    spares_.back() = {data, pinned_size(bytes), std::move(last_uses)};
    spare_bytes_ += spares_.back().bytes;
  }

  void release() override { trim_to(0); }
  void check_mapped() const override { driver(); }

 private:
  struct Spare {
    std::byte* data;
    std::int64_t bytes;
    std::vector<std::shared_ptr<const BackendEvent>> last_uses;
  };

  std::vector<std::shared_ptr<const BackendEvent>> oldest_of_many_uploads() {
    constexpr int most_in_flight = 32;
    check_mapped();
    const std::lock_guard held(mutex_);
    const auto is_staging = [](const Spare& spare) { return spare.bytes == staging_bytes; };
    if (std::ranges::count_if(spares_, is_staging) < most_in_flight) return {};
    return std::ranges::find_if(spares_, is_staging)->last_uses;
  }

  std::byte* find_buffer(std::int64_t bytes) {
    if (std::byte* const spare = take_spare(bytes)) return spare;
    before_blocking();
    trim_to(max_spare_bytes_);
    if (std::byte* const fresh = pin(bytes)) return fresh;
    trim_to(0);
    return pin(bytes);
  }

  std::byte* pin(std::int64_t bytes) const {
    void* data = nullptr;
    const CUresult result = context_.bind().cuMemHostAlloc(&data, bytes, CU_MEMHOSTALLOC_PORTABLE);
    if (result != CUDA_ERROR_OUT_OF_MEMORY) check(result, "allocate pinned memory");
    return static_cast<std::byte*>(data);
  }

  std::byte* take_spare(std::int64_t bytes) {
    check_mapped();
    const std::lock_guard held(mutex_);
    const auto spare = std::ranges::find_if(spares_, [&](const Spare& buffer) {
      return buffer.bytes == bytes && std::ranges::all_of(buffer.last_uses, &BackendEvent::is_reached);
    });
    if (spare == spares_.end()) return nullptr;
    std::byte* const data = spare->data;
    spare_bytes_ -= bytes;
    spares_.erase(spare);
    return data;
  }

  /// Gives back the oldest spares, outside the mutex, which a finalizer may need.
  void trim_to(std::int64_t bytes) {
    std::list<Spare> oldest;
    {
      const std::lock_guard held(mutex_);
      for (; spare_bytes_ > bytes; spare_bytes_ -= oldest.back().bytes)
        oldest.splice(oldest.end(), spares_, spares_.begin());
    }
    for (const Spare& spare : oldest) {
      for (const auto& use : spare.last_uses) use->wait();
      check(context_.bind().cuMemFreeHost(spare.data), "release pinned memory");
    }
  }

  // Any would do; this one is the likeliest to be started.
  Context context_{(default_device().is_cpu() ? Device::cuda() : default_device()).index()};
  std::mutex mutex_;
  std::list<Spare> spares_;
  std::list<Spare> blank_entries_;  ///< one for each buffer in use, so that its release needs no memory
  std::int64_t spare_bytes_ = 0;
  const std::int64_t max_spare_bytes_ = std::min(std::int64_t{1} << 30, within_memory_limit(host_memory_bytes()) / 4);
};

}  // namespace

PinnedMemory* pinned_memory() {
  static PinnedMemory* const pool = survey_gpus().usable.empty() ? nullptr : new PinnedPool;
  return pool;
}

}  // namespace curium::detail
