// Files, imports and globals.
#include <thread>

#include "tests/dsl/python/reader_support.h"

namespace tegula::test {
namespace {

using Files = InFolder;
using testing::ElementsAre;

const std::string stores_n = "@triton.jit\ndef k(out):\n    tl.store(out, N)\n";

TEST_F(Files, PackagesImportInEveryWay) {
  put("pkg/__init__.py",
      "from .base import *\nfrom . import ops\nfrom .ops.main import *\nfrom .broken import anything\n");
  put("pkg/broken.py", "def (");
  put("pkg/base.py", "__all__ = ['A']\nA = 1\nB = 99\n");
  put("pkg/shim.py", "import triton.language as tl\nfrom triton import jit as compile\n");
  put("pkg/ops/sibling.py", "from pkg.ops.main import k\nB = 20\n");
  put("pkg/ops/__init__.py", "");
  const std::string main = put("pkg/ops/main.py", R"(
import pkg.base
from .. import A
from ..shim import compile, tl
from .sibling import B
from pkg import *
N = A + B + pkg.base.A * 300
@compile
def k(out):
    tl.store(out, N))");
  EXPECT_THAT(results_of(load(main, "k"), 1), ElementsAre(321));
}

TEST_F(Files, OtherFoldersAreSearchedIfNamed) {
  put("elsewhere/sizes.py", "N = 5\n");
  const std::string main = put("ops/a.py", imports + "from sizes import N\n" + stores_n);
  EXPECT_TRUE(fails_with([&] { results_of(load(main, "k"), 1); }, {"a.py:6", "a.py:3", "no module sizes", "--path"}));
  EXPECT_THAT(results_of(load(main, "k", {.search_path = {root / "elsewhere"}}), 1), ElementsAre(5));
  const std::string adding =
      "import pathlib, sys\nsys.path.insert(0, str(pathlib.Path(__file__).parents[1] / 'elsewhere'))\n";
  EXPECT_THAT(results_of(load(put("ops/b.py", imports + adding + "from sizes import N\n" + stores_n), "k"), 1),
              ElementsAre(5));
}

TEST_F(Files, AnImportSeesTheEnvironmentAndFailsWithItsOwn) {
  put("sizes.py", "import os\nN = int(os.getenv('TEGULA_TEST_SIZE', '1'))\n");
  put("extension.py", "import no_such_library\nN = 99\n");
  const std::string code =
      "import os\nos.environ['TEGULA_TEST_SIZE'] = '6'\n"
      "try: from extension import N\nexcept ImportError: from sizes import N\n";
  EXPECT_THAT(results_of(load(put("a.py", imports + code + stores_n), "k"), 1), ElementsAre(6));
}

TEST_F(Files, WorkAsPeopleSaveThem) {
  const std::string text =
      "\xef\xbb\xbfimport triton\r\nimport triton.language as tl\r\n# gr\u00f6\u00dfe\r\n@triton.jit\r\n"
      "def k(out, \u03b1):\r\n\tif \u03b1 > 1:\r\n\t\ttl.store(out, \u03b1)";
  EXPECT_THAT(results_of(load(put("my file.py", text), "k"), 1, {"\u03b1"_a = 4}), ElementsAre(4));
}

TEST_F(Files, HostCodeHasNoEffects) {
  const std::string code =
      "import os, subprocess\nos.chdir(os.path.dirname(__file__))\n"
      "N = (open('a', 'w'), os.system('touch b'), subprocess.run(['touch', 'c']), 1)[3]\n";
  EXPECT_THAT(results_of(load(put("a.py", imports + code + stores_n), "k"), 1), ElementsAre(1));
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(root), {}), 1);
}

TEST_F(Files, AnyGlobalCanBeReplaced) {
  put("sizes.py", "import numpy\nBASE = numpy.load('base')\nTWICE = 2 * BASE\n");
  const std::string main = put("a.py", imports + "from sizes import TWICE\nMORE = 1\nN = TWICE + MORE\n" + stores_n);
  EXPECT_TRUE(fails_with([&] { results_of(load(main, "k"), 1); },
                         {"a.py:8", "--global N=", "--global sizes.BASE=", "sizes.py:2"}));
  EXPECT_THAT(results_of(load(main, "k", {.globals = {"sizes.BASE"_a = 10, "MORE"_a = 3}}), 1), ElementsAre(23));
  EXPECT_TRUE(
      fails_with([&] { (void)load(main, "k", {.globals = {"LESS"_a = 1}}); }, {"LESS", "does not use that name"}));
}

TEST_F(Files, MistakesInLoadingAreNamed) {
  const std::string main = put("a.py", imports + stores_n + "def host(): pass\n");
  EXPECT_TRUE(fails_with([&] { (void)load(root / "b.py", "k"); }, {"cannot read", "b.py", "No such file"}));
  EXPECT_TRUE(fails_with([&] { (void)load(root, "k"); }, {"is a folder"}));
  EXPECT_TRUE(fails_with([&] { (void)load(main, "kk"); }, {"no kernel 'kk'", "It defines k"}));
  EXPECT_TRUE(fails_with([&] { (void)load(main, "host"); }, {"not a @triton.jit function"}));
}

TEST(Decorators, ThoseOfAProjectAreFollowedOrSteppedOver) {
  const std::string source = R"(
import functools, unknown
def tuned(fn): return triton.autotune([triton.Config({"A": 7})], [])(fn)
def logged(fn): return functools.wraps(fn)(lambda *args: fn(*args))
@unknown.jit
def twice(x):
    if x > 0:
        x *= 2
    return x
@unknown.entry()
@logged
@tuned
@triton.jit
def k(out, n, A: tl.constexpr):
    tl.store(out, A + twice(n)))";
  EXPECT_THAT(results_of(source, 1, {"n"_a = 3}), ElementsAre(13));
}

TEST(Decorators, WhatCannotBeReadFailsOnlyIfItIsNeeded) {
  const Kernel kernel = load_source(imports + R"(import unknown
@triton.autotune(unknown.configs(), key=[])
@triton.heuristics({"B": lambda args: unknown.choose(args)})
@triton.jit
def k(out, A: tl.constexpr = 9, B: tl.constexpr = 9):
    tl.store(out, A * 10 + B))",
                                    "k");
  EXPECT_TRUE(fails_with([&] { results_of(kernel, 1, {"B"_a = 2}); }, {"no value is given for 'A'", "<source>:4"}));
  EXPECT_TRUE(fails_with([&] { results_of(kernel, 1, {"A"_a = 1}); }, {"heuristic for 'B'", "<source>:5"}));
  EXPECT_THAT(results_of(kernel, 1, {"A"_a = 1, "B"_a = 2}), ElementsAre(12));
  const Kernel replaced = kernel.autotune({.configs = {{"A"_a = 3}}}).heuristics({{"B", [](auto&) { return 4; }}});
  EXPECT_THAT(results_of(replaced, 1), ElementsAre(34));
}

TEST(Decorators, HeuristicsSeeTensorsAndTheConfigFromAnyThread) {
  const Kernel kernel = load_source(imports + R"(import torch
@triton.autotune([triton.Config({"A": 2}, num_ctas=1)], key=["absent"])
@triton.heuristics({
    "ROW": lambda args: args["x"].stride(0) * args["A"] if args["x"].dtype == torch.int16 else 0,
    "F": lambda args: tl.minimum if args.get("absent") is None else tl.maximum})
@triton.jit
def k(out, x, A: tl.constexpr, ROW: tl.constexpr, F: tl.constexpr):
    tl.store(out, F(ROW, 1000)))",
                                    "k");
  std::vector<std::jthread> threads;
  for (int width = 1; width <= 4; ++width) {
    threads.emplace_back([&, width] {
      EXPECT_THAT(results_of(kernel, 1, {"x"_a = Array(int16, {3, width})}), ElementsAre(2 * width));
    });
  }
}

TEST(Decorators, ConfigsArePrunedAndTheirHooksZero) {
  const std::string source = R"(
def small_enough(configs, named, **others):
    configs[1].kwargs["A"] += named["n"] // 4
    return [config for config in configs if config.kwargs["A"] <= named["n"]]
@triton.autotune([triton.Config({"A": a}, pre_hook=HOOK) for a in (8, 2)], ["n"], {"early_config_prune": small_enough})
@triton.jit
def k(out, n, A: tl.constexpr):
    tl.atomic_add(out, A))";
  const std::string zeroing = "HOOK = lambda args: args['out'].zero_()" + source;
  EXPECT_THAT(results_of(zeroing, 2, {"n"_a = 5}), ElementsAre(3, 0));
  EXPECT_TRUE(fails_with([&] { results_of(zeroing, 2, {"n"_a = 1}); }, {"pruning leaves no config"}));
  const std::string filling = imports + "def HOOK(args): args['out'].fill_(1)" + source;
  EXPECT_TRUE(fails_with([&] { (void)load_source(filling, "k"); }, {"pre_hook", "'.fn'", "<source>:3"}));
  EXPECT_THAT(results_of(load_source(filling, "k.fn"), 1, {"n"_a = 1, "A"_a = 5}), ElementsAre(4));
}

}  // namespace
}  // namespace tegula::test
