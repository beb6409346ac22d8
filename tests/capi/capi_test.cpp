#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <array>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "curium.h"

namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

curium_value array_value(curium_array array) { return {CURIUM_VALUE_ARRAY, {.array = array}}; }
curium_value integer(int64_t number) { return {CURIUM_VALUE_INTEGER, {.integer = number}}; }

/// The interface only forwards, so the CPU serves for all of it.
class CApi : public ::testing::Test {
 protected:
  void TearDown() override {
    for (const curium_handle handle : owned_) EXPECT_EQ(curium_release(handle, nullptr), CURIUM_OK);
    EXPECT_EQ(counter(CURIUM_COUNTER_LIVE_BYTES), 0);
  }

  /// Room for a handle that is released when the test ends.
  curium_handle* owned() { return &owned_.emplace_back(); }
  curium_handle last() const { return owned_.back(); }

  curium_array counting(const std::vector<int64_t>& shape) {
    const curium_value first = integer(0);
    const curium_value step = integer(1);
    EXPECT_EQ(
        curium_array_seq(CURIUM_INT32, CURIUM_CPU, shape.data(), std::ssize(shape), &first, &step, owned(), nullptr),
        CURIUM_OK);
    return last();
  }

  static std::vector<int32_t> elements(curium_array array, std::size_t count) {
    std::vector<int32_t> found(count);
    EXPECT_EQ(curium_array_read(array, found.data(), std::ssize(found) * 4, nullptr), CURIUM_OK);
    return found;
  }

  static int64_t counter(int32_t which) {
    int64_t value = -1;
    EXPECT_EQ(curium_counter(which, &value, nullptr), CURIUM_OK);
    return value;
  }

  void expect_error(curium_status status, curium_status expected, const std::string& text) {
    EXPECT_EQ(status, expected);
    ASSERT_NE(call.message, nullptr);
    EXPECT_THAT(call.message, HasSubstr(text));
    curium_string_free(std::exchange(call.message, nullptr));
    EXPECT_EQ(result, 0) << "a failing call sets no result";
  }

  curium_call call{};
  curium_array result = 0;

 private:
  std::vector<curium_handle> owned_;
};

TEST_F(CApi, DeferringFillsReservedHandles) {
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

TEST_F(CApi, ADeferredNumberTakesItsCompanionsType) {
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

TEST_F(CApi, DeferringDeclinesWhatWouldFailOrLaunch) {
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

TEST_F(CApi, AReductionIsDeferredIfItLeavesAnAxis) {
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

TEST_F(CApi, TryingToEvaluateDeclinesWhatWouldFailOrTakeLong) {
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
