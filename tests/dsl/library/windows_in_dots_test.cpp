// Block pointers and descriptors as real kernels use them: they give the right products, by the fastest instructions.
#include <gmock/gmock.h>

#include <cmath>

#include "tests/dsl/probe.h"

namespace tegula::test {
namespace {

using testing::HasSubstr;
using testing::Not;
using tl::all, tl::none;

enum Way { advanced, remade, described };

TL_KERNEL(window_matmul, Tensor a, Tensor b, Tensor c, Tensor M, Tensor N, Tensor K, Tensor one, int WAY, int B) {
  const Tensor top = tl::program_id(0) * B;
  const Tensor left = tl::program_id(1) * B;
  const auto a_at = [&](const Tensor& k) { return tl::make_block_ptr(a, {M, K}, {K, one}, {top, k}, {B, 64}, {1, 0}); };
  const auto b_at = [&](const Tensor& k) { return tl::make_block_ptr(b, {K, N}, {N, 1}, {k, left}, {64, B}, {1, 0}); };
  Tensor sums = tl::zeros({B, B}, float32);
  if (WAY == described) {
    const auto a_blocks = tl::make_tensor_descriptor(a, {M, K}, {K, one}, {B, 64});
    const auto b_blocks = tl::make_tensor_descriptor(b, {K, N}, {N, 1}, {64, B});
    for (auto k : tl::range(0, K, 64)) sums += tl::dot(a_blocks.load({top, k}), b_blocks.load({k, left}));
    tl::make_tensor_descriptor(c, {M, N}, {N, 1}, {B, B}).store({top, left}, sums);
    return;
  }
  tl::BlockPointer a_block = a_at(0), b_block = b_at(0);
  for (auto k : tl::range(0, K, 64)) {
    sums += tl::dot(tl::load(WAY == remade ? a_at(k) : a_block, {{0, 1}}),
                    tl::load(WAY == remade ? b_at(k) : b_block, {{0, 1}}));
    a_block = tl::advance(a_block, {0, 64});
    b_block = tl::advance(b_block, {64, 0});
  }
  tl::store(tl::make_block_ptr(c, {M, N}, {N, 1}, {top, left}, {B, B}, {1, 0}), sums.to(float16), {{0, 1}});
}

TL_KERNEL(window_attention, Tensor q, Tensor k, Tensor v, Tensor out, Tensor tokens, Tensor stride, int D, int B) {
  const auto rows_of = [&](const Tensor& base, const Tensor& first, int rows) {
    return tl::make_block_ptr(base, {tokens, D}, {stride, 1}, {first, 0}, {rows, D}, {1, 0});
  };
  const Tensor queries = tl::load(rows_of(q, tl::program_id(0) * B, B), {{0, 1}});
  tl::BlockPointer keys = tl::make_block_ptr(k, {D, tokens}, {1, stride}, {0, 0}, {D, 64}, {0, 1});
  Tensor top = tl::full({B}, -tl::inf, float32);
  Tensor total = tl::zeros({B}, float32);
  Tensor sums = tl::zeros({B, D}, float32);
  for (auto first : tl::range(0, tokens, 64)) {
    const Tensor scores =
        tl::where(first + tl::arange(0, 64) < tokens, tl::dot(queries, tl::load(keys, {{0, 1}})), -tl::inf);
    const Tensor new_top = tl::maximum(top, tl::max(scores, 1));
    const Tensor weights = tl::exp2(scores - new_top(all, none));
    const Tensor fade = tl::exp2(top - new_top);
    total = total * fade + tl::sum(weights, 1);
    sums = tl::dot(weights.to(float16), tl::load(rows_of(v, first, 64), {{0, 1}}), sums * fade(all, none));
    top = new_top;
    keys = tl::advance(keys, {0, 64});
  }
  tl::store(rows_of(out, tl::program_id(0) * B, B), (sums / total(all, none)).to(float16), {{0, 1}});
}

/// Both operands are copied ahead in pieces of 16 bytes, and go to wgmma.
void expect_pipelined(const std::string& cuda, int plain_loads) {
  EXPECT_THAT(cuda, HasSubstr("wgmma"));
  EXPECT_THAT(cuda, HasSubstr("tl::copy_async<8>("));
  EXPECT_THAT(cuda, HasSubstr("tl::await_copies<1>("));
  EXPECT_THAT(cuda, Not(testing::ContainsRegex("tl::(copy_async|load|store)<[124]>")));
  EXPECT_EQ(cuda.find("tl::load<") != std::string::npos, plain_loads > 0);
}

TEST(WindowsInDots, MakeAPipelinedMatmul) {
  constexpr int rows = 70, columns = 80, depth = 208;
  const Block a = random_block(float16, {rows, depth}, -2, 2, 1);
  const Block b = random_block(float16, {depth, columns}, -2, 2, 2);
  const Block expected = generate(float16, {rows, columns}, [&](int i) {
    Value sum = 0;
    for (int k = 0; k < depth; ++k) sum += a[i / columns * depth + k] * b[k * columns + i % columns];
    return sum;
  });
  const Array x = to_array(a), y = to_array(b);
  for (const int way : {advanced, remade, described}) {
    SCOPED_TRACE(way);
    const Array c = to_array(filled(float16, {rows, columns}, 999));
    window_matmul[{2, 2}](x, y, c, rows, columns, depth, 1, way, 64);
    EXPECT_TRUE(holds(c, expected));
    expect_pipelined(window_matmul.emit({}, x, y, c, rows, columns, depth, 1, way, 128), 0);
  }
}

TEST(WindowsInDots, MakePipelinedAttention) {
  constexpr int tokens = 100, width = 64;
  const Block q = each(float16, random_block(float16, {tokens, width}, -2, 2, 1), [](Value x) { return x / 8; });
  const Block k = random_block(float16, {tokens, width}, -2, 2, 2);
  const Block v = random_block(float16, {tokens, width}, 1, 9, 3);
  const Block weights = generate(float64, {tokens, tokens}, [&](int i) {
    Value score = 0;
    for (int d = 0; d < width; ++d) score += q[i / tokens * width + d] * k[i % tokens * width + d];
    return std::exp2(score);
  });
  const Block expected = generate(float16, {tokens, width}, [&](int i) {
    Value sum = 0, total = 0;
    for (int key = 0; key < tokens; ++key) {
      sum += weights[i / width * tokens + key] * v[key * width + i % width];
      total += weights[i / width * tokens + key];
    }
    return sum / total;
  });
  const Array x = to_array(q), y = to_array(k), z = to_array(v), out = to_array(filled(float16, {tokens, width}, 0));
  window_attention[2](x, y, z, out, tokens, width, width, 64);
  EXPECT_TRUE(holds(out, expected, 0x1p-9));
  expect_pipelined(window_attention.emit({}, x, y, z, out, tokens, width, width, 64), 1);
}

}  // namespace
}  // namespace tegula::test
