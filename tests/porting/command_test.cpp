// What `tegula port` writes, and what it refuses.
#include "tests/tools/sandbox.h"

namespace tegula::tools {
namespace {

using testing::Not;

const std::string imports = "import triton\nimport triton.language as tl\n";

class Port : public Sandbox {
 protected:
  /// The source starts on line 3 of k.py.
  static Outcome port(const std::string& source, const std::string& words = "") {
    put("k.py", imports + source);
    return shell("tegula port k.py" + words);
  }

  /// The body is that of a kernel, and starts on line 5.
  static void expect_refusal_at(int line, const std::string& body, const std::string& words) {
    const Outcome outcome = port("@triton.jit\ndef k(p, n, F: tl.constexpr):\n" + body);
    EXPECT_EQ(outcome.code, 1) << body;
    EXPECT_EQ(outcome.out, "");
    EXPECT_THAT(outcome.err, HasSubstr("k.py:" + std::to_string(line) + ": "));
    EXPECT_THAT(outcome.err, HasSubstr(words));
  }
};

TEST_F(Port, KeepsNamesOrderAndComments) {
  const Outcome outcome = port(R"(
LIMIT = tl.constexpr(6.0)  # of ReLU6

# Above the helper.
@triton.jit
def clip(x):
    """Keeps x in range."""
    return tl.minimum(x, LIMIT)

@triton.jit
def scale(x_ptr, n, CLIP: tl.constexpr, BLOCK: tl.constexpr):
    i = tl.arange(0, BLOCK)  # beside

    # Above a statement.
    x = tl.load(x_ptr + i, mask=i < n)
    if CLIP:
        x = clip(x)
        # At the end of a block.
    tl.store(x_ptr + i, x / n, mask=i < n)
)");
  EXPECT_EQ(outcome.err, "");
  EXPECT_THAT(outcome.out, HasSubstr(R"(
constexpr double LIMIT = 6.0;  // of ReLU6

// Above the helper.
/// Keeps x in range.
Tensor clip(Tensor x) {
  return tl::minimum(x, LIMIT);
}

TL_KERNEL(scale, Tensor x_ptr, Tensor n, bool CLIP, int BLOCK) {
  auto i = tl::arange(0, BLOCK);  // beside

  // Above a statement.
  auto x = tl::load(x_ptr + i, i < n);
  if (CLIP) {
    x = clip(x);
    // At the end of a block.
  }
  tl::store(x_ptr + i, tl::true_divide(x, n), i < n);
}
)"));
}

TEST_F(Port, WritesWhatTheManualShows) {
  const std::string manual = get(TEGULA_TESTS "/../docs/porting.md");
  const std::size_t start = manual.find("Tensor inverse_rms");
  EXPECT_THAT(shell("tegula port '" TEGULA_TESTS "/../examples/rms_norm.py'").out,
              HasSubstr(manual.substr(start, manual.find("```", start) - start)));
}

TEST_F(Port, WritesEveryCombinationOfConfigsAsLoops) {
  const Outcome outcome = port(R"(
@triton.autotune([triton.Config({"B": b}, num_warps=w) for w in (2, 8) for b in (16, 32, 64)], key=["n"])
@triton.jit
def k(p, n, B: tl.constexpr):
    tl.store(p + tl.arange(0, B), n)
)");
  EXPECT_THAT(outcome.out, HasSubstr(R"(
  for (const int num_warps : {2, 8}) {
    for (const int B : {16, 32, 64}) {
      configs.push_back({"B"_a = B, "num_warps"_a = num_warps});
)"));
  EXPECT_THAT(outcome.out, HasSubstr(R"(.autotune({.configs = k_configs(), .key = {"n"}});)"));
}

TEST_F(Port, TakesOneKernelWithWhatItImports) {
  ASSERT_EQ(shell("mkdir lib").code, 0);
  put("lib/parts.py", imports + "@triton.jit\ndef twice(x):\n    return 2 * x\n");
  const std::string source = R"(from parts import twice
import json
N = json.load(open("n.json"))
@triton.jit
def wanted(p):
    tl.store(p, twice(tl.load(p)) + N)
@triton.jit
def other(p):
    tl.store(p, 0)
)";
  EXPECT_THAT(port(source, ":wanted --path lib").err, HasSubstr("--global N=VALUE"));
  EXPECT_EQ(port(source, ":wanted --path lib --global N=7 --out k.h").out, "");
  EXPECT_THAT(get("k.h"), HasSubstr("constexpr int N = 7;"));
  EXPECT_THAT(get("k.h"), HasSubstr("Tensor twice(Tensor x) {"));
  EXPECT_THAT(get("k.h"), Not(HasSubstr("other")));
}

TEST_F(Port, HoldsAListOfLengthsInAShape) {
  const Outcome outcome = port(R"(@triton.jit
def k(p, B: tl.constexpr):
    shape: tl.constexpr = [B, 2]
    tl.store(p, tl.sum(tl.zeros(shape, tl.int32)))
)");
  EXPECT_THAT(outcome.out, HasSubstr("const tl::Shape shape = {B, 2};"));
  EXPECT_THAT(outcome.out, HasSubstr("tl::zeros(shape, tl::int32)"));
}

TEST_F(Port, KeepsClearOfTheCLibrary) {
  const Outcome outcome = port(R"(gamma = tl.constexpr(2.0)
@triton.jit
def log(x):
    return x + 1
@triton.jit
def k(p):
    tl.store(p, log(tl.load(p)) + log(gamma))
)");
  EXPECT_THAT(outcome.out, HasSubstr("log(tl::load(p)) + log_(gamma_)"));
}

TEST_F(Port, LeavesOutABranchForAnotherMakersGpu) {
  const Outcome outcome = port(R"(@triton.jit
def k(p, FNUZ: tl.constexpr):
    if FNUZ:
        tl.store(p, tl.load(p).to(tl.float8e4b8))
)");
  EXPECT_EQ(outcome.code, 0);
  EXPECT_THAT(outcome.err, HasSubstr("a branch of k is left out"));
}

TEST_F(Port, SaysWhichHeuristicIsLeftOut) {
  const Outcome outcome = port(R"(@triton.heuristics({"B": lambda args: args["p"].max().item()})
@triton.jit
def k(p, B: tl.constexpr = 4):
    tl.store(p + tl.arange(0, B), 0)
)");
  EXPECT_EQ(outcome.code, 0);
  EXPECT_THAT(outcome.err, HasSubstr("k has a heuristic for B that could not be ported"));
  EXPECT_THAT(outcome.err, HasSubstr("k.py:3: "));
  EXPECT_THAT(outcome.out, Not(HasSubstr(".defaults")));
}

TEST_F(Port, RefusesWhatCppCannotFollow) {
  expect_refusal_at(5, "    tl.store(p, F(n))\n", "cannot pass a function");
  expect_refusal_at(7, "    for i in range(n):\n        if i > 2:\n            break\n", "no `break`");
  expect_refusal_at(7, "    for i in range(n):\n        x = i\n    tl.store(p, x)\n", "x has no value here");
  expect_refusal_at(7, "    t = tl.int8\n    if n > 0:\n        t = tl.int16\n    tl.store(p, n.to(t))\n",
                    "which a run-time loop or branch cannot change");
  expect_refusal_at(6, "    m = 8\n    tl.store(p + tl.arange(0, m), 0)\n", "needs a compile-time number");
}

TEST_F(Port, LeavesAnOldFileAloneIfItFails) {
  put("k.h", "old");
  EXPECT_EQ(port("@triton.jit\ndef k(p):\n    tl.store(p, unknown)\n", " --out k.h").code, 1);
  EXPECT_EQ(get("k.h"), "old");
}

TEST_F(Port, RefusesWrongCalls) {
  put("k.py", imports);
  expect_refusal("tegula port k.py", 1, "defines no @triton.jit function");
  expect_refusal("tegula port k.py:absent", 1, "has no kernel 'absent'");
  expect_refusal("tegula port absent.py", 1, "absent.py");
  expect_refusal("tegula port k.py:", 2, "is not FILE.py[:KERNEL]");
  expect_refusal("tegula port k.py --global N", 2, "is not NAME=VALUE");
}

}  // namespace
}  // namespace tegula::tools
