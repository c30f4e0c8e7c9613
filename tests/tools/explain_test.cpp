#include "runtime/cuda/nvrtc.h"
#include "tests/tools/kernel_sandbox.h"

namespace tegula::tools {
namespace {

using testing::ContainsRegex;

class Explain : public KernelSandbox {
 protected:
  void SetUp() override {
    KernelSandbox::SetUp();
    put_source(R"(
@triton.jit
def copy(x, y, start, stride, n, unused, BLOCK: tl.constexpr):
    i = tl.arange(0, BLOCK)
    v = tl.load(x + start + i * stride, i < n)
    tl.store(y + i, v)

@triton.jit
def turn(x, y, sums, N: tl.constexpr):
    at = tl.arange(0, N)[:, None] * N + tl.arange(0, N)
    v = tl.load(x + at)
    tl.store(y + at, tl.trans(v))
    tl.store(sums, tl.sum(tl.sum(v, 1), 0))

@triton.autotune([triton.Config({"N": 64}, num_stages=4)], key=[])
@triton.jit
def product(a, b, c, steps, N: tl.constexpr, SPREAD: tl.constexpr = 1):
    at = tl.arange(0, N)[:, None] * N + tl.arange(0, N)
    sums = tl.zeros((N, N), tl.float32)
    for step in range(steps):
        sums += tl.dot(tl.load(a + step * N * N + at), tl.load(b + step * N * N + at * SPREAD))
    tl.store(c + at, sums)
)");
  }

  static std::string explain(std::string_view words) {
    return output_of(sformat("export TEGULA_NVRTC=absent; tegula explain k.py:{}", words));
  }
  static std::string copy(std::string_view words) {
    return explain(sformat("copy 'x=*fp32' 'y=*fp32' unused=3 {}", words));
  }
  static std::string product(std::string_view words) {
    return explain(sformat("product 'a=*fp16' 'b=*fp16' 'c=*fp32' steps=7 {}", words));
  }
};

TEST_F(Explain, ListsEachAccessUnderItsLine) {
  EXPECT_EQ(copy("start=0 stride=1 n=4096 BLOCK=1024"), R"(copy for sm_90
config: BLOCK=1024, num_warps=4, num_stages=3
threads: 128
registers: unknown without NVRTC
spills: unknown without NVRTC
shared memory: 0 bytes

k.py:6: v = tl.load(x + start + i * stride, i < n)
    load fp32[1024] from x: vector width 4 (16 bytes), the widest there is

k.py:7: tl.store(y + i, v)
    store fp32[1024] to y: vector width 4 (16 bytes), the widest there is
)");
}

TEST_F(Explain, NamesWhatLimitsAWidth) {
  EXPECT_THAT(copy("start=3 stride=1 n=4096 BLOCK=1024"),
              HasSubstr("width 1 (4 bytes), limited by alignment: start is not known to be a multiple of 16\n"));
  EXPECT_THAT(copy("start=0 stride=1 n=1001 BLOCK=1024"),
              HasSubstr("width 1 (4 bytes), limited by the mask: n is not known to be a multiple of 16\n"));
  EXPECT_THAT(copy("start=3 stride=1 n=1001 BLOCK=1024"),
              ContainsRegex("limited by alignment and the mask: start is not .*, and n is not known"));
  EXPECT_THAT(copy("start=0 stride=2 n=4096 BLOCK=1024"),
              HasSubstr("width 1 (4 bytes), limited by contiguity: stride is not known to be 1\n"));
  EXPECT_THAT(copy("start=0 stride=1 n=4096 BLOCK=64"), HasSubstr("a thread has only 1 element\n"));
}

TEST_F(Explain, NamesAPointerThatIsNotSpecialised) {
  put_source(R"(
@triton.jit(do_not_specialize=["y"])
def fill(x, y):
    i = tl.arange(0, 1024)
    tl.store(y + i, 0)
    tl.store(x + 2 + i, 0)
)");
  const std::string report = explain("fill 'x=*i16' 'y=*i16'");
  EXPECT_THAT(report, HasSubstr("limited by alignment: y is not known to be aligned to 16 bytes\n"));
  EXPECT_THAT(report, HasSubstr("width 2 (4 bytes), limited by alignment: a run may start at any multiple of 4 bytes"));
}

TEST_F(Explain, AnAtomicNarrowsTheLoadThatFeedsIt) {
  put_source(R"(
@triton.jit
def add(x, y):
    i = tl.arange(0, 1024)
    tl.atomic_add(y + i, tl.load(x + i))
)");
  const std::string report = explain("add 'x=*i32' 'y=*i32'");
  EXPECT_THAT(report, HasSubstr("from x: vector width 1 (4 bytes), limited by a layout that it shares"));
  EXPECT_THAT(report, HasSubstr("atomic_add int32[1024] to y: vector width 1 (4 bytes), an atomic takes more only on"));
  EXPECT_THAT(explain("add 'x=*fp32' 'y=*fp32'"), HasSubstr("to y: vector width 4 (16 bytes), the widest there is"));
}

TEST_F(Explain, SaysHowElementsTravel) {
  const std::string report = explain("turn 'x=*fp32' 'y=*fp32' 'sums=*fp32' N=64");
  EXPECT_THAT(report, HasSubstr("tl.trans(v))\n    convert the layout of fp32[64, 64]: through shared memory\n"));
  EXPECT_THAT(report, HasSubstr("reduce fp32[64, 64] along axis 1: by shuffles\n"));
  EXPECT_THAT(report, HasSubstr("reduce fp32[64] along axis 0: through shared memory\n"));
}

TEST_F(Explain, CountsADotsInstructionsAndStages) {
  const std::string report = product("");
  EXPECT_THAT(report, HasSubstr("config: N=64, SPREAD=1, num_warps=4, num_stages=4\n"));
  EXPECT_THAT(report, HasSubstr("shared memory: 65536 bytes\n"));  // 4 stages of two tiles of 64 x 64 x 2
  EXPECT_THAT(report, HasSubstr("from b: vector width 8 (16 bytes), the widest there is; pipelined over 4 stages"));
  EXPECT_THAT(report, HasSubstr("dot fp16[64, 64] by fp16[64, 64]: 4 x wgmma m64n64k16 a warp group"));
  // 64^3 products, over 4 warps that do 16 x 8 x 16 at a time, or over 128 threads.
  EXPECT_THAT(product("--arch sm_80"), HasSubstr("32 x mma.sync m16n8k16 a warp"));
  EXPECT_THAT(product("--arch sm_75"), HasSubstr("2048 x fma a thread"));
  EXPECT_THAT(product("num_stages=1"), HasSubstr("; not pipelined\n"));
}

TEST_F(Explain, SaysWhatCopyWarpsDo) {
  const std::string report = product("num_copy_warps=4");
  EXPECT_THAT(report, HasSubstr("num_copy_warps=4\nthreads: 256, of which 128 only copy\n"));
  EXPECT_THAT(report, HasSubstr("load by TMA where it can, in boxes of 64 rows of 128 bytes"));
  EXPECT_THAT(product("num_copy_warps=4 SPREAD=2"),
              HasSubstr("not known to be neighbours; run ahead by the copying warps"));
  for (const char* other : {"sm_80", "sm_100"}) {
    EXPECT_THAT(product(sformat("num_copy_warps=4 --arch {}", other)), HasSubstr("threads: 128\n"));
  }
}

TEST_F(Explain, TakesRegistersAndSpillsFromTheCompiler) {
  if (!cuda::has_nvrtc()) GTEST_SKIP() << "NVRTC is not installed";
  put_source(R"(
@triton.jit
def centre(x, N: tl.constexpr):
    v = tl.load(x + tl.arange(0, N))
    tl.store(x + tl.arange(0, N), v - tl.max(v))
)");
  const std::string line = "tegula explain k.py:centre 'x=*fp32' num_warps=32 ";
  EXPECT_THAT(output_of(line + "N=1024"), ContainsRegex("registers: [0-9]+ a thread\nspills: 0 bytes stored, 0 bytes"));
  // 1024 threads have 64 registers each, and the block alone needs as many.
  EXPECT_THAT(output_of(line + "N=65536"), ContainsRegex("spills: [1-9][0-9]* bytes stored"));
}

}  // namespace
}  // namespace tegula::tools
