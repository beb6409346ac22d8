#include <gtest/gtest.h>

#include <array>
#include <span>

#include "curium.h"

namespace {

class CApiProfiler : public testing::Test {
 protected:
  void SetUp() override { ASSERT_EQ(curium_profile_start(CURIUM_CPU, 100, &profile, nullptr), CURIUM_OK); }
  void TearDown() override { EXPECT_EQ(curium_release(profile, nullptr), CURIUM_OK); }

  /// Makes an array from 8 bytes, which is a copy, and releases it.
  static curium_status upload(curium_call* call) {
    const std::array<int32_t, 2> elements{3, 4};
    const int64_t length = 2;
    curium_array array = 0;
    const curium_status status =
        curium_array_from_bytes(CURIUM_INT32, CURIUM_CPU, &length, 1, elements.data(), 8, &array, call);
    EXPECT_EQ(curium_release(array, nullptr), CURIUM_OK);
    return status;
  }

  std::span<const curium_activity> stop() {
    EXPECT_EQ(curium_profile_stop(profile, &info, nullptr), CURIUM_OK);
    return {info.activities, static_cast<std::size_t>(info.activity_count)};
  }

  curium_profile profile = 0;
  curium_profile_info info{};
};

TEST_F(CApiProfiler, ARangeHoldsTheWorkThatWasStartedInIt) {
  curium_profile_range range = 0;
  curium_call call{};
  call.origin = 42;
  ASSERT_EQ(curium_profile_range_begin("load", &range, nullptr), CURIUM_OK);
  EXPECT_EQ(upload(&call), CURIUM_OK);
  EXPECT_EQ(curium_release(range, nullptr), CURIUM_OK);

  const auto activities = stop();
  ASSERT_EQ(activities.size(), 2);
  const curium_activity& span = activities[0];
  const curium_activity& copy = activities[1];
  EXPECT_EQ(span.kind, CURIUM_ACTIVITY_RANGE);
  EXPECT_STREQ(info.names[span.name], "load");
  EXPECT_EQ(copy.kind, CURIUM_ACTIVITY_COPY);
  EXPECT_EQ(copy.bytes, 8);
  EXPECT_EQ(copy.origin, 42);
  EXPECT_EQ(copy.device, CURIUM_CPU);
  EXPECT_LE(copy.end, span.end);
  EXPECT_LE(span.end, info.duration);
  EXPECT_EQ(info.timing, CURIUM_TIMING_TIMERS);
  EXPECT_EQ(stop().data(), activities.data());
}

TEST_F(CApiProfiler, AnOriginOnDemandIsRenumberedOnlyByACallThatIsRecorded) {
  curium_call call{};
  call.origin = CURIUM_ORIGIN_ON_DEMAND;
  int64_t launches = 0;
  EXPECT_EQ(curium_counter(CURIUM_COUNTER_LAUNCHES, &launches, &call), CURIUM_OK);
  EXPECT_EQ(call.origin, CURIUM_ORIGIN_ON_DEMAND);

  EXPECT_EQ(upload(&call), CURIUM_OK_RECORDED);
  const int64_t first = call.origin;
  EXPECT_EQ(upload(&call), CURIUM_OK_RECORDED);
  EXPECT_NE(call.origin, first);

  const auto activities = stop();
  ASSERT_EQ(activities.size(), 2);
  EXPECT_EQ(activities[0].origin, first);
  EXPECT_EQ(activities[1].origin, call.origin);
  EXPECT_EQ(upload(&call), CURIUM_OK);
}

TEST_F(CApiProfiler, AReleaseEndsTheRecording) {
  EXPECT_EQ(curium_release(profile, nullptr), CURIUM_OK);
  ASSERT_EQ(curium_profile_start(CURIUM_CPU, 1, &profile, nullptr), CURIUM_OK);
  EXPECT_TRUE(stop().empty());
}

TEST_F(CApiProfiler, BadArgumentsAreRefused) {
  curium_handle none = 0;
  EXPECT_EQ(curium_profile_start(CURIUM_CPU, 1, &none, nullptr), CURIUM_ERROR_DEVICE);
  EXPECT_EQ(curium_profile_start(CURIUM_CPU, 0, &none, nullptr), CURIUM_ERROR_ARGUMENT);
  EXPECT_EQ(curium_profile_start(CURIUM_CPU, 1, nullptr, nullptr), CURIUM_ERROR_ARGUMENT);
  EXPECT_EQ(curium_profile_stop(0, &info, nullptr), CURIUM_ERROR_HANDLE);
  EXPECT_EQ(curium_profile_stop(profile, nullptr, nullptr), CURIUM_ERROR_ARGUMENT);
  EXPECT_EQ(curium_profile_range_begin(nullptr, &none, nullptr), CURIUM_ERROR_ARGUMENT);
  EXPECT_EQ(none, 0);

  EXPECT_EQ(upload(nullptr), CURIUM_OK);
  EXPECT_EQ(stop().size(), 1);
}

}  // namespace
