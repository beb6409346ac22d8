#include "runtime/budget.hpp"

#include <algorithm>
#include <utility>

#include "curium/error.hpp"
#include "device/caller.hpp"
#include "device/counters.hpp"
#include "support/memory_limit.hpp"
#include "support/message.hpp"

namespace curium::detail {
namespace {

using Garbage = Cooperation::Garbage;

/// A GPU fills memory faster, so it takes more of it to make a collection cheap beside the work between two.
constexpr std::int64_t least_host_headroom = std::int64_t{256} << 20;
constexpr std::int64_t least_gpu_headroom = std::int64_t{1536} << 20;

/// The heap seldom shrinks again, and it takes hundreds of operations on such buffers to fill this much of it.
constexpr std::int64_t small_buffer_bytes = std::int64_t{1} << 17;
constexpr std::int64_t least_small_headroom = std::int64_t{48} << 20;

}  // namespace

Budget::Budget(Device device, const Capabilities& capabilities, std::int64_t capacity)
    : device_(device),
      capabilities_(capabilities),
      capacity_(within_memory_limit(capacity)),
      limited_(capacity_ < capacity),
      all_(capabilities.has_host_memory ? least_host_headroom : std::min(least_gpu_headroom, capacity_ / 8), capacity_),
      small_(least_small_headroom, capacity_),
      foreign_(least_host_headroom, INT64_MAX) {}

std::int64_t Budget::bytes_if_small(std::int64_t bytes) const {
  return capabilities_.has_host_memory && bytes < small_buffer_bytes ? bytes : 0;
}

void Budget::admit(std::int64_t bytes) {
  if (!has_room_for(bytes)) refuse(bytes);
  const Garbage garbage = caller().garbage;
  if (garbage == Garbage::Uncollected) {
    if (all_.is_due(bytes) || small_.is_due(bytes_if_small(bytes))) throw Retry(Retry::After::Collecting);
    return;
  }
  if (garbage == Garbage::MinorCollected && has_grown()) throw Retry(Retry::After::Collecting);
  all_.accept_allocation(bytes, garbage == Garbage::FullyCollected);
  small_.accept_allocation(bytes_if_small(bytes), garbage == Garbage::FullyCollected);
}

void Budget::admit_foreign(std::int64_t bytes) {
  const Garbage garbage = caller().garbage;
  if (garbage == Garbage::Uncollected && !foreign_.is_due(bytes)) return;
  if (garbage == Garbage::Uncollected || (garbage == Garbage::MinorCollected && foreign_.has_grown()))
    throw Retry(Retry::After::Collecting);
  foreign_.accept_allocation(bytes, garbage == Garbage::FullyCollected);
}

void Budget::refuse(std::int64_t bytes) const {
  const Garbage garbage = caller().garbage;
  if (bytes <= capacity_ && (garbage == Garbage::Uncollected || garbage == Garbage::MinorCollected)) {
    throw Retry(Retry::After::Collecting);
  }
  fail<OutOfMemoryError>("out of memory on {}: cannot allocate {} bytes beside {} in use ({} {})", device_, bytes,
                         all_.live(), limited_ ? "CURIUM_MEMORY_LIMIT is" : "the device has", capacity_);
}

void Budget::before_waiting() {
  if (!capabilities_.is_asynchronous || caller().garbage != Garbage::Uncollected) return;
  if (std::exchange(is_nearly_due_, false)) throw Retry(Retry::After::Collecting);
}

void Budget::add(std::int64_t bytes) {
  all_.add(bytes);
  small_.add(bytes_if_small(bytes));
  is_nearly_due_ = all_.is_due(bytes);
  counters().count_allocation(bytes);
}

void Budget::remove(std::int64_t bytes) {
  all_.remove(bytes);
  small_.remove(bytes_if_small(bytes));
  counters().live_bytes -= bytes;
}

}  // namespace curium::detail
