// What the C++ interface offers beyond the gem's, whose tests cover the algorithms.

#include <cmath>
#include <thread>

#include "curium/cooperation.hpp"
#include "curium/counting.hpp"
#include "curium/scans.hpp"
#include "curium/selection.hpp"
#include "curium/sorting.hpp"
#include "support/testing.hpp"

namespace curium::testing {
namespace {

CURIUM_DEVICE_SUITE(Ordering);

TEST_P(Ordering, ArgsortCountsThroughSeveralAxes) {
  const Array cube = array(std::vector{3, 1, 0, 2, 7, -1, 5, 4}, {2, 2, 2}, device());
  const Array order = argsort(cube, {2, 0});
  EXPECT_THAT(values(order), ElementsAre(3, 1, 0, 1, 0, 2, 3, 2));
  EXPECT_FALSE(order.is_view());
}

TEST_P(Ordering, AnEmptyArrayKeepsItsShapeAndLaunchesNothing) {
  const Array empty({2, 0}, DType::SFloat, device());
  const Stats grown = growth([&] {
    EXPECT_EQ(sort(empty, {0}).shape(), empty.shape());
    EXPECT_EQ(argsort(empty).dtype(), DType::Int32);
    EXPECT_EQ(cumsum(empty).shape(), empty.shape());
    EXPECT_EQ(nonzero(empty).shape(), Dims{0});
  });
  EXPECT_EQ(grown.launches, 0);
  EXPECT_THROW(median(empty), ShapeError);
}

TEST_P(Ordering, NonzeroTakesAnyType) {
  EXPECT_THAT(values(nonzero(array({0.0, -0.0, 0.5, double{NAN}}, device()))), ElementsAre(2, 3));
  EXPECT_THAT(values(nonzero(array({std::complex(0.F, 1.F), std::complex(0.F, 0.F)}, device()))), ElementsAre(0));
}

TEST_P(Ordering, TypesWithoutAnOrderAreRefused) {
  const Array complex = ones({2}, DType::SComplex, device());
  EXPECT_THAT([&] { sort(complex); }, ThrowsMessage<TypeError>(HasSubstr("sort is not defined for SComplex")));
  EXPECT_THROW(unique(complex), TypeError);
  EXPECT_THROW(percentile(complex, 50), TypeError);
  EXPECT_THROW(histogram(complex, counting({2})), TypeError);
  EXPECT_THROW(bincount(counting({2})), TypeError);
  EXPECT_THROW(cumsum(ones({2}, DType::Bit, device())), TypeError);
}

TEST_P(Ordering, UniqueComputesOnlyWhatIsAskedFor) {
  const Unique found = unique(array({4, 1, 4}, device()), {.counts = true});
  EXPECT_THAT(values(found.values), ElementsAre(1, 4));
  EXPECT_THAT(values(found.counts.value_or(found.values)), ElementsAre(1, 2));
  EXPECT_FALSE(found.first_positions || found.inverse);
}

TEST_P(Ordering, ShortRowsTakeOneLaunchAndNoScratchMemory) {
  const Array rows = counting({5000, 8}, DType::SFloat);
  const auto expect_one_pass = [&](const std::function<Array()>& work) {
    const Stats grown = growth([&] { work().evaluate(); });
    EXPECT_EQ(grown.launches, 1);
    EXPECT_EQ(grown.allocated_bytes, 4 * rows.size());
  };
  expect_one_pass([&] { return sort(rows, {1}); });
  expect_one_pass([&] { return argsort(rows, {1}); });
  expect_one_pass([&] { return cumsum(rows, {.axes = {1}}); });
}

TEST_P(Ordering, AMedianKeepsNeitherTheSortedElementsNorScratchMemory) {
  const Array samples = counting({100'001});
  std::optional<Array> middle;
  const Stats grown = growth([&] { middle = median(samples).evaluate(); });
  EXPECT_EQ(grown.live_bytes, sizeof(double));
  EXPECT_GT(grown.allocated_bytes, samples.size() * 2 * 8);
  EXPECT_EQ(middle.value_or(samples).item<double>(), 50'000);
}

TEST_P(Ordering, ALongRowSortsOnAnyThread) {
  const Array ascending = counting({(1 << 21) + 1}, DType::Int32);
  std::thread([&] { EXPECT_TRUE(all_of(sort(ascending[{reversed}]) == ascending).item<bool>()); }).join();
}

TEST(OrderingOnTheCpu, ALongSortAsksBeforeItBlocks) {
  const Array samples = seq({100'000}, 0, 1, DType::SFloat, Device::cpu()).evaluate();
  const CooperationGuard impatient({.may_block = false});
  EXPECT_THROW(sort(samples).evaluate(), Retry);
  EXPECT_NO_THROW(sort(samples[{Range{0, 99}}]).evaluate());
}

}  // namespace
}  // namespace curium::testing
