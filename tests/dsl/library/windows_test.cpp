// Block pointers and descriptors.
#include "tests/dsl/probe.h"
#include "tests/support/backend.h"

namespace tegula::test {
namespace {

/// An array of 5 by 6 in rows of 8. Each element holds its own place, counted from 1.
Block grid(DType dtype) {
  return generate(dtype, {5, 8}, [](int i) { return i + 1; });
}

bool is_inside(int row, int column) { return row >= 0 && row < 5 && column >= 0 && column < 6; }

/// The grid's block of 4 by 8 at a place.
Block seen(DType dtype, int top, int left, Value padding = 0) {
  return generate(dtype, {4, 8}, [&](int i) -> Value {
    const int row = top + i / 8, column = left + i % 8;
    return is_inside(row, column) ? row * 8 + column + 1 : padding;
  });
}

/// The grid after an update of that block.
Block changed(DType dtype, int top, int left, const std::function<Value(Value old, int place)>& update) {
  return generate(dtype, {5, 8}, [&](int i) -> Value {
    const int row = i / 8 - top, column = i % 8 - left;
    const bool reached = is_inside(i / 8, i % 8) && row >= 0 && row < 4 && column >= 0 && column < 8;
    return reached ? update(i + 1, row * 8 + column) : i + 1;
  });
}

Tensor number(int value, DType dtype = int32) { return given(scalar_of(dtype, value)); }

tl::BlockPointer block_at(const Tensor& base, const Tensor& top, const Tensor& left) {
  return tl::make_block_ptr(base, {5, 6}, {8, 1}, {top, left}, {4, 8}, {1, 0});
}

tl::TensorDescriptor descriptor_of(const Tensor& base, std::string_view padding = "zero") {
  return tl::make_tensor_descriptor(base, {5, 6}, {8, 1}, {4, 8}, padding);
}

TEST(BlockPointers, CheckTheListedDimensionsOnBothSides) {
  run([] {
    const Tensor base = input(grid(float32));
    expect(tl::load(block_at(base, number(-1), number(-3)), {.boundary_check = {0, 1}}), seen(float32, -1, -3));
    expect(tl::load(block_at(base, 3, 1), {{1, 0}, "nan"}), seen(float32, 3, 1, not_a_number));
    expect(tl::load(block_at(base, INT32_MAX - 1, INT32_MIN), {{0, 1}}), filled(float32, {4, 8}, 0));
    expect(tl::load(block_at(base, 1, 0), {.padding_option = "nan"}),
           generate(float32, {4, 8}, [](int i) { return i + 9; }));
    expect(tl::load(block_at(base, 3, 0), {{0}}), generate(float32, {4, 8}, [](int i) { return i < 16 ? i + 25 : 0; }));

    const Tensor out = memory(grid(int16), changed(int16, 2, -1, [](Value, int place) { return -place; }));
    tl::store(block_at(out, 2, number(-1, int8)), (-offsets({4, 8})).to(int16), {{0, 1}});
    tl::store(block_at(memory(grid(float16), changed(float16, -2, 3, [](Value, int) { return 0.5; })), -2, 3), 0.5,
              {{0, 1}});
  });
}

TEST(BlockPointers, TakeAnyRankStridesAndLengths) {
  run([] {
    const Tensor base = input(grid(int32));
    const auto line = [&](const Tensor& start, const Tensor& length, const Tensor& stride, int first) {
      return tl::load(tl::make_block_ptr(start, {length}, {stride}, {first}, {4}, {0}), {{0}});
    };
    expect(line(base + 39, number(3, uint8), number(-8), 0), {int32, {40, 32, 24, 0}});
    expect(line(base, number(-1), 1, 0), {int32, {0, 0, 0, 0}});
    expect(line(base, std::int64_t{1} << 40, 1, -2), {int32, {0, 0, 1, 2}});
    // The product of this offset and its stride has more than 32 bits.
    expect(line(base - (std::int64_t{1} << 32), (1 << 30) + 2, 4, 1 << 30), {int32, {1, 5, 0, 0}});
    const tl::BlockPointer cube = tl::make_block_ptr(base, {2, 2, 2}, {1, 16, 4}, {0, 1, 0}, {2, 2, 2}, {0, 2, 1});
    expect(tl::load(cube, {{1}}), {int32, {2, 2, 2}, {17, 21, 0, 0, 18, 22, 0, 0}});
    expect(line(input({int1, {1, 0, 1, 1}}), 3, 1, 0), {int8, {1, 0, 1, 0}});
  });
}

TEST(BlockPointers, AreCarriedThroughLoopsAndBranches) {
  run([] {
    tl::BlockPointer block = block_at(input(grid(int32)), -2, 0);
    const tl::BlockPointer first = block;
    for (auto i : tl::range(number(3))) {
      TL_IF (i != 1) {
        block = tl::advance(block, {2, i});
      }
    }
    expect(tl::load(block, {{0, 1}}), seen(int32, 2, 2));
    expect(tl::load(first, {{0, 1}}), seen(int32, -2, 0));
    TL_IF (number(1) > 0) {
      block = block_at(input(filled(int32, {5, 8}, 7)), 0, 0);
    }
    expect(tl::load(block), filled(int32, {4, 8}, 7));
  });
}

TEST(BlockPointers, NameWhatTheyRefuse) {
  const auto base = [] { return input(grid(int32)); };
  const auto block = [&] { return block_at(base(), 0, 0); };
  EXPECT_TRUE(refused({"base must be one pointer", "*int32[4]"},
                      [&] { tl::make_block_ptr(at_fault(base() + tl::arange(0, 4)), {4}, {1}, {0}, {4}, {0}); }));
  EXPECT_TRUE(refused({"needs 2 numbers for `strides`, but got 1"}, [&] {
    tl::make_block_ptr(at_fault(base()), {4, 4}, {1}, {0, 0}, {4, 4}, {1, 0});
  }));
  EXPECT_TRUE(refused({"`shape` takes integer scalars", "fp32"},
                      [&] { tl::make_block_ptr(at_fault(base()), {4.0}, {1}, {0}, {4}, {0}); }));
  EXPECT_TRUE(refused({"power of two", "[3]"}, [&] { tl::make_block_ptr(at_fault(base()), {4}, {1}, {0}, {3}, {0}); }));
  EXPECT_TRUE(refused({"order is (1)"}, [&] { tl::make_block_ptr(at_fault(base()), {4}, {1}, {0}, {4}, {1}); }));
  EXPECT_TRUE(refused({"advance", "32 bits", "int64"}, [&] {
    (void)tl::advance(at_fault(block()), {0, number(1, int64)});
  }));
  EXPECT_TRUE(refused({"boundary_check is (0, 0)"}, [&] { tl::load(at_fault(block()), {{0, 0}}); }));
  EXPECT_TRUE(refused({"boundary_check is (2)"}, [&] { tl::store(block(), at_fault(0), {{2}}); }));
  EXPECT_TRUE(refused({"\"nan\" for int32"}, [&] { tl::load(at_fault(block()), {{0}, "nan"}); }));
  EXPECT_TRUE(refused({"padding_option is \"one\""}, [&] { tl::load(at_fault(block()), {{0}, "one"}); }));
  EXPECT_TRUE(refused({"int32[4, 8] or a scalar", "int32[8]"}, [&] { tl::store(block(), at_fault(offsets({8}))); }));
  EXPECT_TRUE(refused({"fp32[4, 8]. Cast it"}, [&] { tl::store(block(), at_fault(tl::zeros({4, 8}, float32))); }));
}

TEST(Descriptors, PadAndWriteNothingOutsideTheirShape) {
  run([] {
    const Tensor base = input(grid(float32));
    expect(descriptor_of(base).load({number(-1), number(-4)}), seen(float32, -1, -4));
    expect(tl::load_tensor_descriptor(descriptor_of(base, "nan"), {3, 4}), seen(float32, 3, 4, not_a_number));
    const Tensor out = memory(grid(float16), changed(float16, 2, 0, [](Value, int place) { return place; }));
    tl::store_tensor_descriptor(descriptor_of(out), {2, 0}, offsets({4, 8}));

    tl::TensorDescriptor carried = tl::make_tensor_descriptor(base, {number(38)}, {number(1)}, {4});
    for (auto i : tl::range(number(2))) carried = tl::make_tensor_descriptor(base + 4 * i, {35}, {1}, {4});
    expect(carried.load({32}), {float32, {37, 38, 39, 0}});
  });
}

TEST(Descriptors, UpdateAtomically) {
  run({.grid = 3}, [] {
    const auto updated = [](DType dtype, const std::function<Value(int old, int place)>& update) {
      const auto whole = [&](Value old, int place) { return update(static_cast<int>(old), place); };
      return descriptor_of(memory(grid(dtype), changed(dtype, 2, 0, whole)));
    };
    const Tensor x = offsets({4, 8}) * 2;
    updated(float32, [](int old, int place) { return old + 6 * place; }).atomic_add({2, 0}, x);
    updated(int32, [](int old, int place) { return old & 2 * place; }).atomic_and({2, 0}, x);
    updated(int64, [](int old, int place) { return old | 2 * place; }).atomic_or({2, 0}, x);
    updated(uint32, [](int old, int place) { return old ^ 2 * place; }).atomic_xor({2, 0}, x);
    const Tensor own = x - 3 * tl::program_id(0);
    for (const DType dtype : {int32, float16, bfloat16}) {
      updated(dtype, [](int old, int place) { return std::min(old, 2 * place - 6); }).atomic_min({2, 0}, own);
      updated(dtype, [](int old, int place) { return std::max(old, 2 * place); }).atomic_max({2, 0}, own);
    }
  });
}

TEST(Descriptors, GatherAndScatterRows) {
  run([] {
    const auto rows_of = [](const Tensor& base) { return tl::make_tensor_descriptor(base, {5, 6}, {8, 1}, {1, 4}); };
    const Tensor rows = given({int32, {4, -1, 0, 5}});
    expect(rows_of(input(grid(int32))).gather(rows, 4),
           {int32, {4, 4}, {37, 38, 0, 0, 0, 0, 0, 0, 5, 6, 0, 0, 0, 0, 0, 0}});
    Block after = grid(int32);
    after.values[36] = 0, after.values[37] = 1, after.values[4] = 8, after.values[5] = 9;
    rows_of(memory(grid(int32), after)).scatter(offsets({4, 4}), rows, 4);
  });
}

TEST(Descriptors, NameWhatTheyRefuse) {
  const auto base = [] { return input(grid(float16)); };
  const auto whole = [&] { return descriptor_of(base()); };
  EXPECT_TRUE(
      refused({"at least 16 bytes", "fp16[4]"}, [&] { tl::make_tensor_descriptor(at_fault(base()), {8}, {1}, {4}); }));
  EXPECT_TRUE(refused({"last stride must be 1, but is 2"},
                      [&] { tl::make_tensor_descriptor(at_fault(base()), {8}, {2}, {8}); }));
  EXPECT_TRUE(refused({"needs 2 numbers for `offsets`"}, [&] { at_fault(whole()).load({0}); }));
  EXPECT_TRUE(refused({"shape [4, 8]", "fp32"}, [&] { whole().store({0, 0}, at_fault(1.0)); }));
  EXPECT_TRUE(refused({"gather", "one row", "[4, 8]"}, [&] { whole().gather(at_fault(offsets({8})), 0); }));
  EXPECT_TRUE(refused({"atomic_or", "fp16"}, [&] { whole().atomic_or({0, 0}, at_fault(offsets({4, 8}))); }));
}

TEST(Descriptors, HaveTheirAlignmentCheckedByTheInterpreter) {
  if (backend() != Backend::interpreter) GTEST_SKIP() << "a GPU takes it on trust";
  const auto reading = [](int start, int row_stride, int last_stride, int column) {
    return [=] {
      run([&] {
        tl::make_tensor_descriptor(input(grid(float32)) + start, {2, 4}, {row_stride, number(last_stride)}, {2, 4})
            .load({0, column});
      });
    };
  };
  EXPECT_TRUE(fails_with(reading(2, 8, 1, 0), {"base is not a multiple of 16 bytes"}));
  EXPECT_TRUE(fails_with(reading(0, 6, 1, 0), {"stride is not a multiple of 16 bytes"}));
  EXPECT_TRUE(fails_with(reading(0, 8, 2, 0), {"last stride is not 1"}));
  EXPECT_TRUE(fails_with(reading(0, 8, 1, 1), {"last offset is not a multiple of 16 bytes"}));
}

}  // namespace
}  // namespace tegula::test
