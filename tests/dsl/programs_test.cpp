// Grids, and programs that work together.
#include "tests/dsl/probe.h"
#include "tests/support/backend.h"

namespace tegula::test {
namespace {

TL_KERNEL(visit, Tensor visits, Tensor sizes) {
  const Tensor row = tl::program_id(2) * tl::num_programs(1) + tl::program_id(1);
  const Tensor flat = row * tl::num_programs(0) + tl::program_id(0);
  tl::atomic_add(visits + flat, flat + 1, tl::none, {.sem = "relaxed"});
  for (int axis = 0; axis < 3; ++axis) tl::store(sizes + axis, tl::num_programs(axis), flat == 0);
}

void expect_each_program_runs_once(const Grid& grid) {
  const Shape shape{grid.z, grid.y, grid.x};
  const Array visits = Array::zeros(int32, shape);
  const Array sizes = Array::zeros(int64, {3});
  visit[grid](visits, sizes, "num_warps"_a = 1);
  EXPECT_TRUE(holds(visits, generate(int32, shape, [](int i) { return i + 1; })));
  EXPECT_EQ(sizes.to_vector<std::int64_t>(), (Shape{grid.x, grid.y, grid.z}));
}

TEST(Grids, EachProgramKnowsItsPlaceOnThreeAxes) { expect_each_program_runs_once({4, 3, 2}); }

TEST(Grids, MayPass65535OnAnyAxis) {
  expect_each_program_runs_once({65537, 1, 1});
  expect_each_program_runs_once({2, 65537, 1});
  expect_each_program_runs_once({1, 2, 65537});
}

TEST(Grids, WithAZeroRunNothing) {
  const Array untouched = Array::zeros(int64, {3});
  for (const Grid& grid : {Grid(0), Grid(2, 0), Grid(2, 2, 0)}) visit[grid](untouched, untouched);
  EXPECT_TRUE(holds(untouched, filled(int64, {3}, 0)));
}

/// The parameter is the number of threads that the interpreter uses.
class Cooperation : public testing::TestWithParam<const char*> {
 protected:
  void SetUp() override {
    if (backend() != Backend::interpreter && GetParam() != std::string_view("1")) GTEST_SKIP() << "only for the CPU";
  }

 private:
  ScopedEnvironment threads_{"TEGULA_CPU_THREADS", GetParam()};
};

INSTANTIATE_TEST_SUITE_P(CpuThreads, Cooperation, testing::Values("1", "3"),
                         [](const auto& test) { return test.param; });

Tensor load_volatile(const Tensor& pointer) { return tl::load(pointer, tl::none, tl::none, {.volatile_ = true}); }

Tensor counter_reaching(int count, Location at = Location::current()) {
  return memory(scalar_of(int32, 0), scalar_of(int32, count), at);
}

// None of these has a debug_barrier: a scalar atomic releases and acquires for the whole program.

TEST_P(Cooperation, ASpinLockGuardsABlock) {
  run({.grid = 100}, [] {
    const Tensor lock = counter_reaching(0);
    const Tensor total = memory(filled(int32, {256}, 0), generate(int32, {256}, [](int i) { return 100 * i + 4950; }));
    const Tensor i = (tl::arange(0, 256) + 37 * tl::program_id(0)) % 256;
    TL_WHILE (tl::atomic_cas(lock, 0, 1) == 1) {
    }
    tl::store(total + i, tl::load(total + i) + i + tl::program_id(0));
    tl::atomic_xchg(lock, 0);
  });
}

TEST_P(Cooperation, EightProgramsWaitForOneAnother) {
  run({.grid = 8}, [] {
    const Tensor me = tl::program_id(0);
    const Tensor i = tl::arange(0, 128);
    const Tensor arrived = counter_reaching(8);
    const Tensor parts = output(generate(int32, {8, 128}, [](int j) { return j / 128 + 1; }));
    tl::store(parts + me * 128 + i, me + 1);
    tl::atomic_add(arrived, 1);
    TL_WHILE (tl::atomic_add(arrived, 0) < tl::num_programs(0)) {
    }
    tl::store(output(filled(int32, {8}, 36 * 128)) + me, tl::sum(tl::load(parts + offsets({8, 128}))));
  });
}

TEST_P(Cooperation, EachProgramWaitsForTheOneAfterIt) {
  run({.grid = 8}, [] {
    const Tensor me = tl::program_id(0);
    const Tensor chain = memory({int32, {0, 0, 0, 0, 0, 0, 0, 0, 1}}, {int32, {256, 128, 64, 32, 16, 8, 4, 2, 1}});
    TL_WHILE (load_volatile(chain + me + 1) == 0) {
    }
    tl::atomic_xchg(chain + me, 2 * load_volatile(chain + me + 1));
  });
}

TEST_P(Cooperation, TheLastProgramToFinishSeesEveryonesWork) {
  run({.grid = 32, .warps = 8}, [] {
    const Tensor i = tl::arange(0, 256);
    const Tensor sums = memory(filled(int32, {256}, 0), generate(int32, {256}, [](int j) { return 32 * j; }));
    const Tensor reversed = output(generate(int32, {256}, [](int j) { return 32 * (255 - j); }));
    tl::atomic_add(sums + i, i, tl::none, {.sem = "relaxed"});
    TL_IF (tl::atomic_add(counter_reaching(32), 1) == 31) tl::store(reversed + i, tl::load(sums + 255 - i));
  });
}

TEST_P(Cooperation, AllThreadsTakeOneSideOfARacingCondition) {
  run({.grid = 8}, [] {
    const Tensor ticks = counter_reaching(8 * 16);
    Tensor odd_ticks = tl::zeros({128}, int32);
    const auto tick = [&] {
      tl::atomic_add(ticks, 1, tl::none, {.sem = "relaxed"});
      TL_IF (load_volatile(ticks) % 2 == 1) odd_ticks += 1;
    };
    for ([[maybe_unused]] const Tensor& step : tl::range(16)) tick();

    Tensor trips = tl::zeros({128}, int32);
    TL_WHILE (load_volatile(ticks) < 8 * 16) trips = trips + 1;
    const Tensor agree = (tl::max(odd_ticks) == tl::min(odd_ticks)) & (tl::max(trips) == tl::min(trips));
    tl::store(output(filled(int1, {8}, 1)) + tl::program_id(0), agree);
  });
}

}  // namespace
}  // namespace tegula::test
