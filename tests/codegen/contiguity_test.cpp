// What the analysis proves, seen as the width of a load. soundness_test.cpp checks that it proves nothing false.
#include "tests/codegen/traced.h"

namespace tegula::test {
namespace {

using Index = std::function<Tensor(const Tensor& i, const Tensor& n)>;

int load_bytes(const Index& offsets, const Index& mask = nullptr, DType element = float32) {
  const codegen::Lowered code = lowered(
      [&](const Tensor& p, const Tensor& q, const Tensor& n) {
        const Tensor i = tl::arange(0, 2048);
        tl::store(q, tl::sum(tl::load(p + offsets(i, n), mask ? mask(i, n) : Tensor(tl::none))));
      },
      element);
  int width = 0;
  ir::walk(code.function.body, [&](const ir::Op& op) {
    if (op.opcode == ir::Opcode::load && !op.access.shared) width = op.access.width;
  });
  return width * element.itemsize();
}

Tensor plain(const Tensor& i, const Tensor&) { return i; }

TEST(Contiguity, AlignedRunsOfAnyTypeTake16Bytes) {
  for (const DType element : {uint8, float16, float32, int64}) EXPECT_EQ(load_bytes(plain, nullptr, element), 16);
  EXPECT_EQ(load_bytes([](auto& i, auto& n) { return tl::program_id(0) * n + i; }), 16);
  EXPECT_EQ(load_bytes([](auto& i, auto& n) { return tl::program_id(0).to(int64) * n + i; }), 16);
  EXPECT_EQ(load_bytes([](auto& i, auto& n) { return i / 64 * n + i % 64; }), 16);
  EXPECT_EQ(load_bytes([](auto& i, auto& n) { return (i >> 6) * n + (i & 63); }), 16);
  EXPECT_EQ(load_bytes([](auto& i, auto& n) { return i % n; }), 16);
  EXPECT_EQ(load_bytes([](auto&, auto& n) { return tl::ravel(tl::trans(tile(32, 64, n))); }), 16);
}

TEST(Contiguity, AlignmentLimitsTheWidth) {
  EXPECT_EQ(load_bytes([](auto& i, auto&) { return i + 2; }), 8);
  EXPECT_EQ(load_bytes([](auto& i, auto&) { return i + tl::program_id(0); }), 4);
  EXPECT_EQ(load_bytes([](auto&, auto&) { return tile(32, 64, 66); }), 8);
  EXPECT_EQ(load_bytes([](auto& i, auto&) { return 2 * i; }), 4);
}

TEST(Contiguity, NothingIsAssumedOfIndicesThatMayBeNegative) {
  EXPECT_EQ(load_bytes([](auto& i, auto&) { return 16 + (i - 32) % 16; }), 4);
  EXPECT_EQ(load_bytes([](auto& i, auto& n) { return (i + n) % 64; }), 4);
  const auto minus_64 = [] { return tl::full({}, 192, uint8).to(int8, {.bitcast = true}).to(int32); };
  EXPECT_EQ(load_bytes([&](auto& i, auto&) { return 64 + (i + minus_64()) % 16; }), 4);
}

TEST(Contiguity, AMaskMustBeConstantOverAVector) {
  EXPECT_EQ(load_bytes(plain, [](auto& i, auto& n) { return i < n && i >= 32; }), 16);
  EXPECT_EQ(load_bytes(plain, [](auto& i, auto& n) { return i < n - 2; }), 8);
  EXPECT_EQ(load_bytes(plain, [](auto& i, auto& n) { return i <= n; }), 4);
}

TEST(Contiguity, HintsAreBelieved) {
  EXPECT_EQ(load_bytes([](auto& i, auto&) { return tl::multiple_of((i + tl::program_id(0)).to(int64), 4); }), 16);
  EXPECT_EQ(load_bytes([](auto& i, auto& n) { return tl::multiple_of((i + n) % n, 16); }), 4);
  EXPECT_EQ(load_bytes([](auto& i, auto&) { return i + tl::multiple_of(tl::program_id(0), 4); }), 16);
  EXPECT_EQ(load_bytes([](auto& i, auto& n) { return tl::max_contiguous(tl::multiple_of((i + n) % n, 16), 16); }), 16);
  EXPECT_EQ(load_bytes([](auto&, auto&) { return tl::multiple_of(tile(32, 64, tl::program_id(0)), {16, 16}); }), 16);
  EXPECT_EQ(load_bytes(plain, [](auto& i, auto&) { return tl::max_constancy(i < tl::program_id(0), 4); }), 16);
}

}  // namespace
}  // namespace tegula::test
