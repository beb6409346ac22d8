#include "curium/npy.hpp"

#include <unistd.h>

#include "curium/cooperation.hpp"
#include "support/testing.hpp"

namespace curium::testing {
namespace {

CURIUM_DEVICE_SUITE(Npy);

std::filesystem::path scratch_path() { return ::testing::TempDir() + "curium-" + std::to_string(getpid()) + ".npy"; }

TEST_P(Npy, LoadsOntoTheDeviceThatIsAskedFor) {
  save(transpose(counting({2, 2}, DType::Int16)), scratch_path());
  const Array loaded = load(scratch_path(), device());
  std::filesystem::remove(scratch_path());
  EXPECT_EQ(loaded.device(), device());
  EXPECT_EQ(loaded.dtype(), DType::Int16);
  EXPECT_THAT(values(loaded), ElementsAre(0, 2, 1, 3));
  EXPECT_THAT([] { load(scratch_path(), device()); }, ThrowsMessage<FileError>(HasSubstr("No such file")));
}

TEST_P(Npy, TouchesNoFileForACallerThatMustNotBlock) {
  const Array array = counting({2});
  const CooperationGuard guard({.may_block = false});
  EXPECT_THROW(save(array, scratch_path()), Retry);
  EXPECT_THROW(load(scratch_path(), device()), Retry);
  EXPECT_FALSE(std::filesystem::exists(scratch_path()));
}

}  // namespace
}  // namespace curium::testing
