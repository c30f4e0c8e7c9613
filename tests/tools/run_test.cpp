#include <filesystem>

#include "tests/tools/kernel_sandbox.h"
#include "tests/tools/samples.h"

namespace tegula::tools {
namespace {

using testing::ContainsRegex;
using testing::ElementsAre;
using testing::Not;

class RunCommand : public KernelSandbox {
 protected:
  void SetUp() override {
    KernelSandbox::SetUp();
    put_source(R"(
STEP = tl.constexpr(1)

@triton.jit
def bump(x, n, BLOCK: tl.constexpr = 4):
    i = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    tl.store(x + i, tl.load(x + i, i < n) + STEP, i < n)

@triton.autotune([triton.Config({"BLOCK": 2}, num_warps=1), triton.Config({"BLOCK": 4}, num_warps=2)], key=["n"])
@triton.jit
def tuned(x, n, BLOCK: tl.constexpr):
    bump(x, n, BLOCK)
)");
    input.tensors["x"] = tensor<int>({10, 20, 30, 40, 50});
  }

  /// The output of `tegula run`, for `input`.
  Safetensors run(std::string_view words) {
    put_input(input);
    const Outcome outcome = shell(sformat("tegula run {} --in in --out out", words));
    EXPECT_EQ(outcome.code, 0) << outcome.err;
    EXPECT_EQ(outcome.out, "");
    messages = outcome.err;
    InputFile file("out");
    return read_safetensors(file);
  }

  std::vector<int> x_after(std::string_view words) { return elements<int>(run(words).tensors.at("x")); }

  /// The message of a call that must end with this code, and leave the old output as it was.
  std::string refusal(int code, std::string_view words) {
    put_input(input);
    put("out", "old");
    const std::set<std::string> before = files();
    const Outcome outcome = shell(sformat("tegula run {} --in in --out out --device cpu", words));
    EXPECT_EQ(outcome.code, code) << words << "\n" << outcome.err;
    EXPECT_EQ(outcome.out, "");
    EXPECT_EQ(get("out"), "old");
    EXPECT_EQ(files(), before);
    return outcome.err;
  }

  Safetensors input;
  std::string messages;
};

TEST_F(RunCommand, WritesEveryTensorAndTheMetadata) {
  input.tensors["other"] = tensor<double>({0.5});
  input.metadata["note"] = "kept";
  const Safetensors out = run("k.py:bump --grid 1 n=3");
  EXPECT_THAT(elements<int>(out.tensors.at("x")), ElementsAre(11, 21, 31, 40, 50));
  EXPECT_THAT(elements<double>(out.tensors.at("other")), ElementsAre(0.5));
  EXPECT_EQ(out.metadata, input.metadata);
  EXPECT_THAT(messages, HasSubstr("not used: \"other\""));
  EXPECT_THAT(messages, Not(HasSubstr("config")));
}

TEST_F(RunCommand, WritesTensorsOfAnyRankAndSize) {
  for (const Shape& shape : {Shape{}, Shape{1}, Shape{0}, Shape{2, 0}, Shape(9, 1)}) {
    const HostTensor& x = input.tensors["x"] = HostTensor::zeros(int32, shape);
    const std::size_t size = x.as<int>().size();
    const HostTensor after = run(sformat("k.py:bump --grid 1 n={}", size)).tensors.at("x");
    EXPECT_EQ(after.shape, shape);
    EXPECT_EQ(elements<int>(after), std::vector(size, 1));
  }
}

TEST_F(RunCommand, WritesOneLaunchsResultWhenItTunesAndTimes) {
  EXPECT_THAT(x_after("k.py:tuned --grid 'cdiv(n, BLOCK)' n=5 --time"), ElementsAre(11, 21, 31, 41, 51));
  EXPECT_THAT(messages, ContainsRegex("config: BLOCK=[24], num_warps=[12]"));
  EXPECT_THAT(messages, ContainsRegex("took [0-9.]+ ms, and [0-9]+ ms at first"));
}

TEST_F(RunCommand, AValuePinsATunedName) {
  EXPECT_THAT(x_after("k.py:tuned --grid 3 n=5 BLOCK=1 num_warps=8"), ElementsAre(11, 21, 31, 40, 50));
  EXPECT_THAT(messages, HasSubstr("config: BLOCK=1, num_warps=8"));
}

TEST_F(RunCommand, TheGridIsUpToThreeExpressions) {
  put_source(R"(
@triton.jit
def lengths(x, n):
    for axis in tl.static_range(3):
        tl.store(x + axis, tl.num_programs(axis))
)");
  EXPECT_THAT(x_after("k.py:lengths --grid 'max(n, 2), cdiv(n,2),n - 1' n=5"), ElementsAre(5, 3, 4, 40, 50));
  EXPECT_THAT(x_after("k.py:lengths --grid 2, n=5"), ElementsAre(2, 1, 1, 40, 50));
  EXPECT_THAT(x_after("k.py:lengths --grid 2,0 n=5"), ElementsAre(10, 20, 30, 40, 50));
}

TEST_F(RunCommand, ValuesAreLiteralsTypesAndNamesInTheFile) {
  put_source(R"(
@triton.jit
def double(x):
    return 2 * x

@triton.jit
def kinds(x, small, large, real, nothing, TEXT: tl.constexpr, TO: tl.constexpr, F: tl.constexpr, PAIR: tl.constexpr):
    tl.static_assert(small.dtype == tl.int32 and large.dtype == tl.int64 and real.dtype == tl.float32)
    tl.static_assert(nothing is None and TEXT == "a=b")
    tl.store(x, F(small))
    tl.store(x + 1, large >> 32)
    tl.store(x + 2, (real * 1000).to(tl.int32).to(TO))
    tl.store(x + 3, PAIR[0] - PAIR[1])
)");
  EXPECT_THAT(x_after("k.py:kinds --grid 1 small=-7 large=0x500000000 real=2.5e-1 nothing=None \"TEXT='a=b'\" "
                      "TO=tl.int8 F=double 'PAIR=(9, 2)'"),
              ElementsAre(-14, 5, -6, 7, 50));
}

TEST_F(RunCommand, AnArrayFileReplacesATensorAndIsWrittenToo) {
  put("x.npy", npy("|u1", "(1, 2)", "\x07\x09"));
  const HostTensor x = run("k.py:bump --grid 1 x=@x.npy n=2").tensors.at("x");
  EXPECT_EQ(x.shape, (Shape{1, 2}));
  EXPECT_THAT(elements<std::uint8_t>(x), ElementsAre(8, 10));
}

TEST_F(RunCommand, NumberedNamesMakeATuple) {
  put_source(R"(
@triton.jit
def nested(x, parts):
    tl.store(x, tl.load(parts[0]) * parts[1][1])
    tl.store(parts[1][0], 9)
)");
  input.tensors["parts.0"] = tensor<int>({6});
  input.tensors["parts.1.0"] = tensor<int>({0});
  const Safetensors out = run("k.py:nested --grid 1 parts.1.1=7");
  EXPECT_EQ(elements<int>(out.tensors.at("x"))[0], 42);
  EXPECT_THAT(elements<int>(out.tensors.at("parts.1.0")), ElementsAre(9));
  EXPECT_THAT(refusal(1, "k.py:nested --grid 1 parts.1.2=7"), HasSubstr("has parts.1.2, but no parts.1.1"));
}

TEST_F(RunCommand, GlobalsAndFoldersReachTheReader) {
  EXPECT_EQ(x_after("--global STEP=5 k.py:bump --grid 1 n=1")[0], 15);
  std::filesystem::create_directory("far");
  std::filesystem::rename("k.py", "far/away.py");
  put_source(R"(
from away import bump

@triton.jit
def first(x):
    bump(x, 1)
)");
  EXPECT_EQ(x_after("--path far k.py:first --grid 1")[0], 11);
  EXPECT_THAT(refusal(1, "k.py:first --grid 1"), HasSubstr("--path"));
}

TEST_F(RunCommand, DebugChecksAssertions) {
  put_source(R"(
@triton.jit
def checked(x):
    tl.device_assert(tl.load(x) < 0, "x is negative")

@triton.jit
def has_debug(x, debug):
    tl.device_assert(debug != 7, "debug is 7")
)");
  EXPECT_EQ(x_after("k.py:checked --grid 1")[0], 10);
  EXPECT_THAT(refusal(1, "k.py:checked --grid 1 --debug"), HasSubstr("x is negative"));
  EXPECT_THAT(refusal(1, "k.py:has_debug --grid 1 debug=7 --debug"), HasSubstr("debug is 7"));
}

TEST_F(RunCommand, AWrongCallExitsWithTwo) {
  for (const auto& [words, message] :
       std::map<std::string, std::string>{{"k.py:bump n=1", "--grid is required"},
                                          {"k.py --grid 1", "'k.py' is not FILE.py:KERNEL"},
                                          {"k.py:bump --grid 1 n", "'n' is not NAME=VALUE"},
                                          {"k.py:bump --grid 1 =1", "'=1' is not NAME=VALUE"},
                                          {"k.py:bump --grid 1 n=", "'n=' has no value"},
                                          {"k.py:bump --grid 1 n=1+", "the value of n"},
                                          {"k.py:bump --grid 1 n=1 n=2", "'n' is given twice"},
                                          {"k.py:bump --grid 1 n=1 'x=*i32'", "x needs memory"},
                                          {"k.py:bump --grid 1 --global STEP=@x.npy", "STEP cannot be an array"},
                                          {"k.py:bump --grid 1,2,3,4", "is not X[,Y[,Z]]"},
                                          {"k.py:bump --grid 1,,1", "is not X[,Y[,Z]]"},
                                          {"k.py:bump --grid 'cdiv(n,'", "--grid:1"},
                                          {"k.py:bump --grid=-1", "'-1' is not a whole number"},
                                          {"k.py:bump --grid 1.5", "'1.5' is not a whole number"}}) {
    EXPECT_THAT(refusal(2, words), HasSubstr(message));
  }
}

TEST_F(RunCommand, AFailedJobExitsWithOne) {
  for (const auto& [words, message] :
       std::map<std::string, std::string>{{"absent.py:bump --grid 1", "absent.py"},
                                          {"k.py:bumb --grid 1", "bumb"},
                                          {"k.py:bump --grid 1", "no value is given for 'n'"},
                                          {"k.py:bump --grid 1 n=1 m=2", "'m'"},
                                          {"k.py:bump --grid 1 n=1 x=@absent.npy", "absent.npy: cannot be opened"},
                                          {"k.py:bump --grid m n=1", "the grid's length 'm'"},
                                          {"k.py:bump --grid n/2 n=1", "expected an integer, but got 0.5"},
                                          {"k.py:bump --grid 2 n=6", "k.py:8: "}}) {
    EXPECT_THAT(refusal(1, words), HasSubstr(message));
  }
}

TEST_F(RunCommand, AnErrorShowsTheLineACaretAndTheCalls) {
  const std::string message = refusal(1, "k.py:tuned --grid 1 n=1 BLOCK=3");
  EXPECT_THAT(message, StartsWith("tegula: k.py:7: "));
  EXPECT_THAT(message, HasSubstr("\n    i = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)"
                                 "\n                                   ^~~"));
  EXPECT_THAT(message, HasSubstr("called from k.py:13\n    bump(x, n, BLOCK)"));
}

}  // namespace
}  // namespace tegula::tools
