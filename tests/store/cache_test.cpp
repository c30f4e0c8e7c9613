#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include <atomic>
#include <thread>

#include "tests/store/common.h"

namespace tegula::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr uid_t nobody = 65534;
const std::string tenth_of_a_megabyte(100'000, 'c');

class Cache : public WithCache {
 protected:
  static void keep(int number, const std::string& cubin = "code") { keep_cached(key(number), {{variant("k", cubin)}}); }

  static std::string cubin(int number) {
    const std::optional<Archive> entry = find_cached(key(number));
    return entry ? entry->variants.at(0).cubin : "a miss";
  }

  static void age(const fs::path& path, int minutes) {
    const timespec then{time(nullptr) - minutes * 60L, 0};
    const timespec times[] = {then, then};
    ASSERT_EQ(utimensat(AT_FDCWD, path.c_str(), times, 0), 0);
  }

  void expect_memory_only(const std::string& reason) {
    keep(1, "first");
    keep(2, "second");
    EXPECT_EQ(cubin(1), "first");
    EXPECT_EQ(cubin(2), "second");
    EXPECT_THAT(warnings, ElementsAre(AllOf(HasSubstr("in memory"), HasSubstr(reason))));
    EXPECT_THAT(cache_info().problem, HasSubstr(reason));
  }
};

TEST_F(Cache, KeepsEntriesForItsOwnerAloneWhateverTheUmask) {
  for (const mode_t mask : {0, 0277}) {
    const mode_t usual = umask(mask);
    EXPECT_EQ(cubin(1), "a miss");
    keep(1);
    umask(usual);
    EXPECT_EQ(cubin(1), "code");
    EXPECT_THAT(files_in(folder), ElementsAre(file(1)));
    EXPECT_EQ(fs::status(file(1)).permissions(), fs::perms(0600));
    EXPECT_EQ(fs::status(folder).permissions(), fs::perms(0700));
    fs::remove_all(scratch / "caches");
  }
  EXPECT_THAT(warnings, IsEmpty());
}

TEST_F(Cache, IsWhereTheEnvironmentSays) {
  const ScopedEnvironment home("HOME", scratch.path.c_str()), caches("XDG_CACHE_HOME", (scratch / "x").c_str());
  EXPECT_EQ(cache_info().folder, folder);
  const ScopedEnvironment unchosen("TEGULA_CACHE_DIR", "");
  EXPECT_EQ(cache_info().folder, scratch / "x/tegula");
  const ScopedEnvironment relative("XDG_CACHE_HOME", "x");
  EXPECT_THAT(cache_info(), testing::FieldsAre(scratch / ".cache/tegula", "", 0, 1 << 30, IsEmpty()));
  EXPECT_THAT(files_in(scratch.path), IsEmpty());
}

TEST_F(Cache, CanBeTurnedOff) {
  keep(1);
  const ScopedEnvironment off("TEGULA_CACHE_MB", "0");
  keep(2);
  clear_cache();
  EXPECT_FALSE(is_caching());
  EXPECT_EQ(cubin(1), "a miss");
  EXPECT_THAT(files_in(folder), ElementsAre(file(1)));
  for (const char* bad : {"-1", "1G", "1.5", "99999999999999999999"}) {
    const ScopedEnvironment cap("TEGULA_CACHE_MB", bad);
    EXPECT_TRUE(fails_with(is_caching, {"TEGULA_CACHE_MB", bad}));
  }
}

TEST_F(Cache, WhateverIsNotItsOwnSoundEntryIsAMissAndIsReplaced) {
  const fs::path entry = file(1);
  const auto without_entry = [&] { return fs::remove(entry), entry.c_str(); };
  std::vector<std::function<void()>> damages = {
      [&] { fs::resize_file(entry, 0); },
      [&] { fs::resize_file(entry, fs::file_size(entry) - 1); },
      [&] { fs::resize_file(entry, 1 << 30); },
      [&] { write_file(entry, read_file(entry).replace(read_file(entry).find("code"), 1, "m")); },
      [&] { write_file(entry, read_file(entry).replace(8, 1, "\2")); },
      [&] { keep(2), fs::rename(file(2), entry); },
      [&] { write_file(entry, encode({{variant("k", "of a bundle")}})); },
      [&] { fs::permissions(entry, fs::perms(0620)); },
      [&] { fs::permissions(entry, fs::perms(0602)); },
      [&] { mkfifo(without_entry(), 0600); },
      [&] { mkdir(without_entry(), 0700); },
      [&] { fs::rename(entry, scratch / "moved"), fs::create_symlink(scratch / "moved", entry); },
  };
  if (geteuid() == 0) damages.emplace_back([&] { ASSERT_EQ(chown(entry.c_str(), nobody, nobody), 0); });
  keep(1);
  for (const auto& damage : damages) {
    SCOPED_TRACE(&damage - damages.data());
    damage();
    EXPECT_EQ(cubin(1), "a miss");
    EXPECT_THAT(cache_info().kernels, IsEmpty());
    keep(1);
    EXPECT_EQ(cubin(1), "code");
  }
  EXPECT_THAT(warnings, IsEmpty());
}

TEST_F(Cache, EvictsTheLeastRecentlyUsedCubinsAndKeepsTunings) {
  const ScopedEnvironment cap("TEGULA_CACHE_MB", "1");
  keep_cached(key(0), {.tunings = {tuning("k", "BLOCK=64")}});
  for (int i = 1; i <= 10; ++i) keep(i, tenth_of_a_megabyte);
  for (int i = 0; i <= 10; ++i) age(file(i), 100 - i);
  EXPECT_EQ(cubin(1), tenth_of_a_megabyte);
  cache_info();  // which uses nothing
  keep(11, tenth_of_a_megabyte);
  for (int i = 0; i <= 11; ++i) EXPECT_EQ(fs::exists(file(i)), i != 2 && i != 3) << i;

  keep(12, std::string(2 << 20, 'c'));
  EXPECT_EQ(spell(cache_info().kernels), "k sm_90 9+1");
  for (int i = 13; i < 300; ++i) {
    keep(i, std::string(i * 37 % 9000 + 1, 'c'));
    std::size_t total = 0;
    for (const fs::path& entry : files_in(folder)) total += fs::file_size(entry);
    ASSERT_LE(total, 1u << 20);
  }
}

TEST_F(Cache, RemovesOnlyItsOwnFiles) {
  const ScopedEnvironment cap("TEGULA_CACHE_MB", "1");
  const fs::path abandoned = folder / (key(1) + ".tegula-partial"), under_way = folder / (key(2) + ".tegula-partial");
  const std::vector<fs::path> others = {folder / "notes.txt", folder / key(1), folder / (key(1) + ".tegula"),
                                        folder / "mine.tegula-cache", folder / "mine.tegula-partial"};
  fs::create_directories(folder);
  fs::permissions(folder, fs::perms(0755));
  for (const fs::path& other : others) write_file(other, std::string(1 << 20, 'x')), age(other, 1000);
  write_file(abandoned, "half"), age(abandoned, 1000);
  write_file(under_way, "half");

  for (int i = 0; i < 20; ++i) keep(i, tenth_of_a_megabyte);
  EXPECT_FALSE(fs::exists(abandoned));
  EXPECT_TRUE(fs::exists(under_way));
  EXPECT_THAT(cache_info().bytes, AllOf(testing::Gt(800'000u), testing::Le(1u << 20)));
  clear_cache();
  EXPECT_THAT(files_in(folder), testing::UnorderedElementsAreArray(others));
  EXPECT_EQ(fs::status(folder).permissions(), fs::perms(0755));
}

TEST_F(Cache, WithNoHomeWarnsOnceAndUsesMemory) {
  const ScopedEnvironment unchosen("TEGULA_CACHE_DIR", ""), no_caches("XDG_CACHE_HOME", "");
  const ScopedEnvironment missing_home("HOME", (scratch / "nonexistent").c_str());
  expect_memory_only("no home");
  EXPECT_THAT(files_in(scratch.path), IsEmpty());
  const ScopedEnvironment no_home("HOME", "");
  EXPECT_EQ(spell(cache_info().kernels), "k sm_90 2+0");
  clear_cache();
  EXPECT_EQ(cubin(1), "a miss");
}

TEST_F(Cache, UnderAFileWarnsOnceAndCapsItsMemory) {
  const ScopedEnvironment cap("TEGULA_CACHE_MB", "1");
  write_file(scratch / "caches", "mine");
  EXPECT_THAT(cache_info().problem, HasSubstr("Not a directory"));
  expect_memory_only(folder);
  keep_cached(key(0), {.tunings = {tuning("k", "BLOCK=64")}});
  for (int i = 3; i < 30; ++i) keep(i, tenth_of_a_megabyte), cubin(1);
  EXPECT_EQ(cubin(1), "first");
  EXPECT_EQ(cubin(2), "a miss");
  EXPECT_EQ(spell(cache_info().kernels), "k sm_90 11+1");
  EXPECT_EQ(read_file(scratch / "caches"), "mine");
}

TEST_F(Cache, BehindALinkToNowhereWarnsOnce) {
  fs::create_symlink(scratch / "unmounted", scratch / "caches");
  expect_memory_only("No such file");
}

TEST_F(Cache, WhenReadOnlyWarnsOnceAndStillReads) {
  const uid_t user = geteuid();
  if (user == 0) {  // whom no permission stops
    ASSERT_EQ(chown(scratch.path.c_str(), nobody, nobody), 0);
    ASSERT_EQ(seteuid(nobody), 0);
  }
  keep(0);
  fs::permissions(folder, fs::perms(0500));
  expect_memory_only("Permission denied");
  EXPECT_EQ(cubin(0), "code");
  EXPECT_TRUE(fails_with(clear_cache, {"cannot clear", folder.string(), "Permission denied"}));
  fs::permissions(folder, fs::perms(0700));
  ASSERT_EQ(seteuid(user), 0);
}

TEST_F(Cache, WhenFullWarnsOnceAndWritesAgainWhenThereIsRoom) {
  rlimit usual{};
  getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit tight{10, usual.rlim_max};
  setrlimit(RLIMIT_FSIZE, &tight);
  keep(1), keep(2);
  setrlimit(RLIMIT_FSIZE, &usual);
  EXPECT_THAT(cache_info().problem, HasSubstr("too large"));
  EXPECT_THAT(files_in(folder), IsEmpty());
  keep(2, "again");
  EXPECT_EQ(cubin(1), "code");
  EXPECT_EQ(cubin(2), "again");
  EXPECT_THAT(files_in(folder), ElementsAre(file(2)));
  EXPECT_EQ(cache_info().problem, "");
  EXPECT_EQ(warnings.size(), 1u);
}

TEST_F(Cache, ThreadsShareItWhileItIsDeleted) {
  std::atomic<int> running = 8;
  const auto work = [&] {
    for (int i = 0; i < 200; ++i) {
      keep(i % 3, std::to_string(i % 3));
      EXPECT_THAT(cubin(i % 3), testing::AnyOf(std::to_string(i % 3), "a miss"));
    }
    --running;
  };
  std::vector<std::thread> threads(running);
  for (std::thread& thread : threads) thread = std::thread(work);
  for (std::error_code ignored; running > 0;) {
    fs::remove_all(scratch / "caches", ignored);
    EXPECT_NO_THROW(cache_info());
    EXPECT_NO_THROW(clear_cache());
  }
  for (std::thread& thread : threads) thread.join();
  EXPECT_THAT(warnings, IsEmpty());
}

}  // namespace
}  // namespace tegula::test
