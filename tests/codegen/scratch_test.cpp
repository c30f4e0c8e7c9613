// What scratch memory, elements that go their own way, and reductions within a warp cost.
#include "tests/codegen/traced.h"

namespace tegula::test {
namespace {

using ir::Opcode;

Tensor all_of(const Tensor& p) { return p + tl::arange(0, 512); }

TEST(ScratchBarriers, SeparateOnlyWhatMustBe) {
  const auto counting = [](bool reads) {
    return barriers([&](auto p, auto q, auto n) {
      const Tensor table = tl::scratch({512}, int32);
      tl::store(all_of(table), 0);
      for (auto step : tl::range(n)) {
        const Tensor old = tl::atomic_add(table + tl::load(all_of(p + step * 512)), 1);
        tl::atomic_add(table, 1);
        if (reads) tl::store(all_of(q + step * 512), old);
      }
      tl::store(all_of(q), tl::load(all_of(table)));
    });
  };
  EXPECT_EQ(counting(false), 2);
  EXPECT_EQ(counting(true), 3);  // before each atomic, and before the last load
  EXPECT_EQ(barriers([](auto p, auto q, auto) {
              const Tensor table = tl::scratch({512}, int32);
              tl::store(all_of(table), tl::load(all_of(p)));
              tl::store(all_of(q), tl::load(all_of(table)));
            }),
            0);
}

TEST(ScratchMemory, IsReusedAfterItsLastAccessAndDroppedIfItHasNone) {
  const codegen::Lowered code = lowered([](auto p, auto q, auto n) {
    tl::scratch({9999}, float32);
    for (int part = 0; part < 2; ++part) {
      const Tensor table = tl::scratch({512}, float32);
      tl::store(all_of(table), tl::load(all_of(p)));
      tl::store(q + part, tl::load(table + n));
    }
  });
  EXPECT_EQ(code.shared_bytes, 512 * 4);
}

TEST(ScratchMemory, TakesNoRoomBeforeItsFirstAccessUnlessALoopComesBack) {
  const auto bytes = [](bool in_loop) {
    const auto body = [&](auto p, auto q, auto n) {
      const Tensor tables[] = {tl::scratch({512}, float32), tl::scratch({512}, float32)};
      const auto use_each = [&] {
        for (const Tensor& table : tables) {
          tl::store(all_of(table), tl::load(all_of(p)));
          tl::atomic_add(q, tl::load(table + n));
        }
      };
      if (!in_loop) return use_each();
      for ([[maybe_unused]] auto step : tl::range(n)) use_each();
    };
    return lowered(body).shared_bytes;
  };
  EXPECT_EQ(bytes(false), 512 * 4);
  EXPECT_EQ(bytes(true), 2 * 512 * 4);
}

TEST(Elements, LoopWithNoBarrierOrShuffle) {
  for (const int size : {8, 512}) {
    const auto climb = [&](auto p, auto, auto) {
      const auto function = [&](Tensor at) {
        TL_WHILE (at > 0) {
          tl::store(p + at, tl::load(p + at - 1));
          at = tl::atomic_min(p + at, at / 2);
        }
      };
      tl::map_elementwise(function, tl::arange(0, size));
    };
    const codegen::Lowered code = lowered(climb, int32);
    EXPECT_EQ(count(code, Opcode::barrier) + count(code, Opcode::shuffle) + code.shared_bytes, 0);
    EXPECT_EQ(count(code, Opcode::loop), 1);
  }
}

TEST(WithinAWarp, IntegersTakeReduxAndFlagsTakeVotesAndBallots) {
  const auto uses_only = [](Opcode wanted, int columns, const std::function<Tensor(Tensor)>& function) {
    const codegen::Lowered code = lowered(
        [&](auto p, auto q, auto) {
          const Tensor places = tile(128 / columns, columns, columns);
          tl::store(q + places, function(tl::load(p + places)));
        },
        int32);
    return count(code, wanted) > 0 && count(code, Opcode::shuffle) + count(code, Opcode::shuffle_xor) == 0;
  };
  constexpr tl::ReduceOptions kept{.keep_dims = true};
  EXPECT_TRUE(uses_only(Opcode::redux, 32, [&](auto x) { return tl::sum(x, 1, {.keep_dims = true}); }));
  EXPECT_TRUE(uses_only(Opcode::redux, 32, [&](auto x) { return tl::min(x, 1, kept); }));
  EXPECT_TRUE(uses_only(Opcode::any_lane, 32, [&](auto x) { return tl::max(x > 0, 1, kept); }));
  EXPECT_TRUE(uses_only(Opcode::ballot, 8, [&](auto x) { return tl::reduce_or(x > 0, 1, kept); }));
  EXPECT_TRUE(uses_only(Opcode::ballot, 8, [&](auto x) { return tl::sum(x > 0, 1, {.keep_dims = true}); }));
  EXPECT_TRUE(uses_only(Opcode::ballot, 32, [&](auto x) { return tl::cumsum(tl::where(x > 0, 1, 0), 1); }));
  EXPECT_TRUE(uses_only(Opcode::ballot, 32, [&](auto x) {
    std::pair flags(tl::where(x > 0, 1, 0), tl::where(x > 1, 1, 0));
    for (int k = 2; k < 60; ++k) {  // 2^58 paths
      flags = {tl::where(x == k, flags.first, flags.second), tl::where(x == k, flags.second, flags.first)};
    }
    return tl::cumsum(flags.first, 1);
  }));
  EXPECT_FALSE(uses_only(Opcode::ballot, 32, [&](auto x) { return tl::cumsum(x, 1); }));
}

}  // namespace
}  // namespace tegula::test
