// That the passes do no more work than they must. The tests in dsl/ show that they do enough.
#include "codegen/cuda/registers.h"
#include "tests/codegen/traced.h"

namespace tegula::test {
namespace {

using ir::Opcode;

TEST(Layouts, ElementwiseWorkAndBroadcastsMoveNothingBetweenThreads) {
  const codegen::Lowered code = lowered([](const Tensor& p, const Tensor& q, const Tensor& n) {
    const Tensor by_row = tl::load(p + tl::arange(0, 32))(tl::all, tl::none);
    const Tensor by_column = tl::load(p + tl::arange(0, 64));
    tl::store(q + tile(32, 64, n), tl::load(p + tile(32, 64, n)) * by_row + by_column);
  });
  EXPECT_EQ(code.shared_bytes + count(code, Opcode::shuffle) + count(code, Opcode::barrier), 0);
}

void transpose(int side, const Tensor& p, const Tensor& q) {
  tl::store(q + tile(side, side, side), tl::trans(tl::load(p + tile(side, side, side))));
}

TEST(Layouts, ATransposePassesThroughSharedMemoryOnce) {
  const codegen::Lowered code = lowered([](auto p, auto q, auto) { transpose(64, p, q); });
  EXPECT_EQ(code.shared_bytes, 64 * 64 * 4);
  EXPECT_EQ(count(code, Opcode::barrier), 1);
}

TEST(Layouts, ALargeConversionGoesInParts) {
  EXPECT_LE(lowered([](auto p, auto q, auto) { transpose(256, p, q); }).shared_bytes, 64 << 10);
}

TEST(Copiers, AreLeftOutWhereTheyCouldNotBeLaunched) {
  const auto copiers = [](int depth, codegen::Options options) {
    const auto body = [&](const Tensor& p, const Tensor& q, const Tensor& n) {
      Tensor sums = tl::zeros({128, 128}, float32);
      for (auto i : tl::range(n))
        sums += tl::dot(tl::load(p + i + tile(128, depth, n)), tl::load(p + i + tile(depth, 128, n)));
      tl::store(q + tile(128, 128, n), sums);
    };
    options.specializations.resize(3, codegen::Specialization::none);
    options.copy_warps = 4;
    return codegen::lower(traced(body, float16), options).copiers;
  };
  EXPECT_EQ(copiers(32, {.warps = 8}), 128);
  EXPECT_EQ(copiers(128, {.warps = 8}), 0) << "the tiles would pass through more registers than a thread can have";
  EXPECT_EQ(copiers(16, {.warps = 32}), 0);
  EXPECT_EQ(copiers(32, {.warps = 8, .sliced_grid = true}), 0);
}

TEST(Divisions, ByWhatALoopDoesNotChangeBecomeProducts) {
  const auto products = [](bool changes) {
    const auto body = [&](const Tensor& p, const Tensor&, const Tensor& n) {
      const Tensor fixed = n.to(uint32);
      for (auto i : tl::range(n)) {
        const Tensor at = p + i * 1024 + tl::arange(0, 1024);
        TL_IF (i != 3) {
          tl::store(at, tl::load(at) % (changes ? fixed + i.to(uint32) : fixed));
        }
      }
    };
    return count(lowered(body, uint32), Opcode::umulhi);
  };
  EXPECT_EQ(products(false), 1);
  EXPECT_EQ(products(true), 0);
}

/// The widths of the operations with this opcode.
std::vector<int> widths(const codegen::Lowered& code, Opcode opcode) {
  std::vector<int> found;
  ir::walk(code.function.body, [&](const ir::Op& op) {
    if (op.opcode == opcode) found.push_back(op.access.width);
  });
  return found;
}

TEST(Layouts, AnAccessInALoopOutweighsThoseAroundIt) {
  const codegen::Lowered code = lowered([](const Tensor& p, const Tensor& q, const Tensor& n) {
    const Tensor by_rows = tile(64, 64, 64), by_columns = tl::trans(by_rows);
    Tensor sum = tl::load(p + by_columns) + tl::load(q + by_columns);
    for (auto step : tl::range(0, n)) sum += tl::load(p + step * 4096 + by_rows);
    tl::store(q + by_columns, sum);
  });
  ir::walk(code.function.body, [&](const ir::Op& op) {
    if (!op.is_loop()) return;
    ir::walk(op.regions[0], [](const ir::Op& inner) { EXPECT_NE(inner.opcode, Opcode::barrier); });
  });
  EXPECT_GT(count(code, Opcode::barrier), 0);
}

TEST(Atomics, ASumOfFloatsIsAVectorIfNothingReadsItsResult) {
  const Body drops = [](auto p, auto, auto) { tl::atomic_add(p + tl::arange(0, 1024), 1); };
  const Body reads = [](auto p, auto q, auto) { tl::store(q, tl::sum(tl::atomic_add(p + tl::arange(0, 1024), 1))); };
  const Body strides = [](auto p, auto, auto) { tl::atomic_add(p + 2 * tl::arange(0, 1024), 1); };
  EXPECT_EQ(widths(lowered(drops), Opcode::atomic_add), std::vector{4});
  EXPECT_EQ(widths(lowered(drops, bfloat16), Opcode::atomic_add), std::vector{8});
  EXPECT_EQ(widths(lowered(drops, int32), Opcode::atomic_add), std::vector{1});
  EXPECT_EQ(widths(lowered(reads), Opcode::atomic_add), std::vector{1});
  EXPECT_EQ(widths(lowered(strides), Opcode::atomic_add), std::vector{1});
  const std::vector aligned(3, codegen::Specialization::multiple_of_16);
  const codegen::Lowered older = codegen::lower(traced(drops), {.specializations = aligned, .architecture = 89});
  EXPECT_EQ(widths(older, Opcode::atomic_add), std::vector{1});
}

TEST(Reductions, FlagsAreCombinedByVotes) {
  const auto any_positive = [](int rows, int columns) {
    return lowered([=](auto p, auto q, auto n) {
      const Tensor found = tl::reduce_or(tl::load(p + tile(rows, columns, n)) > 0, 1, {.keep_dims = true});
      tl::store(q + tile(rows, columns, n), found);
    });
  };
  EXPECT_EQ(count(any_positive(1, 4096), Opcode::any_thread), 1);
  EXPECT_EQ(any_positive(1, 4096).shared_bytes + count(any_positive(1, 4096), Opcode::shuffle_xor), 0);
  EXPECT_EQ(count(any_positive(32, 128), Opcode::any_lane), 1);
}

TEST(Simplify, TakesABranchOnConstants) {
  const auto code = lowered([](auto p, auto q, auto) {
    const Tensor length = 96;
    TL_IF (tl::cdiv(length, 32) % 2 == 1) {
      tl::store(q, 1);
    } else {
      tl::store(q, tl::load(p));
    }
  });
  EXPECT_EQ(count(code, Opcode::if_) + count(code, Opcode::load), 0);
  EXPECT_EQ(count(code, Opcode::store), 1);
}

TEST(Registers, AreSavedUnlessThatCannotHelpOrWouldDelayLoads) {
  const auto saves = [](const Body& body) { return codegen::should_save_registers(lowered(body)); };
  EXPECT_TRUE(saves([](auto p, auto q, auto) { transpose(64, p, q); }));
  EXPECT_FALSE(saves([](auto p, auto q, auto) { transpose(128, p, q); }));
  EXPECT_FALSE(saves([](auto p, auto q, auto n) {
    Tensor next = tl::load(p + tl::arange(0, 1024));
    for (auto step : tl::range(1, n)) {
      tl::store(q + tl::arange(0, 1024), next);
      next = tl::load(p + step * 1024 + tl::arange(0, 1024));
    }
  }));
}

TEST(Loops, OneThatRunsOnceIsNoLoop) {
  const auto loops = [](int start, int stop, int step) {
    const Body body = [=](auto p, auto, auto) {
      for (auto i : tl::range(start, stop, step)) tl::store(p + i, 1);
    };
    return count(lowered(body), Opcode::for_);
  };
  EXPECT_EQ(loops(0, 1, 1) + loops(0, 100, 128) + loops(0, -1, -1) + loops(7, 8, 1), 0);
  EXPECT_EQ(loops(0, 2, 1) + loops(0, 129, 128) + loops(1, -1, -1), 3);
}

TEST(Reductions, NeedSharedMemoryOnlyAcrossWarps) {
  const auto row_sums = [](int rows, int columns) {
    return lowered([=](auto p, auto q, auto n) {
      tl::store(q + tile(rows, columns, n), tl::sum(tl::load(p + tile(rows, columns, n)), 1, {.keep_dims = true}));
    });
  };
  EXPECT_EQ(row_sums(32, 64).shared_bytes, 0);
  EXPECT_EQ(count(row_sums(32, 64), Opcode::shuffle_xor), 4);
  EXPECT_EQ(count(row_sums(1, 4096), Opcode::barrier), 1);
}

TEST(Scans, NeedOneBarrier) {
  const auto i = [] { return tl::arange(0, 4096); };
  EXPECT_EQ(
      count(lowered([&](auto p, auto q, auto) { tl::store(q + i(), tl::cumsum(tl::load(p + i()))); }), Opcode::barrier),
      1);
}

TEST(SharedMemory, IsReusedOnceABufferIsDead) {
  const codegen::Lowered code = lowered([](auto p, auto q, auto) {
    transpose(64, p, q);
    transpose(64, p + 4096, q + 4096);
  });
  EXPECT_EQ(code.shared_bytes, 64 * 64 * 4);
}

TEST(Barriers, AreLeftOutWhereEachAddressHasOneThread) {
  EXPECT_EQ(barriers([](auto p, auto, auto n) {
              for (auto first : tl::range(0, n, 512)) {
                const Tensor at = p + first + tl::arange(0, 512);
                tl::store(at, tl::load(at) + 1);
              }
            }),
            0);
  EXPECT_EQ(barriers([](auto p, auto, auto) {
              const Tensor at = p + tl::program_id(0) + tl::arange(0, 512);
              tl::store(at, tl::load(at) + 1);
            }),
            0);
}

TEST(Barriers, SeparateIterationsThatMayOverlap) {
  EXPECT_EQ(barriers([](auto p, auto, auto n) {
              for (auto first : tl::range(0, n, 16)) tl::store(p + first + tl::arange(0, 512), first);
            }),
            1);
}

TEST(Barriers, AreLeftOutBetweenLoadsBetweenArgumentsAndBetweenAtomicsThatCommute) {
  const auto shuffled = [] { return tl::arange(0, 512) * 37 % 512; };
  EXPECT_EQ(barriers([&](auto p, auto q, auto) { tl::store(q + shuffled(), tl::load(p + shuffled()) + tl::load(p)); }),
            0);
  EXPECT_EQ(barriers([&](auto p, auto, auto n) {
              for (auto step : tl::range(n)) tl::atomic_add(p + shuffled(), step);
            }),
            0);
}

TEST(Loops, CarryAMovingPointerAsOneScalar) {
  const codegen::Lowered code = lowered([](auto p, auto, auto n) {
    Tensor at = p + tl::arange(0, 1024);
    for (auto step : tl::range(n)) {
      tl::store(at, step);
      at += n;
    }
  });
  const auto loop = llvm::find_if(code.function.body.ops, [](const ir::Op& op) { return op.is_loop(); });
  ASSERT_EQ(loop->carried().size(), 1U);
  EXPECT_EQ(code.function.type(loop->carried()[0]), ir::Type{int64});
  EXPECT_THAT(to_string(code.function), testing::HasSubstr("store.v4"));
}

TEST(Simplify, ComputesAValueOnceAndDropsWhatIsUnused) {
  const codegen::Lowered code = lowered([](auto p, auto q, auto) {
    const Tensor x = tl::load(p);
    tl::log(tl::load(p + 1));
    tl::store(q, tl::exp(x) + tl::exp(x));
  });
  EXPECT_EQ(count(code, Opcode::exp), 1);
  EXPECT_EQ(count(code, Opcode::log), 0);
  EXPECT_EQ(count(code, Opcode::load), 1);
}

TEST(Simplify, DropsWhatAWhileAndItsBranchesCarryInVain) {
  const codegen::Lowered code = lowered([](auto p, auto q, Tensor n) {
    Tensor idle = tl::load(p);
    TL_WHILE (n > 0) {
      TL_IF (n > 5) idle = tl::exp(idle);
      n -= 2;
    }
    tl::store(q, n);
  });
  EXPECT_EQ(count(code, Opcode::exp), 0);
  EXPECT_EQ(count(code, Opcode::load), 0);
}

TEST(Layouts, ThreadsDoNotRepeatImpurePtxOnAPack) {
  const codegen::Lowered code = lowered([](auto p, auto, auto n) {
    const Tensor pointers = p + tl::arange(0, 256) * n;
    tl::inline_asm_elementwise("red.add.f32 [$2], $4;", "=r,=r,l,l,f,f", {pointers, tl::load(pointers)}, int32, false,
                               2);
  });
  int times = 0;
  ir::walk(code.function.body, [&](const ir::Op& op) {
    if (op.opcode == Opcode::assembly) times += code.threads * code.function.type(op.result()).size();
  });
  EXPECT_EQ(times, 128);
}

}  // namespace
}  // namespace tegula::test
