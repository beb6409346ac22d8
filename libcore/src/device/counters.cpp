#include "device/counters.hpp"

#include "curium/stats.hpp"
#include "device/profile_sink.hpp"

namespace curium {

detail::Counters& detail::counters() {
  static Counters instance;
  return instance;
}

void detail::Counters::count_allocation(std::int64_t bytes) {
  allocated_bytes += bytes;
  const std::int64_t live = live_bytes += bytes;
  std::int64_t peak = peak_bytes;
  while (peak < live && !peak_bytes.compare_exchange_weak(peak, live)) {
  }
  if (const auto sink = profile_sink()) sink->note_live_bytes(live);
}

Stats stats() {
  const detail::Counters& now = detail::counters();
  return {now.launches,     now.compiles, now.live_bytes, now.peak_bytes, now.allocated_bytes,
          now.copied_bytes, now.waits,    now.recordings, now.replays};
}

}  // namespace curium
