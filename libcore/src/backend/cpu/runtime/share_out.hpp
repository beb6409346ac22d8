#pragma once

#include <algorithm>
#include <cstdint>

#include "backend/cpu/runtime/thread_pool.hpp"
#include "support/integers.hpp"

namespace curium::detail::cpu {

/// About how many elements a thread scans, selects or sorts at once.
inline constexpr std::int64_t share_size = std::int64_t{1} << 16;

/// How many threads `share_out` uses.
inline std::size_t threads_for(const ThreadPool& pool, std::int64_t units, std::int64_t unit_size) {
  return std::min<std::size_t>(divide_up(units, divide_up(share_size, unit_size)), pool.size());
}

/// Calls `work(unit)` or `work(unit, thread)` for each of `units`, of about `unit_size` elements.
template <class Work>
void share_out(ThreadPool& pool, std::int64_t units, std::int64_t unit_size, Work work) {
  const std::int64_t units_per_task = divide_up(share_size, unit_size);
  const std::int64_t tasks = divide_up(units, units_per_task);
  pool.run(tasks, threads_for(pool, units, unit_size), [&](std::size_t thread, std::int64_t task) {
    const std::int64_t end = std::min(units, (task + 1) * units_per_task);
    for (std::int64_t unit = task * units_per_task; unit < end; ++unit) {
      if constexpr (requires { work(unit); }) {
        work(unit);
      } else {
        work(unit, thread);
      }
    }
  });
}

}  // namespace curium::detail::cpu
