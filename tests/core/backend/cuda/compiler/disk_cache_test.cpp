#include "backend/cuda/compiler/disk_cache.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <chrono>
#include <fstream>
#include <future>

#include "backend/cuda/compiler/compiler.hpp"
#include "support/testing.hpp"

namespace curium::testing {
namespace {

namespace fs = std::filesystem;
using Cache = detail::cuda::DiskCache;

constexpr uid_t another_user = 65534;

class DiskCache : public ::testing::Test {
 protected:
  void SetUp() override { ASSERT_EQ(mkdir(root.c_str(), S_IRWXU), 0); }
  void TearDown() override { fs::remove_all(root); }

  std::vector<fs::path> files() const { return {fs::directory_iterator(folder), fs::directory_iterator()}; }

  /// The clock of a file system can be too coarse to tell two saves apart.
  void let_an_hour_pass() const {
    for (const fs::path& file : files()) fs::last_write_time(file, fs::last_write_time(file) - std::chrono::hours(1));
  }

  /// Expects that the entry for "recipe", which is in `folder`, is not read through `path`, and that none is added.
  void expect_unused(const fs::path& path) const {
    EXPECT_EQ(Cache(path).find("recipe"), std::nullopt) << path;
    Cache(path).save("another", bytes);
    EXPECT_EQ(files().size(), 1) << path;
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

TEST_F(DiskCache, IsPrivateWhateverTheUmask) {
  const mode_t former = umask(0);
  Cache(folder).save("recipe", bytes);
  umask(former);
  EXPECT_EQ(fs::status(folder.parent_path()).permissions(), fs::perms::owner_all);
  EXPECT_EQ(fs::status(files().at(0)).permissions(), fs::perms::owner_read | fs::perms::owner_write);
}

TEST_F(DiskCache, AFolderThatOthersCanWriteToIsNotUsed) {
  Cache(folder).save("recipe", bytes);
  for (const fs::perms opening : {fs::perms::group_write, fs::perms::others_write, fs::perms::mask}) {
    fs::permissions(folder, fs::perms::owner_all | opening);
    expect_unused(folder);
  }
}

TEST_F(DiskCache, AnEntryThatOthersCanWriteToOrThatIsALinkIsAMiss) {
  const Cache cache(folder);
  cache.save("recipe", bytes);
  const fs::path entry = files().at(0);
  fs::permissions(entry, fs::perms::others_write, fs::perm_options::add);
  EXPECT_EQ(cache.find("recipe"), std::nullopt);

  cache.save("recipe", bytes);
  ASSERT_EQ(cache.find("recipe"), bytes);
  fs::rename(entry, root / "elsewhere");
  fs::create_symlink(root / "elsewhere", entry);
  EXPECT_EQ(cache.find("recipe"), std::nullopt);
}

TEST_F(DiskCache, AFolderBelowOneThatOthersCanWriteToIsUsedOnlyIfThatIsSticky) {
  Cache(folder).save("recipe", bytes);
  fs::permissions(root, fs::perms::all);
  expect_unused(folder);
  expect_unused(root / "new");
  EXPECT_FALSE(fs::exists(root / "new"));
  fs::permissions(root, fs::perms::all | fs::perms::sticky_bit);
  EXPECT_EQ(Cache(folder).find("recipe"), bytes);
}

TEST_F(DiskCache, ALinkIsFollowedOnlyIfBothItAndItsTargetAreSafe) {
  Cache(folder).save("recipe", bytes);
  const fs::path link = root / "links/cache";
  ASSERT_EQ(mkdir(link.parent_path().c_str(), S_IRWXU), 0);
  fs::create_symlink(folder, link);
  EXPECT_EQ(Cache(link).find("recipe"), bytes);
  for (const fs::path& parent : {link.parent_path(), folder.parent_path()}) {
    fs::permissions(parent, fs::perms::all);
    expect_unused(link);
    fs::permissions(parent, fs::perms::owner_all);
  }
}

TEST_F(DiskCache, NothingOfAnotherUsersIsUsed) {
  if (geteuid() != 0) GTEST_SKIP() << "only root can give a file away";
  Cache(folder).save("recipe", bytes);
  const fs::path link = root / "link";
  fs::create_symlink(folder, link);
  for (const fs::path& theirs : {files().at(0), folder, folder.parent_path(), link}) {
    ASSERT_EQ(lchown(theirs.c_str(), another_user, -1), 0);
    EXPECT_EQ(Cache(link).find("recipe"), std::nullopt) << theirs;
    ASSERT_EQ(lchown(theirs.c_str(), 0, -1), 0);
  }

  fs::permissions(root, fs::perms::group_all, fs::perm_options::add);
  ASSERT_EQ(chown(root.c_str(), 0, another_user), 0);
  expect_unused(folder);
  ASSERT_EQ(chown(root.c_str(), 0, 0), 0);
  EXPECT_EQ(Cache(folder).find("recipe"), bytes) << "the group is the user's own";
}

TEST_F(DiskCache, AReadOnlyFolderIsStillRead) {
  const uid_t user = geteuid();
  if (user == 0) {  // who may write anywhere
    ASSERT_EQ(chown(root.c_str(), another_user, -1), 0);
    ASSERT_EQ(seteuid(another_user), 0);
  }
  Cache(folder).save("recipe", bytes);
  chmod(folder.c_str(), S_IRUSR | S_IXUSR);
  EXPECT_NO_THROW(Cache(folder).save("another", bytes));
  EXPECT_EQ(Cache(folder).find("another"), std::nullopt);
  EXPECT_EQ(Cache(folder).find("recipe"), bytes);
  chmod(folder.c_str(), S_IRWXU);
  ASSERT_EQ(seteuid(user), 0);
}

TEST_F(DiskCache, AKernelIsCompiledAgainWhenItsGeneratorsHeadersChange) {
  const std::optional<std::string> former = detail::environment("CURIUM_CACHE_DIR");
  setenv("CURIUM_CACHE_DIR", root.c_str(), 1);
  const auto compiles = [](const char* text) {
    const detail::cuda::EmbeddedHeader header{"step.cuh", text};
    const std::string source = "#include \"step.cuh\"\n__global__ void add(int* x) { *x += STEP; }";
    return growth([&] { detail::cuda::compile({source, "kernel.cu", 90, {}, {&header, 1}}); }).compiles;
  };
  const std::vector counts{compiles("#define STEP 1"), compiles("#define STEP 1"), compiles("#define STEP 2")};
  setenv("CURIUM_CACHE_DIR", former.value_or("").c_str(), 1);
  EXPECT_THAT(counts, ElementsAre(1, 0, 1));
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
