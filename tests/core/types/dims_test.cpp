#include "curium/dims.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <vector>

namespace curium {
namespace {

using ::testing::ElementsAreArray;

TEST(Dims, CopiesAndMovesAtEveryLength) {
  Dims dims;
  std::vector<std::int64_t> expected;
  for (std::int64_t value = 1; value <= 40; ++value) {
    Dims copy = dims;
    copy.push_back(value);
    EXPECT_NE(copy, dims);
    EXPECT_THAT(std::vector(dims.begin(), dims.end()), ElementsAreArray(expected));
    dims = std::move(copy);
    expected.push_back(value);
  }
  EXPECT_THAT(std::vector(dims.begin(), dims.end()), ElementsAreArray(expected));
}

TEST(Dims, IsFilledAndAssignedAtEveryLength) {
  Dims dims = Dims::filled(9, 1);
  for (std::size_t count = 0; count <= 20; ++count) {
    const Dims filled = Dims::filled(count, 7);
    dims = filled;
    dims.push_back(7);
    EXPECT_THAT(std::vector(dims.begin(), dims.end()), ElementsAreArray(std::vector(count + 1, 7)));
  }
}

}  // namespace
}  // namespace curium
