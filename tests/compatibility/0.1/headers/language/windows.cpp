#include <tegula/language/windows.h>

#include "probe.h"

void block_pointers() {
  const tl::Scalars shape = {3, 4};
  tl::BlockPointer block = tl::make_block_ptr(float_memory(), shape, {4, 1}, {0, 2}, {2, 2}, {1, 0});
  expect(tl::load(block), {2, 3, 6, 7});
  block = tl::advance(block, {2, 0});
  CHECK(block.block_shape == tl::Shape{2, 2} && block.base.dtype().is_ptr());
  expect(block.shape[0] * 100 + block.strides[0] * 10 + block.offsets[0], {342});
  expect(tl::load(block, {.boundary_check = {0}}), {10, 11, 0, 0});
  const Tensor padded = tl::load(block, tl::BlockLoadOptions{{0, 1}, "nan", ".cg", "evict_last", false});
  expect(padded != padded, {0, 0, 1, 1});
  tl::store(block, -1.0, tl::BlockStoreOptions{.boundary_check = {0}, .cache_modifier = ".cg", .eviction_policy = ""});
  expect(peek(float_memory() + 8, 8), {8, 9, -1, -1, 12, 13, 14, 15});
}

void descriptors() {
  const tl::TensorDescriptor rows = tl::make_tensor_descriptor(int_memory(), {8, 3}, {4, 1}, {1, 4});
  CHECK(rows.block_shape == tl::Shape{1, 4} && rows.base.dtype().is_ptr() && !rows.pads_with_nan);
  CHECK(tl::make_tensor_descriptor(float_memory(), {4}, {1}, {4}, "nan").pads_with_nan);
  expect(rows.shape[1] * 10 + rows.strides[0], {34});
  expect(rows.load({1, 0}), {4, 5, 6, 0});
  expect(rows.gather(ints({2, 0}), 0), {8, 9, 10, 0, 0, 1, 2, 0});

  const Tensor sixes = ints({6, 6, 6, 6}, {1, 4});
  rows.store({0, 0}, sixes);
  tl::store_tensor_descriptor(rows, {1, 0}, sixes + 1);
  expect(peek(int_memory(), 8), {6, 6, 6, 3, 7, 7, 7, 7});
  rows.scatter(sixes * 2, ints({1}, {1}), 0);
  expect(tl::load_tensor_descriptor(rows, {1, 0}), {12, 12, 12, 0});

  rows.atomic_add({2, 0}, sixes);
  rows.atomic_min({3, 0}, sixes);
  rows.atomic_max({4, 0}, sixes * 3);
  rows.atomic_and({5, 0}, sixes);
  rows.atomic_or({6, 0}, sixes);
  rows.atomic_xor({7, 0}, sixes);
  expect(peek(int_memory() + 8, 8), {14, 15, 16, 11, 6, 6, 6, 15});
  expect(peek(int_memory() + 16, 16), {18, 18, 18, 19, 4, 4, 6, 23, 30, 31, 30, 27, 26, 27, 24, 31});
}

int main() {
  run(block_pointers);
  run(descriptors);
}
