// That dots get the instructions and the schedule that make them fast. The tests in dsl/ show that they are right.
#include "codegen/cuda/emitter.h"
#include "tests/codegen/traced.h"

namespace tegula::test {
namespace {

using codegen::DotMethod;
using ir::Opcode;
using testing::HasSubstr;
using testing::Not;

codegen::Lowered lowered_for(codegen::Options options, const Body& body, DType element = float16) {
  options.specializations.assign(3, codegen::Specialization::multiple_of_16);
  return codegen::lower(traced(body, element), options);
}

/// How many operations of this kind are in the function's last loop.
int in_loop(const codegen::Lowered& code, const std::function<bool(const ir::Op&)>& test) {
  int found = 0;
  ir::walk(code.function.body, [&](const ir::Op& loop) {
    if (!loop.is_loop()) return;
    found = 0;
    ir::walk(loop.regions[0], [&](const ir::Op& op) { found += test(op) ? 1 : 0; });
  });
  return found;
}

int in_loop(const codegen::Lowered& code, Opcode opcode) {
  return in_loop(code, [&](const ir::Op& op) { return op.opcode == opcode; });
}

bool loads_global(const ir::Op& op) { return op.opcode == Opcode::load && !op.access.shared; }
bool stores_shared(const ir::Op& op) { return op.opcode == Opcode::store && op.access.shared; }

/// Sums n products of 64 x 64 tiles. `right` gives the offsets of step k's right operand.
Body matmul(const std::function<Tensor(const Tensor& p, const Tensor& k, const Tensor& n)>& right,
            const tl::RangeOptions& options = {}) {
  return [=](const Tensor& p, const Tensor& q, const Tensor& n) {
    const DType element = p.dtype().element_ty();
    Tensor sums = tl::zeros({64, 64}, element == int8 ? int32 : element == float64 ? float64 : float32);
    for (auto k : tl::range(0, n, 1, options))
      sums += tl::dot(tl::load(p + k * 64 + tile(64, 64, n)), tl::load(p + right(p, k, n)));
    tl::store(q + tile(64, 64, n), sums);
  };
}

Tensor direct(const Tensor& /*p*/, const Tensor& k, const Tensor& n) { return k * 64 * n + tile(64, 64, n); }
constexpr std::int64_t tile_bytes = std::int64_t{64} * 64 * 2;

TEST(Dots, UseTheFastestInstructionsOfTheArchitecture) {
  const auto source = [](const codegen::Options& options, DType element = float16) {
    return codegen::emit_cuda(lowered_for(options, matmul(direct), element));
  };
  EXPECT_THAT(source({.architecture = 90}), HasSubstr("m64n64k16.f32.f16.f16"));
  EXPECT_THAT(source({.architecture = 90}, float32), HasSubstr("m64n64k8.f32.tf32.tf32"));
  EXPECT_THAT(source({.architecture = 90}, int8), HasSubstr("m64n64k32.s32.s8.s8"));
  EXPECT_THAT(source({.architecture = 90}, float8e4nv), HasSubstr("m64n64k32.f32.e4m3.e4m3"));
  EXPECT_THAT(source({.architecture = 90}, float64), HasSubstr("mma_f64"));
  for (const codegen::Options& options :
       {codegen::Options{.architecture = 80}, {.architecture = 100}, {.best_dot = DotMethod::mma}}) {
    EXPECT_THAT(source(options), AllOf(HasSubstr("m16n8k16.row.col"), HasSubstr("ldmatrix"), Not(HasSubstr("wgmma"))));
  }
  EXPECT_THAT(source({.architecture = 89}, float8e5), HasSubstr("m16n8k32.row.col.f32.e5m2.e5m2"));
  EXPECT_THAT(source({.architecture = 86}, float8e5), HasSubstr("m16n8k16.row.col.f32.f16.f16"));
  EXPECT_THAT(source({.architecture = 75}), AllOf(Not(HasSubstr("mma.sync")), Not(HasSubstr("cp.async"))));
}

TEST(Dots, AResultReachesTheNextDotInRegisters) {
  const Body attention = [](const Tensor& p, const Tensor& q, const Tensor& n) {
    const Tensor queries = tl::load(p + tile(128, 64, n));
    Tensor sums = tl::zeros({128, 64}, float32);
    for (auto k : tl::range(n)) {
      const Tensor keys = tl::trans(tl::load(p + direct(p, k, n)));
      const Tensor scores = tl::where(tile(128, 64, -1) < k, tl::dot(queries, keys), -tl::inf);
      const Tensor weights = tl::exp2(scores - tl::max(scores, 1, {.keep_dims = true}));
      sums = tl::dot(weights.to(keys.dtype()), keys, sums);
    }
    tl::store(q + tile(128, 64, n), sums);
  };
  for (const DotMethod method : {DotMethod::wgmma, DotMethod::mma}) {
    for (const DType element : {bfloat16, float32, float8e4nv}) {
      const codegen::Lowered code = lowered_for({.warps = 8, .best_dot = method}, attention, element);
      EXPECT_EQ(in_loop(code, stores_shared), 0) << to_string(element);
      EXPECT_EQ(in_loop(code, Opcode::barrier), 1) << to_string(element);
    }
  }
}

TEST(Dots, ALoopsBoundIsReadFromOneLaneIfItIsData) {
  const auto shuffles = [](bool is_loaded) {
    const codegen::Lowered code = lowered_for({}, [=](auto p, auto q, auto n) {
      Tensor sums = tl::zeros({64, 64}, float32);
      for (auto k : tl::range(is_loaded ? tl::load(p).to(int32) : n)) {
        const Tensor x = tl::load(p + k * 4096 + tile(64, 64, 64));
        sums = tl::dot(x, x, sums);
      }
      tl::store(q + tile(64, 64, 64), sums);
    });
    return count(code, Opcode::shuffle);
  };
  EXPECT_EQ(shuffles(true), shuffles(false) + 1);
}

TEST(Dots, Fp8ProductsAreAddedInFp32WhereTheKernelAddsThem) {
  const auto adds_floats = [](const codegen::Lowered& code) {
    return in_loop(code, [&](const ir::Op& op) {
      return op.opcode == Opcode::add && code.function.dtype(op.result()) == float32;
    });
  };
  EXPECT_EQ(adds_floats(lowered_for({}, matmul(direct), float8e4nv)), 1);
  EXPECT_EQ(adds_floats(lowered_for({}, matmul(direct), float16)), 0);
}

TEST(Dots, SumsInFlightAreNeverConverted) {
  const codegen::Lowered code = lowered_for({}, [](const Tensor& p, const Tensor& q, const Tensor& n) {
    Tensor sums = tl::zeros({64, 64}, float32);
    for (const int depth : {4, 64, 4, 64}) {  // FMA and wgmma in turn
      for (auto k : tl::range(n)) {
        sums = tl::dot(tl::load(p + k * n + tile(64, depth, n)), tl::load(p + k * n + tile(depth, 64, n)), sums);
      }
    }
    for (auto k : tl::range(n)) {
      TL_IF (k == 0) {
        sums = tl::dot(tl::load(p + tile(64, 4, n)), tl::load(p + tile(4, 64, n)), sums);
      }
    }
    tl::store(q + tile(64, 64, n), sums);
  });
  int in_flight = 0;
  ir::walk(code.function.body, [&](const ir::Op& loop) {
    const auto waits = [](const ir::Op& op) { return op.opcode == Opcode::await_products && op.numbers[0] > 0; };
    if (!loop.is_loop() || !contains(loop.regions[0], waits)) return;
    ++in_flight;
    EXPECT_FALSE(contains(loop.regions[0], stores_shared));
  });
  EXPECT_EQ(in_flight, 2);
}

TEST(Pipelining, EachStageHasItsOwnTilesAndOneWgmmaStaysInFlight) {
  for (const int stages : {2, 3, 5}) {
    const codegen::Lowered code = lowered_for({.stages = stages}, matmul(direct));
    EXPECT_EQ(code.shared_bytes, 2 * tile_bytes * stages);
    EXPECT_EQ(in_loop(code, Opcode::copy_async), 2);
    EXPECT_EQ(in_loop(code, loads_global) + in_loop(code, stores_shared), 0);
    EXPECT_THAT(to_string(code.function),
                AllOf(HasSubstr(sformat("await_copies [{}]", stages - 2)), HasSubstr("await_products [1]")));
  }
}

TEST(Pipelining, ALoopsOwnStagesOverrideTheLaunchs) {
  EXPECT_EQ(count(lowered_for({.stages = 1}, matmul(direct)), Opcode::copy_async), 0);
  EXPECT_EQ(count(lowered_for({.stages = 4}, matmul(direct, {.num_stages = 1})), Opcode::copy_async), 0);
  EXPECT_EQ(lowered_for({.stages = 1}, matmul(direct, {.num_stages = 4})).shared_bytes, 8 * tile_bytes);
}

TEST(Pipelining, TakesOnlyAsManyStagesAsFit) {
  EXPECT_EQ(lowered_for({.stages = 9, .architecture = 86}, matmul(direct)).shared_bytes, 12 * tile_bytes);
}

TEST(Pipelining, AnIndexIsLoadedAnIterationBeforeItsCopy) {
  const auto indirect = [](const Tensor& p, const Tensor& k, const Tensor& n) {
    return direct(p, tl::load(p.to(int32.pointer()) + k), n);
  };
  const codegen::Lowered code = lowered_for({}, matmul(indirect));
  EXPECT_EQ(in_loop(code, Opcode::copy_async), 2);
  EXPECT_EQ(in_loop(code, loads_global), 1);
  const ir::Op& loop = *llvm::find_if(llvm::reverse(code.function.body.ops), std::mem_fn(&ir::Op::is_loop));
  const ir::Op& load = *llvm::find_if(loop.regions[0].ops, loads_global);
  EXPECT_THAT(loop.regions[0].yields, testing::Contains(load.result()));
}

TEST(Pipelining, ARemainderThatIsNotNegativeStillGetsWideCopies) {
  const auto wrapped = [](const Tensor& p, const Tensor& q, const Tensor& n) {
    const Tensor columns = (tl::program_id(0) * 64 + tl::arange(0, 64)) % n;
    matmul([&](const Tensor&, const Tensor& k, const Tensor&) {
      return (k * 64 + tl::arange(0, 64))(tl::all, tl::none) * n + columns;
    })(p, q, n);
  };

  const auto after_a_gather_in_a_branch = [&](const Tensor& p, const Tensor& q, const Tensor& n) {
    TL_IF (tl::program_id(0) < n) {
      const Tensor rows = tl::load(p.to(int32.pointer()) + (tl::program_id(1) * 64 + tl::arange(0, 64)) % n);
      tl::store(q + rows, 0);
      wrapped(p, q, n);
    }
  };
  EXPECT_EQ(lowered_for({}, wrapped).shared_bytes, 6 * tile_bytes);
  EXPECT_EQ(lowered_for({}, after_a_gather_in_a_branch).shared_bytes, 6 * tile_bytes);
}

TEST(Pipelining, ServesALoopThatStoresElsewhereAndHasNoDotIfAsked) {
  const auto copies = [](const tl::RangeOptions& options) {
    const Body doubling = [&](const Tensor& p, const Tensor& q, const Tensor& n) {
      for (auto k : tl::range(0, n, 1, options)) tl::store(q + direct(p, k, n), 2 * tl::load(p + direct(p, k, n)));
    };
    return in_loop(lowered_for({}, doubling), Opcode::copy_async);
  };
  EXPECT_EQ(copies({.num_stages = 3}), 1);
  EXPECT_EQ(copies({}), 0);
}

TEST(Pipelining, LeavesALoopThatWritesOrWaitsForWhatItReads) {
  const auto copies = [](const std::function<void(const Tensor& p)>& action) {
    const auto right = [&](const Tensor& p, const Tensor& k, const Tensor& n) {
      action(p);
      return direct(p, k, n);
    };
    return count(lowered_for({}, matmul(right)), Opcode::copy_async);
  };
  EXPECT_GT(copies([](const Tensor&) {}), 0);
  EXPECT_EQ(copies([](const Tensor& p) { tl::store(p, 0); }), 0);
  EXPECT_EQ(copies([](const Tensor&) { tl::debug_barrier(); }), 0);
  EXPECT_EQ(copies([](const Tensor& p) { tl::load(p, tl::none, tl::none, {.volatile_ = true}); }), 0);
}

}  // namespace
}  // namespace tegula::test
