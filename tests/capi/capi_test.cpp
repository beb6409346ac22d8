#include <array>
#include <thread>

#include "cpu_test.hpp"

namespace curium::testing {
namespace {

using CApi = CpuTest;

TEST_F(CApi, ViewsDescribeThemselvesAndWriteThrough) {
  const curium_array matrix = counting({2, 3});
  const std::array<curium_index, 2> column{{{CURIUM_INDEX_REST, 0, 0, 0, 0, 0}, {CURIUM_INDEX_AT, 0, -1, 0, 0, 0}}};
  ASSERT_EQ(curium_array_index(matrix, column.data(), 2, owned(), nullptr), CURIUM_OK);

  curium_array_info info{};
  ASSERT_EQ(curium_array_describe(last(), &info, nullptr), CURIUM_OK);
  EXPECT_EQ(info.dtype, CURIUM_INT32);
  EXPECT_EQ(info.device, CURIUM_CPU);
  EXPECT_EQ(info.flags, CURIUM_ARRAY_VIEW | CURIUM_ARRAY_ALLOCATED);
  EXPECT_EQ(info.rank, 1);
  EXPECT_EQ(info.shape[0], 2);

  const curium_value nine = integer(9);
  ASSERT_EQ(curium_array_store(last(), &nine, nullptr), CURIUM_OK);
  EXPECT_THAT(elements(matrix, 6), ElementsAre(0, 1, 9, 3, 4, 9));
}

TEST_F(CApi, AnInplaceResultGoesToTheTargetOnlyIfItFits) {
  const curium_array target = counting({3});
  std::array operands{array_value(target), integer(5)};
  result = 1;
  ASSERT_EQ(curium_apply_inplace(CURIUM_OP_ADD, operands.data(), 2, target, &result, nullptr), CURIUM_OK);
  EXPECT_EQ(result, 0);

  operands[1] = {CURIUM_VALUE_REAL, {.real = 0.5}};
  ASSERT_EQ(curium_apply_inplace(CURIUM_OP_ADD, operands.data(), 2, target, owned(), nullptr), CURIUM_OK);
  EXPECT_NE(last(), 0);
  EXPECT_THAT(elements(target, 3), ElementsAre(5, 6, 7));
}

TEST_F(CApi, BadHandlesAreStatuses) {
  expect_error(curium_array_evaluate(0, &call), CURIUM_ERROR_HANDLE, "null");
  expect_error(curium_array_evaluate(UINT64_MAX, &call), CURIUM_ERROR_HANDLE, "never made");

  curium_array stale = 0;
  ASSERT_EQ(curium_array_copy(counting({1}), &stale, nullptr), CURIUM_OK);
  ASSERT_EQ(curium_release(stale, nullptr), CURIUM_OK);
  ASSERT_EQ(curium_scope_new(owned(), nullptr), CURIUM_OK);  // takes the same slot
  expect_error(curium_release(stale, &call), CURIUM_ERROR_HANDLE, "released");
  expect_error(curium_array_copy(last(), &result, &call), CURIUM_ERROR_HANDLE, "not an array");
  expect_error(curium_scope_free(counting({1}), &call), CURIUM_ERROR_HANDLE, "not a scope");
}

TEST_F(CApi, BadArgumentsAreStatuses) {
  const curium_array array = counting({3});
  const std::array<int64_t, 2> huge{int64_t{1} << 32, int64_t{1} << 32};
  const curium_value operand = array_value(array);
  std::array<char, 8> small{};
  expect_error(curium_array_new(15, CURIUM_CPU, nullptr, 0, &result, &call), CURIUM_ERROR_ARGUMENT,
               "15 is no element type");
  expect_error(curium_array_new(0, CURIUM_CPU, nullptr, 1, &result, &call), CURIUM_ERROR_ARGUMENT, "null");
  expect_error(curium_array_new(0, CURIUM_CPU, huge.data(), -1, &result, &call), CURIUM_ERROR_ARGUMENT, "count of -1");
  expect_error(curium_array_new(0, CURIUM_CPU, huge.data(), 2, &result, &call), CURIUM_ERROR_ARGUMENT, "too large");
  expect_error(curium_array_new(0, 99, nullptr, 0, &result, &call), CURIUM_ERROR_DEVICE, "cuda:99");
  expect_error(curium_array_copy(array, nullptr, &call), CURIUM_ERROR_ARGUMENT, "null");
  expect_error(curium_array_read(array, small.data(), 8, &call), CURIUM_ERROR_ARGUMENT, "takes 12 bytes");
  expect_error(curium_apply(-1, &operand, 1, &result, &call), CURIUM_ERROR_ARGUMENT, "no operation");
  expect_error(curium_apply(CURIUM_OP_ADD, &operand, 1, &result, &call), CURIUM_ERROR_ARGUMENT, "takes 2 operands");
  expect_error(curium_reduce(CURIUM_REDUCE_SUM, array, nullptr, 0, 8, &result, &call), CURIUM_ERROR_ARGUMENT, "flags");
  expect_error(curium_reduce(CURIUM_REDUCE_SUM, array, huge.data(), 1, 0, &result, &call), CURIUM_ERROR_DIMENSION,
               "axis 4294967296");
}

TEST_F(CApi, ALongCallIsPutOffOnlyForACallerWhoAsks) {
  const curium_array large = counting({1 << 22});
  call.nonblocking = 1;
  EXPECT_EQ(curium_array_evaluate(counting({8}), &call), CURIUM_OK);
  EXPECT_EQ(curium_array_evaluate(large, &call), CURIUM_RETRY_BLOCKING);
  EXPECT_EQ(call.message, nullptr);
  EXPECT_EQ(curium_array_evaluate(large, nullptr), CURIUM_OK);
}

TEST_F(CApi, GarbageIsLookedForOnlyByACallerWhoAsks) {
  const curium_array large = counting({100 << 20});
  call.garbage = CURIUM_GARBAGE_UNCOLLECTED;
  EXPECT_EQ(curium_array_evaluate(large, &call), CURIUM_RETRY_COLLECT);
  EXPECT_EQ(counter(CURIUM_COUNTER_LIVE_BYTES), 0);
  call.garbage = CURIUM_GARBAGE_MINOR_COLLECTED;
  EXPECT_EQ(curium_array_evaluate(large, &call), CURIUM_OK);
}

TEST_F(CApi, HandlesAreReleasedFromAnyThreadWhileOthersWork) {
  const curium_array shared = counting({1 << 16});
  const auto churn = [shared] {
    for (int i = 0; i < 500; ++i) {
      const std::array operands{array_value(shared), integer(i)};
      curium_array sum = 0;
      ASSERT_EQ(curium_apply(CURIUM_OP_ADD, operands.data(), 2, &sum, nullptr), CURIUM_OK);
      EXPECT_EQ(elements(sum, 1 << 16).at(7), 7 + i);
      ASSERT_EQ(curium_release(sum, nullptr), CURIUM_OK);
    }
  };
  {
    const std::array<std::jthread, 3> threads{std::jthread(churn), std::jthread(churn), std::jthread(churn)};
  }
  EXPECT_EQ(curium_synchronize(nullptr), CURIUM_OK);
}

}  // namespace
}  // namespace curium::testing
