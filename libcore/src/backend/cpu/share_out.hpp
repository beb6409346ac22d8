#pragma once

#include <algorithm>
#include <cstdint>

#include "backend/cpu/thread_pool.hpp"
#include "support/integers.hpp"

namespace curium::detail::cpu {

/// About how many elements a thread scans, selects or sorts at once.
inline constexpr std::int64_t share_size = std::int64_t{1} << 16;

/// Calls `work(unit)` for each of `units`, of about `unit_size` elements, on as many threads as that keeps busy.
template <class Work>
void share_out(ThreadPool& pool, std::int64_t units, std::int64_t unit_size, Work work) {
  const std::int64_t units_per_task = divide_up(share_size, unit_size);
  const std::int64_t tasks = divide_up(units, units_per_task);
  pool.run(tasks, std::min<std::size_t>(tasks, pool.size()), [&](std::size_t /*thread*/, std::int64_t task) {
    const std::int64_t end = std::min(units, (task + 1) * units_per_task);
    for (std::int64_t unit = task * units_per_task; unit < end; ++unit) work(unit);
  });
}

}  // namespace curium::detail::cpu
