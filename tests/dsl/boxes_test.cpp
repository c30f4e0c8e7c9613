// The tensor memory accelerator takes the accesses that suit it, and gives way at run time where its rules do not hold.
#include <climits>

#include "tests/dsl/matrices.h"
#include "tests/dsl/probe.h"
#include "tests/support/backend.h"

namespace tegula::test {
namespace {

constexpr int side = 64, far = INT_MAX - (side - 1);

enum Form { descriptor, block_pointer, pointers, inclusive_pointers, remainder, wrapping };

/// Copies ROWS x COLUMNS of x to `out`, from (top, left) on, by multiplying with the identity.
TL_KERNEL(cut_out, Tensor x, Tensor out, Tensor height, Tensor width, Tensor stride, Tensor top, Tensor left,
          Tensor once, int FORM, int ROWS, int COLUMNS) {
  const Tensor row = (top + tl::arange(0, ROWS))(tl::all, tl::none), column = left + tl::arange(0, COLUMNS);
  const auto load = [&](const Tensor& from) {
    const Tensor at = from + row * stride + column;
    switch (FORM) {
      case descriptor:
        return tl::make_tensor_descriptor(from, {height, width}, {stride, 1}, {ROWS, COLUMNS}).load({top, left});
      case block_pointer:
        return tl::load(tl::make_block_ptr(from, {height, width}, {stride, 1}, {top, left}, {ROWS, COLUMNS}, {1, 0}),
                        {.boundary_check = {0, 1}});
      case pointers: return tl::load(at, row >= 0 && row < height && column >= 0 && column < width);
      case inclusive_pointers: return tl::load(at, row > -1 && row <= height - 1 && column >= 0 && column < width);
      case remainder: return tl::load(from + row.to(uint32) % height.to(uint32) * stride + column);
      // The 32-bit offset wraps after a few rows, and the mask with it.
      default: return tl::load(from - far + (row * stride + column + far), row * stride + far > 0);
    }
  };
  const DType dtype = x.dtype().element_ty();
  const Tensor identity = (tl::arange(0, COLUMNS)(tl::all, tl::none) == tl::arange(0, COLUMNS)).to(dtype);
  Tensor sums = tl::zeros({ROWS, COLUMNS}, dtype.is_int() ? int32 : float32);
  for (auto i : tl::range(once)) sums += tl::dot(load(x + 16 * i), identity);
  tl::store(out + offsets({ROWS, COLUMNS}), sums);
}

struct Cut {
  Form form;
  int height, width, top = 0, left = 0;
  DType type = float16;
  int rows = side, columns = side;
  bool upside_down = false;
};

/// Gives whether the accelerator made all the copies, or none.
std::optional<bool> check(const Cut& cut) {
  SCOPED_TRACE(testing::Message() << "form " << cut.form << ", " << cut.height << " x " << cut.width << " at "
                                  << cut.top << ", " << cut.left);
  const Block x = small(cut.type, {cut.height, cut.width}, 1);
  Block expected = filled(cut.type.is_int() ? int32 : float32, {cut.rows, cut.columns}, 0);
  for (int i = 0; i < expected.size(); ++i) {
    const int row = cut.form == remainder ? (cut.top + i / cut.columns) % cut.height : cut.top + i / cut.columns;
    const int column = cut.left + i % cut.columns;
    const bool is_inside =
        row >= 0 && row < (cut.form == wrapping ? 1 : cut.height) && column >= 0 && column < cut.width;
    if (is_inside) expected.values[i] = x[(cut.upside_down ? cut.height - 1 - row : row) * cut.width + column];
  }
  if (emulated()) emulator().reset();
  const Array all = to_array({x.dtype, x.values}), out(expected.dtype, expected.shape);
  const int first = cut.upside_down ? x.size() - cut.width : 0;
  static const Kernel kernel = cut_out.do_not_specialize({"height", "top", "once"});
  kernel[1](all.slice(first, x.size() - first), out, cut.height, cut.width, cut.upside_down ? -cut.width : cut.width,
            cut.top, cut.left, 1, static_cast<int>(cut.form), cut.rows, cut.columns, "num_copy_warps"_a = 4);
  EXPECT_TRUE(holds(out, expected));
  if (!emulated() || allowed_instructions() != Instructions::wgmma) return std::nullopt;
  EXPECT_NE(emulator().counters().boxes > 0, emulator().counters().async_copies > 0);
  return emulator().counters().boxes > 0;
}

void expect_boxes(const Cut& cut) { EXPECT_TRUE(check(cut).value_or(true)) << "form " << cut.form; }
void expect_vectors(const Cut& cut) { EXPECT_FALSE(check(cut).value_or(false)) << "form " << cut.form; }

TEST(Boxes, TakeEveryFormOfWindowUpToAnArraysEnds) {
  for (const Form form : {descriptor, block_pointer, pointers, inclusive_pointers}) {
    expect_boxes({form, 131, 144, 3, 32});
    expect_boxes({form, 131, 144, 130, 128});
    expect_boxes({form, 5, 16, 3, 0});
  }
}

TEST(Boxes, GiveWayWhereAWindowStartsOutside) {
  for (const Form form : {descriptor, block_pointer, pointers, inclusive_pointers}) {
    expect_vectors({form, 5, 16, -3, 0});
    expect_vectors({form, 131, 144, 3, -16});
    expect_vectors({form, 131, 144, 131, 0});
    expect_vectors({form, 131, 144, 3, 144});
  }
}

TEST(Boxes, ComeInEverySwizzleAndSeveralToATile) {
  expect_boxes({.form = pointers, .height = 70, .width = 48, .top = 9, .left = 32, .columns = 16});
  expect_boxes({.form = pointers, .height = 70, .width = 48, .top = 9, .left = 32, .type = int8, .columns = 64});
  expect_boxes({.form = pointers, .height = 70, .width = 48, .top = 9, .type = float32});
  expect_vectors({.form = pointers, .height = 70, .width = 48, .top = 9, .left = 16, .type = float32});
  for (const int height : {260, 300, 511, 515}) {
    expect_boxes({.form = descriptor, .height = height, .width = 16, .top = 3, .rows = 512, .columns = 16});
  }
}

TEST(Boxes, GiveWayToAStrideThatIsNegative) {
  if (backend() == Backend::interpreter) GTEST_SKIP() << "the rows are before the view that is passed";
  expect_vectors({.form = pointers, .height = 70, .width = 64, .top = 3, .upside_down = true});
}

TEST(Boxes, GiveWayWhereAnIndexWraps) {
  expect_boxes({remainder, 70, 64, 73});
  expect_vectors({remainder, 70, 64, 7});
  expect_vectors({wrapping, 70, 64});
}

/// Sets `height` rows of `out` to those of x, a tile at a time. With LOOKS it then reads what it stored.
TL_KERNEL(copy_down, Tensor x, Tensor out, Tensor height, Tensor width, Tensor once, bool LOOKS) {
  const Tensor column = tl::arange(0, side);
  const Tensor identity = (column(tl::all, tl::none) == column).to(float16);
  for (auto top : tl::range(tl::program_id(0) * side, 5 * side, tl::num_programs(0) * side)) {
    const Tensor row = (top + tl::arange(0, side))(tl::all, tl::none), inside = row < height && column < width;
    Tensor sums = tl::zeros({side, side}, float32);
    for (auto i : tl::range(once)) sums += tl::dot(tl::load(x + 16 * i + row * side + column), identity);
    tl::store(out + row * side + column, sums, inside);
    if (LOOKS) tl::store(out + row * side + column, tl::load(out + row * side + column, inside) + 1, inside);
  }
}

/// Gives how many boxes were stored.
std::optional<std::int64_t> check_stores(int height, int width, bool looks) {
  const Block x = small(float16, {5 * side, side}, 1);
  const Array out = to_array(filled(float32, x.shape, 99));
  if (emulated()) emulator().reset();
  static const Kernel kernel = copy_down.do_not_specialize({"height", "once"});
  kernel[2](to_array(x), out, height, width, 1, looks, "num_copy_warps"_a = 4);
  const auto expected = [&](int i) { return i / side >= height || i % side >= width ? 99 : looks ? x[i] + 1 : x[i]; };
  EXPECT_TRUE(holds(out, generate(float32, x.shape, expected))) << height << " x " << width;
  if (!emulated() || allowed_instructions() != Instructions::wgmma) return std::nullopt;
  return emulator().counters().boxes - 5;
}

TEST(Boxes, StoreTheTilesOfAPersistentLoopWhereTheyFit) {
  EXPECT_EQ(check_stores(5 * side, side, false).value_or(10), 10);
  EXPECT_EQ(check_stores(2 * side + 7, 48, false).value_or(6), 6);
  EXPECT_EQ(check_stores(5 * side, 16, false).value_or(0), 0);
}

/// Adds 1 to a tile again and again, through a dot.
TL_KERNEL(feed_back, Tensor x, Tensor once) {
  const Tensor column = tl::arange(0, side), at = x + column(tl::all, tl::none) * side + column;
  const Tensor identity = (column(tl::all, tl::none) == column).to(float16);
  for ([[maybe_unused]] auto round : tl::range(3 * once)) {
    Tensor sums = tl::full({side, side}, 1, float32);
    for (auto i : tl::range(once)) sums += tl::dot(tl::load(at + 16 * i), identity);
    tl::store(at, sums);
  }
}

TEST(Boxes, StoreNothingThatTheCopiersRead) {
  const Block before = small(float16, {side, side}, 1);
  const Array x = to_array(before);
  feed_back.do_not_specialize({"once"})[1](x, 1, "num_copy_warps"_a = 4);
  EXPECT_TRUE(holds(x, generate(float16, before.shape, [&](int i) { return before[i] + 3; })));
}

TEST(Boxes, StoreNothingThatTheProgramReads) { EXPECT_EQ(check_stores(5 * side, side, true).value_or(0), 0); }

}  // namespace
}  // namespace tegula::test
