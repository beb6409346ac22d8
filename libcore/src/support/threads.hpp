#pragma once

#include <pthread.h>
#include <sched.h>

#include <csignal>
#include <memory>
#include <thread>
#include <utility>

namespace curium::detail {

/// Starts a thread that runs until its work is done, and leaves every signal to the program's own threads.
template <class Work>
void start_detached(const char* name, Work work) {
  sigset_t all;
  sigset_t former;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &former);
  const auto restore = [](const sigset_t* mask) { pthread_sigmask(SIG_SETMASK, mask, nullptr); };
  const std::unique_ptr<sigset_t, decltype(restore)> restored(&former);
  std::thread thread(std::move(work));
  pthread_setname_np(thread.native_handle(), name);
  thread.detach();
}

/// How many the process may run on.
inline std::size_t processor_count() {
  cpu_set_t allowed;
  return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
}

}  // namespace curium::detail
