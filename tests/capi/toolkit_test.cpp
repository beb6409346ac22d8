#include <dlfcn.h>
#include <gmock/gmock.h>

#include "curium.h"

namespace {

TEST(CApiToolkit, ALibraryIsLoadedUnderThePathThatIsGiven) {
  char* path = nullptr;
  const curium_status status = curium_toolkit_library("libnvrtc.so.13", &path, nullptr);
  if (status == CURIUM_ERROR_DEVICE) GTEST_SKIP() << "no CUDA 13 toolkit";

  ASSERT_EQ(status, CURIUM_OK);
  EXPECT_THAT(path, testing::EndsWith("libnvrtc.so.13"));
  EXPECT_NE(dlopen(path, RTLD_NOW | RTLD_NOLOAD), nullptr);
  curium_string_free(path);
}

TEST(CApiToolkit, BadArgumentsAreStatuses) {
  char* path = nullptr;
  EXPECT_EQ(curium_toolkit_library("libcurium-absent.so.1", &path, nullptr), CURIUM_ERROR_DEVICE);
  EXPECT_EQ(curium_toolkit_library("../libnvrtc.so.13", &path, nullptr), CURIUM_ERROR_ARGUMENT);
  EXPECT_EQ(curium_toolkit_library("", &path, nullptr), CURIUM_ERROR_ARGUMENT);
  EXPECT_EQ(curium_toolkit_library(nullptr, &path, nullptr), CURIUM_ERROR_ARGUMENT);
  EXPECT_EQ(curium_toolkit_library("libnvrtc.so.13", nullptr, nullptr), CURIUM_ERROR_ARGUMENT);
  EXPECT_EQ(path, nullptr);
}

}  // namespace
