// The optional arguments and results of sorts, scans and counts.

#include "cpu_test.hpp"

namespace curium::testing {
namespace {

using CApiSort = CpuTest;

TEST_F(CApiSort, UniqueSetsOnlyTheResultsThatAreGiven) {
  const curium_array array = integers({4, 1, 4});
  curium_array& values = *owned();
  curium_array& counts = *owned();
  EXPECT_EQ(curium_unique(array, nullptr, nullptr, nullptr, &counts, nullptr), CURIUM_ERROR_ARGUMENT);
  EXPECT_EQ(counts, 0);

  ASSERT_EQ(curium_unique(array, &values, nullptr, nullptr, &counts, nullptr), CURIUM_OK);
  EXPECT_THAT(elements(values, 2), ElementsAre(1, 4));
  EXPECT_THAT(elements(counts, 2), ElementsAre(1, 2));
}

TEST_F(CApiSort, WeightsMayBeZero) {
  const curium_array array = integers({0, 2, 2});
  curium_array& counts = *owned();
  curium_array& sums = *owned();
  ASSERT_EQ(curium_bincount(array, 0, 4, &counts, nullptr), CURIUM_OK);
  EXPECT_THAT(elements<uint32_t>(counts, 4), ElementsAre(1, 0, 2, 0));
  ASSERT_EQ(curium_histogram(array, integers({0, 1, 2}), integers({5, 6, 7}), &sums, nullptr), CURIUM_OK);
  EXPECT_THAT(elements<double>(sums, 2), ElementsAre(5, 13));
}

TEST_F(CApiSort, OtherReductionsAndFlagsAreRefused) {
  const curium_array array = integers({1, 2, 3});
  EXPECT_EQ(curium_scan(CURIUM_REDUCE_MAX, array, nullptr, 0, 0, &result, nullptr), CURIUM_ERROR_ARGUMENT);
  EXPECT_EQ(curium_scan(CURIUM_REDUCE_SUM, array, nullptr, 0, CURIUM_KEEPDIMS, &result, nullptr),
            CURIUM_ERROR_ARGUMENT);
  EXPECT_EQ(curium_median(array, nullptr, 0, 64, &result, nullptr), CURIUM_ERROR_ARGUMENT);
  EXPECT_EQ(curium_sort(array, nullptr, 1, &result, nullptr), CURIUM_ERROR_ARGUMENT);

  ASSERT_EQ(curium_scan(CURIUM_REDUCE_PROD, array, nullptr, 0, CURIUM_NAN, owned(), nullptr), CURIUM_OK);
  EXPECT_THAT(elements(last(), 3), ElementsAre(1, 2, 6));
}

}  // namespace
}  // namespace curium::testing
