#include "backend/cuda/compiler/background.hpp"

#include <pthread.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <condition_variable>
#include <cstdlib>
#include <deque>
#include <mutex>

#include "backend/cuda/compiler/compiler.hpp"
#include "support/threads.hpp"

namespace curium::detail::cuda {
namespace {

class Background {
 public:
  /// Never destroyed, since a thread may be leaving it as the process ends.
  static Background& instance() {
    static Background* const background = [] {
      pthread_atfork([] { instance().pause(); }, [] { instance().resume(); }, [] { instance().abandon(); });
      std::atexit(end);
      return new Background;
    }();
    return *background;
  }

  static void end() {
    if (!is_in_use) return;
    Background& background = instance();
    background.pause();
    background.has_ended_ = true;
    background.resume();
  }

  void add(BackgroundTask task, Urgency urgency) {
    std::unique_lock held(mutex_);
    is_in_use = true;
    if (has_ended_) {  // a later exit handler has work of its own
      held.unlock();
      return task(std::atomic(false));
    }
    const auto place =
        tasks_.insert(urgency == Urgency::Awaited ? tasks_.begin() + awaited_ : tasks_.end(), std::move(task));
    try {
      // What is awaited gets a thread even if optional work has taken all the usual ones.
      if (!stop_ && threads_ < most_threads_ + (urgency == Urgency::Awaited ? 1 : 0)) add_thread();
    } catch (const std::exception&) {
      if (threads_ == 0) {
        tasks_.erase(place);
        throw;
      }
    }
    awaited_ += urgency == Urgency::Awaited ? 1 : 0;
  }

 private:
  static inline std::atomic<bool> is_in_use = false;

  void add_thread() {
    start_detached("curium-compiler", [this] { work(); });
    ++threads_;
  }

  void work() {
    std::unique_lock held(mutex_);
    while (!stop_ && !tasks_.empty()) {
      BackgroundTask task = std::move(tasks_.front());
      tasks_.pop_front();
      awaited_ = std::max(awaited_ - 1, 0);
      held.unlock();
      try {
        task(stop_);
        task = nullptr;
      } catch (const Stopped&) {  // NOLINT(bugprone-empty-catch): it goes back in the queue
      }
      held.lock();
      if (task) tasks_.push_front(std::move(task));
    }
    if (--threads_ == 0) idle_.notify_all();
  }

  /// Leaves the mutex locked.
  void pause() {
    std::unique_lock held(mutex_);
    stop_ = true;
    idle_.wait(held, [&] { return threads_ == 0; });
    held.release();
  }

  void resume() {
    const std::lock_guard held(mutex_, std::adopt_lock);
    stop_ = has_ended_;
    try {
      while (!stop_ && threads_ < std::min(most_threads_, tasks_.size())) add_thread();
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the next task starts one
    }
  }

  /// A forked child cannot use the GPU.
  void abandon() {
    has_ended_ = true;
    resume();
  }

  /// Each takes some tens of megabytes, and the program needs a processor too.
  const std::size_t most_threads_ = std::clamp<std::size_t>(processor_count() - 1, 1, 8);
  std::mutex mutex_;
  std::condition_variable idle_;
  std::deque<BackgroundTask> tasks_;
  int awaited_ = 0;  ///< the first so many
  std::size_t threads_ = 0;
  std::atomic<bool> stop_ = false;
  bool has_ended_ = false;
};

/// NVRTC registers destructors as it first runs, and `exit` would call those before any handler of ours. But it first
/// destroys the calling thread's own objects, so the main thread gets one if it is the one that loads the library.
const bool ends_with_main_thread = [] {
  struct AtThreadExit {
    ~AtThreadExit() { Background::end(); }
  };
  if (syscall(SYS_gettid) == getpid()) thread_local const AtThreadExit at_exit;
  return true;
}();

}  // namespace

void prepare_background() { Background::instance(); }

void run_in_background(BackgroundTask task, Urgency urgency) { Background::instance().add(std::move(task), urgency); }

}  // namespace curium::detail::cuda
