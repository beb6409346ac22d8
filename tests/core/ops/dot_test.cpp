#include "curium/dot.hpp"

#include "curium/cooperation.hpp"
#include "support/testing.hpp"

namespace curium::testing {
namespace {

CURIUM_DEVICE_SUITE(Dot);

TEST_P(Dot, GivesANewArrayOfThePromotedType) {
  const Array product = dot(counting({2, 3}, DType::Int32), transpose(counting({2, 3}, DType::SFloat)));
  EXPECT_EQ(product.dtype(), DType::SFloat);
  EXPECT_THAT(values(product), ElementsAre(5, 14, 14, 50));
  EXPECT_FALSE(product.is_view());
  EXPECT_FALSE(dot(counting({2, 1}), counting({1, 2})).is_view());
  EXPECT_FALSE(dot(counting({2, 2}, DType::Int64), counting({2}, DType::Int64)).is_view());
}

TEST_P(Dot, OfTwoVectorsHasNoAxes) {
  const Array product = dot(counting({4}), counting({4}));
  EXPECT_EQ(product.rank(), 0);
  EXPECT_EQ(product.item<double>(), 14);
}

TEST_P(Dot, TakesLengthsPast32BitsAsAnExpression) {
  const std::int64_t length = (std::int64_t{1} << 31) + 1;
  const Array product = dot(ones({length, 2}, DType::SFloat, device()), counting({2, 2}, DType::SFloat));
  EXPECT_EQ(product.shape(), Dims({length, 2}));
}

TEST(DotOnTheCpu, AsksBeforeALongProductAlone) {
  const Array small = ones({8, 8}, DType::DFloat, Device::cpu()).evaluate();
  const Array large = ones({300, 300}, DType::DFloat, Device::cpu()).evaluate();
  dot(small, small);  // which opens the library
  const CooperationGuard guard({.may_block = false});
  EXPECT_THAT(values(dot(small, small)), Each(8));
  EXPECT_THROW(dot(large, large).evaluate(), Retry);
}

}  // namespace
}  // namespace curium::testing
