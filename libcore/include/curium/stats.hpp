#pragma once

#include <cstdint>

namespace curium {

/// Counters for the whole process, over every device.
struct Stats {
  std::int64_t launches;         ///< passes over data
  std::int64_t compiles;         ///< kernels that NVRTC compiled; a hit in the disk cache is none
  std::int64_t live_bytes;       ///< memory that holds elements now
  std::int64_t peak_bytes;       ///< the most that `live_bytes` has been
  std::int64_t allocated_bytes;  ///< the sum of every allocation so far
  std::int64_t copied_bytes;     ///< copied so that a write would not change a pending result
  std::int64_t waits;            ///< how often the host needed a value from a device
  std::int64_t recordings;       ///< that compiled functions have planned and run
  std::int64_t replays;          ///< later runs of those
};

Stats stats();

}  // namespace curium
