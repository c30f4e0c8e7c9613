// Triton code: its variables, control flow, parameters and errors.
#include "tests/dsl/python/reader_support.h"

namespace tegula::test {
namespace {

using testing::ElementsAre;

TEST(TritonCode, AssignmentMakesARunTimeValueUnlessAnnotated) {
  const std::string source = R"(
@triton.jit
def half(x): return x // 2
@triton.jit
def k(out, A: tl.constexpr):
    a = A
    B: tl.constexpr = A
    tl.store(out, a // 2)
    tl.store(out + 1, B // 2)
    tl.store(out + 2, half(A))
    tl.store(out + 3, half(A - 2) // 2)
    tl.store(out + 4, isinstance(a, tl.tensor) * 10 + isinstance(B, int)))";
  EXPECT_THAT(results_of(source, 5, {"A"_a = -7}), ElementsAre(-3, -4, -4, -2, 11));
}

TEST(TritonCode, AScalarTakesTheSubscriptsOfAVector) {
  const std::string source = R"(
@triton.jit
def k(out, n):
    tl.store(out + tl.arange(0, 2), n[:, None] + n[None, :] * tl.arange(0, 2)))";
  EXPECT_THAT(results_of(source, 2, {"n"_a = 5}), ElementsAre(5, 10));
}

TEST(TritonCode, AScansFunctionMayMakeABlockOnlyToAskItsType) {
  const Kernel kernel = load_source(imports + R"(
@triton.jit
def larger(a, b):
    block = a + tl.zeros((1,), tl.int1)
    return tl.sum(block) if block.dtype.is_floating() else tl.maximum(a, b)
@triton.jit
def k(out, DTYPE: tl.constexpr):
    i = tl.arange(0, 4)
    tl.store(out + i, tl.associative_scan((i ^ 1).to(DTYPE), 0, larger)))",
                                    "k");
  EXPECT_THAT(results_of(kernel, 4, {"DTYPE"_a = int32}), ElementsAre(1, 1, 3, 3));
  EXPECT_TRUE(fails_with([&] { results_of(kernel, 4, {"DTYPE"_a = float32}); }, {"may only compute on scalars"}));
}

TEST(TritonCode, AHelperReturnsFromAnyBranch) {
  const Kernel kernel = load_source(imports + R"(
@triton.jit
def classify(x, log):
    steps = 0
    if x > 0:
        if x > 10:
            return 1, steps
        extra = 5
    else:
        extra = 7
    tl.store(log, extra)
    for limit in tl.static_range(-1, -3, -1):
        steps += extra
        if x == limit:
            return 2, steps
    return 3, steps
@triton.jit
def k(out, x):
    kind, steps = classify(x, out + 2)
    tl.store(out, kind)
    tl.store(out + 1, steps))",
                                    "k")
                            .do_not_specialize({"x"});
  EXPECT_THAT(results_of(kernel, 3, {"x"_a = 11}), ElementsAre(1, 0, -1));
  EXPECT_THAT(results_of(kernel, 3, {"x"_a = 4}), ElementsAre(3, 10, 5));
  EXPECT_THAT(results_of(kernel, 3, {"x"_a = -1}), ElementsAre(2, 7, 7));
  EXPECT_THAT(results_of(kernel, 3, {"x"_a = -2}), ElementsAre(2, 14, 7));
}

TEST(TritonCode, LoopsCarryTuplesAndAKernelReturnsFromOne) {
  const std::string source = R"(
from collections import namedtuple
Pair = namedtuple("Pair", "a b")
@triton.jit
def k(out, n):
    pair, kind = Pair(0, 1), tl.int32
    for i in range(n):
        pair, kind = Pair(pair.b, pair.a + pair.b), tl.int32
        j = 0
        while j < i:
            j += 2
        if pair.a > 4:
            return
        else:
            total = pair.a * 10 + j
        tl.store(out + i, total.to(kind)))";
  EXPECT_THAT(results_of(source, 6, {"n"_a = 6}), ElementsAre(10, 12, 22, 34, -1, -1));
}

TEST(TritonCode, NamesOutliveALoopThatAlwaysReturns) {
  const std::string source = R"(
@triton.jit
def k(out, n):
    x = 7
    for i in range(n):
        x += 1
        if i > 0:
            return
        else:
            return
    tl.store(out, x))";
  EXPECT_THAT(results_of(source, 1, {"n"_a = 0}), ElementsAre(7));
  EXPECT_THAT(results_of(source, 1, {"n"_a = 2}), ElementsAre(-1));
}

TEST(TritonCode, OnlyCompileTimeValuesShortCircuit) {
  const std::string source = R"(
@triton.jit
def k(out, p, n):
    if p is not None and tl.load(p) > 0:
        never.looked(at)
    tl.store(out, n > 1 and True and not n > 5)
    tl.store(out + 1, n if n > 3 else 0))";
  EXPECT_THAT(results_of(source, 2, {"p"_a = nullptr, "n"_a = 3}), ElementsAre(1, 0));
}

TEST(TritonCode, ParametersTakeWhatTheyAreGiven) {
  const Kernel kernel = load_source(imports + R"(import enum
class Mode(enum.Enum):
    FAST = 1
@triton.jit
def negate(x): return -x
@triton.jit
def k(out, wide: tl.int64, items, text, F: tl.constexpr = negate, MODE: "tl.constexpr" = None):
    tl.store(out, wide.dtype.primitive_bitwidth)
    tl.store(out + 1, tl.load(items[0]) + F(items[1][0]))
    tl.store(out + 2, (text == "a") + 2 * (items[1][1] is None) + 4 * (MODE == Mode.FAST)))",
                                    "k");
  EXPECT_THAT(kernel.parameters(), ElementsAre("out", "wide", "items", "text", "F", "MODE"));
  const Array ten(std::vector{10});
  const std::vector<Argument> inner = {3, nullptr};
  const std::vector<Argument> items = {ten, inner};
  EXPECT_THAT(results_of(kernel, 3, {"wide"_a = 5, "items"_a = items, "text"_a = "a"}), ElementsAre(64, 7, 3));
  EXPECT_THAT(results_of(kernel, 3,
                         {"wide"_a = 5, "items"_a = items, "text"_a = "b", "F"_a = Expression{"tl.abs"},
                          "MODE"_a = Expression{"Mode.FAST"}}),
              ElementsAre(64, 13, 6));
  EXPECT_TRUE(fails_with(
      [&] {
        results_of(kernel, 3, {"wide"_a = 0.5, "items"_a = items, "text"_a = "a"});
      },
      {"'wide' is annotated int64"}));
}

TEST(TritonCode, ADotFollowsTritonsSettingForFp32) {
  const std::string source = R"(
@triton.jit
def k(out):
    x = tl.full((16, 16), 4097, tl.float32)
    tl.store(out, tl.max(tl.dot(x, tl.full((16, 16), 1, tl.float32)))))";
  EXPECT_THAT(results_of(source, 1), ElementsAre(16 * 4096));
  EXPECT_THAT(results_of("import os\nos.environ['TRITON_F32_DEFAULT'] = 'ieee'" + source, 1), ElementsAre(16 * 4097));
}

TEST(TritonCode, AnErrorShowsItsLineAndTheCallsThatLedThere) {
  const std::string source = R"(@triton.jit
def fetch(p):
    return 1 + tl.load(p)
@triton.jit
def k(out, n):
    tl.store(out, fetch(n)))";
  EXPECT_TRUE(
      fails_with([&] { results_of(source, 1, {"n"_a = 1}); }, {R"(<source>:5: load needs a pointer, but got int32
    return 1 + tl.load(p)
               ^~~~~~~~~~
  called from <source>:8
    tl.store(out, fetch(n))
                  ^~~~~~~~)"}));
  const auto overrun = [&] {
    std::vector<int> host(1);
    load_source(imports + source, "k")[1](View(host), View(host).slice(0, 0));
  };
  EXPECT_TRUE(fails_with(overrun, {"<source>:5", "out of bounds", "^~~~~~~~~~", "called from <source>:8"}));
}

TEST(TritonCode, MistakesAreNamed) {
  const auto refuses = [](const std::string& body, Words words) {
    return fails_with([&] { results_of("@triton.jit\ndef k(out, n):\n" + body, 1, {"n"_a = 3}); }, words);
  };
  EXPECT_TRUE(refuses(" tl.arange(0, n)", {":5:", "needed at compile time", "tl.constexpr"}));
  EXPECT_TRUE(refuses(" tl.lod(out)", {":5:", "triton.language has no attribute 'lod'"}));
  EXPECT_TRUE(refuses(" tl.load(out, masc=True)", {":5:", "load() has no parameter 'masc'"}));
  EXPECT_TRUE(refuses(" if n > 0: x = 1\n tl.store(out, x)", {":6:", "only one arm of the `if` on line 5"}));
  EXPECT_TRUE(refuses(" x = 1\n if n > 0: x = 1.0\n tl.store(out, x)", {":7:", "x is fp32 after one arm", "int32"}));
  EXPECT_TRUE(refuses(" for i in range(n): x = i\n tl.store(out, x)", {":6:", "only inside the loop on line 5"}));
  EXPECT_TRUE(refuses(" x = 0\n for i in range(n): x += 0.5", {":6:", "x is int32 before this loop but fp32"}));
  EXPECT_TRUE(refuses(" for i in range(n):\n  if i > 1: break", {"no `break`"}));
  EXPECT_TRUE(refuses(" if tl.arange(0, 4) > n: pass", {":5:", "must be a scalar", "int1[4]"}));
  EXPECT_TRUE(refuses(" tl.arange(0, 4)[0]", {":5:", "only `:` and None"}));
  EXPECT_TRUE(refuses(" x = n * 1.0 // 2", {":5:", "// takes integers"}));
  EXPECT_TRUE(refuses(" tl.static_assert(False, f'not {n.dtype}')", {":5:", "static assertion failed: not int32"}));
  EXPECT_TRUE(refuses(" if k == 'k': pass", {":5:", "not the string 'k'"}));
}

}  // namespace
}  // namespace tegula::test
