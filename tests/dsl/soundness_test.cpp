// Offsets and masks that a careless analysis would take for aligned runs of neighbours, and hints that are true.
#include <algorithm>

#include "tests/dsl/probe.h"

namespace tegula::test {
namespace {

/// One warp holds eight elements a thread, which is 16 bytes: as wide as an access can be.
constexpr int length = 256;
const RunOptions one_warp{.warps = 1};

/// Each element holds its distance from the pointer, so a load gives the offsets that it really used.
Tensor ruler() {
  return input(generate(int16, {2048}, [](int i) { return i - 1024; })) + 1024;
}

/// `offset` is generic, so the same text runs on Tensors and on the host's integers.
template <class F>
void expect_offsets(F offset, int n = 0, Location at = Location::current()) {
  const Tensor loaded = tl::load(ruler() + offset(tl::arange(0, length), given(scalar_of(int32, n))));
  expect(loaded, generate(int16, {length}, [&](int i) { return offset(i, n); }), 0, at);
}

template <class F>
void expect_mask(F mask, int n = 0, Location at = Location::current()) {
  const Tensor i = tl::arange(0, length);
  const Tensor live = mask(i, given(scalar_of(int32, n)));
  const Block expected = generate(int16, {length}, [&](int j) { return mask(j, n) ? j : -1; });
  expect(tl::load(ruler() + i, live, -1), expected, 0, at);
  tl::store(memory(filled(int16, {length}, -1), expected, at) + i, i, live);
}

TEST(Soundness, ARemainderWhoseSignsAreTestedAtRunTime) {
  constexpr int wide = 512;
  for (const auto& [first, divisor] : {std::pair(32, 48), {-32, 48}, {32, -48}, {INT32_MAX - 255, 48}}) {
    run(one_warp, [start = first, by = divisor] {
      const auto sixteens = [](int value) {
        const int count = value / 16;
        return given(scalar_of(int32, count)) * 16;
      };
      const auto wrapped = [&](int i) { return static_cast<int>(static_cast<unsigned>(start) + i) % by; };
      expect(tl::load(ruler() + (sixteens(start) + tl::arange(0, wide)) % sixteens(by)),
             generate(int16, {wide}, wrapped));
    });
  }
}

TEST(Soundness, DivisionAndRemainderOfNegativeRuns) {
  run(one_warp, [] {
    expect_offsets([](auto i, auto) { return (i - 32) % 16; });
    expect_offsets([](auto i, auto) { return (i - 64) / 32; });
    expect_offsets([](auto i, auto) { return (i - 64) / 32 * 16 + i % 8; });
    expect_offsets([](auto i, auto n) { return (i + n * 16) % 16; }, -3);
    expect_offsets([](auto i, auto n) { return i + (i + n * 16) / 16 * 16; }, -3);
    expect_offsets([](auto i, auto n) { return i % n; }, 22);
    expect_offsets([](auto i, auto n) { return i % (n * 4); }, -5);
    expect_offsets([](auto i, auto) { return (i + 3) / 4; });
    expect_offsets([](auto i, auto) { return (i + 4) % 16; });
    expect_offsets([](auto i, auto) { return i % 12 + i / 12 * 16; });
    expect_offsets([](auto i, auto n) { return n * 16 / 4 + i; }, 1);
    expect_offsets([](auto i, auto n) { return n * 16 % 12 + i; }, 1);
  });
}

TEST(Soundness, RunsThatAreReversedShiftedOrShuffled) {
  run(one_warp, [] {
    expect_offsets([](auto i, auto) { return length - 1 - i; });
    expect_offsets([](auto i, auto) { return -i; });
    expect_offsets([](auto i, auto) { return i + 1; });
    expect_offsets([](auto i, auto) { return i + i; });
    expect_offsets([](auto i, auto) { return i - i / 4; });
    expect_offsets([](auto i, auto n) { return i + n; }, 3);
    expect_offsets([](auto i, auto n) { return i * n; }, 2);
    expect_offsets([](auto i, auto) { return i ^ 2; });
    expect_offsets([](auto i, auto) { return i | 2; });
    expect_offsets([](auto i, auto) { return i & 0x7b; });
    expect_offsets([](auto i, auto) { return (i + 2) & 63; });
    expect_offsets([](auto i, auto) { return i >> 1; });
    expect_offsets([](auto i, auto) { return i + ((i - 6) >> 3 << 3); });
    expect_offsets([](auto i, auto n) { return i + (n * 16 >> 3); }, 1);
    expect_offsets([](auto i, auto) { return i + (i > 4) * 16; });
  });
}

TEST(Soundness, RunsThatAreClampedChosenOrNarrowed) {
  run(one_warp, [] {
    const Tensor i = tl::arange(0, length);
    const auto offsets_are = [](const Tensor& offset, int (*expected)(int), Location at = Location::current()) {
      expect(tl::load(ruler() + offset), generate(int16, {length}, expected), 0, at);
    };
    offsets_are(tl::minimum(i, 16), [](int j) { return std::min(j, 16); });
    offsets_are(tl::maximum(i, 16), [](int j) { return std::max(j, 16); });
    offsets_are(tl::abs(i - 32), [](int j) { return std::abs(j - 32); });
    offsets_are(tl::where(i % 3 == 0, i, i + 16), [](int j) { return j % 3 == 0 ? j : j + 16; });
    offsets_are(tl::where(i < 16, i, i + 1), [](int j) { return j < 16 ? j : j + 1; });
    offsets_are(tl::arange(3, 3 + length), [](int j) { return j + 3; });
    offsets_are((i + 4).to(int8), [](int j) { return +static_cast<std::int8_t>(j + 4); });
    offsets_are((i.to(uint8) + 4).to(int64), [](int j) { return (j + 4) % 256; });
    offsets_are(i.to(int1), [](int j) { return std::min(j, 1); });
    offsets_are(tl::ravel(tl::trans(tl::reshape(i, {16, 16}))), [](int j) { return j % 16 * 16 + j / 16; });
    offsets_are(tl::ravel(tl::arange(0, 64)(tl::all, tl::none) * 8 + tl::arange(0, 4)),
                [](int j) { return j / 4 * 8 + j % 4; });
  });
}

TEST(Soundness, MasksThatChangeWithinAVector) {
  run(one_warp, [] {
    expect_mask([](auto i, auto) { return i <= 16; });
    expect_mask([](auto i, auto) { return i > 32; });
    expect_mask([](auto i, auto) { return 16 < i; });
    expect_mask([](auto i, auto) { return 16 >= i; });
    expect_mask([](auto i, auto) { return i == 16; });
    expect_mask([](auto i, auto) { return i != 16; });
    expect_mask([](auto i, auto) { return i + 1 < 16; });
    expect_mask([](auto i, auto) { return 32 - i < 16; });
    expect_mask([](auto i, auto) { return (i - 64) / 16 == -1; });
    expect_mask([](auto i, auto) { return (i - 64) % 16 < 0; });
    expect_mask([](auto i, auto n) { return i < n; }, 21);
    expect_mask([](auto i, auto n) { return (i < 64) & (i >= n * 4); }, 3);
  });
}

TEST(Soundness, AlignmentThatALoopOrABranchLoses) {
  run(one_warp, [] {
    const Tensor i = tl::arange(0, length);
    const Tensor three = given(scalar_of(int32, 3));
    const auto line = [](int scale, int start) {
      return generate(int16, {length}, [=](int j) { return scale * j + start; });
    };
    Tensor moving = ruler() + i;
    Tensor spreading = i;
    Tensor by_pointer = tl::zeros({length}, int16);
    Tensor by_counter = by_pointer;
    Tensor by_offset = by_pointer;
    for (const Tensor& k : tl::range(16, 16 + three)) {
      by_pointer += tl::load(moving);
      by_counter += tl::load(ruler() + k + i);
      by_offset += tl::load(ruler() + spreading);
      moving += 1;
      spreading += i;
    }
    expect(by_pointer, line(3, 0 + 1 + 2));
    expect(by_counter, line(3, 16 + 17 + 18));
    expect(by_offset, line(1 + 2 + 3, 0));

    Tensor start = 16;
    TL_IF (three > 2) start = 5;
    expect(tl::load(ruler() + start + i), line(1, 5));
  });
}

TEST(Hints, TrueOnesChangeNoValue) {
  run(one_warp, [] {
    const Block runs = generate(int32, {length}, [](int i) { return i / 8 * 40 % 512 + i % 8; });
    const Block steps = generate(int32, {length}, [](int i) { return i / 4 % 3; });
    const Tensor i = tl::arange(0, length);
    const Tensor start = given(scalar_of(int32, 24));
    tl::assume(start > 0);
    tl::static_assert_(length % 8 == 0, "whole runs");

    const Block from_start = generate(int16, {length}, [](int j) { return 24 + j; });
    expect(tl::load(ruler() + tl::multiple_of(start, 8) + i), from_start);
    expect(tl::load(tl::multiple_of(ruler() + start, 16) + i), from_start);
    expect(tl::load(ruler() + tl::max_contiguous(tl::multiple_of(given(runs), 8), 8)), {int16, runs.values});
    expect(tl::load(ruler() + i, tl::max_constancy(given(steps), 4) != 0),
           generate(int16, {length}, [&](int j) { return steps[j] != 0 ? j : 0; }));

    const Tensor tile = tl::reshape(given(runs), {32, 8});
    expect(tl::load(ruler() + tl::max_contiguous(tl::multiple_of(tile, {1, 8}), {1, 8})),
           {int16, {32, 8}, runs.values});
  });
}

TEST(Hints, OnRowsThatAreClampedDoNotUndoTheClamp) {
  run(one_warp, [] {
    const Tensor i = tl::arange(0, 16);
    const Tensor rows = tl::max_contiguous(tl::multiple_of(tl::where(i < given(scalar_of(int32, 5)), i, 0), 16), 16);
    expect(tl::load(ruler() + rows(tl::all, tl::none) * 32 + tl::arange(0, 32)),
           generate(int16, {16, 32}, [](int j) { return j < 5 * 32 ? j : j % 32; }));
  });
}

TEST(Hints, OneAloneDoesNotImplyTheOthers) {
  run(one_warp, [] {
    const Block unaligned = generate(int32, {length}, [](int i) { return i / 8 * 9 + i % 8; });
    const Block spread = generate(int32, {length}, [](int i) { return i % 32 * 16; });
    expect(tl::load(ruler() + tl::max_contiguous(given(unaligned), 8)), {int16, unaligned.values});
    expect(tl::load(ruler() + tl::multiple_of(given(spread), 16)), {int16, spread.values});
  });
}

}  // namespace
}  // namespace tegula::test
