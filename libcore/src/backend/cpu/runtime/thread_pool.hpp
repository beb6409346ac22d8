#pragma once

#include <sys/types.h>

#include <cstddef>
#include <cstdint>
#include <functional>

namespace curium::detail::cpu {

/// A thread for each processor that the process may use, started at first need and again after a
/// fork. It runs one job at a time.
class ThreadPool {
 public:
  /// Takes the number of its thread, below `size`, and of its task. It must not throw.
  using Task = std::function<void(std::size_t thread, std::int64_t task)>;

  ThreadPool();

  std::size_t size() const { return size_; }

  /// Runs tasks 0 to `count - 1` on the first `threads` threads, of which the caller is number 0. A guest
  /// works alone, since its lender has the others. Throws Cancelled if the pass is.
  void run(std::int64_t count, std::size_t threads, const Task& task);

 private:
  class Crew;

  std::size_t size_;
  Crew* crew_ = nullptr;  ///< never deleted: its threads run until exit, and do not exist after a fork
  pid_t crew_process_ = 0;
};

}  // namespace curium::detail::cpu
