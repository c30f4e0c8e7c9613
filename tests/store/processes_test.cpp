// The cache and bundles as programs meet them: real launches, a process after another.
#include <gmock/gmock.h>

#include <future>
#include <list>
#include <set>

#include "dsl/support/format.h"
#include "runtime/store/format.h"
#include "tests/store/child.h"
#include "tests/store/scratch.h"
#include "tests/support/backend.h"

namespace tegula::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

constexpr std::string_view kernels = R"(
import triton
import triton.language as tl

@triton.jit
def grow(x):
    return x + STEP

@triton.jit
def add(x, out, n, BLOCK: tl.constexpr):
    i = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    tl.store(out + i, grow(tl.load(x + i, mask=i < n)), mask=i < n)

@triton.autotune(configs=[triton.Config({"BLOCK": 256}), triton.Config({"BLOCK": 512})], key=["n"])
@triton.jit
def tuned(x, out, n, BLOCK: tl.constexpr):
    add(x, out, n, BLOCK)

@triton.jit
def tall(x, out):
    tl.store(out + tl.program_id(1), grow(tl.load(x + tl.program_id(1))))

@triton.jit
def dot(x, out):
    i = tl.arange(0, 16)[:, None] * 16 + tl.arange(0, 16)[None, :]
    tl.store(out + i, tl.dot(tl.load(x + i), tl.load(x + i)))
)";

const std::string without_nvrtc = "TEGULA_NVRTC=/nonexistent/libnvrtc.so; ";

/// Whether the child succeeded, and printed so many lines that start with each of these words.
testing::AssertionResult shows(const Transcript& transcript,
                               std::initializer_list<std::pair<const char*, int>> counts) {
  if (!transcript.succeeded) return testing::AssertionFailure() << "the child failed:\n" << transcript;
  for (const auto& [words, count] : counts) {
    if (transcript.count(words) == count) continue;
    return testing::AssertionFailure() << "expected '" << words << "' " << count << " times in:\n" << transcript;
  }
  return testing::AssertionSuccess();
}

class Processes : public testing::Test {
 protected:
  Processes() { write_kernels("here", 7); }

  void write_kernels(const std::string& folder, int step, const std::string& heading = "") const {
    std::string text = heading + std::string(kernels);
    fs::create_directory(scratch / folder);
    write_file(scratch / folder / "kernels.py", text.replace(text.find("STEP"), 4, std::to_string(step)));
  }

  /// Each folder has a cache of its own.
  Child start(const std::string& steps, const std::string& folder = "here") const {
    return {scratch / folder, "TEGULA_CACHE_DIR=cache; " + steps};
  }
  Transcript run(const std::string& steps, const std::string& folder = "here") const {
    return start(steps, folder).wait();
  }

  const Scratch scratch;
  const fs::path cache = scratch / "here/cache";
};

TEST_F(Processes, ASecondOneCompilesAndTunesNothing) {
  EXPECT_TRUE(shows(run("tuned 1024; cpp 1024"), {{"compiling", 3}, {"tuning", 1}, {"added 7", 1}, {"added 1", 1}}));
  EXPECT_TRUE(shows(run("TEGULA_NO_COMPILE=1; tuned 1024; cpp 1024"),
                    {{"compiling", 0}, {"tuning", 0}, {"recalled", 1}, {"loaded", 2}, {"added 7", 1}, {"added 1", 1}}));
  EXPECT_TRUE(shows(run("tuned 2048"), {{"compiling", 0}, {"tuning", 1}, {"added 7", 1}}));
}

TEST_F(Processes, ManyOnOneColdKeySucceedWhileTheFolderIsDeleted) {
  const int count = backend() == Backend::gpu ? 8 : 32;  // each takes a context's worth of a GPU's memory
  if (backend() == Backend::emulator) run("TEGULA_CACHE_MB=0; tuned 1024");  // so that g++ runs twice, not 64 times
  std::list<Child> children;
  for (int i = 0; i < count; ++i) children.push_back(start("tuned 1024"));
  const auto waiting = std::async(std::launch::async, [&] {
    for (Child& child : children) EXPECT_TRUE(shows(child.wait(), {{"added 7", 1}, {"warning", 0}}));
  });
  for (std::error_code ignored; waiting.wait_for(std::chrono::milliseconds(1)) != std::future_status::ready;) {
    fs::remove_all(cache, ignored);
  }
}

TEST_F(Processes, DamagedEntriesAreRebuilt) {
  const std::function<void(std::string&)> damages[] = {
      [](std::string& bytes) { bytes.clear(); },
      [](std::string& bytes) { bytes.resize(bytes.size() / 2); },
      [](std::string& bytes) { bytes[bytes.size() / 2] ^= 1; },
  };
  run("tuned 1024");
  for (const auto& damage : damages) {
    for (const fs::path& entry : files_in(cache)) {
      std::string bytes = read_file(entry);
      damage(bytes);
      write_file(entry, bytes);
    }
    EXPECT_TRUE(shows(run("tuned 1024"), {{"compiling", 2}, {"tuning", 1}, {"added 7", 1}, {"warning", 0}}));
  }
  EXPECT_TRUE(shows(run("tuned 1024"), {{"compiling", 0}, {"tuning", 0}, {"added 7", 1}}));
}

TEST_F(Processes, WithNoFolderOneWarnsOnceAndCanStillPack) {
  EXPECT_TRUE(shows(run("TEGULA_CACHE_DIR=kernels.py/cache; tuned 1024; tuned 1024; pack b"),
                    {{"warning", 1}, {"tuning", 1}, {"recalled", 1}, {"added 7", 2}}));
  EXPECT_TRUE(shows(run(without_nvrtc + "load b; tuned 1024"), {{"recalled", 1}, {"loaded", 1}, {"added 7", 1}}));
}

TEST_F(Processes, OtherCodeOrOptionsNeverShareAnEntry) {
  EXPECT_TRUE(shows(run("tuned 1024; cpp 1024; dot"), {{"added 7", 1}, {"added 1", 1}, {"dot 16", 1}}));
  EXPECT_TRUE(shows(run("twin 1024"), {{"compiling add_one", 1}, {"added 2", 1}}));
  EXPECT_TRUE(shows(run("TEGULA_DOT=fma; dot"), {{"compiling", 1}, {"dot 16", 1}}));
  write_kernels("here", 8);
  EXPECT_TRUE(shows(run("tuned 1024"), {{"compiling", 2}, {"tuning", 1}, {"added 8", 1}}));
}

TEST_F(Processes, CubinsAreForAnArchitectureAndTuningsForAModel) {
  if (backend() != Backend::emulator) GTEST_SKIP() << "it takes three kinds of GPU";
  run("TEGULA_EMULATOR_GPUS=90; tuned 1024; pack b");
  EXPECT_THAT(run(without_nvrtc + "TEGULA_EMULATOR_GPUS=80; load b; tuned 1024").text,
              AllOf(HasSubstr("error"), HasSubstr("sm_80")));
  EXPECT_TRUE(shows(run("TEGULA_EMULATOR_GPUS=90:Other; tuned 1024"), {{"compiling", 0}, {"tuning", 1}}));
  EXPECT_TRUE(shows(run("TEGULA_EMULATOR_GPUS=80; tuned 1024; pack b"), {{"compiling", 2 + 4}, {"tuning", 1}}));
  for (const std::string gpu : {"80", "90", "90:Other"}) {
    EXPECT_TRUE(shows(run(without_nvrtc + "TEGULA_EMULATOR_GPUS=" + gpu + "; load b; tuned 1024"),
                      {{"recalled", 1}, {"added 7", 1}}));
  }
}

TEST_F(Processes, ABundleServesOtherValuesFromAnotherFolderWithoutNvrtc) {
  ASSERT_TRUE(shows(run("add 1024; tuned 1024; cpp 1024; twin 1024; tall 16"), {{"compiling", 6}}));
  ASSERT_TRUE(shows(run("TEGULA_CUDA_DRIVER=/nonexistent/libcuda.so; pack ../b"), {{"compiling", 6}}));
  fs::remove_all(scratch / "here");
  write_kernels("there", 7, "# A comment, which moves every line.\n");

  for (const std::string loading : {"load ../b; ", "embed ../b; ", "TEGULA_BUNDLE=../b; "}) {
    EXPECT_TRUE(shows(
        run(without_nvrtc + loading + "add 1024; add 1000; add 1024 1; add 1; tuned 1024; cpp 1000 3; twin 1", "there"),
        {{"loaded", 7}, {"recalled", 1}, {"tuning", 0}, {"added 7", 5}, {"added 1", 1}, {"added 2", 1}}));
  }
  EXPECT_TRUE(
      shows(run(without_nvrtc + "load ../b; tuned 1000", "there"), {{"loaded", 2}, {"tuning", 1}, {"added 7", 1}}));
  EXPECT_TRUE(shows(run(without_nvrtc + "load ../b; tall 65537", "there"), {{"loaded", 1}, {"added 7", 1}}));
  EXPECT_TRUE(shows(run("load ../b; add 1000", "there"), {{"compiling", 0}, {"added 7", 1}}));
}

TEST_F(Processes, ABundleNeverServesStaleCodeAndAMissIsNamed) {
  run("add 1024; pack b");
  write_kernels("here", 8);
  for (const std::string& setting : {without_nvrtc, std::string("TEGULA_NO_COMPILE=1; ")}) {
    EXPECT_THAT(run(setting + "load b; add 1024").text,
                AllOf(HasSubstr("error"), HasSubstr("add(x: *int32, out: *int32, n: int32, BLOCK=512, num_warps=4")));
  }
  EXPECT_TRUE(shows(run("load b; add 1024"), {{"compiling", 1}, {"added 8", 1}}));
  EXPECT_THAT(run("TEGULA_BUNDLE=absent; add 1024").text, AllOf(HasSubstr("error"), HasSubstr("TEGULA_BUNDLE")));
}

TEST_F(Processes, WithNeitherNvrtcNorABundleAGpusMemoryIsNotLeftToTheCpu) {
  EXPECT_THAT(run(without_nvrtc + "raw").text, AllOf(HasSubstr("no bundle has add_one("), HasSubstr("NVRTC")));
}

// Users' bundles and caches hold these. A change that alters them makes their kernels miss.
TEST_F(Processes, WhatFindsAVariantOrATuningStaysAsItIsStored) {
  run("tuned 1024; dot; pack b");
  const store::Archive bundle = store::decode(read_file(scratch / "here/b"));
  std::set<std::string> keys;
  for (const auto& variant : bundle.variants) keys.insert(sformat("{} {}", variant.identity, variant.signature));
  for (const auto& tuning : bundle.tunings) keys.insert(sformat("{} {}", tuning.identity, tuning.key));
  EXPECT_THAT(
      keys,
      testing::ElementsAre(
          "18e2adcf44005915fdf1b6b3c479338d x: *fp16, out: *fp32, num_warps=1, num_stages=3",
          "c488f87c29e2bdbfaf048761269ff3a2 x: *int32, out: *int32, n: int32, BLOCK=512, num_warps=4, num_stages=3",
          "e40f2be4f20e5e139733ee91e7bd6e8e n=1024, x: *int32, out: *int32",
          "f4e295bc6d92e0b1d511f3bc32423bb8 x: *int32, out: *int32, n: int32, BLOCK=256, num_warps=4, num_stages=3"));
}

}  // namespace
}  // namespace tegula::test
