#include <algorithm>
#include <mutex>
#include <numeric>

#include "backend/cpu/runtime/thread_pool.hpp"
#include "curium/generator.hpp"
#include "curium/profiler.hpp"
#include "on_threads.hpp"
#include "support/testing.hpp"

namespace curium::testing {
namespace {

CURIUM_DEVICE_SUITE(Threads);

TEST_P(Threads, LoseNoWriteAndSeeNoneInPart) {
  const Array shared = zeros({3000}, DType::Int32, device()).evaluate();
  on_threads([&](int number) {
    const StreamGuard own(number % 2 == 0 ? Stream(device()) : Stream::default_of(device()));
    for (int round = 0; round < 50; ++round) {
      const Array earlier = shared * 2;
      shared += 1;
      const std::vector<double> seen = values(earlier);
      EXPECT_EQ(std::ranges::min(seen), std::ranges::max(seen));
    }
  });
  EXPECT_THAT(values(shared), Each(thread_count * 50));
}

TEST_P(Threads, ReleaseEachOthersArraysWhileTheyWork) {
  const Stats grown = growth([] {
    std::mutex mutex;
    std::vector<Array> left_for_others;
    const Array shared = counting({5000});
    on_threads([&](int /*number*/) {
      for (int round = 0; round < 50; ++round) {
        std::vector<Array> made{shared + round, (shared * 2).evaluate(), shared[{Range{.first = round}}]};
        EXPECT_EQ(sum(made.front()).item<double>(), 12'497'500 + 5000 * round);
        const std::lock_guard held(mutex);
        made.swap(left_for_others);
      }
    });
    synchronize();  // which runs the releases that found the device busy
  });
  EXPECT_EQ(grown.live_bytes, 0);
}

TEST_P(Threads, GetTheSameFromPassesThatThePoolShares) {
  const Array shared = sin(counting({3, 50'000}, DType::SFloat)).evaluate();
  const auto results = [&] {
    return std::vector{values(sum(shared * shared)), values(sum(shared, {{0}})), values(sort(shared, {1})),
                       values(argsort(shared)),      values(cumsum(shared)),     values(nonzero(shared > 0.5))};
  };
  const auto alone = results();
  on_threads([&](int number) { EXPECT_TRUE(number > 1 || results() == alone); });
}

TEST_P(Threads, ShareOutAGeneratorsNumbers) {
  const auto draw = [](const Generator& generator) { return values(generator.uniform({4}, 0, 1, DType::DFloat)); };
  const Generator shared({.seed = 3}, device());
  std::vector<std::vector<double>> drawn(std::size_t{thread_count} * 20);
  on_threads([&](int number) { std::generate_n(drawn.begin() + number * 20L, 20, [&] { return draw(shared); }); });

  const Generator own({.seed = 3}, device());
  std::vector<std::vector<double>> expected(drawn.size());
  std::ranges::generate(expected, [&] { return draw(own); });
  EXPECT_THAT(drawn, ::testing::UnorderedElementsAreArray(expected));
}

TEST(ThreadsBesideAProfile, GoOnWhileItStartsAndStops) {
  const Array shared = seq({100}, 0, 1, DType::DFloat, Device::cpu());
  on_threads([&](int number) {
    for (int round = 0; round < 20; ++round) {
      std::optional<Profiler> profiler;
      if (number == 0 && round % 5 == 0) profiler.emplace(Device::cpu(), 1000);
      const ProfileRange range("round");
      EXPECT_EQ(sum(shared).item<double>(), 4950);
      if (profiler) {
        EXPECT_FALSE(profiler->stop().activities.empty());
      }
    }
  });
}

TEST(ThreadPool, RunsEachTaskOnceAndOneAtATimeOnAThread) {
  static detail::cpu::ThreadPool pool;
  for (std::int64_t count = 0; count < 200; ++count) {
    std::vector<int> runs(count);
    std::vector<std::int64_t> by_thread(pool.size());
    pool.run(count, std::min<std::size_t>(pool.size(), count), [&](std::size_t thread, std::int64_t task) {
      ++runs[task];
      ++by_thread.at(thread);
    });
    ASSERT_THAT(runs, Each(1));
    ASSERT_EQ(std::reduce(by_thread.begin(), by_thread.end()), count);
  }
}

}  // namespace
}  // namespace curium::testing
