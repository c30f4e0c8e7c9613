// `tegula check` on trees and files. check_bodies_test.cpp has what it makes of a kernel's code.
#include "tests/tools/kernel_sandbox.h"

namespace tegula::tools {
namespace {

using testing::EndsWith;
using testing::Not;

class Check : public KernelSandbox {
 protected:
  static void put_module(const std::string& path, std::string_view text) {
    std::filesystem::create_directories(std::filesystem::absolute(path).parent_path());
    put(path, sformat("import triton\nimport triton.language as tl{}", text));
  }

  static constexpr std::string_view fill = "\n@triton.jit\ndef fill(out):\n    tl.store(out, 1)\n";
};

TEST_F(Check, ListsTheUsableThenThoseInNeedThenTheRest) {
  put_source(R"(
import json
SIZE = json.loads("4")
@triton.jit
def broken(out):
    tl.store(out, tl.median(out))
@triton.jit
def sized(out):
    tl.store(out + tl.arange(0, SIZE), 1)
@triton.jit
def plain(out):
    tl.store(out, 1)
)");
  const Outcome outcome = shell("tegula check k.py");
  EXPECT_EQ(outcome.code, 1);
  EXPECT_EQ(outcome.err, "");
  EXPECT_THAT(outcome.out,
              StartsWith("k.py:plain: usable\n\nk.py:sized: usable if the caller supplies the global SIZE\n"));
  EXPECT_THAT(outcome.out, HasSubstr("k.py:4: the reader does not know json.loads"));
  EXPECT_THAT(outcome.out, EndsWith(R"(
k.py:broken: not usable
    k.py:7: triton.language has no attribute 'median'
        tl.store(out, tl.median(out))
                      ^~~~~~~~~

2 of 3 kernels usable
)"));
  output_of("tegula emit k.py:sized 'out=*i32' --global SIZE=4");
}

TEST_F(Check, FollowsHelpersAcrossModulesAndDoesNotCountThem) {
  put_module("lib/__init__.py", "\n");
  put_module("lib/common.py", R"(
@triton.jit
def put(out):
    tl.store(out, 1)
@triton.jit
def odd(x):
    return x.cube()
@triton.jit
def unused(x):
    return x
@triton.jit
def both(out):
    put(out)
def launch(out):
    both[(1,)](out)
)");
  put_module("lib/ops/main.py", R"(
from lib import common
from ..common import odd as other
@triton.jit
def good(out):
    common.both(out)
@triton.jit
def bad(out):
    tl.store(out, other(tl.load(out)))
)");
  const std::string out = shell("tegula check lib").out;
  EXPECT_THAT(
      out, StartsWith("lib/common.py:both: usable\nlib/ops/main.py:good: usable\n\nlib/ops/main.py:bad: not usable\n"));
  EXPECT_THAT(out, HasSubstr("common.py:8: a tensor has no attribute 'cube'"));
  EXPECT_THAT(out, HasSubstr("called from lib/ops/main.py:10\n"));
  EXPECT_THAT(out, EndsWith("\n2 of 3 kernels usable\n"));
}

TEST_F(Check, FindsKernelsWhereverTheyAreDefined) {
  put_source(R"(
import other_compiler
def tuned(function):
    return triton.autotune([triton.Config({})], [])(triton.jit(function))
@tuned
def wrapped(out): tl.store(out, 1)
def plain(out): tl.store(out, 1)
assigned = triton.jit(plain)
class Op:
    @staticmethod
    @triton.jit
    def member(out): tl.store(out, 1)
def make(value):
    @triton.jit
    def made(out): tl.store(out, value)
    return made
def use(out):
    @triton.jit
    def hidden(out): tl.store(out, 1)
    hidden[(1,)](out)
if triton.__version__ < "3":
    @triton.jit
    def twice(out): tl.old(out)
    @triton.jit
    def old(out): tl.store(out, 1)
    old[(1,)](None)
else:
    @triton.jit
    def twice(out): tl.store(out, 1)
@other_compiler.jit
def foreign(out): other_compiler.store(out, 1)
)");
  EXPECT_EQ(shell("tegula check k.py | grep -v '^ '").out, R"(k.py:wrapped: usable
k.py:assigned: usable
k.py:Op.member: usable
k.py:twice: usable

k.py:make.made: usable if the caller supplies a call of make

k.py:use.hidden: not usable
k.py:old: not usable

5 of 7 kernels usable
)");
  for (const char* name : {"wrapped", "assigned", "Op.member", "twice"})
    output_of(sformat("tegula emit k.py:{} 'out=*i32'", name));
}

TEST_F(Check, SaysWhichSettingsTheCallerMustSupply) {
  put_source(R"(
import somewhere
@triton.autotune(somewhere.configs(), [])
@triton.jit
def tuned(out, N: tl.constexpr): tl.store(out, N)
@triton.heuristics({"N": lambda a: a["out"].max().item(), "M": lambda a: triton.next_power_of_2(a["out"].numel())})
@triton.jit
def guessed(out, N: tl.constexpr, M: tl.constexpr): tl.store(out, N + M)
@somewhere.logged
@triton.jit
def logged(out): tl.store(out, 1)
@triton.jit
def defaulted(out, N: tl.constexpr = somewhere.size): tl.store(out, N)
LIMIT = somewhere.limit
@triton.constexpr_function
def capped(n): return min(n, LIMIT)
@triton.jit
def limited(out): tl.store(out, capped(3))
)");
  EXPECT_EQ(output_of("tegula check k.py | grep -v '^ '"), R"(k.py:logged: usable

k.py:tuned: usable if the caller supplies its configs
k.py:guessed: usable if the caller supplies N
k.py:defaulted: usable if the caller supplies N
k.py:limited: usable if the caller supplies the global LIMIT

5 of 5 kernels usable
)");
  output_of("tegula emit k.py:tuned 'out=*i32' N=1 && tegula emit k.py:guessed 'out=*i32' N=1");
}

TEST_F(Check, TakesAnArgumentForADescriptorOrANamedTuple) {
  put_source(R"(
from collections import namedtuple
from triton.tools.tensor_descriptor import TensorDescriptor
Line = namedtuple("Line", "at slope")
@triton.jit
def sloped(line): tl.store(line.at, line.slope)
def reshape(arguments): arguments["tiles"].block_shape = [arguments["N"]]
@triton.autotune([triton.Config({"N": n}, pre_hook=reshape) for n in (4, 8)], [])
@triton.jit
def tiled(tiles, N: tl.constexpr): tiles.store([0], tiles.load([N]))
)");
  EXPECT_EQ(output_of("tegula check k.py | grep -v '^ '"),
            "k.py:sloped: usable\n\nk.py:tiled: usable if the caller supplies its configs\n\n2 of 2 kernels usable\n");
  output_of("tegula emit k.py:sloped line.0=Line 'line.1=*i32' line.2=3");
  const std::string tiled =
      "tegula emit k.py:tiled tiles.0=TensorDescriptor 'tiles.1=*fp32' tiles.2.0=64 tiles.3.0=1 tiles.4=SHAPE";
  put("k.py", get("k.py") + "SHAPE = [4]\n");
  output_of(tiled + " N=4");
  EXPECT_THAT(shell(tiled).err, HasSubstr("pre_hook sets the block shape of a descriptor"));
}

TEST_F(Check, RefusesWhatLoadingWouldRefuse) {
  put_source(R"(
@triton.autotune([triton.Config({"waves": 2})], [])
@triton.jit
def tuned(out): tl.store(out, 1)
@triton.jit
def starred(*out): tl.store(out[0], 1)
)");
  const std::string out = shell("tegula check k.py").out;
  EXPECT_THAT(out, HasSubstr("names 'waves'"));
  EXPECT_THAT(out, HasSubstr("k.py:7: a kernel cannot take any number of arguments"));
  EXPECT_THAT(out, EndsWith("\n0 of 2 kernels usable\n"));
}

TEST_F(Check, TakesAnArchitectureAndFoldersToImportFrom) {
  put_module("elsewhere/shared.py", "\n@triton.jit\ndef one(): return 1\n");
  put_source(R"(
from shared import one
NEW = triton.runtime.driver.active.get_current_target().arch >= 100
@triton.jit
def k(out): tl.store(out, tl.newest() if NEW else one())
)");
  EXPECT_THAT(shell("tegula check k.py --arch sm_90").out, HasSubstr("there is no module shared"));
  EXPECT_THAT(shell("tegula check k.py --arch sm_100 --path elsewhere").out, HasSubstr("no attribute 'newest'"));
  EXPECT_EQ(output_of("tegula check k.py --arch sm_90 --path elsewhere"), "k.py:k: usable\n\n1 of 1 kernels usable\n");
}

TEST_F(Check, TakesEachFileOnceAndSkipsWhatIsNoSource) {
  put_module("tree/a.py", fill);
  put_module("tree/.venv/b.py", fill);
  put_module("tree/c.txt", fill);
  output_of("ln -s .. tree/up && ln -s a.py tree/same.py && ln -s loop tree/loop && mkfifo tree/pipe.py");
  EXPECT_EQ(output_of("tegula check tree tree/a.py"), "tree/a.py:fill: usable\n\n1 of 1 kernels usable\n");
}

TEST_F(Check, GoesOnPastFilesThatCannotBeRead) {
  put_module("a.py", "\ndef broken(:\n");
  put("b.py", "\xff\xfe");
  put_module("d.py", fill);
  const Outcome outcome = shell("ln -s gone c.py && tegula check .");
  EXPECT_EQ(outcome.code, 1);
  EXPECT_EQ(outcome.out, "d.py:fill: usable\n\n1 of 1 kernels usable\n");
  for (const char* words : {"a.py:3: ", "b.py", "cannot read c.py"}) EXPECT_THAT(outcome.err, HasSubstr(words));
  EXPECT_THAT(outcome.err, Not(HasSubstr("d.py")));
}

TEST_F(Check, FailsIfThereIsNothingToCheck) {
  const Outcome outcome = shell("mkdir empty && tegula check empty");
  EXPECT_EQ(outcome.code, 1);
  EXPECT_EQ(outcome.out, "0 of 0 kernels usable\n");
  EXPECT_THAT(outcome.err, HasSubstr("there is no @triton.jit kernel in empty"));
  expect_refusal("tegula check nowhere", 1, "cannot read nowhere: No such file");
  expect_refusal("tegula check empty --path nowhere", 1, "cannot import from nowhere");
  expect_refusal("tegula check", 2, "PATH is required");
  expect_refusal("tegula check empty --arch fast", 2, "not an architecture");
}

}  // namespace
}  // namespace tegula::tools
