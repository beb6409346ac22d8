#include "runtime/graph_lock.hpp"

#include <gtest/gtest.h>

#include <barrier>
#include <thread>

#include "on_threads.hpp"

namespace curium::detail {
namespace {

TEST(GraphLockOnThreads, RunsACleanupThatArrivesWhileItsHolderLeaves) {
  GraphLock lock;
  const auto from_another_thread = [&](auto cleanup) { std::thread([&] { lock.without_waiting(cleanup); }).join(); };
  bool has_run = false;

  lock.lock();
  from_another_thread([&] { from_another_thread([&] { has_run = true; }); });
  EXPECT_FALSE(has_run);
  lock.unlock();
  EXPECT_TRUE(has_run);
}

TEST(GraphLockOnThreads, LeavesNoCleanupWaitingOnceItIsFree) {
  GraphLock lock;
  int asked = 0;
  int done = 0;
  int rounds_behind = 0;
  std::barrier round_end(thread_count, [&]() noexcept {
    asked += thread_count;
    if (done != asked) ++rounds_behind;
  });
  on_threads([&](int /*number*/) {
    for (int round = 0; round < 20'000; ++round) {
      lock.without_waiting([&] { ++done; });
      round_end.arrive_and_wait();
    }
  });
  EXPECT_EQ(rounds_behind, 0);
}

}  // namespace
}  // namespace curium::detail
