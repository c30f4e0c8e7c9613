// Host code. The expected values of plain Python are CPython 3.12's.
#include "tests/dsl/python/reader_support.h"

namespace tegula::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

struct Sample {
  const char* code;
  const char* expression;
  const char* value;
};

// clang-format off
const Sample plain_python[] = {
    {"", "(-7 // 2, -7 % 3, 7 % -3, 7 / 2, 2 ** -1, -7.5 // 2, -7.5 % 2, 1 << 70 >> 68, ~5, True + True, True & False)",
     "(-4, 2, -2, 3.5, 0.5, -4.0, 0.5, 4, -6, 2, False)"},
    {"", "(0x_fF, 0o17, 0b11, 1_0e-1, 2**64 - 1, int('-12'), int(-2.9), float('-inf'), round(2.5), round(3.5), abs(-3))",
     "(255, 15, 3, 1.0, 18446744073709551615, -12, -2, -inf, 2, 4, 3)"},
    {"", "(1 < 2 <= 2, 1 < 0 < 1 / 0, (1, 2) < (1, 3), [] or 0 or 'a', 1 and [], 1 == 1.0, [1] == (1,), 3 not in range(3))",
     "(True, False, True, 'a', [], True, False, True)"},
    {"x = [0, 1, 2, 3, 4]", "(x[-1], x[1:3], x[::-2], x[7:], x[-9:2], x[3:0:-1], 'h\u00e9llo'[1:3], len('\u00e9'))",
     "(4, [1, 2], [4, 2, 0], [], [0, 1], [3, 2, 1], '\u00e9l', 1)"},
    {"a, (b, *c), d = 1, (2, 3, 4), 5", "[a, b, c, d, *c, {**{1: 2}, 1: 3}]", "[1, 2, [3, 4], 5, 3, 4, {1: 3}]"},
    {"", "([(i, j) for i in range(3) for j in range(i) if i + j != 2], {k: len(k) for k in ('a', 'bc')})",
     "([(1, 0), (2, 1)], {'a': 1, 'bc': 2})"},
    {"", "(sorted([3, 1, 2], reverse=True), max('a', 'ccc', 'bb', key=len), min([], default=7), sum(range(5), 1))",
     "([3, 2, 1], 'ccc', 7, 11)"},
    {"calls = []\nclass A: __lt__ = lambda a, b: calls.append(0) or len(calls) % 2 == 0",
     "len(sorted(A() for i in range(40)))", "40"},
    {"import os", "[os.path.dirname(path) for path in ('/a', 'a', '/a/b')]", "['/', '', '/a']"},
    {"", "(list(zip('ab', range(5))), list(enumerate('a', 1)), list(map(abs, [-1])), any([]), all([]), next(iter([4])))",
     "([('a', 0), ('b', 1)], [(1, 'a')], [1], False, True, 4)"},
    {"", "(' A b '.strip().lower().split(), '1.2.3'.split('.', 1), 'a-b'.replace('-', '+'), '_'.join('xy'), 'ab'.endswith('b'))",
     "(['a', 'b'], ['1', '2.3'], 'a+b', 'x_y', True)"},
    {"n = 5", "(f'{n:03d}|{n / 3:.2f}|{\"a\"!r}|{n=}', '{} {x}{{'.format(1, x=2).split())", "('005|1.67|'a'|n=5', ['1', '2{'])"},
    {"def f(a, /, b=2, *c, d, **e): return a, b, c, d, e", "f(1, *[3, 4], d=5, **{'z': 6})", "(1, 3, (4,), 5, {'z': 6})"},
    {"def counter():\n n = 0\n def add():\n  nonlocal n\n  n += 1\n  return n\n return add\nc = counter()", "(c(), c())", "(1, 2)"},
    {"def evens(n):\n for i in range(n):\n  if i % 2: continue\n  yield i\n yield from [9]", "list(evens(5))", "[0, 2, 4, 9]"},
    {"n = 0\nwhile True:\n n += 1\n if n == 4: break\nelse:\n n = 0", "n", "4"},
    {"try:\n x = {}['a']\nexcept ValueError:\n x = 1\nexcept LookupError:\n x = 2\nelse:\n x = 3\nfinally:\n x *= 10", "x", "20"},
    {"match (1, 'b'):\n case (0, _): x = 0\n case (n, *_, 'a' | 'b') if n: x = n + 1\n case _: x = 9", "x", "2"},
    {"class A:\n k = 2\n def __init__(self, n): self.n = n\n @property\n def p(self): return self.n * self.k\n"
     "class B(A):\n k = 3\n def __init__(self): super().__init__(5)\n @classmethod\n def make(cls): return cls()",
     "(B.make().p, isinstance(B(), A), hasattr(B(), 'q'), isinstance(True, int))", "(15, True, False, True)"},
    {"import enum\nclass M(enum.IntEnum):\n A = 3\n B = enum.auto()", "(M.B.value, M(3).name, M['B'] * 2, [m.name for m in M], M.A == 3)",
     "(4, 'A', 8, ['A', 'B'], True)"},
    {"from dataclasses import *\n@dataclass(frozen=True)\nclass D:\n a: int\n b: list = field(default_factory=list)",
     "(asdict(replace(D(1), a=2)), D(1) == D(a=1))", "({'a': 2, 'b': []}, True)"},
    {"from typing import NamedTuple\nclass P(NamedTuple):\n x: int\n y: int = 4", "(P(1).y, tuple(P(y=2, x=3)), P(1)._replace(x=0)[0])", "(4, (3, 2), 0)"},
    {"import functools, itertools, math, operator",
     "(list(itertools.product((1, 2), 'a')), functools.reduce(operator.mul, (2, 3), 4), functools.partial(pow, 2)(3), math.ceil(math.log2(9)))",
     "([(1, 'a'), (2, 'a')], 24, 8, 4)"},

    // Running only some statements must not show.
    {"x = 1\ny = x\nx = 2", "(x, y)", "(2, 1)"},
    {"x = 1\ndef f(): return x\ny = f()\nx = 2", "(f(), y)", "(2, 1)"},
    {"a = [1]\nb = a + [2]\na.append(3)\nfor i in (4, 5):\n a += [i]", "(a, b)", "([1, 3, 4, 5], [1, 2])"},
    {"table = {}\ndef register(f):\n table[f.__name__] = f()\n return f\n@register\ndef one(): return 1", "table", "{'one': 1}"},
    {"n = 0\ndef set_up():\n global n\n n = 7\nset_up()", "n", "7"},
    {"def fill(into): into.append(1)\nitems = []\nfill(items)", "items", "[1]"},
    {"a = [{'w': 2}]\nb = a\nfor each in b: each['w'] *= 4", "a", "[{'w': 8}]"},
    {"class S:\n def set(self, n): self.n = n\ns = S()\ns.set(8)", "s.n", "8"},
    {"d = {'n': 1}\ndef get(): return d['n']\nfirst = get()\nd['n'] = 2", "(d, first)", "({'n': 2}, 1)"},
    {"try: n\nexcept NameError: n = 2\nm = n\nn = 9", "m", "2"},
    {"_max = max\ndef max(a, b): return -_max(a, b)", "max(1, 2)", "-2"},
    {"class One:\n it = None\n def __new__(cls):\n  cls.it = cls.it or super(One, cls).__new__(cls)\n  return cls.it\n"
     " def __init__(self): self.n = getattr(self, 'n', 0) + 1", "(One() is One(), One().n)", "(True, 3)"},
    {"class A:\n def __new__(cls, n): return object.__new__(cls)\n def __init__(self, n): self.n = n", "A(4).n", "4"},
    {"class A:\n @property\n def n(self): return 1\ntry: A().n = 2\nexcept AttributeError: x = 3", "x", "3"},
    {"from importlib import util\nspec = util.find_spec('math')\nm = util.module_from_spec(spec)\n"
     "spec.loader.exec_module(m)", "m.gcd(4, 6)", "2"},
};
// clang-format on

TEST(HostCode, GivesWhatPythonGives) {
  for (const auto& [code, expression, value] : plain_python) EXPECT_EQ(value_after(code, expression), value) << code;
}

TEST(HostCode, IsToldOfTritonOnNvidia) {
  const std::string code = R"(
import importlib.util, inspect, os, torch, triton
from packaging import version
target = triton.runtime.driver.active.get_current_target()
os.environ.setdefault("TEGULA_TEST_SETTING", "3")
try:
    from triton.language import no_such_thing
    HAS_IT = True
except ImportError:
    HAS_IT = False)";
  EXPECT_EQ(value_after(code, "(target.backend, target.arch, torch.version.hip, torch.cuda.get_device_capability())"),
            "('cuda', 80, None, (8, 0))");
  EXPECT_EQ(
      value_after(code, "(version.parse(triton.__version__) >= version.parse('3.10'), torch.__version__ >= '2.4')"),
      "(False, True)");
  EXPECT_EQ(value_after(code, "(HAS_IT, hasattr(triton.language, 'gather'), importlib.util.find_spec('cupy'))"),
            "(False, True, None)");
  EXPECT_EQ(
      value_after(code, "('cache_results' in inspect.signature(triton.autotune).parameters, hasattr(torch, 'npu'))"),
      "(True, False)");
  EXPECT_EQ(value_after(code, "(os.getenv('TEGULA_TEST_SETTING'), 'PATH' in os.environ)"), "('3', True)");
  EXPECT_EQ(std::getenv("TEGULA_TEST_SETTING"), nullptr);
}

TEST(HostCode, GoesOnPastWhatNothingNeeds) {
  const std::string code = R"(
import logging, numpy, no_such_module
while True: pass
raise SystemExit
@no_such_module.decorator
def size():
    logging.info("choosing")
    unused = numpy.zeros(3)
    return {"wanted": 64, "other": numpy.pi}
if True:
    A = numpy.load("a")
    B = size()["wanted"])";
  EXPECT_EQ(value_after(code, "B"), "64");
  const std::string guarded =
      "try:\n import math, numpy\n numpy.probe()\n def f(): return math.gcd(4, 6)\nexcept: math = f = None";
  EXPECT_EQ(value_after(guarded, "f()"), "2");
  EXPECT_THAT(value_after(code, "A"),
              AllOf(HasSubstr("--global A=VALUE"), HasSubstr("test.py:11: the reader does not know numpy.load")));
}

TEST(HostCode, NeverGuessesAtWhatItCannotEvaluate) {
  for (const char* code :
       {"x = 1\nif numpy.flag: x = 2", "x = [1]\nfor i in numpy.arange(3): x.append(i)",
        "try: x = numpy.size()\nexcept Exception: x = 1", "x = numpy.a is None",
        "x = 0\ntry:\n numpy.probe()\n x = 1\nexcept OSError: pass", "x = [1, 2]\nnumpy.random.shuffle(x)",
        "x = [numpy.a] == [1]", "def f():\n if numpy.flag: return 1\n return 2\nx = f()",
        "def f(a):\n if numpy.flag: a.append(1)\ndef g():\n a = []\n f(a)\n return len(a)\nx = g()"}) {
    EXPECT_THAT(value_after(std::string("import numpy\n") + code, "x"), HasSubstr("does not know numpy.")) << code;
  }
}

TEST(HostCode, TakesKernelsFromBehindAConditionThatItCannotEvaluate) {
  const std::string code = R"(
import numpy, triton
earlier = 1
if numpy.has_gpu():
    own = earlier = both = 2
    @triton.jit
    def kernel(out): pass
else:
    both = 3)";
  EXPECT_EQ(value_after(code, "(own, kernel.arg_names)"), "(2, ['out'])");
  for (const char* name : {"earlier", "both"}) EXPECT_THAT(value_after(code, name), HasSubstr("numpy.has_gpu"));
  EXPECT_EQ(value_after("from torch.utils._triton import has_triton", "has_triton()"), "True");
}

TEST(HostCode, MayWrapAKernelInAClassOfItsOwn) {
  const std::string code = R"(
import triton
class Entry(triton.KernelInterface):
    def __init__(self, fn): self.fn, self.arg_names = fn, fn.arg_names[1:]
@Entry
@triton.jit
def kernel(out, n): pass)";
  EXPECT_EQ(value_after(code, "kernel.arg_names"), "['n']");
}

}  // namespace
}  // namespace tegula::test
