// The emulator runs sound kernels, and each of its checks stops a faulty one.
#include <algorithm>
#include <set>

#include "tests/emulator/hand_written.h"

namespace tegula::test {
namespace {

class Execution : public HandWritten {
 protected:
  testing::AssertionResult fails(std::string_view body, cuda::Status status, Words explanation) {
    return is_error(launch(build(body)), status, explanation);
  }
};

TEST_F(Execution, ThreadsExchangeValuesByShufflesAndSharedMemory) {
  const auto kernel = build(R"(
    v[0] = (u32)tl::shuffle_xor((double)t, 1) + 100 * (tl::shuffle(x + t, 35) - x);
    tl::store_shared<1>(s + t, v, true);
    tl::barrier<64>();
    tl::load_shared<1>(v, s + 63 - t, true);
    tl::store<1>(x + t, v, true);)");
  ASSERT_EQ(launch(kernel), cuda::success);
  const auto seen = read_memory();
  for (unsigned t = 0; t < 64; ++t) EXPECT_EQ(seen[63 - t], (t ^ 1) + 100 * (t / 32 * 32 + 3));
  EXPECT_EQ(emulator().counters().barriers, 1);
  EXPECT_EQ(emulator().counters().shuffles, 4);
}

TEST_F(Execution, ProgramsThatWaitForOneAnotherFinish) {
  const auto kernel = build(R"(
    tl::atomic_add(x, 1, t == 0);
    do tl::load_volatile<1>(v, x, true); while (v[0] < tl::num_programs(0));
    tl::atomic_add(x + 1, 1, true);
    while (tl::atomic_add(x + 1, 0, true) < 64 * tl::num_programs(0)) {})");
  ASSERT_EQ(launch(kernel, {.programs = emulator::resident_programs}), cuda::success);
  EXPECT_EQ(read_memory()[1], 64 * emulator::resident_programs);
}

TEST_F(Execution, EveryProgramOfALargeGridRunsOnce) {
  const auto kernel = build("tl::atomic_add(x + tl::program_id(0), 1, true);");
  ASSERT_EQ(launch(kernel, {.programs = words}), cuda::success);
  EXPECT_EQ(read_memory(), std::vector<unsigned>(words, 64));
}

TEST_F(Execution, AMissingBarrierGivesAWrongResult) {
  const auto kernel = build(R"(
    v[0] = 1;
    tl::store<1>(x + t, v, true);
    tl::load<1>(v, x + (t ^ 32), true);
    tl::store<1>(x + 64 + t, v, true);)");
  ASSERT_EQ(launch(kernel), cuda::success);
  const auto seen = read_memory();
  EXPECT_EQ(std::count(&seen[64], &seen[128], 0), 32);
}

TEST_F(Execution, ALockThatIsReleasedBeforeTheOtherWarpsHaveStoredLosesUpdates) {
  const auto updates_with = [&](const std::string& barrier) {
    api.cuMemsetD8Async(memory, 0, words * sizeof(unsigned), nullptr);
    const auto kernel = build(R"(
      v[0] = tl::atomic_add(x + 64, 1, t == 0);
      while (t == 0 && tl::atomic_add(x + 65, 0, true) != v[0]) {}
      tl::barrier<64>();
      tl::load<1>(v, x + (t + 32 * tl::program_id(0)) % 64, true);
      tl::atomic_add(x + 66, 0, true);
      ++v[0];
      tl::store<1>(x + (t + 32 * tl::program_id(0)) % 64, v, true);)" +
                              barrier + "tl::atomic_add(x + 65, 1, t == 0);");
    EXPECT_EQ(launch(kernel, {.programs = 200}), cuda::success);
    const auto seen = read_memory();
    return seen[0] + seen[32];
  };
  EXPECT_EQ(updates_with("tl::barrier<64>();"), 400);
  EXPECT_LT(updates_with(""), 400);
}

TEST_F(Execution, TheSeedChoosesTheOrderOfWarpsAndLanes) {
  const auto kernel = build("tl::store<1>(x, v, true);");
  const auto last_thread = [&](unsigned seed) {
    emulator().set_seed(seed);
    EXPECT_EQ(launch(kernel, {.threads = 128}), cuda::success);
    return read_memory()[0];
  };
  std::set<unsigned> warps;
  std::set<unsigned> lanes;
  for (unsigned seed = 0; seed < 64; ++seed) {
    const unsigned thread = last_thread(seed);
    EXPECT_EQ(last_thread(seed), thread);
    warps.insert(thread / 32);
    lanes.insert(thread % 32);
  }
  EXPECT_EQ(warps.size(), 4);
  EXPECT_GT(lanes.size(), 16);
}

TEST_F(Execution, TheWidestAccessesAreCounted) {
  const auto kernel = build("tl::load<4>(v, x + 4 * t, true); tl::store<2>(x + 4 * t, v, true);");
  ASSERT_EQ(launch(kernel), cuda::success);
  EXPECT_EQ(emulator().counters().widest_load, 16);
  EXPECT_EQ(emulator().counters().widest_store, 8);
}

TEST_F(Execution, HalvesRoundAsTheStandardSays) {
  const auto kernel = build(R"(
    const u32 bits[] = {tl::to_f16(1.00048828125f), tl::to_f16(1.00146484375f), tl::to_f16(65520.f), tl::to_f16(-3e-8f),
                        tl::to_f16_rtz(1e9f), tl::to_bf16(1.01171875f), tl::to_bf16_rtz(1.01171875f), tl::to_f16(0.f),
                        (u32)(tl::from_f16(0x8003) * -0x1p24f), (u32)tl::from_bf16(0x4381)};
    tl::store<1>(x + t, bits + t % 10, t < 10);)");
  ASSERT_EQ(launch(kernel), cuda::success);
  auto seen = read_memory();
  seen.resize(10);
  EXPECT_EQ(seen, (std::vector<unsigned>{0x3c00, 0x3c02, 0x7c00, 0x8001, 0x7bff, 0x3f82, 0x3f81, 0, 3, 258}));
}

TEST_F(Execution, AnAccessOutsideItsAllocationFails) {
  EXPECT_TRUE(fails("\ntl::store<1>(x + 193 + t, v, true);", illegal_address,
                    {"body.cpp:2", "offset 1024", "allocation of 1024 bytes", "thread 63 of program (0, 0, 0)"}));
  EXPECT_TRUE(fails("tl::load<1>(v, x - 1, true);", illegal_address, {"offset -4"}));
  EXPECT_TRUE(fails("tl::atomic_add(v, 1, true);", illegal_address, {"outside every allocation"}));
  EXPECT_TRUE(fails("tl::store_shared<1>(s + t + 1, v, true);", illegal_address, {"offset 256", "shared memory"}));
}

TEST_F(Execution, AMaskedAccessIsNotChecked) {
  const auto kernel = build(R"(
    tl::load<4>(v, x - 1, false);
    tl::store<4>(x - 1, v, false);
    tl::load_shared<4>(v, s - 1, false);
    v[0] += tl::atomic_add(x - 1, 1, false);
    tl::store<1>(x + t, v, true);)");
  ASSERT_EQ(launch(kernel), cuda::success);
  EXPECT_EQ(read_memory()[9], 9);
}

TEST_F(Execution, AMisalignedAccessFails) {
  EXPECT_TRUE(fails("tl::load<4>(v, x + 2, true);", misaligned_address, {"16 bytes of global", "misaligned by 8"}));
  EXPECT_TRUE(fails("tl::store_shared<2>(s + 1, v, t == 0);", misaligned_address, {"8 bytes of shared", "by 4"}));
}

TEST_F(Execution, ADivergentBarrierFails) {
  EXPECT_TRUE(fails("if (t < 32) tl::barrier<64>(); else tl::barrier<64>();", launch_failed,
                    {"diverges", "thread 0 waits at a barrier (body.cpp:1)", "thread 32 waits at a barrier"}));
  EXPECT_TRUE(fails("if (t == 40) return; tl::barrier<64>();", launch_failed, {"diverges", "thread 40 has exited"}));
  EXPECT_TRUE(fails("if (t < 32) tl::barrier<64>();", launch_failed, {"diverges", "thread 32 has exited"}));
  EXPECT_TRUE(fails("tl::barrier<128>();", launch_failed, {"a barrier for 128 threads in a program of 64"}));
}

TEST_F(Execution, ADivergentShuffleFails) {
  EXPECT_TRUE(fails("t & 1 ? tl::shuffle(t, 0) : tl::shuffle(t, 1);", launch_failed, {"diverges", "a shuffle"}));
  EXPECT_TRUE(fails("if (t != 7) tl::shuffle_xor(t, 1);", launch_failed, {"a shuffle", "thread 7 has exited"}));
}

TEST_F(Execution, ReadingSharedMemoryThatWasNeverWrittenFails) {
  EXPECT_TRUE(fails("tl::store_shared<1>(s, v, t == 0); tl::barrier<64>(); tl::load_shared<2>(v, s, true);",
                    launch_failed, {"byte 4 of shared memory", "never written"}));
  EXPECT_TRUE(fails("tl::atomic_add_shared(s, 1, true);", launch_failed, {"never written"}));
}

TEST_F(Execution, AProgramDoesNotInheritSharedMemory) {
  const auto kernel = build(R"(
    tl::store_shared<1>(s + t, v, tl::program_id(0) < 99);
    tl::load_shared<1>(v, s + t, true);)");
  EXPECT_TRUE(is_error(launch(kernel, {.programs = 100}), launch_failed, {"never written", "program (99, 0, 0)"}));
}

TEST_F(Execution, ARaceOnSharedMemoryFails) {
  const std::string filled = "tl::store_shared<1>(s + t, v, true); tl::barrier<64>();";
  const auto races = [&](const char* body) { return fails(filled + body, launch_failed, {"a race", "no barrier"}); };
  EXPECT_TRUE(races("tl::store_shared<1>(s, v, t < 2);"));
  EXPECT_TRUE(races("tl::store_shared<1>(s, v, t == 0); tl::shuffle(t, 0); tl::load_shared<1>(v, s, t == 1);"));
  EXPECT_TRUE(races("tl::load_shared<1>(v, s, t < 32); tl::shuffle(t, 0); tl::store_shared<1>(s, v, t == 0);"));
  EXPECT_TRUE(races("tl::atomic_add_shared(s, 1, t == 0); tl::load_shared<1>(v, s, t == 1);"));
  EXPECT_TRUE(races("tl::load_shared<1>(v, s, true); tl::barrier<32>(); tl::store_shared<1>(s, v, t == 0);"));
}

TEST_F(Execution, AtomicsOwnBytesAndAWarpsBarrierMakeNoRace) {
  const auto kernel = build(R"(
    tl::store_shared<1>(s + t, v, true);
    tl::load_shared<1>(v, s + t, true);
    tl::barrier<32>();
    tl::load_shared<1>(v, s + (t ^ 1), true);
    tl::barrier<64>();
    tl::atomic_add_shared(s, 2, true);
    tl::barrier<64>();
    tl::load_shared<1>(v, s, true);
    tl::store<1>(x + t, v, true);)");
  ASSERT_EQ(launch(kernel), cuda::success);
  EXPECT_EQ(read_memory()[33], 128);
}

TEST_F(Execution, UndefinedBehaviourFails) {
  EXPECT_TRUE(fails("\n\nv[0] = (i32)t + 0x7fffffff;", launch_failed, {"body.cpp:3", "signed addition overflows"}));
  EXPECT_TRUE(fails("u16 h = ~t; v[0] = h * h;", launch_failed, {"signed multiplication overflows"}));
  EXPECT_TRUE(fails("v[0] = 1U << t;", launch_failed, {"shift is too wide"}));
  EXPECT_TRUE(fails("v[0] = 1U / t;", launch_failed, {"by zero"}));
  EXPECT_TRUE(fails("v[0] = (u32)(t * 1e9f);", launch_failed, {"out of its integer's range"}));
}

TEST_F(Execution, AnAtomicThatPtxLacksFails) {
  EXPECT_TRUE(fails("tl::atomic_of_the_wrong_width(x, 1, true);", illegal_instruction, {"add.u64 on 4 bytes"}));
}

TEST_F(Execution, ALaunchAfterAFailureRuns) {
  ASSERT_TRUE(fails("tl::barrier<64>(); tl::load<1>(v, x - 1, t == 5);", illegal_address, {}));
  ASSERT_EQ(launch(build("tl::atomic_add(x, 1, true);")), cuda::success);
  EXPECT_EQ(read_memory()[0], 64);
}

}  // namespace
}  // namespace tegula::test
