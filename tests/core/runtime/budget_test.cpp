#include "runtime/budget.hpp"

#include "support/memory_limit.hpp"
#include "support/testing.hpp"

namespace curium::testing {
namespace {

using detail::parse_memory_limit;
using Garbage = Cooperation::Garbage;

constexpr std::int64_t mib = std::int64_t{1} << 20;

/// Plays a caller whose collector frees young garbage in any collection, and old garbage in a full one.
class Budget : public ::testing::Test {
 protected:
  void TearDown() override { budget.remove(kept + young + old); }

  void allocate(std::int64_t bytes, std::int64_t& fate) {
    if (!admits(bytes, Garbage::Uncollected)) {
      ++minor_collections;
      budget.remove(std::exchange(young, 0));
      if (!admits(bytes, Garbage::MinorCollected)) {
        ++full_collections;
        budget.remove(std::exchange(old, 0));
        ASSERT_TRUE(admits(bytes, Garbage::FullyCollected)) << "there is nothing more to collect";
      }
    }
    budget.add(bytes);
    fate += bytes;
    peak = std::max(peak, kept + young + old);
  }

  bool admits(std::int64_t bytes, Garbage garbage) {
    const CooperationGuard guard({.garbage = garbage});
    try {
      budget.admit(bytes);
      return true;
    } catch (const Retry&) {
      return false;
    }
  }

  detail::Budget budget{Device::cpu(), {.has_host_memory = true}, 16384 * mib};
  std::int64_t kept = 0;
  std::int64_t young = 0;
  std::int64_t old = 0;
  std::int64_t peak = 0;
  int minor_collections = 0;
  int full_collections = 0;
};

TEST_F(Budget, YoungGarbageIsBoundedByMinorCollectionsAlone) {
  for (int i = 0; i < 10'000; ++i) allocate(64 * mib, young);
  EXPECT_LE(peak, 512 * mib);
  EXPECT_LE(minor_collections, 2500);
  EXPECT_EQ(full_collections, 0);
}

TEST_F(Budget, OldGarbageIsBoundedByFullCollections) {
  for (int i = 0; i < 1000; ++i) allocate(64 * mib, old);
  EXPECT_LE(peak, 1024 * mib);
  EXPECT_LE(full_collections, 250);
}

TEST_F(Budget, GrowingLiveDataCausesFewCollections) {
  for (int i = 0; i < 10'000; ++i) allocate(mib, kept);
  EXPECT_LE(minor_collections, 10);
}

TEST_F(Budget, TheMarksComeDownOnceLiveDataIsFreed) {
  allocate(8192 * mib, kept);
  budget.remove(std::exchange(kept, 0));
  peak = 0;
  for (int i = 0; i < 100; ++i) allocate(64 * mib, young);
  EXPECT_LE(peak, 512 * mib);
}

TEST_F(Budget, ItRefusesOnlyAfterAFullCollection) {
  allocate(8192 * mib, kept);
  allocate(8192 * mib, old);
  allocate(8192 * mib, kept);
  EXPECT_THAT([&] { allocate(1, kept); }, ThrowsMessage<OutOfMemoryError>(HasSubstr("beside 17179869184 in use")));
}

TEST_F(Budget, WhatCouldNeverFitIsRefusedWithoutACollection) {
  EXPECT_THROW(allocate(budget.capacity() + 1, kept), OutOfMemoryError);
  EXPECT_EQ(minor_collections, 0);
}

TEST_F(Budget, ACallerWithoutACollectorIsNeverAskedToCollect) {
  EXPECT_TRUE(admits(budget.capacity(), Garbage::None));
  allocate(mib, kept);
  EXPECT_THROW(admits(budget.capacity(), Garbage::None), OutOfMemoryError);
}

TEST(MemoryLimit, IsReadInPowersOf1024) {
  EXPECT_EQ(parse_memory_limit("1000"), 1000);
  EXPECT_EQ(parse_memory_limit("512M"), 512 * mib);
  EXPECT_EQ(parse_memory_limit("2gb"), 2048 * mib);
  EXPECT_EQ(parse_memory_limit("1.5 GiB"), 1536 * mib);
  EXPECT_EQ(parse_memory_limit("0.5G"), 512 * mib);
}

TEST(MemoryLimit, ThatIsNoSizeIsQuoted) {
  for (const char* text : {"lots", "0", "-1G", "50%", "1,5G", "2GG", "inf", "nan", "1e30"}) {
    EXPECT_THAT([&] { parse_memory_limit(text); }, ThrowsMessage<ArgumentError>(HasSubstr(text)));
  }
}

}  // namespace
}  // namespace curium::testing
