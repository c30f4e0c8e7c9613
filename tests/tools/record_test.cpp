// The recorder, if `python3` has PyTorch and Triton. Without a real GPU, Triton interprets the kernels.
#include <csignal>

#include "tests/support/backend.h"
#include "tests/tools/kernel_sandbox.h"

namespace tegula::tools {
namespace {

const std::string recorder = "python3 -B '" TEGULA_SOURCE "/tools/record.py' ";
const std::string launches = " '" TEGULA_SOURCE "/tests/recordings/launches.py'";

class Record : public KernelSandbox {
 protected:
  void SetUp() override {
    KernelSandbox::SetUp();
    if (shell("python3 -c 'import torch, triton'").code != 0) GTEST_SKIP() << "python3 lacks PyTorch or Triton";
  }

  static bool is_on_gpu() { return test::backend() == test::Backend::gpu; }

  static Outcome record(const std::string& words) {
    return shell((is_on_gpu() ? "" : "TRITON_INTERPRET=1 CUDA_VISIBLE_DEVICES= ") + recorder + words);
  }

  /// Writes k.py, with a kernel and a tensor to begin with.
  static void put_script(std::string_view text) {
    put_source(sformat(R"(
import os, torch
torch.set_default_device("cpu" if triton.knobs.runtime.interpret else "cuda")
@triton.jit
def fill(out, value):
    tl.store(out, value)
x = torch.zeros(4){})",
                       text));
  }

  static void expect_replays(const std::string& words, int count) {
    const Outcome outcome = record(words);
    EXPECT_EQ(outcome.code, 0) << outcome.err;
    EXPECT_THAT(outcome.err, HasSubstr(sformat("saved {} launches", count)));
    EXPECT_THAT(output_of("tegula replay recordings"), HasSubstr(sformat("{0} of {0} launches give", count)));
  }
};

using RecordersFile = Sandbox;

TEST_F(RecordersFile, AppearsWholeOrNotAtAll) {
  if (shell("python3 -c 'import os; os.open(\".\", os.O_WRONLY | os.O_TMPFILE)'").code != 0) {
    GTEST_SKIP() << "there is no python3, or the file system has no nameless files";
  }
  put("write.py", R"(import os, pathlib, runpy, sys
with runpy.run_path(sys.argv[1])["replacing"](pathlib.Path("a.launch")) as file:
    file.write(b"new")
    file.flush()
    os.kill(os.getpid(), int(sys.argv[2]))
)");
  put("a.launch", "old");
  for (const int signal : {SIGTERM, SIGKILL, 0}) {
    EXPECT_EQ(shell(sformat("python3 -B write.py '{}/tools/record.py' {}; exit", TEGULA_SOURCE, signal)).code,
              signal == 0 ? 0 : 128 + signal);
    EXPECT_EQ(files(), (std::set<std::string>{"a.launch", "write.py"}));
    EXPECT_EQ(get("a.launch"), signal == 0 ? "new" : "old");
  }
}

TEST_F(Record, SavesEachDistinctLaunchSoThatItReplays) {
  const int count = is_on_gpu() ? 5 : 4;
  const Outcome outcome = record("--pin" + launches);
  EXPECT_EQ(outcome.code, 0) << outcome.err;
  EXPECT_THAT(outcome.err, HasSubstr(sformat("saved {0} launches of {0} kernels", count)));
  EXPECT_THAT(output_of("tegula replay recordings"), HasSubstr(sformat("{0} of {0} launches give", count)));
}

TEST_F(Record, UndoesTheTrialsOfAutotuning) {
  if (!is_on_gpu()) GTEST_SKIP() << "Triton tunes only on a GPU";
  EXPECT_EQ(record(launches).code, 0);
  EXPECT_THAT(output_of("tegula replay recordings"), HasSubstr("5 of 5 launches give"));
}

TEST_F(Record, PinsTheConfigThatIsAskedFor) {
  EXPECT_EQ(record("--config BLOCK=512 --out here" + launches).code, 0);
  EXPECT_THAT(output_of("tegula explain here/accumulate-*"), HasSubstr("threads: 256\n"));
}

TEST_F(Record, KeepsLargeInputsAsSeeds) {
  EXPECT_EQ(record("--pin --seed-above 0.001" + launches).code, 0);
  const std::string table = output_of("tegula replay recordings --device cpu");
  EXPECT_THAT(table, testing::ContainsRegex("accumulate-[0-9a-f]+ +skipped"));
  EXPECT_THAT(table, testing::ContainsRegex("copy_column-[0-9a-f]+ +same"));
}

TEST_F(Record, PassesOnTheScriptsArgumentsAndExitCode) {
  put("script.py", "import sys\nprint(sys.argv[1:])\nsys.exit(7)\n");
  const Outcome outcome = record("script.py --pin a");
  EXPECT_EQ(outcome.out, "['--pin', 'a']\n");
  EXPECT_EQ(record("script.py -- a").out, "['--', 'a']\n");
  EXPECT_EQ(outcome.code, 7);
  EXPECT_THAT(outcome.err, HasSubstr("which the recorder cannot see"));
  EXPECT_THAT(record("absent.py").err, HasSubstr("there is no file absent.py"));
}

TEST_F(Record, SavesUnusualArgumentsAndGlobals) {
  expect_replays("'" TEGULA_SOURCE "/tests/recordings/unusual.py'", 7);
}

TEST_F(Record, LetsTheScriptChooseTheInterpreter) {
  put("script.py", R"(import os
os.environ["TRITON_INTERPRET"] = "1"
import numpy, torch, triton, triton.language as tl
SHIFT = tl.constexpr(1)
@triton.autotune([triton.Config({"N": 2}), triton.Config({"N": 4})], key=[])
@triton.jit
def total(x, out, N: tl.constexpr):
    i = tl.arange(0, N)
    tl.store(out, tl.sum(tl.load(x + i)) + SHIFT)
for i in range(4):
    SHIFT = tl.constexpr(i // 2)
    total[(1,)](torch.ones(4), torch.ones(1))
whole = numpy.ones(8, numpy.float32)
total[(1,)](torch.from_numpy(whole), torch.from_numpy(whole[1:2]))
total[(1,)](torch.from_numpy(whole[:4]), torch.from_numpy(whole[2:]))
)");
  const Outcome outcome = shell("env -u TRITON_INTERPRET " + recorder + "script.py");
  EXPECT_EQ(outcome.code, 0) << outcome.err;
  EXPECT_THAT(outcome.err, HasSubstr("not saved: total: two of its tensors overlap"));
  EXPECT_THAT(output_of("tegula replay recordings"), HasSubstr("3 of 3 launches give"));
}

TEST_F(Record, FollowsAScriptIntoFoldersAndThreads) {
  put_script(R"(
import threading
os.chdir("/")
@triton.jit
def late(out):
    tl.store(out, 2)
threading.Timer(0.5, late[(1,)], [x]).start()
grids = [(1,)]
fill[lambda meta: grids.pop()](x, 3)
)");
  expect_replays("k.py", 2);
}

TEST_F(Record, NamesWhatItCannotSaveAndLetsTheScriptGoOn) {
  put_script(R"(
import multiprocessing
os.rmdir("recordings")
open("recordings", "w").close()
fill[(1,)](x, 3)
print(x[0].item())
child = multiprocessing.get_context("spawn").Process
if __name__ == "__main__":
    os.remove("recordings")
    os.mkdir("recordings")
    child().start()
)");
  const Outcome outcome = record("k.py");
  EXPECT_EQ(outcome.code, 0) << outcome.err;
  EXPECT_THAT(outcome.out, testing::StartsWith("3.0\n"));
  EXPECT_THAT(outcome.err, HasSubstr("not saved: fill: [Errno"));
  EXPECT_THAT(outcome.err, HasSubstr("not saved: any launches of the processes that the script spawned"));
  EXPECT_THAT(outcome.err, HasSubstr("saved 0 launches"));
}

TEST_F(Record, KeepsResultsThatASeedWouldReplace) {
  put_script("\nfill[(1,)](x, 3)\n");
  EXPECT_EQ(record("k.py").code, 0);
  EXPECT_EQ(record("--seed-above 0 k.py").code, 0);
  EXPECT_THAT(output_of("tegula replay recordings"), HasSubstr("1 of 1 launches give"));
}

TEST_F(Record, NamesAModuleAsItsSourceTreeDoes) {
  put_script("\nfill[(1,)](x, 3)\n");
  output_of("mkdir package && mv k.py package");
  EXPECT_EQ(record("-m package.k").code, 0);
  EXPECT_THAT(output_of("tegula replay recordings --source ."), HasSubstr("1 of 1 launches give"));
}

}  // namespace
}  // namespace tegula::tools
