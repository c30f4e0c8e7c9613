// Scratch memory: it behaves as any other memory, but belongs to one program.
#include <numeric>
#include <random>

#include "tests/dsl/probe.h"
#include "tests/support/backend.h"

namespace tegula::test {
namespace {

constexpr int length = 512;

Block line(const std::function<Value(int)>& element) { return generate(int32, {length}, element); }
auto scattered(const auto& i) { return (i * 37 + 11) % length; }

class Scratch : public WithWarps {};

INSTANTIATE_TEST_SUITE_P(Warps, Scratch, testing::Values(1, 8), testing::PrintToStringParamName());

TEST_P(Scratch, HoldsEveryType) {
  run([] {
    for (const DType dtype : {int1, int8, uint16, int32, int64, float16, bfloat16, float32, float64}) {
      const Block block = random_block(dtype, {16, 32}, 0, 99);
      const Tensor table = tl::scratch({16, 33}, dtype);
      const Tensor row = tl::arange(0, 16);
      const Tensor column = tl::arange(0, 32);
      tl::store(table + row(tl::all, tl::none) * 33 + column, given(block));
      expect(tl::load(table + row * 33 + column(tl::all, tl::none)),
             generate(dtype, {32, 16}, [&](int i) { return block[i % 16 * 32 + i / 16]; }));
      expect(tl::load(table + 33), scalar_of(dtype, block[32]));
    }
  });
}

TEST_P(Scratch, TakesEveryAtomic) {
  run([] {
    const Tensor i = tl::arange(0, length);
    const Tensor bin = tl::arange(0, 4);
    const auto check = [&](DType dtype, auto atomic, int first, const std::function<Value(int)>& last) {
      const Tensor table = tl::scratch({4}, dtype);
      tl::store(table + bin, first);
      atomic(table + i % 4, i / 4 % 8 + i % 4, i < 64, {});
      expect(tl::load(table + bin), generate(dtype, {4}, last));
    };
    for (const DType dtype : {int32, uint64, float16, bfloat16, float32, float64})
      check(dtype, tl::atomic_add, 1, [](int b) { return 57 + 16 * b; });
    for (const DType dtype : {int32, uint32, int64, float32}) {
      check(dtype, tl::atomic_min, 2, [](int b) { return std::min(b, 2); });
      check(dtype, tl::atomic_max, 8, [](int b) { return std::max(b + 7, 8); });
    }
    check(int32, tl::atomic_or, 32, [](int b) { return b == 0 ? 39 : 47; });
    check(int64, tl::atomic_and, 48, [](int) { return 0; });
    check(int32, tl::atomic_xor, 5, [](int) { return 5; });

    const Tensor table = tl::scratch({length}, int32);
    tl::store(table + i, i);
    expect(tl::atomic_xchg(table + scattered(i), 7), line(scattered<int>));
    expect(tl::atomic_cas(table + i, 7 + i % 2, i), filled(int32, {length}, 7));
    expect(tl::load(table + (i ^ 64)), line([](int j) { return j % 2 ? 7 : j ^ 64; }));
    expect(tl::atomic_add(table + 1, 5), scalar_of(int32, 7));
    expect(tl::load(table + 1), scalar_of(int32, 12));
  });
}

TEST_P(Scratch, AtomicsOfAnotherTypeWaitTheirTurn) {
  run([] {
    const Tensor i = tl::arange(0, length);
    const Block fives = filled(float32, {length}, 5);
    // A float minimum ends in an unsigned maximum, and a float maximum starts with a signed one.
    for (const Tensor& table : {tl::scratch({length}, float32), output(fives)}) {
      tl::store(table + i, 0.0);
      tl::atomic_min(table + i, -1.0 - i);
      tl::atomic_max(table + (length - 1 - i), given(fives));
      expect(tl::load(table + i), fives);
    }
  });
}

TEST_P(Scratch, LastsAcrossIterationsWhileOtherBuffersComeAndGo) {
  run([] {
    const Tensor i = tl::arange(0, length);
    Tensor seen = tl::zeros({length}, int32);
    for (auto step : tl::range(given(scalar_of(int32, 4)))) {
      seen = tl::reshape(tl::trans(tl::reshape(seen, {16, 32})), {length}) * 0 + tl::cumsum(seen * 0 + 1);
      const Tensor table = tl::scratch({length}, int32);
      TL_IF (step == 0) tl::store(table + i, i);
      seen = tl::load(table + (i + 1) % length);
      tl::store(table + i, seen);
    }
    expect(seen, line([](int j) { return (j + 4) % length; }));
  });
}

TEST_P(Scratch, APointerMayGoAnywhereThatOthersDo) {
  run([] {
    const Tensor i = tl::arange(0, length);
    const Tensor a = tl::scratch({length}, int32);
    const Tensor b = tl::scratch({length}, int32);
    tl::store(a + i, i);
    tl::store(b + i, -i);
    const Tensor global = memory(filled(int32, {length}, 9), line([](int j) { return j % 2 ? 9 : 10; }));

    const Tensor either = tl::where(i % 2 == 0, global + i, b + i);
    tl::atomic_add(either, 1);
    expect(tl::load(either), line([](int j) { return j % 2 ? 1 - j : 10; }));
    expect(tl::load((a.to(int64) + 4 * scattered(i)).to(a.dtype())), line(scattered<int>));
    expect(tl::load(tl::flip(a + tl::cumsum(given(filled(int32, {length}, 1))) - 1, 0)),
           line([](int j) { return length - 1 - j; }));
    expect(tl::load(a.to(tl::pointer_type(int16)) + 2 * scattered(i)), generate(int16, {length}, scattered<int>));

    Tensor from = a;
    Tensor to = b;
    for ([[maybe_unused]] auto step : tl::range(given(scalar_of(int32, 3)))) {
      tl::store(to + i, tl::load(from + scattered(i)));
      std::tie(from, to) = std::pair<Tensor, Tensor>(to, from);
    }
    expect(tl::load(b + i), line([](int j) { return scattered(scattered(scattered(j))); }));
  });
}

TEST(ScratchOfPrograms, EachHasItsOwn) {
  run({.grid = 64}, [] {
    const Tensor table = tl::scratch({128}, int32);
    const Tensor i = tl::arange(0, 128);
    tl::store(table + i, tl::program_id(0));
    tl::atomic_add(table + i / 2, 1);
    tl::store(output(generate(int32, {64}, [](int n) { return 128 * (n + 1); })) + tl::program_id(0),
              tl::sum(tl::load(table + i)));
  });
}

/// Makes up accesses of all sizes to one array, and does the same to a vector.
void access_at_random(int seed) {
  std::mt19937 random(seed);
  const Tensor table = tl::scratch({length}, int32);
  std::vector<int> model(length);
  std::iota(model.begin(), model.end(), 0);
  tl::store(table + tl::arange(0, length), tl::arange(0, length));
  for (int step = 0; step < 24; ++step) {
    const int size = 1 << random() % 10;
    const int stride = std::array{1, 1, 37, 511}[random() % 4];
    const int first = stride == 1 ? static_cast<int>(random() % (length / size)) * size : step;
    const auto place = [&](const auto& i) { return stride == 1 ? first + i : (first + i * stride) % length; };
    const Tensor i = tl::arange(0, size);
    const Block before = generate(int32, {size}, [&](int j) { return model[place(j)]; });
    const auto change = [&](const auto& next) {
      for (int j = 0; j < size; ++j) model[place(j)] = next(model[place(j)], j + step);
    };
    switch (random() % 6) {
      case 0: tl::store(table + place(i), i + step), change([](int, int x) { return x; }); break;
      case 1: tl::atomic_add(table + place(i), i + step), change(std::plus()); break;
      case 2: tl::atomic_xor(table + place(i), i + step), change(std::bit_xor()); break;
      case 3: expect(tl::atomic_add(table + place(i), i + step), before), change(std::plus()); break;
      case 4:
        tl::map_elementwise([&](auto j) { tl::store(table + place(j), tl::load(table + place(j)) - (j + step)); }, i);
        change(std::minus());
        break;
      default: expect(tl::load(table + place(i)), before);
    }
  }
  expect(tl::load(table + tl::arange(0, length)), line([&](int j) { return model[j]; }));
}

TEST(ScratchAtRandom, AccessesTakeEffectInOrder) {
  for (const int seed : random_kernel_seeds(8)) run({.warps = 1 << seed % 4}, [&] { access_at_random(seed); });
}

TL_KERNEL(reach, Tensor out, Tensor written, Tensor read, bool ADDS) {
  const Tensor table = tl::scratch({3, 5}, int32);
  const Tensor i = tl::arange(0, 16);
  tl::store(table + i, i, i < written - tl::program_id(0));
  tl::store(out + i, ADDS ? tl::atomic_add(at_fault(table) + i, 1, i < read) : tl::load(at_fault(table) + i, i < read));
}

TEST(ScratchChecks, TheInterpreterNamesABadAccess) {
  const Array out(int32, {16}, Device::cpu());
  reach[1](out, 15, 15, false);
  EXPECT_TRUE(fails_at_fault([&] { reach[1](out, 15, 16, false); },
                             {"load out of bounds", "element [15]", "index 15 of the scratch array", "15 elements"}));
  EXPECT_TRUE(fails_with([&] { reach[1](out, 16, 0, false); }, {"store out of bounds", "scratch"}));
  EXPECT_TRUE(fails_at_fault([&] { reach[1](out, 9, 10, false); }, {"load of scratch", "never written", "index 9"}));
  EXPECT_TRUE(fails_at_fault([&] { reach[1](out, 9, 10, true); }, {"atomic_add of scratch", "never written"}));
  EXPECT_TRUE(fails_at_fault([&] { reach[2](out, 9, 9, false); }, {"never written", "program (1, 0, 0)"}));
}

TL_KERNEL(hoard, Tensor out, int SIZE) {
  const Tensor last = tl::scratch({SIZE}, int32) + (SIZE - 1);
  tl::store(last, 5);
  tl::store(out, tl::load(last));
}

TEST(ScratchChecks, MistakesAreNamed) {
  EXPECT_TRUE(refused({"scratch", "positive", "[4, 0]"}, [] { tl::scratch({4, at_fault(0)}, int32); }));
  EXPECT_TRUE(refused({"scratch", "more than"}, [] { tl::scratch({at_fault(1LL << 40), 1LL << 40}, int32); }));
  EXPECT_TRUE(refused({"scratch", "pointers"}, [] { tl::scratch({4}, at_fault(int32).pointer()); }));
  EXPECT_TRUE(refused({"scratch", "outside the function given to map_elementwise"}, [] {
    tl::map_elementwise([](auto i) { tl::store(tl::scratch({4}, at_fault(int32)), i); }, tl::arange(0, 4));
  }));
  const Array out = Array::zeros(int32, {1});
  hoard[1](out, 14000);
  EXPECT_TRUE(holds(out, {int32, {5}}));
  if (backend() == Backend::interpreter) return;
  EXPECT_TRUE(fails_with([&] { hoard[1](out, 100000); }, {"400000 bytes of shared memory", "less scratch"}));
}

}  // namespace
}  // namespace tegula::test
