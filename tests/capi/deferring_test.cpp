// The fast paths of deferring.h.

#include <array>

#include "cpu_test.hpp"

namespace curium::testing {
namespace {

using CApiDeferring = CpuTest;

TEST_F(CApiDeferring, DeferringFillsReservedHandles) {
  const curium_array x = counting({3});
  std::array<curium_handle, 5> reserved{};
  ASSERT_EQ(curium_reserve_handles(reserved.data(), 5, nullptr), CURIUM_OK);
  const auto [twice, squared, halved, large, unused] = reserved;

  EXPECT_EQ(curium_defer_integer(twice, CURIUM_OP_MULTIPLY, x, 2), CURIUM_INT32);
  EXPECT_EQ(curium_defer_arrays(squared, CURIUM_OP_SQUARE, twice, 0), CURIUM_INT32);
  EXPECT_EQ(curium_defer_real(halved, CURIUM_OP_DIVIDE, x, 2), CURIUM_DFLOAT);
  EXPECT_EQ(curium_defer_arrays(large, CURIUM_OP_ADD, x, counting({2000, 1})),
            curium_dtype{CURIUM_INT32} + CURIUM_DEFERRED_LARGE);
  EXPECT_THAT(elements(squared, 3), ElementsAre(0, 4, 16));
  expect_error(curium_array_evaluate(unused, &call), CURIUM_ERROR_HANDLE, "an array");

  EXPECT_EQ(curium_release(halved, nullptr), CURIUM_OK);
  expect_error(curium_release_all(reserved.data(), 5, &call), CURIUM_ERROR_HANDLE, "was released");
  EXPECT_EQ(curium_release(unused, nullptr), CURIUM_ERROR_HANDLE) << "those after the bad one are released too";
}

TEST_F(CApiDeferring, ADeferredNumberTakesItsCompanionsType) {
  const curium_array x = counting({3});
  ASSERT_EQ(curium_reserve_handles(owned(), 1, nullptr), CURIUM_OK);
  const curium_handle whole = last();
  ASSERT_EQ(curium_reserve_handles(owned(), 1, nullptr), CURIUM_OK);
  const curium_handle from_real = last();

  EXPECT_EQ(curium_defer_integer_like(whole, x, INT64_MAX), CURIUM_DECLINED);
  EXPECT_EQ(curium_defer_integer_like(whole, 0, 7), CURIUM_DECLINED);
  EXPECT_EQ(curium_defer_integer_like(whole, x, 7), CURIUM_INT32);
  EXPECT_EQ(curium_defer_real_like(from_real, x, 2.5), CURIUM_DECLINED);
  EXPECT_EQ(curium_defer_real_like(from_real, x, 2.0), CURIUM_INT32);
  EXPECT_THAT(elements(whole, 1), ElementsAre(7));
  EXPECT_THAT(elements(from_real, 1), ElementsAre(2));
}

TEST_F(CApiDeferring, DeferringDeclinesWhatWouldFailOrLaunch) {
  const curium_array x = counting({3});
  ASSERT_EQ(curium_reserve_handles(owned(), 1, nullptr), CURIUM_OK);
  const curium_handle reserved = last();
  const int64_t launches = counter(CURIUM_COUNTER_LAUNCHES);

  EXPECT_EQ(curium_defer_arrays(reserved, CURIUM_OP_ADD, x, counting({2})), CURIUM_DECLINED);
  EXPECT_EQ(curium_defer_arrays(reserved, CURIUM_OP_ADD, x, 0), CURIUM_DECLINED);
  EXPECT_EQ(curium_defer_arrays(reserved, CURIUM_OP_DIVIDE, x, x), CURIUM_DECLINED);
  EXPECT_EQ(curium_defer_integer(reserved, CURIUM_OP_ADD, counting({0}), 1), CURIUM_DECLINED);
  EXPECT_EQ(curium_defer_integer(reserved, -1, x, 1), CURIUM_DECLINED);
  EXPECT_EQ(curium_defer_integer(x, CURIUM_OP_ADD, x, 1), CURIUM_DECLINED);
  EXPECT_EQ(counter(CURIUM_COUNTER_LAUNCHES), launches);
  EXPECT_EQ(curium_defer_integer(reserved, CURIUM_OP_ADD, x, 1), CURIUM_INT32);
  EXPECT_THAT(elements(x, 3), ElementsAre(0, 1, 2));
}

TEST_F(CApiDeferring, AReductionIsDeferredIfItLeavesAnAxis) {
  const curium_array x = counting({2, 3});
  ASSERT_EQ(curium_reserve_handles(owned(), 1, nullptr), CURIUM_OK);
  const curium_handle sums = last();
  ASSERT_EQ(curium_reserve_handles(owned(), 1, nullptr), CURIUM_OK);
  const curium_handle greatest = last();

  EXPECT_EQ(curium_defer_reduce(sums, CURIUM_REDUCE_SUM, counting({3}), 0, 0), CURIUM_DECLINED);
  EXPECT_EQ(curium_defer_reduce(sums, CURIUM_REDUCE_SUM, counting({0, 3}), 0, 0), CURIUM_DECLINED);
  EXPECT_EQ(curium_defer_reduce(sums, CURIUM_REDUCE_SUM, x, 2, 0), CURIUM_DECLINED);
  EXPECT_EQ(curium_defer_reduce(sums, CURIUM_REDUCE_SUM, x, 0, -1), CURIUM_DECLINED);
  EXPECT_EQ(curium_defer_reduce(sums, -1, x, 0, 0), CURIUM_DECLINED);
  EXPECT_EQ(curium_defer_reduce(sums, CURIUM_REDUCE_SUM, x, -1, 0), CURIUM_INT64);
  EXPECT_EQ(curium_defer_reduce(greatest, CURIUM_REDUCE_MAX, counting({5000}), 0, CURIUM_KEEPDIMS),
            curium_dtype{CURIUM_INT32} + CURIUM_DEFERRED_LARGE);
  EXPECT_THAT(elements(greatest, 1), ElementsAre(4999));
}

TEST_F(CApiDeferring, TryingToEvaluateDeclinesWhatWouldFailOrTakeLong) {
  const curium_array small = counting({3});
  const curium_array large = counting({1 << 22});
  const int64_t launches = counter(CURIUM_COUNTER_LAUNCHES);

  EXPECT_EQ(curium_try_evaluate(0, 0), 0);
  EXPECT_EQ(curium_try_evaluate(small, large), 0) << "that is no stream";
  EXPECT_EQ(curium_try_evaluate(large, 0), 0);
  EXPECT_EQ(counter(CURIUM_COUNTER_LAUNCHES), launches);
  EXPECT_EQ(counter(CURIUM_COUNTER_LIVE_BYTES), 0);

  EXPECT_EQ(curium_try_evaluate(small, 0), 1);
  EXPECT_EQ(counter(CURIUM_COUNTER_LAUNCHES), launches + 1);
  EXPECT_THAT(elements(small, 3), ElementsAre(0, 1, 2));
}

}  // namespace
}  // namespace curium::testing
