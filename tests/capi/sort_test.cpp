// The optional arguments and results of the ordering functions.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <deque>
#include <vector>

#include "curium.h"

namespace {

using ::testing::ElementsAre;

class COrdering : public ::testing::Test {
 protected:
  void TearDown() override {
    for (const curium_handle handle : owned_) EXPECT_EQ(curium_release(handle, nullptr), CURIUM_OK);
  }

  /// Room for a handle that is released when the test ends.
  curium_array& owned() { return owned_.emplace_back(); }

  curium_array integers(const std::vector<int32_t>& elements) {
    const int64_t length = std::ssize(elements);
    curium_array& array = owned();
    EXPECT_EQ(
        curium_array_from_bytes(CURIUM_INT32, CURIUM_CPU, &length, 1, elements.data(), 4 * length, &array, nullptr),
        CURIUM_OK);
    return array;
  }

  template <class T = int32_t>
  static std::vector<T> elements(curium_array array, std::size_t count) {
    std::vector<T> found(count);
    EXPECT_EQ(curium_array_read(array, found.data(), count * sizeof(T), nullptr), CURIUM_OK);
    return found;
  }

 private:
  std::deque<curium_handle> owned_;
};

TEST_F(COrdering, UniqueSetsOnlyTheResultsThatAreGiven) {
  const curium_array array = integers({4, 1, 4});
  curium_array& values = owned();
  curium_array& counts = owned();
  EXPECT_EQ(curium_unique(array, nullptr, nullptr, nullptr, &counts, nullptr), CURIUM_ERROR_ARGUMENT);
  EXPECT_EQ(counts, 0);

  ASSERT_EQ(curium_unique(array, &values, nullptr, nullptr, &counts, nullptr), CURIUM_OK);
  EXPECT_THAT(elements(values, 2), ElementsAre(1, 4));
  EXPECT_THAT(elements(counts, 2), ElementsAre(1, 2));
}

TEST_F(COrdering, WeightsMayBeZero) {
  const curium_array array = integers({0, 2, 2});
  curium_array& counts = owned();
  curium_array& sums = owned();
  ASSERT_EQ(curium_bincount(array, 0, 4, &counts, nullptr), CURIUM_OK);
  EXPECT_THAT(elements<uint32_t>(counts, 4), ElementsAre(1, 0, 2, 0));
  ASSERT_EQ(curium_histogram(array, integers({0, 1, 2}), integers({5, 6, 7}), &sums, nullptr), CURIUM_OK);
  EXPECT_THAT(elements<double>(sums, 2), ElementsAre(5, 13));
}

TEST_F(COrdering, OtherReductionsAndFlagsAreRefused) {
  const curium_array array = integers({1, 2, 3});
  curium_array& result = owned();
  EXPECT_EQ(curium_scan(CURIUM_REDUCE_MAX, array, nullptr, 0, 0, &result, nullptr), CURIUM_ERROR_ARGUMENT);
  EXPECT_EQ(curium_scan(CURIUM_REDUCE_SUM, array, nullptr, 0, CURIUM_KEEPDIMS, &result, nullptr),
            CURIUM_ERROR_ARGUMENT);
  EXPECT_EQ(curium_median(array, nullptr, 0, 64, &result, nullptr), CURIUM_ERROR_ARGUMENT);
  EXPECT_EQ(curium_sort(array, nullptr, 1, &result, nullptr), CURIUM_ERROR_ARGUMENT);

  ASSERT_EQ(curium_scan(CURIUM_REDUCE_PROD, array, nullptr, 0, CURIUM_NAN, &result, nullptr), CURIUM_OK);
  EXPECT_THAT(elements(result, 3), ElementsAre(1, 2, 6));
}

}  // namespace
