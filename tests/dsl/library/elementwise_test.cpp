// The user's own functions of elements, in the language and in PTX, and what a kernel may ask about the GPU.
#include <gmock/gmock.h>

#include <numeric>

#include "runtime/cuda/nvrtc.h"
#include "tests/dsl/probe.h"
#include "tests/support/backend.h"

namespace tegula::test {
namespace {

using testing::HasSubstr;

TEST(MapElementwise, EachElementTakesItsOwnPath) {
  run([] {
    const Block a = random_block(int32, {4, 128}, 0, 500);
    const Block b = random_block(int16, {128}, 0, 500, 2);
    const Tensor scale = given(scalar_of(float32, 0.5));
    const auto euclid = [&](Tensor x, const Tensor& narrow) {
      Tensor y = narrow.to(int32);
      TL_WHILE (y != 0) std::tie(x, y) = std::pair<Tensor, Tensor>(y, x % y);
      Tensor scaled = 0.0;
      TL_IF (x > 1) scaled = x * scale;
      return std::tuple{x, scaled};
    };
    const auto [divisors, scaled] = tl::map_elementwise(euclid, given(a), given(b));
    const Block expected = generate(int32, a.shape, [&](int i) { return std::gcd(int(a[i]), int(b[i % 128])); });
    expect(divisors, expected);
    expect(scaled, each(float32, expected, [](Value x) { return x > 1 ? x / 2 : 0; }));
    expect(tl::map_elementwise([](const Tensor& x) { return x + tl::num_programs(0); }, scale),
           scalar_of(float32, 1.5));
  });
}

TEST(MapElementwise, APackIsConsecutiveElements) {
  run([] {
    for (const int size : {4, 1024}) {
      const Block block = random_block(int32, {size}, -99, 99);
      const auto rotate = [](auto a, auto b, auto c, auto d) { return std::tuple{b, c, d, a}; };
      expect(tl::map_elementwise<4>(rotate, given(block)),
             generate(int32, {size}, [&](int i) { return block[i / 4 * 4 + (i + 1) % 4]; }));
    }
  });
}

TEST(MapElementwise, WhatNeedsTheWholeProgramIsRefused) {
  const auto mapping = [](const auto& function) { return [=] { tl::map_elementwise(function, tl::arange(0, 2)); }; };
  EXPECT_TRUE(refused({"map_elementwise", "barrier"}, mapping([](auto) { mark_fault(), tl::debug_barrier(); })));
  EXPECT_TRUE(refused({"map_elementwise", "return"}, mapping([](auto) { mark_fault(), tl::return_(); })));
  EXPECT_TRUE(refused({"map_elementwise", "block"}, mapping([](auto) { return tl::sum(tl::arange(0, at_fault(2))); })));
  EXPECT_TRUE(refused({"cannot hold map_elementwise"},
                      mapping([](auto x) { return tl::map_elementwise(std::negate(), at_fault(x)); })));
  EXPECT_TRUE(refused({"map_elementwise", "2 scalars for each result"}, [] {
    tl::map_elementwise<2>([](auto a, auto b) { return a + b; }, at_fault(tl::arange(0, 2)));
  }));
}

TEST(Cuda, AKernelCanAskAboutItsLaunch) {
  run({.warps = 2}, [] {
    tl::cuda::gdc_wait();
    expect(tl::full({}, tl::cuda::num_threads() + tl::cuda::num_warps(), int32), scalar_of(int32, 66));
    expect(tl::cuda::smid().to(uint32) < 1024, scalar_of(int1, 1));
    const Tensor start = tl::cuda::globaltimer();
    TL_WHILE (tl::cuda::globaltimer() < start + 5000) tl::debug_barrier();
    expect(tl::cuda::globaltimer() - start >= 4000, scalar_of(int1, 1));
    tl::cuda::gdc_launch_dependents();
  });
}

/// Uses every way of passing a register.
void use_inline_ptx() {
  const Block bytes = random_block(uint8, {1024}, 0, 255);
  const Block reals = random_block(float32, {1024}, -99, 99);
  const Tensor x = given(reals);
  expect(tl::inline_asm_elementwise("prmt.b32 $0, ${1}, 0, 0x0123;", "=r,r", {given(bytes)}, uint8, true, 4),
         generate(uint8, {1024}, [&](int i) { return bytes[i ^ 3]; }));
  expect(tl::inline_asm_elementwise("cvt.rn.f16x2.f32 $0, $2, $1;", "=r,f,f", {x}, float16, true, 2),
         each(float16, reals, std::identity()));
  const auto both =
      tl::inline_asm_elementwise("mul.wide.s32 $0, $2, $3; setp.lt.s32 $1, $2, $3; // 100%", "=l, =b, r, r",
                                 {given({int32, {-70000, 70000}}), 65536}, {int64, int1}, true, 1);
  expect(both[0], {int64, {-70000.0L * 65536, 70000.0L * 65536}});
  expect(both[1], {int1, {1, 0}});
  expect(tl::inline_asm_elementwise("@$2 neg.f32 $0, $0;", "=f,0,b", {x + 0.5, x < 0}, float32, true, 1),
         each(float32, reals, [](Value v) { return std::abs(v + 0.5); }));
  expect(tl::inline_asm_elementwise("neg.f16 $0, $1;", "=h,h", {given({float16, {1, -2}})}, float16, true, 1),
         {float16, {-1, 2}});
  expect(tl::inline_asm_elementwise("mov.u32 $0, %ntid.x;", "=r", {}, int32, true, 1), scalar_of(int32, 128));
  const Tensor counts = memory(filled(int32, {256}, 1), filled(int32, {256}, 6));
  tl::inline_asm_elementwise("atom.global.add.u32 $0, [$1], 5;", "=r,l", {counts + tl::arange(0, 256)}, int32, false,
                             1);
}

TEST(InlinePtx, RegistersArePackedAsInTriton) {
  if (backend() != Backend::gpu) GTEST_SKIP() << "only a GPU can run it";
  run(use_inline_ptx);
}

TL_KERNEL(every_register, Tensor x) {
  const Tensor bytes = x.to(tl::pointer_type(uint8)) + tl::arange(0, 1024);
  const auto results = tl::inline_asm_elementwise(
      "@$7 neg.f32 $0, $0; mov.u32 $1, %ntid.x; cvt.u16.u64 $2, $6; setp.eq.f32 $3, $5, 0f00000000;",
      "=f,=r,=h,=b,0,f,l,b,~{memory}", {tl::load(bytes).to(float32), 1.0, bytes, tl::load(x) > 0},
      {float32, int32, float16, int1}, true, 1);
  tl::store(bytes, results[0] + results[1] + results[2], results[3]);
}

TL_KERNEL(with_ptx, Tensor x, std::string_view PTX) {
  const Tensor i = tl::arange(0, 128);
  tl::inline_asm_elementwise(at_fault(PTX), "=r,r", {tl::load(x + i)}, int32, false, 1);
  tl::inline_asm_elementwise("brev.b32 $0, $1;", "=r,r", {i}, int32, true, 1);
}

TEST(InlinePtx, ItCompilesOrTheErrorNamesItsLine) {
  if (backend() == Backend::emulator || !cuda::has_nvrtc()) GTEST_SKIP() << "it needs NVRTC";
  const Array x(int32, {128});
  EXPECT_THAT(every_register.emit({.as = Stage::ptx}, x), HasSubstr("%ntid.x;"));
  const std::string ptx = with_ptx.emit({.as = Stage::ptx}, x, "popc.b32 $0, $1;");
  EXPECT_THAT(ptx, HasSubstr("popc.b32"));
  EXPECT_THAT(ptx, testing::Not(HasSubstr("brev.b32")));
  EXPECT_TRUE(fails_at_fault([&] { (void)with_ptx.emit({.as = Stage::cubin}, x, "frob.b32 $0, $1;"); },
                             {"ptxas refuses", "frob.b32"}));
  EXPECT_TRUE(
      fails_at_fault([&] { (void)with_ptx.emit({.as = Stage::cubin}, x, "mov.b32 $0, $1"); }, {"ptxas refuses"}));
}

TEST(InlinePtx, MistakesAreNamed) {
  const Array x = Array::zeros(int32, {128}, Device::cpu());
  EXPECT_TRUE(fails_at_fault([&] { with_ptx[1](x, "mov.b32 $0, $1;"); }, {"interpreter cannot run inline PTX"}));
  EXPECT_TRUE(fails_at_fault([&] { with_ptx[1](x, "mov.b32 $0, $2;"); }, {"$2", "2 operands"}));
  const auto with = [](const char* constraints, DType dtype, int pack) {
    return [=] { tl::inline_asm_elementwise("", at_fault(constraints), {tl::arange(0, 4)}, dtype, true, pack); };
  };
  EXPECT_TRUE(refused({"1 results and then 2 arguments"}, with("=r,r", float16, 2)));
  EXPECT_TRUE(refused({"\"q\" is not a constraint"}, with("=r,q", int32, 1)));
  EXPECT_TRUE(refused({"$0 has 32 bits", "int64"}, with("=r,r", int64, 1)));
  EXPECT_TRUE(refused({"pack is 8"}, with("=r,r", int32, 8)));
}

}  // namespace
}  // namespace tegula::test
