// The cache, bundles and the options of tuning, and what the program says of them.
#include "tests/support/backend.h"
#include "tests/tools/kernel_sandbox.h"
#include "tests/tools/terminal.h"

namespace tegula::tools {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::ContainsRegex;
using testing::Each;
using testing::ElementsAre;
using testing::Not;

class Shipping : public KernelSandbox {
 protected:
  void SetUp() override {
    KernelSandbox::SetUp();
    put_source(R"(
@triton.jit
def bump(x, n, BLOCK: tl.constexpr = 32):
    i = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    tl.store(x + i, tl.load(x + i, i < n) + 1, i < n)

CONFIGS = [triton.Config({"BLOCK": block}, num_warps=1) for block in (32, 64, 128)]

@triton.autotune(CONFIGS, key=["n"])
@triton.jit
def tuned(x, n, BLOCK: tl.constexpr):
    tl.static_assert(BLOCK < 128, "too wide")
    bump(x, n, BLOCK)

@triton.autotune(CONFIGS[:2], key=["n"])
@triton.jit
def uneven(x, n, BLOCK: tl.constexpr):
    tl.static_print("tracing")
    tl.device_print("running")
    tl.store(x, BLOCK)
)");
    put_input({.tensors = {{"x", tensor(std::vector(64, 7))}}});
  }

  /// The line that runs a kernel over n elements.
  static std::string run(std::string_view kernel, int n, std::string_view options = "") {
    return sformat("tegula run k.py:{} --grid 'cdiv(n,BLOCK)' --in in --out out n={} {}", kernel, n, options);
  }

  /// The messages of a line that must succeed.
  static std::string messages_of(std::string_view line) {
    const Outcome outcome = shell(line);
    EXPECT_EQ(outcome.code, 0) << line << "\n" << outcome.err;
    return outcome.err;
  }

  static void expect_bumped(int n) {
    std::vector expected(64, 7);
    std::fill_n(expected.begin(), n, 8);
    InputFile file("out");
    EXPECT_EQ(elements<int>(read_safetensors(file).tensors.at("x")), expected);
    std::filesystem::remove("out");
  }

 private:
  test::ScopedEnvironment cache_size_{"TEGULA_CACHE_MB", "64"};
};

TEST_F(Shipping, AnEmptyCacheIsShownAndIsNotPacked) {
  EXPECT_THAT(output_of("tegula cache"), ContainsRegex("^folder: /.*/cache\nsize: 0.00 of 64 MiB\n\nno kernels\n$"));
  EXPECT_THAT(output_of("TEGULA_CACHE_MB=0 tegula cache"),
              ContainsRegex("folder: none\n.*\nproblem: .*TEGULA_CACHE_MB"));
  EXPECT_THAT(output_of("tegula cache clear"), StartsWith("cleared 0.00 MiB from /"));
  expect_refusal("tegula bundle --out b", 1, "nothing to pack");
  EXPECT_EQ(files(), (std::set<std::string>{"in", "k.py"}));
}

TEST_F(Shipping, WrongCallsAndBadBundlesAreRefused) {
  expect_refusal("tegula cache clean", 2, "'clean' is not clear");
  expect_refusal("tegula bundle bump", 2, "give --out F");
  expect_refusal("tegula bundle --list a --out b", 2, "excludes");
  expect_refusal("tegula bundle --list a bump", 2, "excludes");
  expect_refusal("tegula bundle --list k.py", 1, "k.py");
  expect_refusal("tegula histogram --bundle absent k.py", 1, "absent");
  for (const char* tolerance : {"-0.5", "1", "nan", "tight"}) {
    expect_refusal(run("tuned", 5, sformat("--check={}", tolerance)), 2, "at least 0 and below 1");
  }
  expect_refusal(run("bump", 5, "--device cpu --check 0"), 1, "k.py:bump has no @triton.autotune, so --check");
  expect_refusal(run("bump", 5, "--device cpu --bucket n"), 1, "k.py:bump has no @triton.autotune, so --bucket");
  expect_refusal(run("tuned", 5, "--device cpu --bucket m"), 1, "names 'm', but the parameters are x, n");
}

TEST_F(Shipping, CheckFailsConfigsThatDisagree) {
  messages_of(run("tuned", 40, "--check 0"));
  expect_bumped(40);
  const Outcome outcome = shell(run("uneven", 1, "--check 0.1"));
  EXPECT_EQ(outcome.code, 1);
  EXPECT_THAT(outcome.err, AllOf(HasSubstr("BLOCK=32"), HasSubstr("BLOCK=64"), HasSubstr("'x'")));
  EXPECT_FALSE(files().contains("out"));
}

class ShippingToAGpu : public Shipping {
 protected:
  void SetUp() override {
    Shipping::SetUp();
    if (test::backend() == test::Backend::interpreter) GTEST_SKIP() << "nothing is compiled for the CPU";
  }

  /// What a line writes to a terminal, on both of its streams.
  static std::string on_terminal(std::string_view line, int code = 0, unsigned short columns = 200) {
    Terminal terminal(columns);
    EXPECT_EQ(shell(sformat("{} >{} 2>&1", line, terminal.path())).code, code) << line;
    return terminal.transcript();
  }
};

TEST_F(ShippingToAGpu, TimeShowsEachConfigAndWhetherItWasRecalled) {
  const auto has_table =
      AllOf(ContainsRegex("\n  BLOCK=32, num_warps=1[^\n]*  [0-9.]+ ms"),
            ContainsRegex("\n  BLOCK=64, num_warps=1[^\n]*  [0-9.]+ ms"), HasSubstr("ms, the winner\n"),
            ContainsRegex("\n  BLOCK=128, num_warps=1[^\n]*  ruled out: [^\n]*too wide"));
  EXPECT_THAT(messages_of(run("tuned", 40, "--time")), AllOf(ContainsRegex("tuned\\(n=40.*\\), tuned in "), has_table));
  EXPECT_THAT(messages_of(run("tuned", 40, "--time")), AllOf(HasSubstr("), recalled from"), has_table));
  expect_bumped(40);
  EXPECT_THAT(messages_of(run("tuned", 41)), Not(HasSubstr("winner")));
}

TEST_F(ShippingToAGpu, LengthsInOneBucketShareATuning) {
  EXPECT_THAT(messages_of(run("tuned", 40, "--bucket n --time")), HasSubstr("tuned in"));
  EXPECT_THAT(messages_of(run("tuned", 50, "--bucket n --time")), HasSubstr("recalled"));
  expect_bumped(50);
  EXPECT_THAT(messages_of(run("tuned", 30, "--bucket n --time")), HasSubstr("tuned in"));
}

TEST_F(ShippingToAGpu, TheCacheIsShownAndCleared) {
  for (const char* clear : {"clear", "--clear"}) {
    const Outcome cold = shell(run("tuned", 40, "--no-compile"));
    EXPECT_EQ(cold.code, 1);
    EXPECT_THAT(cold.err, AllOf(HasSubstr("tuned(x: *int32"), HasSubstr("compiling is not allowed")));
    messages_of(run("tuned", 40));
    messages_of(run("tuned", 40, "--no-compile"));
    EXPECT_THAT(output_of("tegula cache"),
                ContainsRegex("\n\nkernel  architecture  variants  tunings\ntuned   sm_[0-9]+ +[1-9] +1\n$"));
    put("../cache/mine", "kept");
    EXPECT_THAT(output_of(sformat("tegula cache {}", clear)), StartsWith("cleared "));
    EXPECT_THAT(output_of("tegula cache"), HasSubstr("no kernels"));
    EXPECT_EQ(get("../cache/mine"), "kept");
  }
}

TEST_F(ShippingToAGpu, ACacheThatCannotBeWrittenGivesOneWarning) {
  const test::ScopedEnvironment under_a_file("TEGULA_CACHE_DIR", "k.py/cache");
  EXPECT_THAT(messages_of(run("tuned", 40, "--device cuda")),
              testing::MatchesRegex("tegula: warning: [^\n]*k.py/cache[^\n]*\ntegula: config: [^\n]*\n"));
  expect_bumped(40);
  EXPECT_THAT(output_of("tegula cache"), ContainsRegex("\nproblem: [^\n]*k.py/cache"));
}

TEST_F(ShippingToAGpu, BundlesServeOtherLengthsWithoutNvrtc) {
  messages_of(run("bump", 64) + "&&" + run("tuned", 64));
  const std::string packed = output_of("tegula bundle --out first bump");
  EXPECT_THAT(packed, AllOf(ContainsRegex("\nbump +sm_[0-9]+ +2 +0\n"), Not(HasSubstr("tuned"))));
  EXPECT_THAT(output_of("tegula bundle tuned --out second"), ContainsRegex("\ntuned +sm_[0-9]+ +4 +1\n"));
  expect_refusal("tegula bundle --out first bumps", 1, "'bumps'");

  const test::ScopedEnvironment no_cache("TEGULA_CACHE_MB", "0"), no_nvrtc("TEGULA_NVRTC", "/absent"),
      any_device("TEGULA_DEVICE", "");
  EXPECT_EQ(output_of("tegula bundle --list first"), packed);
  EXPECT_THAT(messages_of(run("bump", 50)), HasSubstr("running on cpu"));
  for (const char* kernel : {"bump", "tuned"}) {
    EXPECT_THAT(messages_of(run(kernel, 51, "--bundle first --bundle second")), HasSubstr("running on cuda:0"));
    expect_bumped(51);
  }
  expect_refusal(run("bump", 51, "--bundle second --device cuda"), 1, "bump(");
}

TEST_F(ShippingToAGpu, DevicesSaysIfAGpuHasNoNvrtc) {
  EXPECT_THAT(output_of("tegula devices"), Not(HasSubstr("bundle")));
  EXPECT_THAT(output_of("TEGULA_NVRTC=/absent tegula devices"),
              ContainsRegex("\ncuda:0 [^\n]*\n +runs only what a bundle holds: NVRTC was not found"));
}

TEST_F(ShippingToAGpu, ProgressIsShownOnlyOnATerminalAndLeavesNoTrace) {
  const test::ScopedEnvironment no_cache("TEGULA_CACHE_MB", "0");
  const std::string transcript = on_terminal(run("tuned", 40, "--device cuda"));
  EXPECT_THAT(transcript, AllOf(HasSubstr("tegula: compiling tuned"), HasSubstr("tegula: tuning tuned")));
  EXPECT_THAT(screen_after(transcript), ElementsAre(StartsWith("tegula: config: ")));
  EXPECT_THAT(messages_of(run("tuned", 40, "--device cuda")), testing::MatchesRegex("tegula: config: [^\r\n]*\n"));

  const std::string narrow = on_terminal(run("bump", 40, "--device cuda"), 0, 20);
  EXPECT_THAT(narrow, StartsWith("tegula: compiling b\r"));
  EXPECT_THAT(screen_after(narrow), ElementsAre());
}

TEST_F(ShippingToAGpu, ProgressMixesWithNoWarningErrorOrPrint) {
  const test::ScopedEnvironment under_a_file("TEGULA_CACHE_DIR", "k.py/cache");
  const std::string transcript = on_terminal(run("uneven", 1, "--device cuda --check 0"), 1);
  EXPECT_THAT(transcript, HasSubstr("tegula: compiling uneven"));
  const std::vector<std::string> screen = screen_after(transcript);
  EXPECT_THAT(screen, AllOf(Contains("tracing"), Contains(StartsWith("tegula: warning: ")),
                            Contains(AllOf(StartsWith("pid"), HasSubstr("running")))));
  EXPECT_THAT(screen, Each(Not(ContainsRegex("tegula: (compiling|tuning) uneven|compiled so far"))));
}

}  // namespace
}  // namespace tegula::tools
