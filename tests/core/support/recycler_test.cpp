#include "support/recycler.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <thread>

namespace curium::detail {
namespace {

TEST(Recycler, PiecesOfEverySizeStayApartWhicheverThreadFreesThem) {
  std::vector<RecycledVector<std::size_t>> lists;
  const auto refill = [&] {
    lists.clear();
    for (std::size_t size = 1; size < 100; ++size) lists.emplace_back(size, size);
    for (const auto& list : lists) EXPECT_EQ(std::ranges::count(list, list.size()), std::ssize(list));
  };
  for (int round = 0; round < 3; ++round) {
    refill();
    std::thread(refill).join();
  }
}

}  // namespace
}  // namespace curium::detail
