// The usual matmul, whose sizes, strides and pointers the launch specialises on.
#include "tests/dsl/matrices.h"
#include "tests/dsl/probe.h"
#include "tests/support/backend.h"

namespace tegula::test {
namespace {

TL_KERNEL(matmul, Tensor a, Tensor b, Tensor c, Tensor m, Tensor n, Tensor k, Tensor b_row, Tensor b_column,
          int DEPTH) {
  const Tensor rows = (tl::program_id(0) * 64 + tl::arange(0, 64))(tl::all, tl::none);
  const Tensor columns = (tl::program_id(1) * 32 + tl::arange(0, 32))(tl::none, tl::all);
  const Tensor across = tl::arange(0, DEPTH)(tl::none, tl::all), down = tl::trans(across);
  Tensor a_at = a + rows % m * k + across;
  Tensor b_at = b + down * b_row + columns % n * b_column;
  Tensor sums = tl::zeros({64, 32}, c.dtype().element_ty());
  for (auto left : tl::range(k, 0, -DEPTH)) {
    sums += tl::dot(tl::load(a_at, across < left, 0.0), tl::load(b_at, down < left, 0.0));
    a_at += DEPTH;
    b_at += DEPTH * b_row;
  }
  tl::store(c + rows * n + columns, sums, (rows < m) & (columns < n));
}

struct Problem {
  DType type;
  int m, n, k;
  bool b_by_columns = false;
  /// How many elements past an aligned address the operands begin.
  int shift = 0;
};

void check(const Problem& problem) {
  const auto [type, m, n, k, b_by_columns, shift] = problem;
  SCOPED_TRACE(testing::Message() << to_string(type) << ", " << m << " x " << n << " x " << k);
  const Block a = small(type, {m, k}, 1), b = small(type, {k, n}, 2), expected = product(a, b);
  const auto padded = [&problem](Block block) {
    block.values.insert(block.values.begin(), problem.shift, 7);
    return to_array({block.dtype, block.values});
  };
  const Array x = padded(a), y = padded(b_by_columns ? transposed(b) : b), c(expected.dtype, expected.shape);
  matmul[{(m + 63) / 64, (n + 31) / 32}](x.slice(shift, a.size()), y.slice(shift, b.size()), c, m, n, k,
                                         b_by_columns ? 1 : n, b_by_columns ? k : 1, 64 / type.itemsize());
  EXPECT_TRUE(holds(c, expected));
}

TEST(Matmul, RowsAndColumnsWrapRoundAndTheLastStepIsShort) {
  check({.type = float16, .m = 80, .n = 48, .k = 208});
  if (backend() == Backend::emulator && allowed_instructions() != Instructions::fma) {
    EXPECT_GT(emulator().counters().async_copies, 0);
  }
  check({.type = int8, .m = 80, .n = 48, .k = 208, .b_by_columns = true});
  check({.type = float32, .m = 16, .n = 48, .k = 80});
}

TEST(Matmul, SizesMayBeOddAndPointersUnaligned) {
  check({.type = bfloat16, .m = 67, .n = 45, .k = 71});
  check({.type = float32, .m = 64, .n = 32, .k = 80, .b_by_columns = true, .shift = 1});
}

}  // namespace
}  // namespace tegula::test
