// Packing, loading and looking up. Bundles stay loaded, so each test has kernels of its own.
#include "runtime/store/bundles.h"

#include <sys/stat.h>

#include "tests/store/common.h"

namespace tegula::test {
namespace {

class Bundles : public WithCache {
 protected:
  const std::string path = scratch / "kernels.bundle";
};

std::vector<StoredKernel> load_bytes(const std::string& bytes) { return load_bundle(std::as_bytes(std::span(bytes))); }

StoredVariant assuming(std::vector<codegen::Specialization> assumptions, bool sliced, const std::string& cubin = "") {
  StoredVariant made = variant("picked", cubin);
  made.assumptions = std::move(assumptions);
  made.plan.sliced = sliced;
  return made;
}

std::string served(const StoredVariant& wanted) {
  const StoredVariant* found = find_bundled(wanted);
  return found ? found->cubin : "a miss";
}

TEST_F(Bundles, ServeTheMostSpecialisedVariantThatIsRight) {
  load_bytes(encode({{assuming({multiple_of_16, none}, false, "aligned"), assuming({none, one}, true, "sliced one")}}));
  EXPECT_EQ(served(assuming({none, multiple_of_16}, false)), "a miss");
  load_bytes(encode({{assuming({none, none}, true, "any"), assuming({multiple_of_16, multiple_of_16}, false, "both"),
                      assuming({none, none}, false, "small grids")}}));
  EXPECT_EQ(served(assuming({multiple_of_16, multiple_of_16}, false)), "both");
  EXPECT_EQ(served(assuming({multiple_of_16, none}, false)), "aligned");
  EXPECT_EQ(served(assuming({none, multiple_of_16}, false)), "small grids");
  EXPECT_EQ(served(assuming({none, one}, false)), "sliced one");
  EXPECT_EQ(served(assuming({multiple_of_16, multiple_of_16}, true)), "any");
  EXPECT_EQ(served(assuming({none}, false)), "a miss");

  std::vector<StoredVariant> others(3, assuming({none, none}, false));
  others[0].identity = "edited";
  others[1].signature = "x: *fp16, n: int32";
  others[2].architecture = 80;
  for (const StoredVariant& other : others) EXPECT_EQ(served(other), "a miss");
}

TEST_F(Bundles, ServeATuningOnlyToItsOwnModelOfGpuAndKeepTheFirstLoaded) {
  const unsigned before = revision();
  EXPECT_EQ(spell(load_bytes(encode({.tunings = {tuning("tuned", "first")}}))), "tuned sm_90 0+1");
  EXPECT_GT(revision(), before);
  EXPECT_TRUE(has_bundles());
  load_bytes(encode({.tunings = {tuning("tuned", "second")}}));
  StoredTuning wanted = tuning("tuned", "");
  ASSERT_TRUE(find_bundled(wanted));
  EXPECT_EQ(find_bundled(wanted)->trials.at(0).config, "first");
  wanted.gpu = "NVIDIA H200";
  EXPECT_FALSE(find_bundled(wanted));
}

TEST_F(Bundles, ABadOneIsNamedAndChangesNothing) {
  const unsigned before = revision();
  const auto is_refused = [](const fs::path& file, const char* why) {
    return fails_with([&] { load_bundle(file.string()); }, {file.string(), why});
  };
  EXPECT_TRUE(is_refused(path, "No such file"));
  EXPECT_TRUE(is_refused(scratch.path, "a folder"));
  mkfifo((scratch / "fifo").c_str(), 0600);
  EXPECT_TRUE(is_refused(scratch / "fifo", "not a regular file"));
  write_file(path, "weights"), fs::resize_file(path, 1 << 30);
  EXPECT_TRUE(is_refused(path, "not a Tegula bundle"));
  keep_cached(key(1), {{variant("refused", "code")}});
  EXPECT_TRUE(is_refused(file(1), "entry of a cache"));

  StoredVariant uncompiled = variant("uncompiled", "");
  uncompiled.source = "text";
  EXPECT_TRUE(fails_with(
      [&] {
        load_bytes(encode({{variant("refused", "code"), uncompiled}}));
      },
      {"in memory", "no cubin"}));
  EXPECT_TRUE(fails_with([] { load_bundle(std::span<const std::byte>()); }, {"in memory", "empty"}));
  EXPECT_EQ(served(variant("refused", "")), "a miss");
  EXPECT_EQ(revision(), before);
}

TEST_F(Bundles, TheEnvironmentNamesSomeAndABadOneFailsEachUse) {
  const std::string other = scratch / "other.bundle";
  write_file(path, encode({{variant("named", "code")}}));
  const ScopedEnvironment both("TEGULA_BUNDLE", (":" + path + "::" + other).c_str());
  EXPECT_TRUE(fails_with([] { find_bundled(tuning("named", "")); }, {"TEGULA_BUNDLE", other, "No such file"}));
  EXPECT_TRUE(fails_with([] { served(variant("named", "")); }, {"TEGULA_BUNDLE", other}));
  write_file(other, encode({{variant("named too", "more code")}}));
  EXPECT_EQ(served(variant("named", "")), "code");
  fs::remove(other);
  EXPECT_EQ(served(variant("named too", "")), "more code");
}

TEST_F(Bundles, CompilingFollowsTheEnvironmentUntilTheProgramChooses) {
  EXPECT_TRUE(may_compile());
  const ScopedEnvironment bad("TEGULA_NO_COMPILE", "maybe");
  EXPECT_TRUE(fails_with(may_compile, {"TEGULA_NO_COMPILE", "0 or 1", "maybe"}));
  const ScopedEnvironment forbidden("TEGULA_NO_COMPILE", "1");
  EXPECT_FALSE(may_compile());
  const unsigned before = revision();
  allow_compiling(true);
  EXPECT_TRUE(may_compile());
  EXPECT_GT(revision(), before);
}

TEST_F(Bundles, PackTheNewestOfEachFromDiskAndMemory) {
  StoredVariant with_source = variant("a", "new");
  with_source.source = "a trade secret";
  keep_cached(key(1), {{with_source}});
  keep_cached(key(2), {{variant("a", "old")}});
  fs::last_write_time(file(2), fs::last_write_time(file(1)) - std::chrono::hours(1));
  keep_cached(key(3), {{variant("b", "code")}});
  fs::create_directories(file(4) / "in the way");
  keep_cached(key(4), {.tunings = {tuning("a", "BLOCK=64")}});

  const mode_t usual = umask(022);
  EXPECT_EQ(spell(save_bundle(path)), "a sm_90 1+1, b sm_90 1+0");
  umask(usual);
  EXPECT_EQ(fs::status(path).permissions(), fs::perms(0644));
  EXPECT_EQ(read_file(path), encode({{variant("a", "new"), variant("b", "code")}, {tuning("a", "BLOCK=64")}}));

  fs::create_symlink(path, scratch / "link");
  fs::permissions(path, fs::perms(0600));
  EXPECT_EQ(spell(save_bundle(scratch / "link", {.kernels = {"b", "b"}})), "b sm_90 1+0");
  EXPECT_EQ(spell(load_bundle(path)), "b sm_90 1+0");
  EXPECT_EQ(fs::status(path).permissions(), fs::perms(0600));
}

TEST_F(Bundles, PackingTellsOfEntriesThatItCannotUse) {
  keep_cached(key(1), {{variant("a", "code")}});
  keep_cached(key(2), {{variant("b", "code")}});
  fs::permissions(file(1), fs::perms(0664));
  EXPECT_EQ(spell(save_bundle(path)), "b sm_90 1+0");
  EXPECT_THAT(warnings, testing::ElementsAre(testing::HasSubstr("may lack kernels: 1 of the entries")));
  write_file(file(2), "damaged");
  EXPECT_TRUE(fails_with([&] { save_bundle(path); }, {"nothing to pack", "2 of the entries", "another user"}));
  EXPECT_THAT(cache_info().problem, testing::HasSubstr("2 of the entries"));
}

TEST_F(Bundles, AFailedPackingSaysWhyAndLeavesTheOldFile) {
  write_file(path, "the old one");
  EXPECT_TRUE(fails_with([&] { save_bundle(path); }, {"nothing to pack", folder.string()}));
  keep_cached(key(1), {{variant("a", "code"), variant("b", "code")}});
  EXPECT_TRUE(fails_with([&] { save_bundle(path, {.kernels = {"a", "c"}}); }, {"named 'c'", "a, b"}));
  EXPECT_TRUE(fails_with([&] { save_bundle(scratch / "absent/x"); }, {"absent/x", "No such file"}));
  EXPECT_TRUE(fails_with([&] { save_bundle(folder); }, {folder.string(), "a folder"}));

  StoredVariant broken = variant("broken", "");
  broken.source = "not CUDA";
  keep_cached(key(2), {{broken}});
  EXPECT_TRUE(fails_with([&] { save_bundle(path); }, {"broken(x: *fp32, n: int32)", "NVRTC"}));
  const ScopedEnvironment off("TEGULA_CACHE_MB", "0");
  EXPECT_TRUE(fails_with([&] { save_bundle(path); }, {"nothing to pack", "TEGULA_CACHE_MB"}));
  EXPECT_EQ(read_file(path), "the old one");
  EXPECT_THAT(files_in(scratch.path), testing::UnorderedElementsAre(path, scratch / "caches"));
}

}  // namespace
}  // namespace tegula::test
