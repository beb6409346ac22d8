#include "scalar/order.hpp"

#include <gtest/gtest.h>

#include <cmath>

namespace curium::scalar {
namespace {

/// Few enough values to try every one.
template <class T>
class NarrowOrder : public ::testing::Test {};

using NarrowTypes = ::testing::Types<i8, u8, i16, u16, Half, BFloat>;
TYPED_TEST_SUITE(NarrowOrder, NarrowTypes);

TYPED_TEST(NarrowOrder, KeysAscendWithTheElementsAndEndInNan) {
  using Keys = Order<TypeParam>;
  using Key = typename Keys::Key;
  for (Key key = 0; key < highest<Key>; ++key) {
    const TypeParam element = Keys::element(key);
    const TypeParam next = Keys::element(key + 1);
    const double a = widen(element);
    const double b = widen(next);
    ASSERT_EQ(Keys::key(element), key);
    ASSERT_TRUE(a <= b || std::isnan(b)) << a << " comes before " << b;
    ASSERT_LE(Keys::shared_key(element), Keys::shared_key(next));
    ASSERT_EQ(Keys::shared_key(element) == Keys::shared_key(next), a == b || std::isnan(a)) << a << " and " << b;
  }
}

}  // namespace
}  // namespace curium::scalar
