#include "curium/archive.hpp"

#include <unistd.h>

#include <thread>

#include "curium/cooperation.hpp"
#include "support/testing.hpp"

namespace curium::testing {
namespace {

CURIUM_DEVICE_SUITE(Archives);

std::vector<std::filesystem::path> archive_paths() {
  const std::string stem = ::testing::TempDir() + "curium-" + std::to_string(getpid());
  return {stem + ".safetensors", stem + ".npz"};
}

TEST_P(Archives, AnOpenOneOutlivesItsPath) {
  for (const std::filesystem::path& path : archive_paths()) {
    save({{"b", transpose(counting({2, 2}, DType::Int16))}, {"a", counting({3})}}, path);
    EXPECT_THAT([&] { load(path, device()); }, ThrowsMessage<FileError>(HasSubstr("open it as an archive")));
    const Archive archive(path);
    save(NamedArrays{}, path);
    std::filesystem::remove(path);

    const NamedArrays loaded = archive.load_all(device());
    ASSERT_THAT(archive.names(), ElementsAre("b", "a"));
    EXPECT_EQ(loaded.at(0).first, "b");
    EXPECT_EQ(loaded.at(0).second.device(), device());
    EXPECT_THAT(values(loaded.at(0).second), ElementsAre(0, 2, 1, 3));
    EXPECT_THAT(values(loaded.at(1).second), ElementsAre(0, 1, 2));
  }
}

TEST_P(Archives, ThreadsShareOne) {
  const NamedArrays arrays{{"a", counting({20'000})}, {"b", counting({20'000}) * 2}};
  for (const std::filesystem::path& path : archive_paths()) {
    save(arrays, path);
    const Archive archive(path);
    std::filesystem::remove(path);
    std::vector<std::jthread> threads;
    for (const auto& named : arrays) {
      threads.emplace_back([&] {
        for (int turn = 0; turn < 10; ++turn)
          EXPECT_TRUE(values(archive.load(named.first, device())) == values(named.second));
      });
    }
  }
}

TEST_P(Archives, TouchNoFileForACallerThatMustNotBlock) {
  const NamedArrays arrays{{"a", counting({2})}};
  const std::filesystem::path path = archive_paths().front();
  const CooperationGuard guard({.may_block = false});
  EXPECT_THROW(save(arrays, path), Retry);
  EXPECT_THROW(Archive{path}, Retry);
  EXPECT_FALSE(std::filesystem::exists(path));
}

}  // namespace
}  // namespace curium::testing
