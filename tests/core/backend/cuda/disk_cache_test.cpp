#include "backend/cuda/disk_cache.hpp"

#include <unistd.h>

#include <chrono>
#include <fstream>
#include <future>

#include "support/testing.hpp"

namespace curium::testing {
namespace {

namespace fs = std::filesystem;
using Cache = detail::cuda::DiskCache;

class DiskCache : public ::testing::Test {
 protected:
  void SetUp() override { ASSERT_TRUE(fs::create_directory(root)); }
  void TearDown() override { fs::remove_all(root); }

  std::vector<fs::path> files() const { return {fs::directory_iterator(folder), fs::directory_iterator()}; }

  /// The clock of a file system can be too coarse to tell two saves apart.
  void let_an_hour_pass() const {
    for (const fs::path& file : files()) fs::last_write_time(file, fs::last_write_time(file) - std::chrono::hours(1));
  }

  const fs::path root = ::testing::TempDir() + "curium-cache-" + std::to_string(getpid());
  const fs::path folder = root / "not yet/made";
  const std::string bytes = std::string("\0\n\r\377", 4) + std::string(1000, 'x');
};

TEST_F(DiskCache, GivesBackWhatWasSavedForThatRecipeAlone) {
  Cache(folder).save("recipe", bytes);
  EXPECT_EQ(Cache(folder).find("recipe"), bytes);
  EXPECT_EQ(Cache(folder).find("recipe of a changed generator"), std::nullopt);
  EXPECT_EQ(fs::status(folder).permissions(), fs::perms::owner_all);
}

TEST_F(DiskCache, ATruncatedOrAlteredEntryIsAMissUntilItIsSavedAgain) {
  const Cache cache(folder);
  for (const std::uintmax_t size : {0, 31, 32, 500, 2000}) {
    cache.save("recipe", bytes);
    ASSERT_EQ(cache.find("recipe"), bytes);
    fs::resize_file(files().at(0), size);
    EXPECT_EQ(cache.find("recipe"), std::nullopt) << size;
  }
  cache.save("recipe", bytes);
  std::fstream(files().at(0), std::ios::in | std::ios::out).seekp(500).put('y');
  EXPECT_EQ(cache.find("recipe"), std::nullopt);
}

TEST_F(DiskCache, AnEntryUnderAnothersNameIsAMiss) {
  const Cache cache(folder);
  cache.save("first", "one");
  fs::rename(files().at(0), root / "first");
  cache.save("second", "two");
  fs::rename(root / "first", files().at(0));
  EXPECT_EQ(cache.find("second"), std::nullopt);
}

TEST_F(DiskCache, AFolderThatOthersCanWriteToIsNotUsed) {
  Cache(folder).save("recipe", bytes);
  for (const fs::perms opening : {fs::perms::group_write, fs::perms::others_write}) {
    fs::permissions(folder, fs::perms::owner_all | opening);
    EXPECT_EQ(Cache(folder).find("recipe"), std::nullopt);
    Cache(folder).save("another", bytes);
    EXPECT_EQ(files().size(), 1);
  }
}

TEST_F(DiskCache, AReadOnlyFolderIsStillRead) {
  Cache(folder).save("recipe", bytes);
  fs::permissions(folder, fs::perms::owner_read | fs::perms::owner_exec);
  EXPECT_NO_THROW(Cache(folder).save("another", bytes));
  EXPECT_EQ(Cache(folder).find("recipe"), bytes);
  fs::permissions(folder, fs::perms::owner_all);
}

TEST_F(DiskCache, AFolderThatCannotBeMadeOrHasGoneGivesMisses) {
  std::ofstream(root / "file").put('x');
  const Cache gone(folder);
  fs::remove(folder);
  for (const Cache& cache : {Cache(root / "file"), Cache(root / "file/below"), Cache(""), gone}) {
    cache.save("recipe", bytes);
    EXPECT_EQ(cache.find("recipe"), std::nullopt);
  }
}

TEST_F(DiskCache, DropsTheEntriesUsedLongestAgoAndNoOtherFile) {
  const Cache cache(folder, 2500);
  std::ofstream(folder / "notes.txt") << bytes;
  for (const char* recipe : {"used again", "forgotten"}) {
    cache.save(recipe, bytes);
    let_an_hour_pass();
  }
  ASSERT_EQ(cache.find("used again"), bytes);
  cache.save("new", bytes);
  EXPECT_EQ(cache.find("forgotten"), std::nullopt);
  EXPECT_EQ(cache.find("used again"), bytes);
  EXPECT_EQ(cache.find("new"), bytes);
  EXPECT_TRUE(fs::exists(folder / "notes.txt"));
}

TEST_F(DiskCache, WritersOfOneEntryNeverExposeAPartOfIt) {
  const auto work = [&] {
    for (int round = 0; round < 100; ++round) {
      Cache(folder).save("recipe", bytes);
      ASSERT_EQ(Cache(folder).find("recipe"), bytes);
    }
  };
  auto other = std::async(std::launch::async, work);
  work();
  other.get();
  EXPECT_EQ(files().size(), 1);
}

}  // namespace
}  // namespace curium::testing
