// Names and strings stay text in the CUDA C. The real NVRTC also compiles what the emulator is given here.
#include "tests/dsl/python/reader_support.h"

namespace tegula::test {
namespace {

using testing::ElementsAre;

TEST(UsersText, ParametersMayHaveAnyName) {
  const std::string source = R"(
@triton.jit
def k(out, threadIdx=2, warpSize=3, NULL=4, linux=5, STD=6, NV_IS_HOST=7, __global__=8, u32=9, r=10, t0=11, asm=12,
      größe=13, gr____e=14, main=15, cudaStreamLegacy=16, k_kernel=17):
    total = threadIdx + warpSize + NULL + linux + STD + NV_IS_HOST + __global__ + u32 + r + t0 + asm + größe
    tl.store(out + tl.arange(0, 2), total + gr____e + main + cudaStreamLegacy + k_kernel))";
  EXPECT_THAT(results_of(source, 2), ElementsAre(152, 152));
}

using UsersFiles = InFolder;

TEST_F(UsersFiles, PathsAndMessagesMayHoldAnything) {
  const std::string path = put("a\"b\\\n%s\xff?\?=.py", imports + R"python(
@triton.jit(debug=True)
def k(out, n=2):
    if n > 2:
        tl.device_print('"); %s %n {} */ ??/ \0 é \ud800 \n#line 1 \\', n)
    tl.device_assert(n > 0, 'R"( %n \0 )" \r\\')  # \
    tl.store(out, n))python");
  EXPECT_THAT(results_of(load(path, "k"), 1), ElementsAre(2));
}

}  // namespace
}  // namespace tegula::test
