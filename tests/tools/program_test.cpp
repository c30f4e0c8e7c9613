// What holds for every command: exit codes, messages, devices and output files.
#include <tegula/device.h>

#include "tests/tools/samples.h"
#include "tests/tools/sandbox.h"

namespace tegula::tools {
namespace {

class Program : public Sandbox {
 protected:
  void SetUp() override {
    Sandbox::SetUp();
    put("a.npy", npy("|u1", "(32, 32)", std::string(1024, '\1')));
  }
};

TEST_F(Program, HelpGoesToStandardOutput) {
  const Outcome outcome = shell("tegula --help && tegula label --help");
  EXPECT_EQ(outcome.code, 0);
  EXPECT_THAT(outcome.out, HasSubstr("histogram"));
  EXPECT_THAT(outcome.out, HasSubstr("--threshold T"));
  EXPECT_EQ(outcome.err, "");
}

TEST_F(Program, AWrongCallExitsWithTwo) {
  expect_refusal("tegula", 2, "give one of the commands label, histogram");
  expect_refusal("tegula lable a.npy", 2, "'lable' is not one of the commands");
  expect_refusal("tegula label", 2, "FILE is required (see tegula label --help)");
  expect_refusal("tegula label a.npy b.npy", 2, "not expected: b.npy");
  expect_refusal("tegula label a.npy --threshold 0,5", 2, "'0,5' is not a number");
  expect_refusal("tegula label a.npy --threshold nan", 2, "'nan' is not a number");
  expect_refusal("tegula label a.npy --out b.jpg", 2, "'b.jpg' does not end in one of .png, .npy, .safetensors");
  expect_refusal("tegula histogram a.npy --device gpu", 2, "'gpu' is not auto, cpu, cuda or cuda:N");
  expect_refusal("tegula histogram a.npy --device cuda:", 2, "'cuda:' is not auto");
}

TEST_F(Program, AFailedJobExitsWithOne) {
  expect_refusal("tegula label absent.png", 1, "absent.png: cannot be opened: No such file or directory");
  expect_refusal("tegula label a.npy --out absent/b.npy", 1, "absent/b.npy: cannot be written: No such file");
  expect_refusal("tegula histogram a.npy --device cpu >&-", 1, "standard output: cannot be written");
  expect_refusal("tegula label a.npy --device cuda:99", 1, error_of([] { Device::cuda(99); }));
}

TEST_F(Program, AFailedWriteLeavesTheOldFileAndNoOther) {
  put("b.npy", "old");
  expect_refusal("ulimit -f 1; tegula label a.npy --device cpu --out b.npy", 1,
                 "b.npy: cannot be written: File too large");
  expect_refusal("ulimit -f 1; tegula histogram a.npy --device cpu --out b.npy", 1, "File too large");
  EXPECT_EQ(get("b.npy"), "old");
  EXPECT_EQ(files(), (std::set<std::string>{"a.npy", "b.npy"}));
}

TEST_F(Program, SaysWhichDeviceOnlyIfItChose) {
  EXPECT_THAT(shell("tegula label a.npy").err, StartsWith("tegula: running on " + to_string(Device::automatic())));
  EXPECT_EQ(shell("tegula label a.npy --device cpu").err, "");
}

TEST_F(Program, TimeGoesToStandardErrorAndChangesNoResult) {
  for (const char* command : {"label", "histogram"}) {
    const Outcome timed = shell(sformat("tegula {} a.npy --time", command));
    EXPECT_THAT(timed.err, testing::ContainsRegex("the kernels took [0-9.]+ ms"));
    EXPECT_EQ(timed.out, shell(sformat("tegula {} a.npy", command)).out);
  }
}

TEST_F(Program, DevicesListsTheCpuAndThenTheGpusOrWhyThereIsNone) {
  const Outcome outcome = shell("tegula devices");
  EXPECT_EQ(outcome.code, 0);
  EXPECT_THAT(outcome.out, StartsWith("cpu "));
  const bool has_gpu = Device::all().size() > 1;
  EXPECT_THAT(outcome.out, HasSubstr(has_gpu ? "\ncuda:0 " : "\nno GPU: " + error_of([] { Device::cuda(0); })));
}

}  // namespace
}  // namespace tegula::tools
