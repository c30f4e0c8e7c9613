// Signals order only the warps that meet at them, boxes move as late as they may, and each misuse is stopped.
#include <string>

#include "tests/emulator/hand_written.h"

namespace tegula::test {
namespace {

/// Warp 0 gives and warp 1 takes. The tile has 8 rows of 32 bytes, which are 64 bytes apart in x.
constexpr std::string_view steps = R"(
#define GIVER if (t < 32)
#define TAKER if (t >= 32 && t < 64)
#define STORE tl::store_shared<1>(s + t % 32, v, true);
#define READ tl::load_shared<1>(v, s + t % 32, true);
#define GIVE tl::signal(full, true);
#define AWAIT tl::await_signal(full, false);
#define LOAD_BOX(rows, bytes) tl::load_box<32, 8>(map, s, (u64)x, 64, rows, bytes, full);
#define STORE_BOX(rows, bytes) tl::store_box<32, 8>(map, s, (u64)x, 64, rows, bytes);
#define BARRIER tl::barrier<96>();
  u64* full = tl::shared_memory<u64>(512);
  tl::init_signals<1, 1>(full);
  BARRIER
)";

class Copying : public HandWritten {
 protected:
  cuda::Status run(const std::string& body) {
    const std::uint64_t shape[] = {32, 8, 1 << 30, 1 << 30}, strides[] = {64, 16, std::uint64_t{1} << 34};
    const unsigned box[] = {32, 8, 1, 1}, ones[] = {1, 1, 1, 1};
    cuda::EncodedMap map{};
    EXPECT_EQ(api.cuTensorMapEncodeTiled(&map, cuda::MapElement::uint8, 4, 4096, shape, strides, box, ones, 0,
                                         cuda::MapSwizzle::bytes32, cuda::MapPromotion::bytes128, 0),
              cuda::success);
    std::string source = "const tl::TensorMap map{{";
    for (const std::uint64_t word : map.words) source += std::to_string(word) + "ull, ";
    source.append("}};").append(steps).append("#line 1 \"body.cpp\"\n").append(body);
    return launch(build(source), {.threads = 96, .shared_bytes = 1024});
  }
  testing::AssertionResult passes(const std::string& body) { return is_error(run(body), cuda::success, {}); }
  testing::AssertionResult fails(const std::string& body, Words explanation, cuda::Status status = launch_failed) {
    return is_error(run(body), status, explanation);
  }

  /// In the 32-byte swizzle, rows 4 to 7 have their halves swapped.
  static unsigned word_of_tile(unsigned row, unsigned column) { return row * 8 + (column ^ (row & 4)); }
};

TEST_F(Copying, ASignalOrdersOnlyWhatPrecedesItForThoseThatAwaitIt) {
  EXPECT_TRUE(passes("GIVER { STORE GIVE } TAKER { AWAIT READ }"));
  EXPECT_TRUE(fails("GIVER { GIVE STORE } TAKER { AWAIT READ }", {"body.cpp:1", "race"}));
  EXPECT_TRUE(fails("GIVER { STORE GIVE } TAKER { AWAIT } if (t >= 64) { READ }", {"body.cpp:1", "race"}));
}

TEST_F(Copying, ASignalMustBeSetUpAndGiven) {
  EXPECT_TRUE(fails("GIVER { STORE } BARRIER GIVER { tl::signal((u64*)s, true); }", {"body.cpp:1", "never set up"}));
  EXPECT_TRUE(fails("GIVER { tl::signal(full, false); } TAKER { AWAIT }", {"body.cpp:1", "signal"}));
}

TEST_F(Copying, ABoxArrivesSwizzled) {
  ASSERT_TRUE(passes(R"(
    for (u32 i = t; i < 128; i += 96) tl::store<1>(x + i, &i, true);
    BARRIER
    GIVER { LOAD_BOX(8, 32) GIVE }
    AWAIT
    if (t < 64) { tl::load_shared<1>(v, s + t, true); tl::store<1>(x + 128 + t, v, true); })"));
  const auto seen = read_memory();
  for (unsigned i = 0; i < 64; ++i) EXPECT_EQ(seen[128 + word_of_tile(i / 8, i % 8)], i / 8 * 16 + i % 8) << i;
}

TEST_F(Copying, ABoxLandsOnlyWithItsSignal) {
  EXPECT_TRUE(fails("GIVER { LOAD_BOX(8, 32) } BARRIER READ GIVER { GIVE }", {"body.cpp:1", "copy"}));
  EXPECT_TRUE(fails("GIVER { LOAD_BOX(0, 32) GIVE }", {"wholly outside"}, illegal_address));
}

TEST_F(Copying, AStoredBoxHoldsItsTileUntilItIsAwaited) {
  const std::string stored =
      "if (t < 64) tl::store_shared<1>(s + t, v, true); tl::publish_tiles(); BARRIER STORE_BOX(8, 32) ";
  EXPECT_TRUE(fails(stored + "BARRIER GIVER { STORE } tl::await_boxes(s);", {"body.cpp:1"}));
  ASSERT_TRUE(passes(stored + "tl::await_boxes(s); BARRIER GIVER { STORE }"));
  const auto seen = read_memory();
  for (unsigned i = 0; i < 128; ++i) EXPECT_EQ(seen[i], i % 16 < 8 ? word_of_tile(i / 16, i % 16) : 0) << i;
}

}  // namespace
}  // namespace tegula::test
