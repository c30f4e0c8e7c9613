#include "codegen/cuda/names.h"
#include "codegen/cuda/writer.h"
#include "runtime/cuda/nvrtc.h"
#include "tests/codegen/traced.h"

namespace tegula::test {
namespace {

using testing::HasSubstr;
using testing::Not;

constexpr int scale_line = __LINE__ + 3;
TL_KERNEL(scale, Tensor values, Tensor factor) {
  const auto at = values + tl::arange(0, 1024);
  tl::store(at, tl::exp(tl::load(at)) * factor);
}

std::string emit_scale(EmitOptions options) { return scale.emit(options, Array(float32, {1024}), 2.0); }

TEST(Emitter, WritesCThatAPersonCanRead) {
  const std::string source = emit_scale({});
  EXPECT_THAT(source, HasSubstr("scale_kernel(float* values, float factor)"));
  EXPECT_THAT(source, HasSubstr("#pragma unroll\n  for (u32 r = 0; r < 8; r += 4) tl::load<4>("));
  EXPECT_THAT(source, HasSubstr("emitter_test.cpp\"\n"));
  EXPECT_THAT(source, HasSubstr("#line " + std::to_string(scale_line) + "\n"));
  EXPECT_THAT(source, Not(HasSubstr("#include")));
}

TEST(Emitter, BringsOnlyThePreludeThatItUses) {
  const std::string source = emit_scale({});
  EXPECT_THAT(source, HasSubstr("ex2.approx.f32"));
  for (const char* unused : {"atom", "__shfl", "__shared__", "exp2", "cvt."})
    EXPECT_THAT(source, Not(HasSubstr(unused)));
}

TL_KERNEL(two_dots, Tensor x, Tensor n, bool SAME) {
  const auto at = x + tl::reshape(tl::arange(0, 4096), {64, 64});
  Tensor sums = tl::zeros({64, 64}, float32);
  for (auto i : tl::range(n)) {
    const auto b = tl::load(at + i * 4096);
    const auto left = SAME ? tl::reshape(tl::arange(0, 4096), {64, 64}) + n : tl::dot(b, b);
    sums = tl::dot(left.to(float16), b, sums);
  }
  tl::store(at, sums.to(float16));
}

TEST(Emitter, HoldsOnlyARegisterOperandThatALoopMayKeep) {
  const Array x(float16, {4096});
  EXPECT_THAT(two_dots.emit({}, x, 3, true), HasSubstr("tl::hold("));
  EXPECT_THAT(two_dots.emit({}, x, 3, false), testing::AllOf(HasSubstr("_rt("), Not(HasSubstr("tl::hold("))));
}

TL_KERNEL(count_all, Tensor counts, std::string order) {
  tl::atomic_add(counts + tl::arange(0, 1024), 1, tl::none, {.sem = order});
}

TEST(Emitter, LetsTheAtomicsOfABlockShareTheirFences) {
  const auto emit = [](const char* order) { return count_all.emit({}, Array(int32, {1024}), order); };
  EXPECT_THAT(emit("acq_rel"), testing::ContainsRegex(R"(release_gpu\(\);.*relaxed.*acquire_gpu\(\);)"));
  EXPECT_THAT(emit("acquire"), Not(HasSubstr("release_gpu")));
  EXPECT_THAT(emit("release"), Not(HasSubstr("acquire_gpu")));
  EXPECT_THAT(emit("relaxed"), Not(HasSubstr("fence")));
}

TL_KERNEL(many_steps, Tensor values, int STEPS) {
  for (int step = 0; step < STEPS; ++step) {
    const auto at = values + step * 1024 + tl::arange(0, 1024);
    tl::store(at, tl::load(at) + 1);
  }
}

TEST(Emitter, WritesOutTheShortLoopsOfALongKernel) {
  EXPECT_THAT(many_steps.emit({}, Array(float32, {1024}), 4), HasSubstr("for (u32 r"));
  EXPECT_THAT(many_steps.emit({}, Array(float32, {1024}), 200), Not(HasSubstr("for (u32 r")));
}

TEST(Emitter, PinsEveryLineForTheCompiler) {
  EXPECT_EQ(codegen::pin_lines("a\n#line 7 \"f\"\nb\nc\n"), "a\n#line 7 \"f\"\n#line 7\nb\n#line 7\nc\n");
}

TEST(Emitter, KeepsUsersNamesFromClashing) {
  const ir::Function function{"int", {}, {"r", "t3", "float", "tl", "x[0]", "x_0", "_Y", "größe", "TL_LOAD", "t"}};
  EXPECT_EQ(codegen::symbol_name(function), "int_kernel");
  EXPECT_THAT(codegen::parameter_identifiers(function),
              testing::ElementsAre("r_", "t3_", "float_", "tl_", "x_0", "x_0_", "p_Y", "gr____e", "TL_LOAD_", "t"));
  EXPECT_EQ(codegen::quoted("a\"b\\\n"), "\"a?b??\"");
  EXPECT_EQ(codegen::quoted("a\n?=b="), "\"a???b=\"");
  EXPECT_EQ(codegen::quoted("größe"), "\"größe\"");
  EXPECT_EQ(codegen::quoted("gr\xf6\xdf.py"), "\"gr??.py\"");
}

TEST(Emitter, GivesPtxAndCubinsWithoutAGpu) {
  if (!cuda::has_nvrtc()) GTEST_SKIP() << "no NVRTC";
  EXPECT_THAT(emit_scale({.as = Stage::ptx, .architecture = 80}), HasSubstr(".target sm_80"));
  EXPECT_THAT(emit_scale({.as = Stage::ptx}), HasSubstr("ld.global.v4.b32"));
  EXPECT_THAT(emit_scale({.as = Stage::cubin}), testing::StartsWith("\177ELF"));
  EXPECT_THROW(emit_scale({.as = Stage::cubin, .architecture = 12}), Error);
}

}  // namespace
}  // namespace tegula::test
