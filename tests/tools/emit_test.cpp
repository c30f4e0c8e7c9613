#include <fcntl.h>
#include <unistd.h>

#include <cstdlib>

#include "runtime/cuda/nvrtc.h"
#include "tests/tools/kernel_sandbox.h"

namespace tegula::tools {
namespace {

using testing::Not;

class Emit : public KernelSandbox {
 protected:
  void SetUp() override {
    KernelSandbox::SetUp();
    put_source(R"(
@triton.jit
def clear(x, BLOCK: tl.constexpr = 1024):
    tl.store(x + tl.arange(0, BLOCK), 0)
)");
  }
};

TEST_F(Emit, PrintsCudaUnlessToldOtherwiseAndNeedsNeitherDriverNorNvrtc) {
  const std::string line = "export TEGULA_CUDA_DRIVER=absent TEGULA_NVRTC=absent; tegula emit k.py:clear 'x=*fp16'";
  EXPECT_THAT(output_of(line), HasSubstr("__global__"));
  EXPECT_THAT(output_of(line + " --as ir"), Not(HasSubstr("__global__")));
  expect_refusal(line + " --as ptx", 1, "NVRTC");
}

TEST_F(Emit, APointerHasTritonsSpellingOrOurs) {
  for (const auto& [given, shown] : std::map<std::string, std::string>{{"i32", "int32"},
                                                                       {"u8", "uint8"},
                                                                       {"i1", "int1"},
                                                                       {"bf16", "bf16"},
                                                                       {"int64", "int64"},
                                                                       {"float16", "fp16"}}) {
    EXPECT_THAT(output_of(sformat("tegula emit k.py:clear 'x=*{}' --as ir", given)), HasSubstr("*" + shown));
  }
}

TEST_F(Emit, TakesTheArgumentsOfRun) {
  put_input({{{"x", tensor<float>({1})}}});
  EXPECT_EQ(output_of("tegula emit k.py:clear --in in --grid 'cdiv(9,BLOCK)' BLOCK=8 num_warps=2"),
            output_of("tegula emit k.py:clear 'x=*fp32' BLOCK=8 num_warps=2"));
}

TEST_F(Emit, TheFileIsToldOfTheArchitecture) {
  put_source(R"(
import torch
MAJOR = tl.constexpr(torch.cuda.get_device_capability()[0])

@triton.jit
def major(x):
    tl.store(x + tl.arange(0, 2**MAJOR), 0)
)");
  EXPECT_THAT(output_of("tegula emit k.py:major 'x=*i8' --as ir --arch sm_80"), HasSubstr("[256]"));
  EXPECT_THAT(output_of("tegula emit k.py:major 'x=*i8' --as ir"), HasSubstr("[512]"));
}

TEST_F(Emit, PtxAndCubinsAreForTheArchitecture) {
  if (!cuda::has_nvrtc()) GTEST_SKIP() << "NVRTC is not installed";
  const std::string ptx = output_of("tegula emit k.py:clear 'x=*fp32' --as ptx --arch sm_86");
  EXPECT_THAT(ptx, HasSubstr(".target sm_86"));
  EXPECT_THAT(ptx, testing::ContainsRegex("st.global[.a-z]*.v4"));
  EXPECT_EQ(output_of("tegula emit k.py:clear 'x=*fp32' --as cubin --arch sm_90a --out k.cubin"), "");
  EXPECT_THAT(get("k.cubin"), StartsWith("\177ELF"));
  EXPECT_EQ(output_of("tegula emit k.py:clear 'x=*fp32' --as cubin"), get("k.cubin"));
}

TEST_F(Emit, KeepsACubinOffATerminal) {
  const int terminal = posix_openpt(O_RDWR | O_NOCTTY);
  if (terminal < 0) GTEST_SKIP() << "there are no pseudo-terminals";
  ASSERT_EQ(unlockpt(terminal), 0);
  expect_refusal(sformat("tegula emit k.py:clear 'x=*fp32' --as cubin >{}", ptsname(terminal)), 2, "terminal");
  close(terminal);
}

TEST_F(Emit, RefusesWhatItCannotDo) {
  expect_refusal("tegula emit k.py:clear 'x=*fp32' --as sass", 2, "'sass' is not ir, cuda, ptx or cubin");
  expect_refusal("tegula emit k.py:clear 'x=*fp32' --arch hopper", 2, "'hopper' is not an architecture");
  expect_refusal("tegula explain k.py:clear 'x=*fp32' --arch sm_9", 2, "'sm_9' is not an architecture");
  expect_refusal("tegula emit k.py:clear 'x=*fp33'", 2, "'*fp33' is not a pointer to one of i1, ");
  expect_refusal("tegula emit k.py:clear --out k.cu", 1, "no value is given for 'x'");
  EXPECT_EQ(files(), std::set<std::string>{"k.py"});
}

}  // namespace
}  // namespace tegula::tools
