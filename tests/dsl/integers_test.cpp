#include <algorithm>
#include <climits>

#include "tests/dsl/probe.h"

namespace tegula::test {
namespace {

std::vector<Value> edges_of(DType dtype) {
  const Value low = least(dtype);
  const Value high = most(dtype);
  return {0, 1, 2, 3, 7, 100, -1, -2, -7, -100, low, low + 1, high, high - 1, high / 2, high / 3};
}

class Integers : public testing::TestWithParam<DType> {};

INSTANTIATE_TEST_SUITE_P(, Integers, testing::ValuesIn(integer_types), testing::PrintToStringParamName());

TEST_P(Integers, OperatorsWrapAndTruncate) {
  run([type = GetParam()] {
    const auto pairs = all_pairs(type, edges_of(type));
    const auto exact = [&](Wide (*f)(Wide, Wide)) { return each_integer(type, pairs[0], pairs[1], f); };
    const Tensor x = given(pairs[0]);
    const Tensor y = given(pairs[1]);
    expect(x + y, exact([](Wide a, Wide b) { return a + b; }));
    expect(x - y, exact([](Wide a, Wide b) { return a - b; }));
    expect(x * y, exact([](Wide a, Wide b) -> Wide { return static_cast<__uint128_t>(a) * b; }));
    expect(x & y, exact([](Wide a, Wide b) { return a & b; }));
    expect(x | y, exact([](Wide a, Wide b) { return a | b; }));
    expect(x ^ y, exact([](Wide a, Wide b) { return a ^ b; }));
    expect(-x, exact([](Wide a, Wide) { return -a; }));
    expect(~x, exact([](Wide a, Wide) { return ~a; }));
    expect(tl::abs(x), exact([](Wide a, Wide) { return std::max(a, -a); }));
    expect(tl::minimum(x, y), exact([](Wide a, Wide b) { return std::min(a, b); }));
    expect(tl::maximum(x, y), exact([](Wide a, Wide b) { return std::max(a, b); }));

    // Every pair is divided, by zero too, and the least value by -1.
    expect(tl::where(y != 0, x / y, 0), exact([](Wide a, Wide b) { return b ? a / b : 0; }));
    expect(tl::where(y != 0, x % y, 0), exact([](Wide a, Wide b) { return b ? a % b : 0; }));
    expect(x / 4, exact([](Wide a, Wide) { return a / 4; }));
    expect(x % 4, exact([](Wide a, Wide) { return a % 4; }));
    expect(x / 7, exact([](Wide a, Wide) { return a / 7; }));
    expect(x % 7, exact([](Wide a, Wide) { return a % 7; }));
  });
}

TEST_P(Integers, ComparisonsAndShiftsFollowTheSign) {
  run([type = GetParam()] {
    const auto [a, b] = all_pairs(type, edges_of(type));
    const Tensor x = given(a);
    const Tensor y = given(b);
    expect_comparisons(x, y, a, b);
    expect(x + 1 > x, each(int1, a, [&](Value p) { return p != most(type); }));

    // The shifts that are negative or too wide run too.
    const int width = type.primitive_bitwidth();
    const Tensor fits = (y >= 0) & (y < width);
    const auto left = [&](Wide p, Wide q) { return q >= 0 && q < width ? p << q : 0; };
    const auto right = [&](Wide p, Wide q) { return q >= 0 && q < width ? p >> q : 0; };
    expect(tl::where(fits, x << y, 0), each_integer(type, a, b, left));
    expect(tl::where(fits, x >> y, 0), each_integer(type, a, b, right));
    expect(x << (width - 1), each_integer(type, a, filled(type, a.shape, width - 1), left));
    expect((x + x) >> 1, each_integer(type, each(type, a, a, std::plus()), filled(type, a.shape, 1), right));
  });
}

TEST(IntegerRules, MixedTypesConvertBeforeTheyMeet) {
  run([] {
    const Tensor narrow = given({int8, {-1, 100}});
    expect(narrow + given({int16, {1000, 1000}}), {int16, {999, 1100}});
    expect(narrow + given({uint8, {0, 200}}), {uint8, {255, 44}});
    expect(narrow * given({uint32, {1, 2}}), {uint32, {UINT_MAX, 200}});
    expect(narrow < given({uint32, {1, 200}}), {int1, {0, 1}});
    expect(given({uint8, {255, 1}}) > given({int16, {-1, 2}}), {int1, {1, 0}});
    expect(given({uint32, {UINT_MAX, 1}}) + given({int64, {1, -2}}), {int64, {1L << 32, -1}});
    expect(given({int32, {-16, 16}}) >> given({uint32, {2, 2}}), {uint32, {-4, 4}});
    expect(given({uint32, {-16, 16}}) >> given({int32, {2, 2}}), {uint32, {0x3ffffffc, 4}});
  });
}

TEST(IntegerRules, BooleansAreOneBitWide) {
  run([] {
    const Tensor p = given({int1, {0, 0, 1, 1}});
    const Tensor q = given({int1, {0, 1, 0, 1}});
    expect(p & q, {int1, {0, 0, 0, 1}});
    expect(p | q, {int1, {0, 1, 1, 1}});
    expect(p ^ q, {int1, {0, 1, 1, 0}});
    expect(p && q, {int1, {0, 0, 0, 1}});
    expect(p || q, {int1, {0, 1, 1, 1}});
    expect(~p, {int1, {1, 1, 0, 0}});
    expect(!p, {int1, {1, 1, 0, 0}});
    expect(p + q, {int1, {0, 1, 1, 0}});
    expect(p - q, {int1, {0, 1, 1, 0}});
    expect(p * q, {int1, {0, 0, 0, 1}});
    expect(p < q, {int1, {0, 1, 0, 0}});
    expect(p == q, {int1, {1, 0, 0, 1}});
    expect(tl::maximum(p, q), {int1, {0, 1, 1, 1}});
    expect(p + 1, {int32, {1, 1, 2, 2}});
  });
}

TEST(IntegerRules, LogicalOperatorsAndWhereTestForZero) {
  run([] {
    const Tensor x = given({int32, {0, 2, 256, -4}});
    const Tensor y = given({int32, {1, 1, 0, 2}});
    expect(x && y, {int1, {0, 1, 0, 1}});
    expect(x || false, {int1, {0, 1, 1, 1}});
    expect(!x, {int1, {1, 0, 0, 0}});
    expect(tl::where(x, y, 9), {int32, {9, 1, 0, 2}});
  });
}

TEST(IntegerRules, CompoundAssignmentsApplyTheirOperator) {
  run([] {
    Tensor x = given({int32, {10, -10}});
    expect(x += 5, {int32, {15, -5}});
    expect(x -= 2, {int32, {13, -7}});
    expect(x *= 9, {int32, {117, -63}});
    expect(x /= 2, {int32, {58, -31}});
    expect(x %= 20, {int32, {18, -11}});
    expect(x <<= 2, {int32, {72, -44}});
    expect(x >>= 3, {int32, {9, -6}});
    expect(x &= 14, {int32, {8, 10}});
    expect(x |= 3, {int32, {11, 11}});
    expect(x ^= 6, {int32, {13, 13}});
  });
}

TEST(IntegerRules, UmulhiGivesTheHighHalfOfTheUnsignedProduct) {
  run([] {
    expect(tl::umulhi(given({uint32, {-1, 1 << 20}}), given({uint32, {-1, 1 << 20}})), {uint32, {-2, 256}});
    expect(tl::umulhi(given({int32, {-1, 5}}), given({int32, {2, 5}})), {int32, {1, 0}});
    expect(tl::umulhi(given({uint64, {-1, 1L << 40}}), given({uint64, {-1, 1L << 40}})), {uint64, {-2, 65536}});
  });
}

static_assert(tl::cdiv(7, 2) == 4 && tl::cdiv(8, 2) == 4 && tl::cdiv(0, 5) == 0);
static_assert(tl::cdiv(-8, 2) == -4, "on the host the division floors");

TEST(IntegerRules, CdivTruncatesAtRunTime) {
  run([] { expect(tl::cdiv(given({int32, {7, 8, 0, -8}}), 2), {int32, {4, 4, 0, -3}}); });
}

TEST(IntegerRules, ConstantDivisorsAndShiftsNeverTrap) {
  run([] {
    const Tensor x = given({int32, {5, INT_MIN}});
    const Tensor never = x == 0;
    const Tensor zero = 0;
    expect(tl::where(never, x / zero + x % zero + 1 / zero, 1), {int32, {1, 1}});
    expect(tl::where(never, (x << 32) + (x >> 99) + (x << -1), 1), {int32, {1, 1}});
    expect(x / -1, {int32, {-5, INT_MIN}});
    expect(x % -1, {int32, {0, 0}});
  });
}

TEST(IntegerRules, AProductWrapsBeforeItIsWidenedOrCompared) {
  run([] {
    const Tensor i = tl::arange(2046, 2050);
    const Tensor stride = given(scalar_of(int32, 1 << 20));
    expect((i * stride).to(int64), {int64, {2046L << 20, 2047L << 20, -(2048L << 20), -(2047L << 20)}});
    expect(i * stride + stride > i * stride, {int1, {1, 0, 1, 1}});
    expect(i * (1 << 20) / (1 << 20), {int32, {2046, 2047, -2048, -2047}});
  });
}

TEST(DivisionInALoop, IsExactForEveryUnsignedDivisor) {
  const std::vector<Value> values = {1,     2,     3,     6,          7,          255,        641,        45007,
                                     65535, 65536, 65537, 2147483647, 2147483648, 2147483649, 4294967294, 4294967295};
  const auto count = static_cast<int>(values.size());
  const auto table = [&](Wide (*function)(Wide, Wide)) {
    return generate(uint32, {count, count}, [&](int i) {
      return static_cast<Value>(function(static_cast<Wide>(values[i % count]), static_cast<Wide>(values[i / count])));
    });
  };
  run({.grid = count}, [&] {
    const Tensor all = input({uint32, values}), divisor = tl::load(all + tl::program_id(0));
    const Tensor quotients = output(table([](Wide n, Wide d) { return n / d; })) + tl::program_id(0) * count;
    const Tensor rests = output(table([](Wide n, Wide d) { return n % d; })) + tl::program_id(0) * count;
    for (auto outer : tl::range(0, count, 8)) {
      for (auto first : tl::range(outer, outer + 8, 4)) {
        const Tensor at = first + tl::arange(0, 4), numbers = tl::load(all + at);
        tl::store(quotients + at, numbers / divisor);
        tl::store(rests + at, numbers % divisor);
      }
    }
  });
}

}  // namespace
}  // namespace tegula::test
