// Where two features of the language meet.
#include "tests/dsl/probe.h"

namespace tegula::test {
namespace {

TEST(Corners, AWhileConditionMayAssignToVariables) {
  run([] {
    const Tensor n = given(scalar_of(int32, 3));
    Tensor a = 10;
    Tensor b = 20;
    Tensor i = 0;
    const auto cross = [&] { return std::tie(a, b) = std::tuple(b + 1, a + 1), i < n; };
    TL_WHILE (cross()) std::tie(a, b, i) = std::tuple(Tensor(i), i + 100, i + 1);
    expect(a, scalar_of(int32, 103));
    expect(b, scalar_of(int32, 3));
  });
}

TEST(Corners, ACombiningFunctionMayAskAboutTheGrid) {
  run([] {
    const auto plus_programs = [](const Tensor& a, const Tensor& b) { return a + b + tl::num_programs(0); };
    expect(tl::reduce(tl::arange(0, 8), 0, plus_programs), scalar_of(int32, 28 + 7));
  });
}

TEST(Corners, AScanMayTakeItsLanesOutOfOrder) {
  run([] {
    const Block a = random_block(int32, {4, 16, 2}, 0, 99);
    const auto shuffled = [&](int i) { return a[i / 32 * 32 + i % 2 * 16 + i % 32 / 2]; };
    const Tensor x = tl::reshape(tl::trans(tl::reshape(given(a), {4, 2, 16})), {4, 32});
    Value total = 0;
    const Block sums = generate(int32, {4, 32}, [&](int i) { return total = (i % 32 == 0 ? 0 : total) + shuffled(i); });
    expect(tl::cumsum(x, 1), sums);
  });
}

// See `opaque` in the prelude.
TEST(Corners, AnExtremeOfNegatedIntegersKeepsTheirSigns) {
  run([] {
    const Block a = random_block(int32, {128, 4}, 1, 999);
    const Block highest = generate(int32, {128}, [&](int i) {
      return -std::min({a[4 * i], a[4 * i + 1], a[4 * i + 2], a[4 * i + 3]});
    });
    const auto larger = [](const Tensor& p, const Tensor& q) { return tl::where(p > q, p, q); };
    expect(tl::max(-given(a), 1), highest);
    expect(tl::reduce(-given(a), 1, larger), highest);
    expect(tl::reduce(given(a) * -1, 1, larger), highest);
  });
}

TEST(Corners, NegatingTheLeastNarrowIntegerWraps) {
  for (const DType type : {int8, int16}) {
    run([&] {
      const Tensor x = given({type, {least(type), 5}});
      for (const Tensor& negated : {-x, x * -1}) {
        expect(negated.to(int16).to(int32), {int32, {least(type), -5}});
        expect(negated.to(int16) >> 1, {int16, {least(type) / 2, -3}});
      }
      expect(tl::abs(x).to(int32), {int32, {least(type), 5}});
    });
  }
}

TEST(Corners, MultipleOfSpeaksOfRunsThatWereWidened) {
  run([] {
    const Tensor i = tl::arange(0, 32);
    const Tensor rows = tl::multiple_of((given(scalar_of(int32, 0)) + i).to(int64), 16);
    const Tensor below =
        output(generate(int32, {32, 32}, [](int at) { return at % 32 < at / 32; })) + offsets({32, 32});
    tl::store(below, 0);
    tl::store(below, 1, i < rows(tl::all, tl::none));
  });
}

TEST(Corners, NoneCannotBecomeAValueInALoop) {
  EXPECT_TRUE(refused({"None before this loop"}, [] {
    Tensor total = tl::none;
    for (const Tensor& i : tl::range(at_fault(4))) total = total == tl::none ? i : total + i;
  }));
}

TEST(Corners, ALiteralHasItsOwnTypeInAFunction) {
  trace([] {
    const Tensor half = tl::zeros({}, float16);
    EXPECT_EQ(tl::fma(half, 2.0, half).dtype(), float32);
    EXPECT_EQ(tl::umulhi(tl::program_id(0), 0xD2511F53).dtype(), uint32);
  });
}

TEST(Corners, TwoHostNumbersGiveAHostNumber) {
  static_assert(tl::minimum(128, 64) == 64 && tl::maximum(1, 2.5) == 2.5 && tl::cdiv(-7, 2) == -3);
  EXPECT_EQ(tl::pow(3, 39), 4052555153018976267);
  EXPECT_THROW(tl::pow(2, 63), Error);
}

}  // namespace
}  // namespace tegula::test
