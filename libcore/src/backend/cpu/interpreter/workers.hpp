#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "backend/cpu/interpreter/interpreter.hpp"
#include "backend/cpu/runtime/thread_pool.hpp"
#include "device/long_pass.hpp"

namespace curium::detail::cpu {

/// About how many points a thread takes at once.
inline constexpr std::int64_t task_size = 64 * chunk_size;

/// The threads and their working memory.
class Workers {
 public:
  /// Calls `work(interpreter, unit)` for each of `units`, of about `unit_size` points; if that is 0,
  /// in order on this thread. Everything is allocated before the first call.
  template <class Work>
  void run(const Program& program, std::int64_t units, std::int64_t unit_size, std::int64_t spare_bytes, Work work) {
    const std::int64_t points_per_task = program.kernel().has_loop() ? chunk_size : task_size;
    const std::int64_t units_per_task = unit_size == 0 ? units : divide_up(points_per_task, unit_size);
    const std::int64_t tasks = divide_up(units, units_per_task);
    if (tasks == 1 || is_guest()) {
      Interpreter interpreter(program, is_guest() ? guests_scratch_ : scratch_.front(), spare_bytes);
      for (std::int64_t unit = 0; unit < units; ++unit) {
        work(interpreter, unit);
        throw_if_cancelled();
      }
      return;
    }
    const std::size_t threads = std::min<std::size_t>(tasks, pool_.size());
    std::vector<Interpreter> interpreters;
    interpreters.reserve(threads);
    for (std::size_t i = 0; i < threads; ++i) interpreters.emplace_back(program, scratch_[i], spare_bytes);
    pool_.run(tasks, threads, [&](std::size_t thread, std::int64_t task) {
      const std::int64_t end = std::min(units, (task + 1) * units_per_task);
      for (std::int64_t unit = task * units_per_task; unit < end && !is_cancelled(); ++unit)
        work(interpreters[thread], unit);
    });
  }

  ThreadPool& pool() { return pool_; }

 private:
  ThreadPool pool_;
  std::vector<Scratch> scratch_{pool_.size()};
  Scratch guests_scratch_;
};

}  // namespace curium::detail::cpu
