// The library as a C++ program sees it, through its public headers alone.

#include <cmath>
#include <complex>
#include <future>
#include <limits>

#include "support/testing.hpp"

namespace curium::testing {
namespace {

CURIUM_DEVICE_SUITE(Api);

TEST_P(Api, AnArrayKnowsItsTypeShapeAndDevice) {
  const Array matrix = array(std::vector<std::int16_t>{1, 2, 3, 4, 5, 6}, {2, 3}, device());
  EXPECT_EQ(matrix.dtype(), DType::Int16);
  EXPECT_EQ(to_string(matrix.shape()), "[2,3]");
  EXPECT_EQ(matrix.size(), 6);
  EXPECT_EQ(matrix.device(), device());
  EXPECT_THAT(matrix.to_vector<std::int16_t>(), ElementsAre(1, 2, 3, 4, 5, 6));
}

TEST_P(Api, OperatorsAndFunctionsTakeNumbersOnEitherSide) {
  const Array x = array({1.0F, 4.0F, 9.0F}, device());
  const Array y = where((x > 1) & (9 != x), 10 - sqrt(x), maximum(-x / 2, -2));
  EXPECT_EQ(y.dtype(), DType::SFloat);
  EXPECT_THAT(values(y), ElementsAre(-0.5, 8, -2));
}

TEST_P(Api, NumbersKeepTheirKindAndWidth) {
  constexpr auto greatest = std::numeric_limits<std::uint64_t>::max();
  EXPECT_EQ(full({}, greatest, DType::UInt64, device()).item<std::uint64_t>(), greatest);
  const Array turned = array({2.0}, device()) * std::complex<double>(0, 1);
  EXPECT_EQ(turned.item<std::complex<double>>(), std::complex<double>(0, 2));
  EXPECT_TRUE(all_of(array({true, true}, device())).item<bool>());
}

TEST_P(Api, IndicesTakeViews) {
  const Array matrix = counting({3, 4});
  EXPECT_EQ((matrix[{-1, 1}].item<int>()), 9);
  EXPECT_THAT(values(matrix[{reversed, 0}]), ElementsAre(8, 4, 0));
  EXPECT_THAT(values(matrix[{1, Range{.first = 1, .step = 2}}]), ElementsAre(5, 7));
  EXPECT_THAT(values(matrix[{Range{.last = 2, .exclusive = true}, 3}]), ElementsAre(3, 7));
  EXPECT_EQ((matrix[{rest, new_axis}].shape()), (Dims{3, 4, 1}));
}

TEST_P(Api, CopiesOfAHandleShareElementsAndCopyDoesNot) {
  const Array original = counting({3});
  const std::vector<Array> handles{original, reshape(original, {-1, 1}), original.copy()};
  original[{0}].assign(7);
  EXPECT_TRUE(handles[0].is(original));
  EXPECT_THAT(values(handles[1]), ElementsAre(7, 1, 2));
  EXPECT_THAT(values(handles[2]), ElementsAre(0, 1, 2));
}

TEST_P(Api, CompoundAssignmentWritesThroughAndKeepsTheType) {
  const Array matrix = counting({2, 2}, DType::Int32);
  const Array before = matrix + 0;
  matrix[{1, all}] += 10;
  matrix *= 1.5;
  EXPECT_EQ(matrix.dtype(), DType::Int32);
  EXPECT_THAT(values(matrix), ElementsAre(0, 1, 18, 19));
  EXPECT_THAT(values(before), ElementsAre(0, 1, 2, 3));
  EXPECT_THROW((matrix[{0, all}] += matrix), ShapeError);
}

TEST_P(Api, ReductionsTakeDesignatedOptions) {
  const Array matrix = counting({2, 3});
  EXPECT_THAT(values(matrix - mean(matrix, {.axes = {-1}, .keepdims = true})), ElementsAre(-1, 0, 1, -1, 0, 1));
  EXPECT_THAT(values(argmax(transpose(matrix), {.axes = {1}})), Each(1));
  EXPECT_EQ(sum(array({1.0, std::nan(""), 2.0}, device()), {.nan = true}).item<double>(), 3);
}

TEST_P(Api, MemoryGoesWithTheLastHandleOrPendingResult) {
  const std::int64_t before = stats().live_bytes;
  {
    const Array pending = counting({1000})[{Range{1}}] + 1;
    EXPECT_EQ(stats().live_bytes - before, 8 * 1000);
    pending.evaluate();
    EXPECT_EQ(stats().live_bytes - before, 8 * 999);
  }
  EXPECT_EQ(stats().live_bytes, before);
}

TEST_P(Api, AFusedReductionAllocatesItsResultAlone) {
  const Array a = counting({1000});
  const Stats work = growth([&] { EXPECT_EQ(sum(power(a - a[{reversed}], 2)).item<double>(), 333'333'000); });
  EXPECT_EQ(work.launches, 1);
  EXPECT_EQ(work.allocated_bytes, 8);
}

TEST_P(Api, ErrorsAreExceptionsThatNameTheValues) {
  const Array matrix = counting({2, 3}, DType::Int32);
  EXPECT_THAT([&] { matrix + transpose(matrix); }, ThrowsMessage<ShapeError>(HasSubstr("[2,3] and [3,2]")));
  EXPECT_THAT([&] { matrix[{6}]; }, ThrowsMessage<IndexError>(HasSubstr("index 6")));
  EXPECT_THAT([&] { sum(matrix, {{2}}); }, ThrowsMessage<DimensionError>(HasSubstr("axis 2")));
  EXPECT_THAT([&] { matrix /= matrix; }, ThrowsMessage<ZeroDivisionError>(HasSubstr("Int32")));
  EXPECT_THAT([&] { matrix.item(); }, ThrowsMessage<ShapeError>(HasSubstr("[2,3]")));
  EXPECT_THAT([] { array(std::vector{1.0}, {2}, device()); }, ThrowsMessage<ArgumentError>(HasSubstr("16 bytes")));
  EXPECT_THAT([] { Array({2}, DType::Int8, device()) + 1; }, ThrowsMessage<UnallocatedError>(HasSubstr("fill")));
  EXPECT_THAT([] { Device::cuda(99); }, ThrowsMessage<DeviceError>(HasSubstr("cuda:99")));
  EXPECT_THAT(values(matrix), ElementsAre(0, 1, 2, 3, 4, 5));
}

TEST_P(Api, AScopeFreesItsMembersButNotThoseKeptOrSpared) {
  const std::vector<Array> arrays{counting({2}), counting({2}), counting({2})};
  const Scope outer;
  const Scope inner;
  for (const Array& member : arrays) inner.add(member);
  keep(arrays[1]);
  inner.spare(arrays[2][{0}], &outer);
  inner.free();
  EXPECT_FALSE(arrays[0].is_allocated());
  EXPECT_TRUE(arrays[2].is_allocated());
  outer.free();
  EXPECT_TRUE(arrays[1].is_allocated());
  EXPECT_FALSE(arrays[2].is_allocated());
}

TEST_P(Api, ThreadsMayWriteAndReadOneArray) {
  const Array tally = zeros({1000}, DType::Int64, device()).evaluate();
  const auto work = [&] {
    for (int round = 0; round < 200; ++round) {
      const Array snapshot = tally.copy();
      tally += 1;
      EXPECT_EQ(min(snapshot).item<int>(), max(snapshot).item<int>());
    }
  };
  auto other = std::async(std::launch::async, work);
  work();
  other.get();
  EXPECT_THAT(values(tally), Each(400));
}

TEST_P(Api, ACallThatMustBeRepeatedHasWrittenNothing) {
  const Array large = zeros({1 << 22}, DType::SFloat, device()).evaluate();
  std::vector<float> host(large.size());
  int done = 0;
  try {
    const CooperationGuard guard({.may_block = false});
    large += 1;
    ++done;
    large.read(std::as_writable_bytes(std::span(host)));
    ADD_FAILURE() << "a long pass or a long copy should have asked to block";
  } catch (const Retry& retry) {
    EXPECT_EQ(retry.after(), Retry::After::AllowingBlock);
  }
  EXPECT_EQ(sum(large).item<int>(), done << 22);
}

}  // namespace
}  // namespace curium::testing
