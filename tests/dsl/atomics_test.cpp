#include <algorithm>
#include <climits>
#include <cmath>

#include "tests/dsl/probe.h"

namespace tegula::test {
namespace {

/// What each slot holds once every value has been combined into the slot that `slots` gives it.
Block scattered(Block into, const Block& slots, const Block& values,
                const std::function<Value(Value, Value)>& combine) {
  for (int i = 0; i < values.size(); ++i) {
    Value& slot = into.values[static_cast<int>(slots[i])];
    slot = convert(combine(slot, values[i]), into.dtype);
  }
  return into;
}

class Atomics : public testing::TestWithParam<DType> {};

INSTANTIATE_TEST_SUITE_P(, Atomics, testing::Values(int32, uint32, int64, uint64, float32, float64),
                         testing::PrintToStringParamName());

TEST_P(Atomics, ManyProgramsScatterIntoFewSlots) {
  run({.grid = 5}, [type = GetParam()] {
    const Block slots = random_block(int32, {300}, 0, 39, 1);
    const Block values = random_block(type, {300}, -90, 40, 2);
    const Block start = random_block(type, {40}, -50, 50, 3);
    const auto sum = [&](Value a, Value b) -> Value {
      return type.is_floating() ? a + b : static_cast<std::int64_t>(static_cast<Wide>(a) + static_cast<Wide>(b));
    };
    const Tensor i = tl::program_id(0) * 64 + tl::arange(0, 64);
    const Tensor slot = tl::load(input(slots) + i, i < 300);
    const Tensor x = tl::load(input(values) + i, i < 300, 1000);
    tl::atomic_add(memory(start, scattered(start, slots, values, sum)) + slot, x, i < 300);
    tl::atomic_min(memory(start, scattered(start, slots, values, fminl)) + slot, x, i < 300);
    tl::atomic_max(memory(start, scattered(start, slots, values, fmaxl)) + slot, x, i < 300);
  });
}

TEST_P(Atomics, EachGivesTheOldValueOrZeroWhereMasked) {
  run([type = GetParam()] {
    const Block before{type, {12, 10, 3, 7}};
    const Block old{type, {12, 10, 3, 0}};
    const Tensor i = tl::arange(0, 4);
    const Tensor x = given({type, {10, 10, 6, 1}});
    const auto leaving = [&](const std::vector<Value>& after, Location at = Location::current()) {
      return memory(before, {type, after}, at) + i;
    };
    expect(tl::atomic_add(leaving({22, 20, 9, 7}), x, i < 3), old);
    expect(tl::atomic_min(leaving({10, 10, 3, 7}), x, i < 3), old);
    expect(tl::atomic_max(leaving({12, 10, 6, 7}), x, i < 3), old);
    expect(tl::atomic_xchg(leaving({10, 10, 6, 7}), x, i < 3), old);
    expect(tl::atomic_cas(leaving({12, 11, 3, 7}), x, x + 1), before);
    if (type.is_floating()) return;
    expect(tl::atomic_and(leaving({8, 10, 2, 7}), x, i < 3), old);
    expect(tl::atomic_or(leaving({14, 10, 7, 7}), x, i < 3), old);
    expect(tl::atomic_xor(leaving({6, 0, 5, 7}), x, i < 3), old);
  });
}

TEST(AtomicRules, HalvesAreAddedAndSwapped) {
  run({.grid = 6, .warps = 1}, [] {
    const Tensor i = tl::arange(0, 256);
    for (const DType half : {float16, bfloat16}) {
      const Block values = random_block(half, {6, 256}, -9, 9);
      const Block slots = generate(int32, {6, 256}, [](int j) { return j % 256; });
      const Block zeros = filled(half, {256}, 0);
      Block sums = scattered(zeros, slots, values, std::plus());
      std::fill(sums.values.begin() + 201, sums.values.end(), 0);
      tl::atomic_add(memory(zeros, sums) + i, tl::load(input(values) + tl::program_id(0) * 256 + i), i < 201);
    }
    for (const DType type : {float16, int16}) {
      const Tensor p = memory({type, {1, 2}}, {type, {1, 5}}) + tl::arange(0, 2);
      tl::atomic_cas(p, tl::full({2}, 2, type), tl::full({2}, 5, type));
    }
  });
}

TEST(AtomicRules, RunsOfFloatsAreAddedWhateverTheirLengthAndMask) {
  for (const DType type : {float32, float16, bfloat16}) {
    run({.grid = 3, .warps = 1}, [type] {
      for (const int length : {2, 64, 128, 256, 1024}) {
        const Block values = random_block(type, {3, length}, -9, 9);
        const Block slots = generate(int32, {3, length}, [=](int j) { return j % length; });
        const Block zeros = filled(type, {length}, 0);
        Block sums = scattered(zeros, slots, values, std::plus());
        const int kept = length - length / 4;
        std::fill(sums.values.begin() + kept, sums.values.end(), 0);
        const Tensor i = tl::arange(0, length);
        tl::atomic_add(memory(zeros, sums) + i, tl::load(input(values) + tl::program_id(0) * length + i), i < kept);
      }
    });
  }
}

TEST(AtomicRules, ABlockTakesEveryOrderAndScope) {
  run({.warps = 1}, [] {
    const Tensor p = memory(filled(int32, {128}, 0), filled(int32, {128}, 12)) + tl::arange(0, 128);
    int count = 0;
    for (const char* sem : {"acq_rel", "acquire", "release", "relaxed"}) {
      for (const char* scope : {"gpu", "cta", "sys"}) {
        expect(tl::atomic_add(p, 1, tl::none, {.sem = sem, .scope = scope}), filled(int32, {128}, count++));
      }
    }
  });
}

TEST(AtomicRules, FloatExtremaFollowTheSignBit) {
  run([] {
    const Tensor i = tl::arange(0, 8);
    for (const DType type : {float32, float64}) {
      const Block before{type, {-5, 5, -1, -2, 0, -0.0, -infinity, infinity}};
      const Tensor x = given({type, {-0.0, -0.0, -2, -1, -0.0, 0, -3, 3}});
      expect(tl::atomic_max(memory(before, {type, {-0.0, 5, -1, -1, 0, 0, -3, infinity}}) + i, x), before);
      expect(tl::atomic_min(memory(before, {type, {-5, -0.0, -2, -2, -0.0, -0.0, -infinity, 3}}) + i, x), before);
    }
  });
}

TEST(AtomicRules, CasComparesBits) {
  run([] {
    const Block before{float32, {0, -0.0}};
    const Tensor p = memory(before, {float32, {1, -0.0}}) + tl::arange(0, 2);
    expect(tl::atomic_cas(p, tl::zeros({2}, float32), tl::full({2}, 1, float32)), before);
  });
}

TEST(AtomicRules, TheValueIsConvertedToThePointersTypeAndWraps) {
  run([] {
    tl::atomic_add(memory(scalar_of(int32, INT_MAX), scalar_of(int32, INT_MIN)), 1);
    tl::atomic_add(memory(scalar_of(int64, 1L << 40), scalar_of(int64, (1L << 40) - 3)), given(scalar_of(int8, -3)));
    tl::atomic_add(memory(scalar_of(float32, 0.5), scalar_of(float32, 2.5)), 2);
    tl::atomic_or(memory(scalar_of(uint64, 1), scalar_of(uint64, (1UL << 63) + 1)), 1UL << 63);
  });
}

TEST(AtomicRules, EveryOrderAndScopeIsAccepted) {
  run([] {
    const Tensor p = memory(scalar_of(int32, 0), scalar_of(int32, 12));
    int count = 0;
    for (const char* sem : {"acq_rel", "acquire", "release", "relaxed"}) {
      for (const char* scope : {"gpu", "cta", "sys"}) {
        expect(tl::atomic_add(p, 1, tl::none, {.sem = sem, .scope = scope}), scalar_of(int32, count++));
      }
    }
  });
}

TEST(AtomicRules, ASmallBlockActsOnceAndEveryThreadSeesItsResult) {
  for (const int warps : {1, 2, 16}) {
    run({.warps = warps}, [] {
      for (const Shape& shape : {Shape{}, {1}, {2, 4}, {64}, {16, 32}}) {
        const Block before = random_block(int32, shape, 0, 99);
        const Block after = each(int32, before, [](Value v) { return v + 5; });
        const Tensor old = tl::atomic_add(memory(before, after) + offsets(shape), 5);

        const int copies = 1024 / before.size();
        Shape wide = shape;
        wide.push_back(copies);
        expect(tl::expand_dims(old, -1) + tl::zeros({copies}, int32),
               generate(int32, wide, [&](int i) { return before[i / copies]; }));
      }
    });
  }
}

TEST(AtomicRules, ElementsThatShareAnAddressEachGetTheirOwnTicket) {
  run([] {
    const Tensor counter = memory(scalar_of(int32, 0), scalar_of(int32, 256));
    const Tensor ticket = tl::atomic_add(counter + tl::zeros({256}, int32), 1);
    tl::atomic_add(memory(filled(int32, {256}, 0), filled(int32, {256}, 1)) + ticket, 1);
  });
}

TEST(AtomicRules, ATicketChoosesARowToWrite) {
  run({.grid = 3, .warps = 8}, [] {
    const Tensor row = tl::atomic_add(memory({int32, {1}}, {int32, {4}}) + tl::arange(0, 1), 1);
    const Block rows = generate(int8, {5, 256}, [](int i) { return i / 256 % 4; });
    const Tensor out = memory(filled(int8, rows.shape, 0), rows);
    tl::store(out + row(tl::all, tl::none) * 256 + tl::arange(0, 256), row(tl::all, tl::none));
  });
}

}  // namespace
}  // namespace tegula::test
