#include "memory/budget.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <string>
#include <utility>

#include "curium/error.hpp"
#include "runtime/caller.hpp"
#include "runtime/counters.hpp"
#include "support/environment.hpp"
#include "support/message.hpp"

namespace curium::detail {
namespace {

using Garbage = Cooperation::Garbage;

/// A GPU fills memory faster, so it takes more of it to make a collection cheap beside the work between two.
constexpr std::int64_t least_host_headroom = std::int64_t{256} << 20;
constexpr std::int64_t least_gpu_headroom = std::int64_t{1536} << 20;

}  // namespace

std::int64_t parse_memory_limit(std::string_view text) {
  double amount = 0;
  const auto [rest, status] = std::from_chars(text.data(), text.data() + text.size(), amount);
  std::string unit;
  for (const char letter : text.substr(rest - text.data())) {
    if (letter != ' ') unit += static_cast<char>(std::toupper(static_cast<unsigned char>(letter)));
  }
  for (const std::string prefix : {"", "K", "M", "G", "T"}) {
    const bool matches = unit == prefix || unit == prefix + "B" || unit == prefix + "IB";
    if (status == std::errc() && matches && amount >= 1 && amount < 0x1p62) return std::llround(amount);
    amount *= 1024;
  }
  fail<ArgumentError>("CURIUM_MEMORY_LIMIT is \"{}\"; give a size such as 1073741824, 512M or 2G", text);
}

Budget::Budget(Device device, std::int64_t capacity) : device_(device), capacity_(capacity) {
  if (const auto limit = environment("CURIUM_MEMORY_LIMIT")) {
    capacity_ = std::min(capacity, parse_memory_limit(*limit));
    limited_ = capacity_ < capacity;
  }
  minor_mark_ = full_mark_ = mark_above(0);
}

std::int64_t Budget::mark_above(std::int64_t bytes) const {
  const std::int64_t least = device_.is_cpu() ? least_host_headroom : std::min(least_gpu_headroom, capacity_ / 8);
  return bytes + std::min(std::max(bytes, least), (capacity_ - bytes) / 2);
}

void Budget::admit(std::int64_t bytes) {
  const std::int64_t needed = live_ + bytes;
  if (needed > capacity_) refuse(bytes);
  const Garbage garbage = caller().garbage;
  if (garbage == Garbage::Uncollected) {
    if (needed > minor_mark_) throw Retry(Retry::After::Collecting);
    return;
  }
  if (garbage == Garbage::MinorCollected && has_grown()) throw Retry(Retry::After::Collecting);
  minor_mark_ = mark_above(needed);
  if (garbage == Garbage::FullyCollected) full_mark_ = minor_mark_;
}

void Budget::refuse(std::int64_t bytes) const {
  const Garbage garbage = caller().garbage;
  if (bytes <= capacity_ && (garbage == Garbage::Uncollected || garbage == Garbage::MinorCollected)) {
    throw Retry(Retry::After::Collecting);
  }
  fail<OutOfMemoryError>("out of memory on {}: cannot allocate {} bytes beside {} in use ({} {})", device_, bytes,
                         live_, limited_ ? "CURIUM_MEMORY_LIMIT is" : "the device has", capacity_);
}

void Budget::before_waiting() {
  if (device_.is_cpu() || caller().garbage != Garbage::Uncollected) return;
  if (std::exchange(is_nearly_due_, false)) throw Retry(Retry::After::Collecting);
}

void Budget::add(std::int64_t bytes) {
  live_ += bytes;
  is_nearly_due_ = live_ + bytes > minor_mark_;
  counters().count_allocation(bytes);
}

void Budget::remove(std::int64_t bytes) {
  live_ -= bytes;
  counters().live_bytes -= bytes;
  minor_mark_ = std::min(minor_mark_, mark_above(live_));
  full_mark_ = std::min(full_mark_, mark_above(live_));
}

}  // namespace curium::detail
