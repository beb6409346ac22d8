#include "backend/cpu/runtime/thread_pool.hpp"

#include <sched.h>
#include <unistd.h>

#include <atomic>
#include <condition_variable>
#include <csignal>
#include <mutex>
#include <system_error>
#include <thread>

namespace curium::detail::cpu {

class ThreadPool::Crew {
 public:
  explicit Crew(std::size_t size) {
    // The threads inherit a mask that leaves every signal to the program's own.
    sigset_t all;
    sigset_t former;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &former);
    try {
      for (std::size_t thread = 1; thread < size; ++thread) std::thread([this, thread] { serve(thread); }).detach();
    } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch): fewer threads do the same tasks
    }
    pthread_sigmask(SIG_SETMASK, &former, nullptr);
  }

  void run(std::int64_t count, std::size_t threads, const Task& task) {
    std::unique_lock held(mutex_);
    task_ = &task;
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
    for (std::int64_t task = next_++; task < count_; task = next_++) (*task_)(thread, task);
  }

  [[noreturn]] void serve(std::size_t thread) {
    std::unique_lock held(mutex_);
    while (true) {
      work_posted_.wait(held, [&] { return thread < threads_ && next_ < count_; });
      ++working_;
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
  std::int64_t count_ = 0;
  std::size_t threads_ = 0;
  std::atomic<std::int64_t> next_ = 0;
  int working_ = 0;
};

ThreadPool::ThreadPool() : size_(1) {
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) size_ = CPU_COUNT(&allowed);
}

void ThreadPool::run(std::int64_t count, std::size_t threads, const Task& task) {
  if (threads <= 1) {
    for (std::int64_t i = 0; i < count; ++i) task(0, i);
    return;
  }
  if (const pid_t process = getpid(); process != crew_process_) {
    crew_ = new Crew(size_);
    crew_process_ = process;
  }
  crew_->run(count, threads, task);
}

}  // namespace curium::detail::cpu
