// What a file may claim, and what the program does when memory runs out. The large files are sparse.
#include "tests/tools/kernel_sandbox.h"
#include "tests/tools/samples.h"

namespace tegula::tools {
namespace {

using namespace std::string_literals;

constexpr std::uint64_t gibibyte = 1 << 30;

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
constexpr bool is_sanitized = true;
#elif defined(__has_feature)
constexpr bool is_sanitized = __has_feature(address_sanitizer) || __has_feature(thread_sanitizer);
#else
constexpr bool is_sanitized = false;
#endif

class Limits : public KernelSandbox {
 protected:
  static void put_large(std::string_view start, std::uint64_t zeros) {
    put("in", start);
    std::filesystem::resize_file("in", start.size() + zeros);
  }

  /// The refusal must come within 512 MiB. A sanitizer cannot run under such a limit.
  static void expect_frugal_refusal(std::string_view line, std::string_view words) {
    expect_refusal(sformat("{}{}", is_sanitized ? "" : "ulimit -v 524288; ", line), 1, words);
  }

  static std::string repeated(std::string_view text, int count) {
    std::string all;
    for (int i = 0; i < count; ++i) all += text;
    return all;
  }

  static std::string bytes_entry(std::string_view name, std::uint64_t from, std::uint64_t to) {
    return sformat(R"("{}": {{"dtype": "U8", "shape": [{}], "data_offsets": [{}, {}]}})", name, to - from, from, to);
  }
};

TEST_F(Limits, ALargeFileThatIsCutShortIsRefusedBeforeItIsRead) {
  put_large(npy("|u1", "(8589934592,)"), 4 * gibibyte);
  expect_frugal_refusal("tegula histogram in", "the array takes 8589934592 bytes, and 4294967296 are left");
  const std::string header = "{" + bytes_entry("a", 0, gibibyte) + "," + bytes_entry("b", gibibyte, gibibyte + 2) + "}";
  put_large(safetensors(header), gibibyte + 1);
  expect_frugal_refusal("tegula attention --in in --out out", R"(tensor "b" takes 2 bytes, and 1 are left)");
}

TEST_F(Limits, APipeThatIsCutShortIsRefusedToo) {
  put("in", npy("|u1", "(9,)", "abc"));
  expect_refusal("cat in | tegula histogram -", 1, "the array takes 9 bytes, and 3 are left");
}

TEST_F(Limits, ATensorThatTheCommandCannotTakeIsRefusedBeforeItIsRead) {
  put_large(npy("|u1", "(65536, 32768)"), 2 * gibibyte);
  expect_frugal_refusal("tegula label in", "has 2147483648 pixels, and labelling takes fewer than 2^31");
  put_large(npy("<f4", "(32768, 16384)"), 2 * gibibyte);
  expect_frugal_refusal("tegula label in", "holds fp32 values, so give --threshold");
  expect_frugal_refusal("tegula histogram in", "holds fp32 values, and the histogram counts uint8");
}

TEST_F(Limits, MoreThanTheMachineHasIsRefusedBeforeItIsRead) {
  put("in", npy("|u1", "(1125899906842624,)"));
  expect_frugal_refusal("cat in | tegula histogram -", "the array takes 1073741824 MiB of memory, and ");
}

TEST_F(Limits, AHeaderHasALengthAndAShapeARank) {
  put_large("\x93NUMPY\2\0\xff\xff\xff\xff"s, 4 * gibibyte);
  expect_frugal_refusal("tegula label in", "claims a header of 4294967295 bytes, and the limit is 1 MiB");
  put("in", npy("|u1", "(" + repeated("1,", 64) + ")", "a"));
  EXPECT_THAT(output_of("tegula histogram in"), HasSubstr("\n97 1\n"));
  put("in", npy("|u1", "(" + repeated("1,", 65) + ")", "a"));
  expect_refusal("tegula histogram in", 1, "claims 65 dimensions, and the limit is 64");
}

TEST_F(Limits, APictureHasAnAreaAndASide) {
  // With these bytes behind it, the file could really hold as many pixels of one colour.
  put_large(png({32768, 32769, 1}, {}), 1 << 20);
  expect_frugal_refusal("tegula label in", "claims 32768 x 32769 pixels, and the limit for a PNG is 2^30");
  put("in", png({2'000'000'000, 1, 16, ColourType::rgba}, {}));
  expect_frugal_refusal("cat in | tegula histogram -", "claims 2000000000 x 1 pixels");
}

TEST_F(Limits, JsonHasADepthAndACountOfValues) {
  put("in", safetensors(R"({"x":)" + repeated("[", 128)));
  expect_frugal_refusal("tegula label in", "has a safetensors header that is nested more than 128 deep");
  put("in", safetensors(R"({"x":[)" + repeated("0,", 3'000'000) + "0]}"));
  expect_frugal_refusal("tegula label in", "has a safetensors header that has more than 3000000 values");
  put("in", safetensors("{" + bytes_entry("\\\"" + repeated("[", 200), 0, 1) + "}", "a"));
  EXPECT_THAT(output_of("tegula histogram in"), HasSubstr("\n97 1\n"));
}

TEST_F(Limits, AMessageQuotesOnlyTheStartOfALongText) {
  const std::string name = repeated("é", 100'000);
  for (const std::string& header : {"{" + bytes_entry(name, 1, 2) + "}", "{\"" + name}) {
    put("in", safetensors(header));
    const Outcome outcome = shell("tegula histogram in");
    EXPECT_THAT(outcome.err, HasSubstr("éé..."));
    EXPECT_LT(outcome.err.size(), 1000);
  }
}

TEST_F(Limits, AMessageListsOnlyTheFirstOfManyTensors) {
  Safetensors many;
  for (int i = 100; i < 200; ++i) many.tensors[std::to_string(i)] = tensor<int>({i});
  put_input(many);
  expect_refusal("tegula attention --in in --out out", 1, R"("118", "119" and 80 more))");
}

TEST_F(Limits, TensorsNestOnlySoDeepInATuple) {
  put_source("\n@triton.jit\ndef k(x): pass");
  put_input({.tensors = {{"x" + repeated(".0", 1'000'000), tensor<int>({1})}}});
  expect_frugal_refusal("tegula run k.py:k --grid 1 --in in --device cpu", "is nested more than 32 deep");
}

TEST_F(Limits, ARecordingHasACountOfArguments) {
  const auto put_launch = [](const std::string& name, const std::string& value) {
    const std::string launch = R"({"kernel": "k", "module": "k", "grid": [1, 1, 1], "storages": [],
        "sources": {"_recorded0": {"path": "k.py", "text": ""}}, "arguments": [{"name": ")" +
                               name + R"(", "value": )" + value + "}]}";
    put_input({.metadata = {{"tegula.recording", "1"}, {"launch", launch}}});
    std::filesystem::rename("in", "in.launch");
  };
  put_launch("x", "[" + repeated("0,", 4095) + "0]");
  expect_frugal_refusal("tegula emit in.launch --arch sm_90", "has more than 4096 arguments and items of tuples");
  put_launch(repeated("x", 1025), "0");
  expect_frugal_refusal("tegula emit in.launch --arch sm_90", "has an argument whose name is over 1024 bytes");
}

TEST_F(Limits, ABundleAndItsIndexHaveASize) {
  put_large("\x89TEGULA\n\1\0\0\0\2\0\0\0"s, gibibyte);
  expect_frugal_refusal("tegula bundle --list in", "it has 1073741840 bytes, and the limit is 1024 MiB");
  put_large("\x89TEGULA\n\1\0\0\0\1\0\0\x08"s, gibibyte / 2);
  expect_frugal_refusal("tegula bundle --list in", "its index is over the limit of 128 MiB");
}

TEST_F(Limits, RunningOutOfMemoryIsAnOrdinaryFailure) {
  if (is_sanitized) GTEST_SKIP() << "a sanitizer cannot run under ulimit -v";
  put_large(npy("|u1", "(8192, 8192)"), 1 << 26);
  expect_frugal_refusal("tegula label in --device cpu --out out.npy", "out of memory");
  // The JSON library's destructors allocate.
  put("in", safetensors(R"({"x":[)" + repeated("{},", 1'400'000) + "0]}"));
  expect_refusal("ulimit -v 131072; tegula histogram in", 1, "out of memory");
  EXPECT_EQ(files(), std::set<std::string>{"in"});
}

TEST_F(Limits, ThreadsThatCannotStartLeaveTheWorkToTheOthers) {
  if (is_sanitized) GTEST_SKIP() << "a sanitizer cannot run under ulimit -v";
  put_source("\n@triton.jit\ndef k(x): pass");
  put("other.py", "");
  // Each thread asks for a stack as large as the limit of the first one's.
  const std::string tight = "ulimit -s 524288 && ulimit -v 524288 && TEGULA_CPU_THREADS=4 ";
  EXPECT_THAT(output_of(tight + "tegula check ."), HasSubstr("1 of 1 kernels usable"));
  output_of(tight + "tegula run k.py:k x=1 --grid 4 --device cpu");
}

}  // namespace
}  // namespace tegula::tools
