#include "backend/cpu/runtime/thread_pool.hpp"

#include <unistd.h>

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <system_error>

#include "device/long_pass.hpp"
#include "support/threads.hpp"

namespace curium::detail::cpu {

class ThreadPool::Crew {
 public:
  explicit Crew(std::size_t size) {
    try {
      for (std::size_t thread = 1; thread < size; ++thread)
        start_detached("curium-worker", [this, thread] { serve(thread); });
    } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch): fewer threads do the same tasks
    }
  }

  void run(std::int64_t count, std::size_t threads, const Task& task) {
    std::unique_lock held(mutex_);
    task_ = &task;
    cancel_ = pass_state().cancel;
    count_ = count;
    threads_ = threads;
    next_ = 0;
    held.unlock();
    work_posted_.notify_all();
    work(0);
    held.lock();
    work_done_.wait(held, [&] { return working_ == 0; });
    threads_ = 0;
  }

 private:
  void work(std::size_t thread) {
    for (std::int64_t task = next_++; task < count_; task = next_++) {
      if (!is_cancelled()) (*task_)(thread, task);
    }
  }

  [[noreturn]] void serve(std::size_t thread) {
    std::unique_lock held(mutex_);
    while (true) {
      work_posted_.wait(held, [&] { return thread < threads_ && next_ < count_; });
      ++working_;
      pass_state().cancel = cancel_;
      held.unlock();
      work(thread);
      held.lock();
      if (--working_ == 0) work_done_.notify_one();
    }
  }

  std::mutex mutex_;
  std::condition_variable work_posted_;
  std::condition_variable work_done_;
  const Task* task_ = nullptr;
  const std::atomic<std::int32_t>* cancel_ = nullptr;
  std::int64_t count_ = 0;
  std::size_t threads_ = 0;
  std::atomic<std::int64_t> next_ = 0;
  int working_ = 0;
};

ThreadPool::ThreadPool() : size_(processor_count()) {}

void ThreadPool::run(std::int64_t count, std::size_t threads, const Task& task) {
  if (threads <= 1 || is_guest()) {
    for (std::int64_t i = 0; i < count && !is_cancelled(); ++i) task(0, i);
    return throw_if_cancelled();
  }
  if (const pid_t process = getpid(); process != crew_process_) {
    crew_ = new Crew(size_);
    crew_process_ = process;
  }
  crew_->run(count, threads, task);
  throw_if_cancelled();
}

}  // namespace curium::detail::cpu
