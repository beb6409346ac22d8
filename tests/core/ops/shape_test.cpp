#include "curium/arranging.hpp"
#include "support/testing.hpp"

namespace curium::testing {
namespace {

CURIUM_DEVICE_SUITE(Arranging);

TEST_P(Arranging, ABroadcastAndItsViewsRefuseWrites) {
  const Array wide = broadcast_to(counting({2}), {2, 2});
  EXPECT_THAT(values(wide), ElementsAre(0, 1, 0, 1));
  EXPECT_THROW(wide.assign(1), ArgumentError);
  EXPECT_THROW(diagonal(wide) += 1, ArgumentError);
}

TEST_P(Arranging, SqueezeAndDiagonalWriteThrough) {
  const Array matrix = counting({1, 2, 3});
  squeeze(diagonal(matrix, 1)).assign(array({8, 9}, device()));
  EXPECT_THAT(values(matrix), ElementsAre(0, 8, 2, 3, 4, 9));
  EXPECT_THROW(diagonal(matrix, 0, 0, 3), DimensionError);
}

TEST_P(Arranging, ConcatenatePromotes) {
  const Array joined = concatenate({counting({2, 1}, DType::Int8), counting({2, 2}, DType::SFloat) / 2}, -1);
  EXPECT_EQ(joined.dtype(), DType::SFloat);
  EXPECT_THAT(values(joined), ElementsAre(0, 0, 0.5, 1, 1, 1.5));
  EXPECT_THROW(concatenate({joined, counting({3})}), ShapeError);
  EXPECT_THROW(concatenate({}), ArgumentError);
}

TEST_P(Arranging, RollAndPadReadPendingArrays) {
  const Array pending = counting({3}) + 1;
  EXPECT_THAT(values(roll(pending, 1, 0)), ElementsAre(3, 1, 2));
  EXPECT_THAT(values(pad(pending * 2, {1}, {2}, PadMode::Reflect)), ElementsAre(4, 2, 4, 6, 4, 2));
  EXPECT_THAT(values(pad(pending, {1}, {0})), ElementsAre(0, 1, 2, 3));
}

}  // namespace
}  // namespace curium::testing
