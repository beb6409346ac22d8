#include <atomic>
#include <barrier>

#include "on_threads.hpp"
#include "sample_test.hpp"

namespace curium::calls {
namespace {

TEST(CApiThreads, MayAllCallAnyFunctionOnTheSameObjects) {
  for (const Sample& sample : samples()) {
    if (sample.needs_gpu || sample.is_foreign) continue;
    Objects objects(CURIUM_CPU);
    const Call that_makes_them(sample, objects);
    std::atomic<int> successes = 0;
    on_threads([&](int /*number*/) {
      Call call(sample, objects);
      const curium_status status = call.run();
      EXPECT_NE(status, CURIUM_ERROR_INTERNAL) << sample << ": " << call.message();
      if (status != CURIUM_OK) return;
      ++successes;
      for (const curium_handle result : call.handles()) contents_of(result);
      contents_of(objects);
    });
    const bool is_exclusive =
        sample.function.starts_with("curium_release") || sample.function == "curium_profile_start" || sample.is_final;
    EXPECT_GE(successes, is_exclusive ? 1 : thread_count) << sample;
  }
  EXPECT_EQ(live_bytes(), 0);
}

TEST(CApiThreads, ThatReleaseOneHandleSucceedOnceAndLeaveItsReaderWhole) {
  for (int round = 0; round < 200; ++round) {
    Objects objects(CURIUM_CPU);
    const curium_array doubled = objects[Object::Doubled];
    const curium_array vector = objects[Object::Vector];
    std::barrier start(thread_count);
    std::atomic<int> releases = 0;
    on_threads([&](int number) {
      start.arrive_and_wait();
      if (number == 0) {
        std::vector<double> elements(6);
        const curium_status status = curium_array_read(doubled, elements.data(), 48, nullptr);
        EXPECT_TRUE(status == CURIUM_ERROR_HANDLE || elements == std::vector<double>({6, -2, 8, 2, 10, 8}));
      }
      for (const curium_array array : {vector, doubled})
        releases += curium_release(array, nullptr) == CURIUM_OK ? 1 : 0;
    });
    ASSERT_EQ(releases, 2);
    ASSERT_EQ(live_bytes(), 0);
  }
}

}  // namespace
}  // namespace curium::calls
