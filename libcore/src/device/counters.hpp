#pragma once

#include <atomic>
#include <cstdint>

namespace curium::detail {

/// What `stats` reports.
struct Counters {
  std::atomic<std::int64_t> launches;
  std::atomic<std::int64_t> compiles;
  std::atomic<std::int64_t> live_bytes;
  std::atomic<std::int64_t> peak_bytes;
  std::atomic<std::int64_t> allocated_bytes;
  std::atomic<std::int64_t> copied_bytes;
  std::atomic<std::int64_t> waits;
  std::atomic<std::int64_t> recordings;
  std::atomic<std::int64_t> replays;

  void count_allocation(std::int64_t bytes);
};

Counters& counters();

}  // namespace curium::detail
