// The limits of docs/limits.md, but for those of syntax_files_test.cpp. The source starts on line 3.
#include <gmock/gmock.h>
#include <tegula/tegula.h>

#include "dsl/python/checking/check.h"
#include "dsl/python/porting/porter.h"
#include "tests/support/errors.h"

namespace tegula::test {
namespace {

namespace tl = language;
using namespace literals;
using testing::HasSubstr;
using tl::Tensor;

/// The pattern with {0} and {1} for each number below the count and the next.
std::string repeated(std::string_view pattern, int count) {
  std::string text;
  for (int i = 0; i < count; ++i) text += sformat(pattern, i, i + 1);
  return text;
}

/// Host code, and then the kernel, whose body starts on line 5 if there is none.
std::string kernel(const std::string& body, const std::string& host = "") {
  return "import triton\nimport triton.language as tl\n" + host + "@triton.jit\ndef k(out, n):\n" + body + "\n";
}

std::string storing_x(const std::string& host) { return kernel("  tl.store(out, X)", host + "\n"); }

python::Input input(const std::string& text) {
  return {"a.py", text, {}, {}, [] { return python::Machine{}; }};
}

int run(const std::string& text) {
  const Array out = Array::zeros(int32, {1});
  Kernel(python::read_kernel(input(text), "k"))[1](out, 3);
  return out.to_vector<int>()[0];
}

std::string emit(const std::string& text, int warps = 4) {
  return Kernel(python::read_kernel(input(text), "k")).emit({}, Array(int32, {1}), 3, "num_warps"_a = warps);
}

/// All that stands against the last function.
std::string check(const std::string& text) {
  const auto file = python::open_input(input(text));
  const python::Evaluator::Use use(*file);
  const python::Verdict verdict = check_kernel(file, jit_functions(file->importer.main()).back(), [](auto) {});
  return verdict.obstacle + joined(verdict.needs, std::mem_fn(&python::Need::why));
}

std::string port(const std::string& text) { return python::port(input(text)).text; }

testing::AssertionResult run_fails(const std::string& text, Words words) {
  return fails_with([&] { run(text); }, words);
}

void expect_refused_by_all(const std::string& text, Words words) {
  EXPECT_TRUE(run_fails(text, words));
  EXPECT_TRUE(fails_with([&] { port(text); }, words));
  EXPECT_TRUE(fails_with([&] { throw Error(check(text)); }, words));
}

TEST(Limits, OfAFile) {
  EXPECT_TRUE(run_fails(std::string(17 << 20, '#'), {"a.py: ", "16 MiB"}));
  EXPECT_TRUE(run_fails(repeated("a;a\n", 500'001), {"a.py:500001: ", "2000000 tokens"}));
  expect_refused_by_all("import triton\n@triton.jit\ndef k(" + repeated("a{},\n", 1025) + "): pass",
                        {"a.py:1027: ", "1024 parameters"});
}

TEST(Limits, OfAValue) {
  for (const std::string value : {"'a' * 10**10", "'a' * 10**6 * 10**6", "[0] * 10**9", "[*range(10**9)]",
                                  "[*[0] * 2**20, 0]", "repr(['a' * 2**19] * 3)", "('a' * 2**19).join('abcd')"})
    expect_refused_by_all(storing_x("X = " + value), {"a.py:3: ", "1048576 items or bytes"});
  expect_refused_by_all(storing_x("X = 'a'\nfor i in range(99): X += X"), {"a.py:4: ", "1048576 items or bytes"});
  expect_refused_by_all(storing_x("X = 2 ** 10**9"), {"a.py:3: ", "128 bits"});
  EXPECT_EQ(run(storing_x("X = len('ab' * 2**19)")), 1 << 20);
}

TEST(Limits, OfSteps) {
  const auto forever = [](const std::string& statement) {
    return storing_x("def f(x):\n  while True: " + statement + "\nX = f([0] * 10**5)");
  };
  for (const char* statement : {"pass", "x[:]", "x.insert(0, 1)", "'a' * 10**6", "import nothing", "x * 9"})
    EXPECT_TRUE(run_fails(forever(statement), {"a.py:4: ", "10000000 steps"})) << statement;
  EXPECT_TRUE(
      run_fails(storing_x("X = 0\n" + repeated("while True: X = [0] * 10**4\n", 50)), {"a.py:53: ", "39062 steps"}));
}

TEST(Limits, OfNesting) {
  constexpr std::string_view limit = "1200 levels";
  expect_refused_by_all(storing_x("def f(): return f()\nX = f()"), {"a.py:3: ", limit});
  expect_refused_by_all(storing_x("class A: __bool__ = lambda self: self\nX = not A()"), {"a.py:4: ", limit});
  expect_refused_by_all(storing_x("class A: __index__ = lambda self: self\nX = -A()"), {"a.py:4: ", limit});
  expect_refused_by_all(storing_x("X = [0 " + repeated("for a in [0] ", 2000) + "]"), {"a.py:3: ", limit});
  expect_refused_by_all(kernel("  n" + repeated(" + n", 3900)), {"a.py:5: ", limit});
  expect_refused_by_all(kernel("  n" + repeated(".T", 3900)), {"a.py:5: ", limit});
  EXPECT_EQ(run(kernel("  tl.store(out, n" + repeated(" + n", 1000) + ")")), 3003);

  python::Input chain = input(storing_x("from m0 import X"));
  for (int i = 0; i < 1000; ++i) chain.modules[sformat("m{}", i)] = {"m.py", sformat("from m{} import X", i + 1)};
  EXPECT_TRUE(fails_with([&] { python::port(chain); }, {"m.py:1: ", limit}));
}

TEST(Limits, OfHelpersInAPort) {
  const auto chain = [](int count) {
    return kernel(sformat("  f{}(n)", count),
                  "@triton.jit\ndef f0(x): return x\n" + repeated("@triton.jit\ndef f{1}(x): return f{0}(x)\n", count));
  };
  EXPECT_THAT(port(chain(99)), HasSubstr("return f98(x);"));
  EXPECT_TRUE(fails_with([&] { port(chain(100)); }, {"a.py:6: ", "100 deep"}));
}

TEST(Limits, OfRunTimeBranches) {
  const auto chain = [](int arms) {
    return kernel("  if n < 0: pass\n" + repeated("  elif n == {0}: tl.store(out, {1})\n", arms - 1));
  };
  EXPECT_EQ(run(chain(256)), 4);
  EXPECT_THAT(emit(chain(256)), HasSubstr("255u"));
  EXPECT_TRUE(run_fails(chain(257), {"a.py:261: ", "256 deep"}));
  EXPECT_TRUE(
      run_fails(kernel("  f(n)", "@triton.jit\ndef f(n):\n  for i in tl.static_range(999):\n    if n == i: return\n"),
                {"a.py:6: ", "256 deep"}));
}

TEST(Limits, OfBlocks) {
  EXPECT_TRUE(run_fails(kernel("  tl.zeros((1,) * 25, tl.int8)"), {"a.py:5: ", "24 dimensions"}));
  EXPECT_TRUE(
      run_fails(kernel("  tl.inline_asm_elementwise('', '=r,r', [n], tl.int32, True, 2**30)"), {"a.py:5: ", "1024"}));
  const std::string largest = kernel("  tl.store(out, tl.max(tl.arange(0, 2**20)))");
  EXPECT_EQ(run(largest), (1 << 20) - 1);
  EXPECT_THAT(emit(largest, 16), HasSubstr("__global__"));
  EXPECT_TRUE(fails_with([&] { emit(largest, 8); }, {"a.py:5: ", "2048 elements", "256 threads"}));
}

TL_KERNEL(endless, Tensor n) {
  for (;;) n = at_fault(n) + n;
}

TL_KERNEL(endless_barriers) {
  for (;;) mark_fault(), tl::debug_barrier();
}

TEST(Limits, OfUnrolling) {
  constexpr std::string_view limit = "200000 operations";
  EXPECT_TRUE(run_fails(kernel("  for i in tl.static_range(999):\n    for j in tl.static_range(999): n += j"),
                        {"a.py:6: ", limit}));
  EXPECT_THAT(check(kernel("  for i in tl.static_range(10**9): pass")), testing::ContainsRegex("a.py:5: .*1048576"));
  EXPECT_TRUE(fails_at_fault([] { endless[1](2); }, {limit}));
  EXPECT_TRUE(fails_at_fault([] { endless_barriers[1](); }, {limit}));

  const auto loop = [](const std::string& range, const std::string& statement) {
    return kernel("  x = tl.arange(0, 256)\n  for i in " + range + ": " + statement + "\n  tl.store(out, tl.sum(x))");
  };
  EXPECT_TRUE(
      fails_with([&] { emit(loop("tl.static_range(5000)", "x = tl.cumsum(x)")); }, {"a.py:6: ", "500000 operations"}));
  EXPECT_TRUE(fails_with([&] { emit(loop("tl.range(n, loop_unroll_factor=10**9)", "x *= x")); },
                         {"a.py:6: ", "200000 instructions"}));
}

TEST(BelowTheLimits, ValuesMayNestToAnyDepth) {
  EXPECT_EQ(run(storing_x("def f(x):\n  for i in range(100_000): x = [{0: x}]\n  return len(x)\nX = f(0)")), 1);
}

// Each of these would pass the limit on steps if its time were quadratic or exponential.

TEST(BelowTheLimits, DictsAndSetsAreHashed) {
  EXPECT_EQ(run(storing_x("D = {(i, 'a'): i for i in range(20_000)}\nX = len({D[k] % 9999 for k in D if k in D})")),
            9999);
  EXPECT_EQ(run(storing_x("D = {1: 2, (0.0, None): 4, 3: 0}\ndel D[3]\nX = D[True] + D[1.0] + D[-0.0, None] + len(D)")),
            10);
}

TEST(BelowTheLimits, APortGrowsInStep) {
  EXPECT_THAT(port(kernel("  tl.store(out, " + repeated("{0} if n == {1} else ", 40) + "n)")), HasSubstr("n == 40"));
  std::string loops;
  for (int i = 1; i <= 40; ++i) loops += sformat("{}for i{} in range(n):\n", std::string(i, ' '), i);
  EXPECT_THAT(port(kernel(loops + std::string(41, ' ') + "out += 1")), HasSubstr("auto i40 :"));
  EXPECT_THAT(port(kernel("  x = n\n" + repeated("  v{0} = n\n  if n > {0}: x += v{0}\n", 2000))),
              HasSubstr("x += v1999;"));
}

TEST(BelowTheLimits, AMessageShowsOnlyPartOfALongLineOrValue) {
  const std::string message = check(storing_x("X = 'a' * 10**6 - " + std::string(100'000, ' ') + "1"));
  EXPECT_THAT(message, HasSubstr("a.py:3: the operator - cannot take 'aaa"));
  EXPECT_LT(message.size(), 6000);
}

}  // namespace
}  // namespace tegula::test
