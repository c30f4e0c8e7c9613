// What `tegula check` makes of a kernel's code. Each verdict is held against what tracing the kernel does.
#include "tests/tools/kernel_sandbox.h"

namespace tegula::tools {
namespace {

class CheckBodies : public KernelSandbox {
 protected:
  /// The body starts on line 5.
  static void put_kernel(std::string_view body) {
    put_source(sformat(R"(
@triton.jit
def k(out, n, FLAG: tl.constexpr):
    {}
import math
from missing import absent
from triton.language.extra import libdevice
OFF = tl.constexpr(False)
@triton.jit
def act(x, KIND: tl.constexpr):
    if KIND == "relu":
        return tl.maximum(x, 0)
    if KIND == "odd":
        return tl.odd(x)
    tl.static_assert(False, "no such kind")
@triton.jit
def wrong(a, b): return a.plus(b)
@triton.jit
def first(n):
    for i in range(n):
        return i
@triton.jit
def power(x, N: tl.constexpr): return x if N == 1 else x * power(x, N - 1)
@triton.constexpr_function
def half(x): return math.half(x)
@triton.constexpr_function
def wider(dtype): return {{8: tl.int32}}.get(dtype.primitive_bitwidth, dtype)
)",
                       body));
  }

  static Outcome trace(bool flag) {
    return shell(sformat("tegula emit k.py:k 'out=*fp32' n=5 FLAG={} --as ir", flag ? "True" : "False"));
  }

  static void expect_usable(std::string_view body) {
    SCOPED_TRACE(body);
    put_kernel(body);
    EXPECT_THAT(shell("tegula check k.py").out, StartsWith("k.py:k: usable\n"));
    EXPECT_EQ(trace(true).err, "");
  }

  static void expect_stopped(std::string_view body, std::string_view words) {
    SCOPED_TRACE(body);
    put_kernel(body);
    const std::string out = shell("tegula check k.py").out;
    EXPECT_THAT(out, StartsWith("k.py:k: not usable\n    k.py:"));
    EXPECT_THAT(out, HasSubstr(std::string(words)));
    EXPECT_EQ(trace(true).code, 1);
  }
};

TEST_F(CheckBodies, NamesMustResolve) {
  expect_stopped("tl.store(out, nothing)", "5: the name 'nothing' is not defined");
  expect_stopped("tl.store(out, absent(n))", "there is no module missing");
  expect_stopped("tl.store(out, libdevice.frob(n))", "libdevice has no function 'frob'");
  expect_stopped("tl.store(out, tl.load(out).relu())", "a tensor has no attribute 'relu'");
  expect_stopped("tl.store(out, n.to(out.dtype.element_type))", "no attribute 'element_type'");
  expect_stopped("tl.store(out, half(FLAG))", "math.half");
  expect_stopped("tl.store(out, tl.reduce(tl.arange(0, 4), 0, wrong))", "no attribute 'plus'");
  expect_usable("tl.store(out, libdevice.tanh(n.to(out.dtype.element_ty)) + out.dtype.element_ty.is_fp16())");
  expect_usable("n.to(wider(n.dtype))");
}

TEST_F(CheckBodies, CallsMustFitTheParameters) {
  expect_stopped("tl.load(out, care_padding=False)", "load() has no parameter 'care_padding'");
  expect_stopped("n.to(tl.int8, overflow_mode='wrap')", "has no parameter 'overflow_mode'");
  expect_stopped("tl.arange(0, 4).sum(dim=0)", "sum() has no parameter 'dim'");
  expect_stopped("for i in tl.range(n, parallel=True): pass", "range() has no parameter 'parallel'");
  expect_stopped("act(n)", "act() needs a value for 'KIND'");
  expect_stopped("(out + 1).load([0])", "this is no descriptor");
  expect_usable("tl.make_tensor_descriptor(out, [n], [1], [4]).load([0]).sum(axis=0)");
}

TEST_F(CheckBodies, OptionsAndShapesAreTried) {
  expect_stopped("tl.load(out, eviction_policy='never')", R"(eviction_policy is "never")");
  expect_stopped("tl.atomic_max(out, n, scope='all')", R"(scope is "all")");
  expect_stopped("x = tl.zeros((16, 16), tl.float32); tl.dot(x, x, input_precision='hf32')", "input_precision");
  expect_stopped("n.to(tl.float8e4b8)", "fp8e4b8");
  expect_stopped("tl.arange(0, 3)", "power of two");
  expect_stopped("tl.arange(0, n)", "needed at compile time");
  expect_stopped("size = 4; tl.zeros((size, FLAG), tl.int8)", "needed at compile time");
  expect_usable("size: tl.constexpr = 4; tl.zeros((size, FLAG + 1), tl.int8); tl.arange(4, FLAG + 7)");
}

TEST_F(CheckBodies, PythonTakesNoTensor) {
  expect_stopped("tl.store(out, math.sqrt(tl.load(out)))", "needs a compile-time value, but gets a tensor");
  expect_stopped("tl.store(out, int(tl.load(out)))", "needs a compile-time value, but gets a tensor");
  expect_stopped("triton.next_power_of_2(n + 1)", "needs a compile-time value, but gets a tensor");
  expect_stopped("for i in tl.arange(0, 4): pass", "cannot iterate over a tensor");
  expect_stopped("a, b = tl.load(out)", "cannot iterate over a tensor");
  expect_usable("a, b = tl.split(tl.arange(0, 2)); tl.store(out, abs(a) + min(b, n) + math.sqrt(FLAG))");
}

TEST_F(CheckBodies, ConstructsMustBeTritons) {
  expect_stopped("try: pass\n    finally: pass", "5: Triton code cannot have this statement");
  expect_stopped("out[0] = 1", "can assign only to names");
  expect_stopped("tl.arange(0, 4)[1]", "a tensor takes only `:` and None");
  expect_stopped("n @ n", "no operator @");
  expect_stopped("x = b''", "this kind of expression");
  expect_stopped("for i in range(n):\n        if FLAG: break", "6: Triton has no `break`");
  expect_stopped("while n > 0: n -= 1\n    else: pass", "cannot have an `else`");
  expect_stopped("first(n)", "a helper cannot return from within a run-time loop");
  expect_stopped("tl.advance(tl.make_block_ptr(out, [n], [1], [0], [4], [0]), [4])", "Assign the result");
  expect_usable("for i in tl.static_range(4):\n        if FLAG: break");
  expect_usable("tl.split(tl.arange(0, 2))[1]");
}

TEST_F(CheckBodies, NamesLiveAsLongAsInTriton) {
  expect_stopped("if n > 0: x = 1\n    tl.store(out, x)", "6: x is set in only one arm of the `if` on line 5");
  expect_stopped("for i in range(n): x = i\n    tl.store(out, x)", "6: x exists only inside the loop on line 5");
  expect_usable("if FLAG: x = 1\n    if FLAG: tl.store(out, x)");
  expect_usable(
      "for i in tl.static_range(2):\n        if i > 0: tl.store(out, x)\n        x = i\n    tl.store(out, x)");
}

TEST_F(CheckBodies, OnlyWhatCanBeReachedCounts) {
  expect_stopped("if FLAG: tl.odd(n)", "no attribute 'odd'");
  expect_stopped("act(n, 'odd')", "no attribute 'odd'");
  expect_stopped("act(n, 'gelu')", "this fails whatever the arguments are");
  expect_usable("if OFF: tl.odd(n)");
  expect_usable("if FLAG and hasattr(tl, 'odd'): tl.odd(n)");
  expect_usable("for i in tl.static_range(0): tl.odd(n)");
  expect_usable("act(n, 'relu')");
  expect_usable("power(n, FLAG + 2)");
  expect_usable("if FLAG: return\n    tl.static_assert(False)");
  expect_usable("bias = None\n    if not FLAG: tl.load(bias + 1).to(bias.dtype)");
}

}  // namespace
}  // namespace tegula::tools
