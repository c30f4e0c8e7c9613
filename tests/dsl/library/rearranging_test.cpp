// Joining, splitting, flipping, gathering and sorting, on blocks that are smaller and larger than a program.
#include <algorithm>

#include "tests/dsl/probe.h"
#include "tests/support/backend.h"

namespace tegula::test {
namespace {

using Line = std::vector<Value>;

/// Changes every line along the axis into one of this length.
Block by_lines(const Block& block, int axis, std::int64_t length, const std::function<void(Line&)>& change) {
  Shape shape = block.shape;
  shape[axis] = length;
  Block changed = filled(block.dtype, shape, 0);
  const auto sources = lines_along(block.shape, axis);
  const auto targets = lines_along(shape, axis);
  for (std::size_t i = 0; i < sources.size(); ++i) {
    Line line;
    for (const int place : sources[i]) line.push_back(block[place]);
    change(line);
    for (int j = 0; j < length; ++j) changed.values[targets[i][j]] = line[j];
  }
  return changed;
}

Block sorted(const Block& block, int axis, bool descending, std::int64_t kept = 0) {
  return by_lines(block, axis, kept ? kept : block.shape[axis], [&](Line& line) {
    std::ranges::sort(line);
    if (descending) std::ranges::reverse(line);
  });
}

Block gathered(const Block& source, const Block& index, int axis) {
  Block result = filled(source.dtype, index.shape, 0);
  const auto sources = lines_along(source.shape, axis);
  const auto targets = lines_along(index.shape, axis);
  for (std::size_t i = 0; i < sources.size(); ++i) {
    for (const int place : targets[i]) result.values[place] = source[sources[i][static_cast<int>(index[place])]];
  }
  return result;
}

TEST(Rearranging, JoinAndSplitUndoEachOther) {
  run([] {
    const Tensor a = given({int8, {1, 2}});
    const Tensor b = given({int8, {-3, 4}});
    expect(tl::join(a, b), {int8, {2, 2}, {1, -3, 2, 4}});
    expect(tl::join(a, 7), {int8, {2, 2}, {1, 7, 2, 7}});
    expect(tl::interleave(a, b), {int8, {1, -3, 2, 4}});
    expect(tl::cat(a, b), {int8, {1, 2, -3, 4}});
    expect(tl::cat(a(tl::none, tl::all), b(tl::none, tl::all)), {int8, {2, 2}, {1, 2, -3, 4}});
    const auto [first, second] = tl::split(b);
    expect(second, scalar_of(int8, 4));
    expect(tl::join(second, first), {int8, {4, -3}});
    expect(tl::interleave(first > 0, second > 0), {int1, {0, 1}});

    const Tensor table = input({float16, {10, 11, 12, 13}});
    expect(tl::load(tl::split(tl::join(table + a, table + 3)).first), {float16, {11, 12}});
    for (const Shape& shape : {Shape{16, 2}, Shape{4, 128, 2}}) {
      const Block pairs = random_block(float64, shape, -999, 999);
      const auto [even, odd] = tl::split(given(pairs));
      expect(tl::join(odd, even), generate(float64, shape, [&](int i) { return pairs[i ^ 1]; }));
    }
    const Block halves = random_block(int16, {2, 64}, -999, 999);  // warps hold the bit
    expect(tl::split(tl::trans(given(halves))).second, generate(int16, {64}, [&](int i) { return halves[64 + i]; }));
  });
}

TL_KERNEL(rotate_pairs, Tensor x) {
  const Tensor pointers = x + tl::arange(0, 1024);
  const auto [even, odd] = tl::split(tl::reshape(tl::load(pointers), {512, 2}));
  tl::store(pointers, tl::interleave(-odd, even));
}

TL_KERNEL(unpack_nibbles, Tensor packed, Tensor out) {
  const Tensor bytes = tl::load(packed + tl::arange(0, 1024));
  tl::store(out + tl::arange(0, 2048), tl::interleave(bytes & 15, bytes >> 4));
}

/// Its load and its store would each like another layout.
TL_KERNEL(narrow_packs, Tensor x, Tensor bytes) {
  const Tensor i = tl::arange(0, 1024);
  const auto swap = [](auto a, auto b, auto c, auto d) { return std::tuple{b + c, a + d}; };
  tl::store(bytes + i, tl::map_elementwise<2>(swap, tl::load(x + i), tl::load(bytes + i)));
}

TEST(Rearranging, NeighboursAreSplitAndJoinedWithinRegisters) {
  const Array reals(float32, {2048});
  const Array bytes(uint8, {1024});
  for (const std::string& code :
       {rotate_pairs.emit({}, reals), unpack_nibbles.emit({}, bytes, reals), narrow_packs.emit({}, reals, bytes)}) {
    EXPECT_EQ(code.find("shuffle"), std::string::npos);
    EXPECT_EQ(code.find("shared"), std::string::npos);
  }
}

TEST(Rearranging, FlipReversesAnyDimension) {
  run({.warps = 8}, [] {
    for (const auto& [dtype, shape] : {std::pair{int64, Shape{2, 1, 4}}, {bfloat16, {8, 16, 16}}, {int1, {4, 8, 8}}}) {
      const Block block = random_block(dtype, shape, 0, dtype == int1 ? 1 : 200);
      const Tensor x = given(block);
      for (int axis = 0; axis < 3; ++axis) {
        expect(tl::flip(x, axis - 3), by_lines(block, axis, shape[axis], std::ranges::reverse));
      }
    }
    const Block large = random_block(int64, {8192}, -999, 999);  // it passes through shared memory in halves
    expect(tl::flip(given(large)), by_lines(large, 0, 8192, std::ranges::reverse));
    expect(tl::load(tl::flip(input({int32, {5, 6, 7, 8}}) + tl::arange(0, 4))), {int32, {8, 7, 6, 5}});
  });
}

TEST(Rearranging, GatherTakesAnyLengthAlongAnyAxis) {
  for (const int warps : {1, 4}) {
    run({.warps = warps}, [] {
      for (const Shape& shape : {Shape{4, 2}, Shape{16, 32}}) {
        const Block source = random_block(shape[0] == 4 ? int64 : float16, shape, -999, 999);
        const Tensor x = given(source);
        for (const int axis : {0, 1}) {
          for (const std::int64_t length : {std::int64_t{1}, shape[axis], 2 * shape[axis]}) {
            Shape wanted = shape;
            wanted[axis] = length;
            const Block index = random_block(axis ? int64 : uint8, wanted, 0, static_cast<int>(shape[axis]) - 1, 2);
            expect(tl::gather(x, given(index), axis), gathered(source, index, axis));
          }
        }
      }
      const Tensor pointers = input({int32, {5, 6, 7, 8}}) + tl::arange(0, 4);
      expect(tl::load(tl::gather(pointers, given({int32, {3, 0}}), -1)), {int32, {8, 5}});
    });
  }
}

TEST(Rearranging, TheInterpreterNamesAGathersBadIndex) {
  if (backend() != Backend::interpreter) GTEST_SKIP() << "a GPU does not check";
  const auto body = [] { tl::gather(at_fault(given({int32, {1, 2, 3, 4}})), given({int32, {3, -1}}), 0); };
  EXPECT_TRUE(fails_at_fault([&] { run(body); }, {"gather out of bounds", "element [1]", "index -1", "length 4"}));
}

TEST(Rearranging, SortOrdersEveryLine) {
  run([] {
    const Block cube = random_block(int8, {4, 8, 16}, -9, 9);
    const Tensor x = given(cube);
    expect(tl::sort(x), sorted(cube, 2, false));
    expect(tl::sort(x, 1, {.descending = true}), sorted(cube, 1, true));
    const Block line = random_block(float16, {1024}, 1, 2000);
    expect(tl::sort(given(line)), sorted(line, 0, false));
    expect(tl::sort(given({uint64, {most(uint64), 1}})), {uint64, {1, most(uint64)}});
    expect(tl::sort(given({int1, {1, 0, 1, 0}})), {int1, {0, 0, 1, 1}});
    expect(tl::sort(given({float32, {1}, {infinity}})), {float32, {1}, {infinity}});
    expect(tl::bitonic_merge(given({int32, {1, 4, 6, 9, 8, 5, 3, 2}})), {int32, {1, 2, 3, 4, 5, 6, 8, 9}});
    expect(tl::bitonic_merge(given({int32, {7, 2, 3, 8}}), 0, {.descending = true}), {int32, {8, 7, 3, 2}});
  });
}

TEST(Rearranging, TopkKeepsTheGreatestAndWidensAsMaxDoes) {
  run([] {
    const Block block = random_block(float32, {8, 64}, 1, 999);
    const Tensor x = given(block);
    for (const int k : {1, 4, 64}) expect(tl::topk(x, k), sorted(block, 1, true, k));
    expect(tl::topk(x, 2, 0), sorted(block, 0, true, 2));
    expect(tl::topk(given({float16, {1, 5, -7, 3}}), 2), {float32, {5, 3}});
    expect(tl::topk(given({int8, {1, 5}}), 2), {int8, {5, 1}});
  });
}

TEST(Rearranging, BadShapesAreRefused) {
  const auto row = [](int length) { return tl::arange(0, length); };
  EXPECT_TRUE(refused({"join", "int32[4]", "fp32[4]"}, [&] { tl::join(at_fault(row(4)), row(4) * 1.0); }));
  EXPECT_TRUE(refused({"split", "length 2", "int32[4]"}, [&] { tl::split(at_fault(row(4))); }));
  EXPECT_TRUE(refused({"cat", "int32[4]", "int32[8]"}, [&] { tl::cat(at_fault(row(4)), row(8)); }));
  EXPECT_TRUE(refused({"flip", "axis 1"}, [&] { tl::flip(at_fault(row(4)), 1); }));
  EXPECT_TRUE(refused({"gather", "integers"}, [&] { tl::gather(at_fault(row(4)), row(4) * 1.0, 0); }));
  EXPECT_TRUE(refused({"gather", "only along axis 0"}, [&] { tl::gather(at_fault(row(4)), offsets({2, 2}), 0); }));
  EXPECT_TRUE(refused({"topk", "up to 4", "is 3"}, [&] { tl::topk(at_fault(row(4)), 3); }));
}

}  // namespace
}  // namespace tegula::test
