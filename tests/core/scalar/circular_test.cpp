#include "scalar/circular.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

namespace curium::scalar {
namespace {

/// Only a GPU uses the function, but it rounds alike on the host.
void expect_close(float angle) {
  for (const u32 right_angles : {0U, 1U}) {
    const double exact = right_angles == 0 ? std::sin(double{angle}) : std::cos(double{angle});
    const double ulp = std::ldexp(1.0, std::ilogb(exact) - 23);
    ASSERT_NEAR(turned_sine(angle, right_angles), exact, 1.6 * ulp) << std::hexfloat << angle << ", " << right_angles;
  }
}

TEST(TurnedSine, IsCloseThroughoutItsRange) {
  for (u32 bits = bits_of(0x1p-126F); bits < bits_of(large_angle) && !HasFailure(); bits += 4099) {
    expect_close(float_from(bits));
    expect_close(-float_from(bits));
  }
}

TEST(TurnedSine, IsCloseBesideEveryZero) {
  for (int count = 1; count * std::numbers::pi / 2 < large_angle && !HasFailure(); ++count)
    expect_close(static_cast<float>(count * std::numbers::pi / 2));
}

TEST(TurnedSine, KeepsTheSignOfZeroAndNan) {
  EXPECT_EQ(bits_of(turned_sine(0.0F, 0)), bits_of(0.0F));
  EXPECT_EQ(bits_of(turned_sine(-0.0F, 0)), bits_of(-0.0F));
  EXPECT_EQ(turned_sine(-0.0F, 1), 1);
  EXPECT_TRUE(std::isnan(turned_sine(not_a_number<float>(), 0)));
}

}  // namespace
}  // namespace curium::scalar
