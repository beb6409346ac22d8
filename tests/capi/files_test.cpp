#include <gtest/gtest.h>
#include <unistd.h>

#include <array>
#include <string>

#include "curium.h"

namespace {

TEST(CApiFiles, AProductIsSavedLoadedAndSwapped) {
  const std::string path = testing::TempDir() + "curium-capi-" + std::to_string(getpid()) + ".npy";
  const std::array<int16_t, 2> elements{3, 4};
  const int64_t length = 2;
  std::array<curium_array, 4> arrays{};
  auto& [vector, product, loaded, swapped] = arrays;

  ASSERT_EQ(curium_array_from_bytes(CURIUM_INT16, CURIUM_CPU, &length, 1, elements.data(), 4, &vector, nullptr),
            CURIUM_OK);
  ASSERT_EQ(curium_linalg_dot(vector, vector, CURIUM_PRECISION_FULL, &product, nullptr), CURIUM_OK);
  ASSERT_EQ(curium_array_save(product, path.c_str(), nullptr), CURIUM_OK);
  ASSERT_EQ(curium_array_load(path.c_str(), CURIUM_CPU, &loaded, nullptr), CURIUM_OK);
  ASSERT_EQ(curium_array_swap_bytes(loaded, &swapped, nullptr), CURIUM_OK);
  int16_t found = 0;
  EXPECT_EQ(curium_array_read(swapped, &found, 2, nullptr), CURIUM_OK);
  EXPECT_EQ(found, 25 << 8);

  unlink(path.c_str());
  curium_array none = 0;
  EXPECT_EQ(curium_array_load(path.c_str(), CURIUM_CPU, &none, nullptr), CURIUM_ERROR_FILE);
  EXPECT_EQ(curium_array_load(nullptr, CURIUM_CPU, &none, nullptr), CURIUM_ERROR_ARGUMENT);
  EXPECT_EQ(curium_array_save(vector, nullptr, nullptr), CURIUM_ERROR_ARGUMENT);
  EXPECT_EQ(curium_linalg_dot(vector, 0, CURIUM_PRECISION_FULL, &none, nullptr), CURIUM_ERROR_HANDLE);
  EXPECT_EQ(none, 0);
  for (const curium_array array : arrays) EXPECT_EQ(curium_release(array, nullptr), CURIUM_OK);
}

}  // namespace
