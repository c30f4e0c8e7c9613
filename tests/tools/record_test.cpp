// The recorder, if `python3` has PyTorch and Triton. Without a real GPU, Triton interprets the kernels.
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
};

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
  EXPECT_EQ(outcome.code, 7);
  EXPECT_THAT(record("absent.py").err, HasSubstr("there is no file absent.py"));
}

}  // namespace
}  // namespace tegula::tools
