#include "support/memory_limit.hpp"

#include <gtest/gtest.h>

#include <fstream>

namespace curium::detail {
namespace {

class ControlGroups : public testing::Test {
 protected:
  void TearDown() override { std::filesystem::remove_all(root_); }

  void write(const std::filesystem::path& path, const char* text) const {
    std::filesystem::create_directories((root_ / path).parent_path());
    std::ofstream(root_ / path) << text;
  }

  std::int64_t memory() const { return host_memory_bytes(root_); }

 private:
  std::filesystem::path root_ = std::filesystem::path(testing::TempDir()) / ("groups" + std::to_string(getpid()));
};

TEST_F(ControlGroups, TheLeastLimitAboveTheProcessCounts) {
  const std::int64_t physical = memory();
  write("proc/self/cgroup", "0::/outer/inner\n");
  write("sys/fs/cgroup/outer/inner/memory.max", "max\n");
  EXPECT_EQ(memory(), physical);
  write("sys/fs/cgroup/outer/memory.max", "1000000\n");
  EXPECT_EQ(memory(), 1000000);
}

TEST_F(ControlGroups, AContainerOfVersionOneSeesItsGroupAtTheTop) {
  write("proc/self/cgroup", "5:cpu:/docker/a\n4:memory:/docker/a\n");
  write("sys/fs/cgroup/memory/memory.limit_in_bytes", "2000000\n");
  EXPECT_EQ(memory(), 2000000);
}

}  // namespace
}  // namespace curium::detail
