// Copies and wgmmas finish as late as the hardware may let them, and each way to misuse them is stopped.
#include <string>

#include "tests/emulator/hand_written.h"

namespace tegula::test {
namespace {

constexpr std::string_view instances = R"(
TL_LOAD_MATRICES(load_matrices, "")
TL_MMA(mma, float, , "m16n8k16.row.col.f32.f16.f16.f32")
TL_MMA(mma_too_deep, float, , "m16n8k32.row.col.f32.f16.f16.f32")
TL_WGMMA(wgmma, float, , 4, "m64n8k16.f32.f16.f16", ", 1, 1, 0, 0", , )
TL_WGMMA(wgmma_tf32_transposed, float, , 4, "m64n8k8.f32.tf32.tf32", ", 1, 1, 0, 1", , )
)";

/// A kernel is a string of these steps. The 128 threads fill a tile of 64 rows of 32 bytes.
constexpr std::string_view steps = R"(
#define COPY tl::copy_async<4>(s + 4 * t, x + 4 * (t % 32), true, true); tl::commit_copies();
#define LAND tl::await_copies<0>();
#define STORE tl::store_shared<4>(s + 4 * t, v, true);
#define PUBLISH tl::publish_tiles();
#define READ_OWN tl::load_shared<4>(v, s + 4 * t, true);
#define READ_OTHER tl::load_shared<4>(v, s + 4 * (t ^ 1), true);
#define BARRIER tl::barrier<128>();
#define FILLED STORE PUBLISH BARRIER
#define BEGIN tl::begin_products();
#define MULTIPLY tl::wgmma(d, tile, tile, true);
#define COMMIT tl::commit_products();
#define AWAIT tl::await_products<0>();
  float d[4] = {};
  u64 tile = tl::descriptor<32, 16>(s);
#line 1 "body.cpp"
)";

class InFlight : public HandWritten {
 protected:
  cuda::Status run(const std::string& body, unsigned threads = 128) {
    return launch(build(std::string(steps) + body, instances), {.threads = threads, .shared_bytes = 4096});
  }
  testing::AssertionResult passes(const std::string& body) { return is_error(run(body), cuda::success, {}); }
  testing::AssertionResult fails(const std::string& body, Words explanation, cuda::Status status = launch_failed) {
    return is_error(run(body), status, explanation);
  }
};

TEST_F(InFlight, ACopyBringsValuesOrZerosOrNothing) {
  ASSERT_TRUE(passes(R"(
    tl::store<1>(x + t, v, true);
    tl::store_shared<1>(s + t, v, true);
    BARRIER
    tl::copy_async<1>(s + t, t % 3 == 0 ? x + 127 - t : x - 9, t % 3 == 0, t % 3 != 2);
    tl::commit_copies();
    LAND
    tl::load_shared<1>(v, s + t, true);
    tl::store<1>(x + 128 + t, v, true);)"));
  const auto seen = read_memory();
  for (unsigned t = 0; t < 128; ++t) EXPECT_EQ(seen[128 + t], t % 3 == 0 ? 127 - t : t % 3 == 1 ? 0 : t);
  EXPECT_EQ(emulator().counters().async_copies, 86);
}

TEST_F(InFlight, ACopyLandsOnlyAtTheAwaitThatCoversIt) {
  EXPECT_TRUE(passes("COPY tl::commit_copies(); tl::await_copies<1>(); READ_OWN BARRIER READ_OTHER"));
  EXPECT_TRUE(fails("COPY tl::await_copies<1>(); BARRIER READ_OWN", {"body.cpp:1", "has not awaited its copy"}));
  EXPECT_TRUE(fails("tl::copy_async<1>(s + 4 * t, x, true, true); LAND STORE", {"has not awaited its copy"}));
  EXPECT_TRUE(fails("COPY\nLAND COPY", {"body.cpp:2", "copy is still in flight at the exit"}));
}

TEST_F(InFlight, ACopyRacesAsAStoreDoes) {
  EXPECT_TRUE(fails("COPY BARRIER LAND tl::shuffle(t, 0); READ_OTHER", {"no barrier follows the await of a copy"}));
  EXPECT_TRUE(fails("FILLED READ_OTHER tl::shuffle(t, 0); COPY LAND", {"no barrier follows a load"}));
  EXPECT_TRUE(fails("COPY BARRIER tl::store<1>(x + t, v, true); LAND", {"source changed"}));
}

TEST_F(InFlight, ACopyIsAlignedAndInBounds) {
  EXPECT_TRUE(fails("tl::copy_async<4>(s + 4 * t, x + 2, true, true);", {"16 bytes of global"}, misaligned_address));
  EXPECT_TRUE(fails("tl::copy_async<2>(s + 1, x, false, t == 0);", {"8 bytes of shared"}, misaligned_address));
  EXPECT_TRUE(fails("tl::copy_async<1>(s, x + 256, true, t == 0);", {"offset 1024", "allocation"}, illegal_address));
  EXPECT_TRUE(fails("tl::copy_async<1>(s + 1024, x, true, t == 0);", {"offset 4096", "shared"}, illegal_address));
}

TEST_F(InFlight, AWgmmaSeesOnlyStoresThatWerePublishedBeforeABarrier) {
  const std::string product = " BEGIN MULTIPLY COMMIT AWAIT";
  EXPECT_TRUE(passes("COPY LAND BARRIER" + product));
  EXPECT_TRUE(fails("PUBLISH STORE BARRIER PUBLISH" + product, {"did not call publish_tiles"}));
  EXPECT_TRUE(fails("STORE if (t != 77) PUBLISH BARRIER" + product, {"thread 77 did not call publish_tiles"}));
  EXPECT_TRUE(fails("COPY BARRIER LAND" + product, {"a race"}));
}

TEST_F(InFlight, AWgmmaReadsUntilItsAwaitAndABarrier) {
  const std::string started = "FILLED BEGIN MULTIPLY COMMIT ";
  EXPECT_TRUE(passes(started + "READ_OTHER COMMIT tl::await_products<1>(); BARRIER COPY LAND"));
  EXPECT_TRUE(fails(started + "tl::await_products<1>(); BARRIER COPY", {"a wgmma that has not been awaited"}));
  EXPECT_TRUE(fails("FILLED BEGIN MULTIPLY AWAIT BARRIER STORE", {"a wgmma that has not been awaited"}));
  EXPECT_TRUE(fails(started + "BARRIER AWAIT if (t == 127) STORE", {"no barrier follows the await of a wgmma"}));
  EXPECT_TRUE(fails(started, {"body.cpp:1", "wgmma is still in flight at the exit"}));
}

TEST_F(InFlight, AWgmmaNeedsAFenceSinceTheLastAwait) {
  EXPECT_TRUE(fails("FILLED MULTIPLY", {"no begin_products"}));
  EXPECT_TRUE(fails("FILLED BEGIN MULTIPLY COMMIT AWAIT\nMULTIPLY", {"body.cpp:2", "no begin_products"}));
}

TEST_F(InFlight, AWarpAndAGroupOfWarpsActAsOne) {
  EXPECT_TRUE(fails("if (t != 3) tl::mma(d, v, v);", {"diverges", "a warp's instruction", "thread 3 has exited"}));
  EXPECT_TRUE(fails("FILLED BEGIN tl::wgmma(d, tile, tile, t % 2);", {"lanes of a warp", "descriptors or flags"}));
  EXPECT_TRUE(fails("FILLED BEGIN if (t < 96) MULTIPLY COMMIT AWAIT", {"diverges", "warps 2 and 3"}));
  EXPECT_TRUE(fails("FILLED BEGIN tl::wgmma(d, tile, tile + t / 64 * 16, true); COMMIT AWAIT", {"warps 1 and 2"}));
  EXPECT_TRUE(is_error(run("BEGIN MULTIPLY", 64), illegal_instruction, {"a program of 64 threads"}));
}

TEST_F(InFlight, LdmatrixReadsAlignedRowsAfterABarrier) {
  EXPECT_TRUE(fails("STORE tl::load_matrices<4>(v, s + 4 * t, true);", {"no barrier follows a store"}));
  EXPECT_TRUE(fails("FILLED tl::load_matrices<4>(v, s + 4 * t, true); STORE", {"no barrier follows a load"}));
  EXPECT_TRUE(fails("FILLED tl::load_matrices<1>(v, s + 2, true);", {"misaligned by 8"}, misaligned_address));
}

TEST_F(InFlight, WhatPtxLacksFails) {
  EXPECT_TRUE(fails("tl::mma_too_deep(d, v, v);", {"no mma m16n8k32"}, illegal_instruction));
  EXPECT_TRUE(
      fails("tl::wgmma_tf32_transposed(d, tile, tile, true);", {"no wgmma", ", 1, 1, 0, 1"}, illegal_instruction));
  EXPECT_TRUE(fails("FILLED BEGIN tile += 8; MULTIPLY", {"starts 128 bytes into a swizzle"}, misaligned_address));
}

}  // namespace
}  // namespace tegula::test
