// C++ that a trace cannot follow is an error wherever it can be seen.
#include <stdexcept>

#include "tests/dsl/probe.h"

namespace tegula::test {
namespace {

Tensor flag() { return tl::program_id(0) == 0; }

TEST(Misuse, ANativeBreakOutOfATracedRegion) {
  EXPECT_TRUE(refused({"native `break`", "TL_WHILE"}, [] {
    for ([[maybe_unused]] const Tensor& i : tl::range(at_fault(4))) break;
  }));
  EXPECT_TRUE(refused({"native `break`"}, [] {
    TL_WHILE (at_fault(flag())) break;
    tl::debug_barrier();
  }));
  EXPECT_TRUE(refused({"native `break`"}, [] {
    for ([[maybe_unused]] const Tensor& i : tl::range(4)) {
      TL_IF (at_fault(flag())) break;
    }
  }));
}

TEST(Misuse, ABreakUnderAHostConditionWhichWouldLeaveOnlyTheTlIf) {
  EXPECT_TRUE(refused({"native `break`"}, [] {
    for (int i = 0; i < 4; ++i) {
      TL_IF (at_fault(i == 2)) break;
    }
  }));
}

TEST(Misuse, ANativeReturnOutOfATracedRegion) {
  EXPECT_TRUE(refused({"`return`", "tl::return_()"}, [] {
    TL_IF (at_fault(flag())) return;
  }));
  const auto sign = [](const Tensor& x) -> Tensor {
    TL_IF (at_fault(x < 0)) return -1;
    return 1;
  };
  EXPECT_TRUE(refused({"`return`", "assign a result in each arm"}, [&] { sign(tl::program_id(0)) + 1; }));
}

TEST(Misuse, AValueThatEscapesItsRegion) {
  EXPECT_TRUE(refused({"escaped the traced loop or branch"}, [] {
    std::vector<Tensor> kept;
    for (const Tensor& i : tl::range(4)) kept.push_back(i);
    at_fault(kept[0]) + 1;
  }));
  EXPECT_TRUE(refused({"escaped the traced loop or branch"}, [] {
    std::optional<Tensor> kept;
    TL_IF (flag()) {
      kept = tl::program_id(1);
    } else {
      at_fault(*kept) + 1;
    }
  }));
}

TEST(Misuse, AValueThatEscapesItsTrace) {
  Tensor kept;
  trace([&] { kept = tl::program_id(0); });
  EXPECT_TRUE(refused({"another trace"}, [&] { at_fault(kept) + 1; }));
  EXPECT_TRUE(fails_at_fault([&] { at_fault(kept) + 1; }, {"only inside a kernel"}));
  EXPECT_TRUE(fails_at_fault([] { tl::arange(0, at_fault(4)); }, {"only inside a kernel"}));
}

TEST(Misuse, AVectorThatRegrowsInALoop) {
  EXPECT_TRUE(refused({"vector of Tensors regrows"}, [] {
    std::vector<Tensor> sums(1, 0);
    for (const Tensor& i : tl::range(at_fault(4))) {
      sums[0] += i;
      sums.resize(sums.capacity() + 1);
    }
  }));
}

TEST(Misuse, AReadOfAnUnsetTensor) {
  EXPECT_TRUE(refused({"unset", "before anything is assigned"}, [] {
    const Tensor x;
    at_fault(x) + 1;
  }));
  EXPECT_TRUE(refused({"unset", "only one arm"}, [] {
    Tensor x;
    TL_IF (flag()) x = 1;
    at_fault(x).to(int64);
  }));
  EXPECT_TRUE(refused({"unset", "inside a traced loop"}, [] {
    Tensor last;
    for (const Tensor& i : tl::range(4)) last = i;
    at_fault(last) + 1;
  }));
  EXPECT_TRUE(refused({"unset"}, [] {
    Tensor total;
    for (const Tensor& i : tl::range(4)) total += at_fault(i);
  }));
}

TEST(Misuse, AReadOfNone) {
  EXPECT_TRUE(refused({"is None", "tl::none"}, [] {
    const Tensor bias = tl::none;
    tl::load(at_fault(bias));
  }));
}

TEST(Misuse, ACarriedVariableThatChangesTypeOrShape) {
  EXPECT_TRUE(refused({"int32 before this loop", "fp32 at the end"}, [] {
    Tensor total = 0;
    for (const Tensor& i : tl::range(at_fault(4))) total += i * 0.5;
  }));
  EXPECT_TRUE(refused({"before this loop", "[8]"}, [] {
    Tensor total = 0;
    TL_WHILE (at_fault(flag())) total += tl::arange(0, 8);
  }));
}

TEST(Misuse, ArmsThatDisagreeOnAType) {
  EXPECT_TRUE(refused({"int32", "int64", "arm"}, [] {
    Tensor x = 0;
    TL_IF (at_fault(flag())) x = x.to(int64);
  }));
}

TEST(Misuse, AConditionOrABoundThatIsABlock) {
  EXPECT_TRUE(refused({"TL_IF", "scalar", "[4]", "tl::where"}, [] {
    TL_IF (at_fault(tl::arange(0, 4) > 1)) tl::return_();
  }));
  EXPECT_TRUE(refused({"TL_WHILE", "scalar", "[4]"}, [] {
    TL_WHILE (at_fault(tl::arange(0, 4) > 1)) tl::debug_barrier();
  }));
  EXPECT_TRUE(refused({"range", "scalar integers", "[4]"}, [] { tl::range(at_fault(tl::arange(0, 4))); }));
  EXPECT_TRUE(refused({"range", "scalar integers", "fp32"}, [] { tl::range(at_fault(2.5)); }));
  EXPECT_TRUE(refused({"step is zero"}, [] { tl::range(0, 4, at_fault(0)); }));
}

TEST(Misuse, ACombiningFunctionThatDoesMoreThanCombine) {
  const auto widens = [](const Tensor& a, const Tensor& b) { return (a + b).to(int64); };
  EXPECT_TRUE(refused({"takes int32 but gives int64"}, [&] { tl::reduce(at_fault(offsets({4})), 0, widens); }));

  const auto drops_one = [](const Tensor& a, const Tensor&, const Tensor& b, const Tensor&) { return a + b; };
  EXPECT_TRUE(refused({"must give 2 results, but gives 1"}, [&] {
    const Tensor x = offsets({4});
    tl::associative_scan({x, x}, at_fault(0), drops_one);
  }));

  EXPECT_TRUE(refused({"only compute on scalars", "store"}, [] {
    const Tensor p = input({int32, {0}});
    tl::reduce(offsets({4}), 0, [&](const Tensor& a, const Tensor& b) {
      tl::store(at_fault(p), a);
      return b;
    });
  }));

  EXPECT_TRUE(refused({"assigns to an outer Tensor"}, [] {
    Tensor calls = 0;
    const auto counts = [&](const Tensor& a, const Tensor& b) { return a + b + (calls += 1); };
    tl::reduce(at_fault(offsets({4})), 0, counts);
  }));
}

TEST(Misuse, AnErrorInsideARegionIsNotHiddenByLeavingIt) {
  EXPECT_TRUE(refused({"power of two"}, [] {
    TL_WHILE (flag()) {
      TL_IF (flag()) tl::arange(0, at_fault(3));
    }
  }));
}

TEST(Misuse, TheUsersOwnExceptionPassesThroughAndTracingStillWorks) {
  const auto throws = [] {
    TL_IF (flag()) throw std::out_of_range("the user's");
  };
  EXPECT_THROW(trace(throws), std::out_of_range);
  run([] { expect(tl::arange(0, 2), {int32, {0, 1}}); });
}

}  // namespace
}  // namespace tegula::test
