// Loads and stores: masks, strides and starts that are not aligned.
#include "tests/dsl/probe.h"

namespace tegula::test {
namespace {

TEST(Memory, AMaskedOffLoadGivesOtherOrZero) {
  run([] {
    const Tensor i = tl::arange(0, 4);
    const Tensor p = input({float16, {5, 6}});
    expect(tl::load(p + i, i < 2), {float16, {5, 6, 0, 0}});
    expect(tl::load(p + i, i < 2, -tl::inf), {float16, {5, 6, -infinity, -infinity}});
    expect(tl::load(p + i, i < 1, i * 10), {float16, {5, 10, 20, 30}});
    expect(tl::load(p + i - 2, i >= 2, given(scalar_of(float32, 0.1))), {float16, {0.1, 0.1, 5, 6}});
    expect(tl::load(p + i + (1 << 30), false, 1), {float16, {1, 1, 1, 1}});
    expect(tl::load(p + 1, given(scalar_of(int1, 1)), 9), scalar_of(float16, 6));
    expect(tl::load(p - 1, given(scalar_of(int1, 0)), 9), scalar_of(float16, 9));
  });
}

TEST(Memory, AMaskedOffStoreLeavesMemoryAlone) {
  run([] {
    const Tensor i = tl::arange(0, 8);
    tl::store(memory({int8, {9, 9, 9, 9, 9}}, {int8, {0, 9, 2, 9, 4}}) + i, i, (i % 2 == 0) & (i < 5));
    tl::store(input({int64, {9}}), 1, given(scalar_of(int1, 0)));
    tl::store(input({int64, {9}}) + i, i, false);
  });
}

TEST(Memory, MasksAndValuesBroadcastToThePointers) {
  run([] {
    const Tensor tile = offsets({2, 4});
    const Tensor first_row = tl::arange(0, 2)(tl::all, tl::none) == 0;
    const Block counts{int32, {2, 4}, {1, 2, 3, 4, 5, 6, 7, 8}};
    expect(tl::load(input(counts) + tile, first_row, tl::arange(0, 4)), {int32, {2, 4}, {1, 2, 3, 4, 0, 1, 2, 3}});
    tl::store(memory(counts, {int32, {0, 1, 2, 3, 5, 6, 7, 8}}) + tile, tl::arange(0, 4), first_row);
  });
}

TEST(Memory, ABoolTakesAByteAndAnyByteButZeroIsTrue) {
  run([] {
    const Tensor i = tl::arange(0, 4);
    const Tensor flags = tl::load(input({uint8, {0, 1, 2, 128}}).to(tl::pointer_type(int1)) + i);
    expect(flags.to(int32), {int32, {0, 1, 1, 1}});
    tl::store(output({uint8, {1, 0, 0, 0}}).to(tl::pointer_type(int1)) + i, ~flags);
  });
}

TEST(Memory, OffsetsOfEveryIntegerTypeKeepTheirSign) {
  run([] {
    const Tensor middle = input(generate(int32, {512}, [](int i) { return i - 256; })) + 256;
    for (const DType type : integer_types) {
      const Block steps{type, {3, type.is_int_signed() ? -100.0 : 200.0}};
      expect(tl::load(middle + given(steps)), {int32, steps.values});
      expect(tl::load(middle - given(steps)), each(int32, steps, std::negate()));
    }
    expect(tl::load(middle + given({int1, {0, 1}})), {int32, {0, 1}});
  });
}

TEST(Memory, PointersAreComparedAndChosen) {
  run([] {
    const Tensor i = tl::arange(0, 4);
    const Tensor a = input({int16, {1, 2, 3, 4}});
    const Tensor b = input({int16, {5, 6, 7, 8}});
    expect(tl::load(tl::where(i % 2 == 0, a + i, b + i)), {int16, {1, 6, 3, 8}});
    expect(a + i == a + 2, {int1, {0, 0, 1, 0}});
    expect(a + i < a + 2, {int1, {1, 1, 0, 0}});
  });
}

TEST(Memory, CacheOptionsChangeNoValue) {
  run([] {
    const Block a = random_block(float32, {512}, 1, 99);
    const Tensor i = tl::arange(0, 512);
    const Tensor p = input(a) + i;
    for (const auto& options :
         std::initializer_list<tl::LoadOptions>{{.cache_modifier = ".ca"},
                                                {.cache_modifier = ".cg"},
                                                {.cache_modifier = ".cv"},
                                                {.eviction_policy = "evict_first"},
                                                {.cache_modifier = ".cg", .eviction_policy = "evict_last"},
                                                {.cache_modifier = ".cg", .volatile_ = true}}) {
      expect(tl::load(p, tl::none, tl::none, options), a);
    }
    for (const char* modifier : {".wb", ".cg", ".cs", ".wt"}) {
      tl::store(output(a) + i, tl::load(p), tl::none, {.cache_modifier = modifier});
    }
    for (const char* policy : {"evict_first", "evict_last"}) {
      tl::store(output(a) + i, tl::load(p), tl::none, {.eviction_policy = policy});
    }
  });
}

TL_KERNEL(copy_from, Tensor source, Tensor target, Tensor skip, Tensor n, int BLOCK) {
  const Tensor i = tl::program_id(0) * BLOCK + tl::arange(0, BLOCK);
  tl::store(target + i, tl::load(source + skip + i, skip + i < n, -3), i < n);
}

TEST(Memory, ACopyMayStartAndEndAnywhere) {
  struct Copy {
    DType dtype;
    int misalignment, skip, n, block;
  };
  constexpr Copy copies[] = {{int8, 0, 3, 1001, 512},     {int8, 0, 32, 4096, 2048},   {float16, 0, 1, 2048, 512},
                             {float32, 0, 16, 1040, 512}, {float32, 1, 16, 1040, 512}, {int64, 0, 2, 333, 256},
                             {int32, 0, 0, 1, 1}};
  for (const Copy& copy : copies) {
    const Block a = random_block(copy.dtype, {copy.misalignment + copy.n}, 0, 70);
    const Array source = to_array(a);
    const Array target = to_array(filled(copy.dtype, {copy.n + 9}, 99));
    copy_from[tl::cdiv(copy.n, copy.block)](source.slice(copy.misalignment, copy.n), target, copy.skip, copy.n,
                                            copy.block);
    EXPECT_TRUE(holds(target, generate(copy.dtype, {copy.n + 9}, [&](int i) {
                        return i >= copy.n ? 99 : i + copy.skip >= copy.n ? -3 : a[copy.misalignment + copy.skip + i];
                      })));
  }
}

TL_KERNEL(add_row_numbers, Tensor source, Tensor target, Tensor rows, Tensor columns, std::vector<Tensor> from,
          std::vector<Tensor> to) {
  const Tensor r = tl::program_id(0) * 16 + tl::arange(0, 16)(tl::all, tl::none);
  const Tensor c = tl::program_id(1) * 32 + tl::arange(0, 32)(tl::none, tl::all);
  const Tensor inside = (r < rows) & (c < columns);
  tl::store(target + r * to[0] + c * to[1], tl::load(source + r * from[0] + c * from[1], inside) + r, inside);
}

TEST(Memory, TilesFollowAnyStrides) {
  struct Strides {
    std::vector<int> from, to;
    int warps;
  };
  constexpr int rows = 37;
  constexpr int columns = 48;
  const Block a = random_block(int16, {rows, columns}, 0, 999);
  for (const auto& [from, to, warps] :
       {Strides{{columns, 1}, {columns, 1}, 2}, Strides{{1, rows}, {columns, 1}, 8}, Strides{{0, 1}, {1, rows}, 1}}) {
    Block expected = a;
    for (int r = 0; r < rows; ++r) {
      for (int c = 0; c < columns; ++c) expected.values[r * to[0] + c * to[1]] = a[r * from[0] + c * from[1]] + r;
    }
    const Array target = Array::zeros(int16, a.shape);
    add_row_numbers[{3, 2}](to_array(a), target, rows, columns, from, to, "num_warps"_a = warps);
    EXPECT_TRUE(holds(target, expected));
  }
}

TEST(Memory, ALoadedIndexChoosesARowOrNone) {
  run({.grid = 4}, [] {
    const Block table = random_block(bfloat16, {9, 50}, 1, 99);
    const Block ids{int64, {8, 0, -1, 8}};
    const Block rows = generate(bfloat16, {4, 50}, [&](int i) {
      return ids[i / 50] < 0 ? 0 : table[static_cast<int>(ids[i / 50]) * 50 + i % 50];
    });
    const Tensor c = tl::arange(0, 64);
    const Tensor id = tl::load(input(ids) + tl::program_id(0));
    tl::store(output(rows) + tl::program_id(0) * 50 + c, tl::load(input(table) + id * 50 + c, (c < 50) & (id >= 0)),
              c < 50);
  });
}

TL_KERNEL(gather_scaled, Tensor x, Tensor out, Tensor stride, Tensor n) {
  EXPECT_EQ(stride.dtype(), int32);
  const Tensor i = tl::arange(0, 32);
  tl::store(out + i, tl::load(x + i * stride, i < n) * stride + n.to(int64));
}

TEST(Memory, ArgumentsOfOneAndSixteenBehaveLikeAnyOthers) {
  const Block a = random_block(int8, {256}, 0, 99);
  for (const std::array<int, 2> both : {std::array{1, 1}, {16, 16}, {3, 17}}) {
    const int stride = both[0];
    const int n = both[1];
    const Array out(int64, {32});
    gather_scaled[1](to_array(a), out, stride, n);
    EXPECT_TRUE(holds(out, generate(int64, {32}, [&](int i) { return (i < n ? a[i * stride] * stride : 0) + n; })));
  }
}

}  // namespace
}  // namespace tegula::test
