#include "dsl/ir/identity.h"

#include <set>

#include "dsl/support/digest.h"
#include "tests/codegen/traced.h"

namespace tegula::test {
namespace {

std::string identity_of(const Body& body, DType element = float32) { return ir::identity(traced(body, element)); }

TEST(Identity, IgnoresLinesUnusedValuesAndTheOrderOfOperands) {
  const Body one = [](Tensor p, Tensor q, Tensor n) {
    const auto a = tl::sum(tl::load(p + tl::arange(0, 8)));
    const auto b = tl::load(q + n);
    tl::store(p, a - b);
  };
  const Body other = [](Tensor p, Tensor q, Tensor n) {
    [[maybe_unused]] const auto unused = n * 3;
    const auto b = tl::load(q + n);
    const auto a = tl::sum(tl::load(p + tl::arange(0, 8)));
    tl::store(p, a - b);
  };
  EXPECT_EQ(identity_of(one), identity_of(other));
  EXPECT_NE(identity_of(one), identity_of(one, float16));
}

Body loop_to(int stages, bool swapped) {
  return [=](Tensor p, Tensor, Tensor n) {
    Tensor a = 1, b = 1;
    for (auto i : tl::range(0, n, 1, {.num_stages = stages})) {
      a += swapped ? b : i;
      b += swapped ? i : a;
    }
    tl::store(p, a * b);
  };
}

Body branch(bool in_first_arm) {
  return [=](Tensor p, Tensor, Tensor n) {
    TL_IF (n > 0) {
      if (in_first_arm) tl::store(p, 1);
    } else {
      if (!in_first_arm) tl::store(p, 1);
    }
  };
}

Body load_around_store(bool before) {
  return [=](Tensor p, Tensor q, Tensor) {
    const auto early = tl::load(p);
    tl::store(p, 1);
    tl::store(q, before ? early : tl::load(p));
  };
}

std::vector<Body> different_bodies() {
  return {
      [](Tensor p, Tensor, Tensor n) { tl::store(p, n - 1); },
      [](Tensor p, Tensor, Tensor n) { tl::store(p, 1 - n); },
      [](Tensor p, Tensor, Tensor n) { tl::store(p, n - 2); },
      [](Tensor, Tensor q, Tensor n) { tl::store(q, n - 1); },
      [](Tensor p, Tensor, Tensor) { tl::store(p, 0.0); },
      [](Tensor p, Tensor, Tensor n) { tl::store(p, tl::load(p + n)); },
      [](Tensor p, Tensor, Tensor n) { tl::store(p, tl::load(p + n, tl::none, tl::none, {.volatile_ = true})); },
      [](Tensor p, Tensor, Tensor) { tl::atomic_add(p, 1); },
      [](Tensor p, Tensor, Tensor) { tl::atomic_add(p, 1, tl::none, {.sem = "relaxed"}); },
      [](Tensor p, Tensor, Tensor) { tl::store(p, tl::sum(tl::arange(0, 8))); },
      [](Tensor p, Tensor, Tensor) { tl::store(p, tl::max(tl::arange(0, 8))); },
      [](Tensor p, Tensor, Tensor) { tl::store(p, tl::max(tl::arange(0, 16))); },
      [](Tensor, Tensor, Tensor n) { tl::device_print("a", {n}); },
      [](Tensor, Tensor, Tensor n) { tl::device_print("b", {n}); },
      [](Tensor p, Tensor q, Tensor n) {
        const auto a = tl::load(p + tile(16, 16, n));
        tl::store(q + tile(16, 16, n), tl::exp(tl::dot(a, tl::trans(a))));
      },
      loop_to(2, false),
      loop_to(3, false),
      loop_to(2, true),
      branch(true),
      branch(false),
      load_around_store(true),
      load_around_store(false),
  };
}

TEST(Identity, TellsApartAllThatComputesOtherwise) {
  std::set<std::string> identities;
  for (const Body& body : different_bodies()) EXPECT_TRUE(identities.insert(identity_of(body)).second);
}

// Users' bundles and tuning results hold identities. A change that alters these makes their kernels miss.
TEST(Identity, StaysAsItIsStored) {
  EXPECT_EQ(digest({joined(different_bodies(), [](const Body& body) { return identity_of(body); })}),
            "401d0f1923cafbeabab94429fe0d3b2e");
}

}  // namespace
}  // namespace tegula::test
