#pragma once

#include <functional>
#include <thread>
#include <vector>

namespace curium {

inline constexpr int thread_count = 4;

/// Calls `work` with each thread's number, and waits for them all.
inline void on_threads(const std::function<void(int)>& work) {
  std::vector<std::jthread> threads;
  threads.reserve(thread_count);
  for (int number = 0; number < thread_count; ++number) threads.emplace_back(work, number);
}

}  // namespace curium
