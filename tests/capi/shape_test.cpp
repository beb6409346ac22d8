#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <array>
#include <cstdint>

#include "curium.h"

namespace {

class CApiShape : public ::testing::Test {
 protected:
  void SetUp() override {
    const std::array<double, 2> elements{1, 2};
    const int64_t length = 2;
    ASSERT_EQ(curium_array_from_bytes(CURIUM_DFLOAT, CURIUM_CPU, &length, 1, elements.data(), sizeof elements, &pair,
                                      nullptr),
              CURIUM_OK);
  }

  void TearDown() override {
    curium_release(pair, nullptr);
    curium_release(result, nullptr);
  }

  curium_array pair = 0;
  curium_array result = 0;
};

TEST_F(CApiShape, PadReadsItsNumberForAConstantAlone) {
  const int64_t width = 1;
  EXPECT_EQ(curium_pad(pair, &width, &width, 1, CURIUM_PAD_CONSTANT, nullptr, &result, nullptr), CURIUM_ERROR_ARGUMENT);
  EXPECT_EQ(curium_pad(pair, &width, &width, 1, CURIUM_PAD_WRAP + 1, nullptr, &result, nullptr), CURIUM_ERROR_ARGUMENT);
  ASSERT_EQ(curium_pad(pair, &width, &width, 1, CURIUM_PAD_WRAP, nullptr, &result, nullptr), CURIUM_OK);

  std::array<double, 4> padded{};
  ASSERT_EQ(curium_array_read(result, padded.data(), sizeof padded, nullptr), CURIUM_OK);
  EXPECT_THAT(padded, ::testing::ElementsAre(2, 1, 2, 1));
}

TEST_F(CApiShape, ConcatenateChecksEveryHandle) {
  const std::array<curium_array, 2> parts{pair, 0};
  EXPECT_EQ(curium_concatenate(parts.data(), 2, 0, &result, nullptr), CURIUM_ERROR_HANDLE);
  EXPECT_EQ(curium_concatenate(nullptr, 1, 0, &result, nullptr), CURIUM_ERROR_ARGUMENT);
  EXPECT_EQ(result, 0);
}

TEST_F(CApiShape, ABroadcastRefusesAStore) {
  const std::array<int64_t, 2> shape{3, 2};
  const curium_value one{CURIUM_VALUE_INTEGER, {.integer = 1}};
  ASSERT_EQ(curium_array_broadcast_to(pair, shape.data(), 2, &result, nullptr), CURIUM_OK);
  EXPECT_EQ(curium_array_store(result, &one, nullptr), CURIUM_ERROR_ARGUMENT);
}

}  // namespace
