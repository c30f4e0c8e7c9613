// The instructions of a dot, in kernels that are written from the PTX ISA's formulas for each element.
#include <string>

#include "tests/emulator/failure.h"
#include "tests/emulator/hand_written.h"

namespace tegula::test {
namespace {

using emulator::concat;

/// Small enough for every type, and with no symmetry. The kernels have the same two functions.
int a_at(int m, int k) { return (m * 5 + k * k + m * k / 3) % 9 - 4; }
int b_at(int k, int n) { return (n * n + k * 3 + n * k / 5) % 7 - 3; }

constexpr std::string_view preamble = R"(
  const auto a_at = [](int m, int k) { return (m * 5 + k * k + m * k / 3) % 9 - 4; };
  const auto b_at = [](int k, int n) { return (n * n + k * 3 + n * k / 5) % 7 - 3; };
  const auto noisy_tf32 = [](float value) { return tl::bit_cast<u32>(value) | 0x1fff; };
  const auto to_s8 = [](int value) { return (u8)value; };
  const int quad = t % 32 / 4, place = t % 4, first_row = t / 32 * 16;
  const auto store_sums = [&](auto* d, int columns) {
    for (int i = 0; i < columns / 2; ++i) {
      v[0] = (i32)d[i];
      tl::store<1>(x + (first_row + quad + i / 2 % 2 * 8) * columns + i / 4 * 8 + place * 2 + i % 2, v, true);
    }
  };
)";

/// Fills a lane's four registers of A, which hold PACK elements each.
constexpr std::string_view a_fragment = R"(
  decltype(to_a(0)) a[4 * PACK];
  for (int i = 0; i < 4 * PACK; ++i)
    a[i] = to_a(a_at(first_row + quad + i / PACK % 2 * 8, place * PACK + i % PACK + i / (2 * PACK) * 4 * PACK));
)";

struct Types {
  const char *name, *to_a, *to_b;
  int bytes;
  const char* sum = "float";

  std::string declarations() const {
    return concat(preamble, "constexpr int PACK = ", 4 / bytes, "; using Sum = ", sum, ";",
                  "const auto to_a = [&](int i) { return ", to_a, "(i); };", "const auto to_b = [&](int i) { return ",
                  to_b, "(i); };");
  }
};

constexpr Types f16{"f16.f16", "tl::to_f16", "tl::to_f16", 2};
constexpr Types bf16{"bf16.bf16", "tl::to_bf16", "tl::to_bf16", 2};
constexpr Types tf32{"tf32.tf32", "noisy_tf32", "noisy_tf32", 4};
constexpr Types fp8{"e4m3.e5m2", "tl::to_e4m3", "tl::to_e5m2", 1};
constexpr Types s8{"s8.s8", "to_s8", "to_s8", 1, "u32"};

class TensorCores : public HandWritten {
 protected:
  TensorCores() : HandWritten(64 * 256) {}

  void expect_product(int rows, int columns, int depth, int start) {
    const auto seen = read_memory();
    for (int m = 0; m < rows; ++m) {
      for (int n = 0; n < columns; ++n) {
        int sum = start;
        for (int k = 0; k < depth; ++k) sum += a_at(m, k) * b_at(k, n);
        ASSERT_EQ(static_cast<int>(seen[m * columns + n]), sum) << "at " << m << ", " << n;
      }
    }
  }

  void run(const std::string& instances, const std::string& body, unsigned threads) {
    const cuda::Status status = launch(build(body, instances), {.threads = threads, .shared_bytes = 48 << 10});
    ASSERT_TRUE(is_error(status, cuda::success, {}));
  }

  /// Multiplies operands that are one swizzled row deep, or for MN-major ones 32, in steps of 32 bytes.
  void check_wgmma(const Types& types, int columns, int row_bytes, bool mn_major) {
    SCOPED_TRACE(concat(types.name, ", n", columns, ", rows of ", row_bytes, mn_major ? ", MN-major" : ", K-major"));
    const int depth = mn_major ? 32 : row_bytes / types.bytes;
    const std::string immediates = &types == &s8      ? ""
                                   : types.bytes != 2 ? ", 1, 1"
                                   : mn_major         ? ", 1, 1, 1, 1"
                                                      : ", 1, 1, 0, 0";
    run(concat("TL_WGMMA(product, ", types.sum, ", , ", columns / 2, ", \"m64n", columns, "k", 32 / types.bytes,
               &types == &s8 ? ".s32." : ".f32.", types.name, "\", \"", immediates, "\", , )"),
        concat(types.declarations(), "constexpr int N = ", columns, ", K = ", depth, ", ROW = ", row_bytes,
               ", MN_MAJOR = ", mn_major, ";", R"(
      u8 *a = (u8*)s, *b = a + 8192;
      const auto put = [&](u8* tile, int line, int k, auto value) {
        const int row = MN_MAJOR ? k : line, byte = (MN_MAJOR ? line : k) * sizeof(value);
        const int chunk = byte % ROW / 16 ^ row % 8 / (128 / ROW);
        tl::store_shared<1>((decltype(&value))(tile + byte / ROW * K * ROW + row * ROW + chunk * 16 + byte % 16), &value, true);
      };
      for (int i = t; i < 64 * K; i += 128) put(a, i / K, i % K, to_a(a_at(i / K, i % K)));
      for (int i = t; i < N * K; i += 128) put(b, i / K, i % K, to_b(b_at(i % K, i / K)));
      tl::publish_tiles();
      tl::barrier<128>();
      Sum d[N / 2] = {99};
      tl::begin_products();
      for (int step = 0; step < K / (8 * PACK); ++step) {
        const int skip = step * (MN_MAJOR ? 16 * ROW : 32);
        tl::product(d, tl::descriptor<ROW, K * ROW>(a + skip), tl::descriptor<ROW, K * ROW>(b + skip), step > 0);
      }
      tl::commit_products();
      tl::await_products<0>();
      store_sums(d, N);)"),
        128);
    expect_product(64, columns, depth, 0);
  }
};

TEST_F(TensorCores, MmaAddsAProductInEveryType) {
  for (const Types* types : {&f16, &bf16, &tf32, &fp8, &s8}) {
    SCOPED_TRACE(types->name);
    const char* sum = types == &s8 ? "s32" : "f32";
    run(concat("TL_MMA(product, ", types->sum, ", , \"m16n8k", 32 / types->bytes, ".row.col.", sum, ".", types->name,
               ".", sum, "\")"),
        concat(types->declarations(), a_fragment, R"(
      decltype(to_b(0)) b[2 * PACK];
      for (int i = 0; i < 2 * PACK; ++i) b[i] = to_b(b_at(place * PACK + i % PACK + i / PACK * 4 * PACK, quad));
      Sum d[4] = {7, 7, 7, 7};
      tl::product(d, (u32*)a, (u32*)b);
      store_sums(d, 8);)"),
        64);
    expect_product(32, 8, 32 / types->bytes, 7);
  }
  EXPECT_EQ(emulator().counters().mmas, 10);
}

TEST_F(TensorCores, MmaInFp64IsFourDeep) {
  run("", concat(preamble, R"(
    double a[2] = {(double)a_at(quad, place), (double)a_at(quad + 8, place)}, b = b_at(place, quad), d[4] = {7, 7, 7, 7};
    tl::mma_f64(d, a, &b);
    store_sums(d, 8);)"),
      32);
  expect_product(16, 8, 4, 7);
}

TEST_F(TensorCores, WgmmaReadsEverySwizzleInBothOrders) {
  for (const int row_bytes : {32, 64, 128}) {
    check_wgmma(bf16, 8, row_bytes, false);
    check_wgmma(f16, 2 * row_bytes, row_bytes, true);
  }
}

TEST_F(TensorCores, WgmmaMultipliesTheOtherTypes) {
  for (const Types* types : {&tf32, &fp8, &s8}) check_wgmma(*types, 32, 128, false);
}

TEST_F(TensorCores, WgmmaTakesItsFirstOperandFromRegisters) {
  run(R"(TL_WGMMA_FROM_REGISTERS(product, float, , 4, "m64n8k16.f32.f16.f16", ", 1, 1, 0", , ))",
      concat(f16.declarations(), a_fragment, R"(
    const f16 b = to_b(b_at(t % 16, t / 16));
    tl::store_shared<1>((f16*)s + (t ^ t / 64 * 8), &b, true);
    tl::publish_tiles();
    tl::barrier<128>();
    float d[4] = {7, 7, 7, 7};
    tl::begin_products();
    tl::product(d, (u32*)a, tl::descriptor<32, 16>(s), true);
    tl::commit_products();
    tl::await_products<0>();
    store_sums(d, 8);)"),
      128);
  expect_product(64, 8, 16, 7);
  EXPECT_EQ(emulator().counters().wgmmas, 4);
}

TEST_F(TensorCores, LdmatrixSpreadsRowsOrColumnsOverAWarp) {
  // Element j of row i is 8 * i + j. Lanes point to the rows backwards, and unused lanes to nothing.
  run(R"(TL_LOAD_MATRICES(rows, "") TL_LOAD_MATRICES(columns, ".trans"))", R"(
    u16* h = (u16*)s;
    for (u16 i = t; i < 256; i += 32) tl::store_shared<1>(h + i, &i, true);
    tl::barrier<32>();
    tl::rows<8>((u16*)v, h + 8 * (31 - t), true);
    tl::store<4>(x + 4 * t, v, true);
    tl::columns<2>(v, t < 16 ? s + 4 * (31 - t) : nullptr, true);
    tl::store<2>(x + 128 + 2 * t, v, true);)",
      32);
  const auto seen = read_memory();
  const auto element = [](unsigned matrix, unsigned row, unsigned column) {
    return 8 * (31 - 8 * matrix - row) + column;
  };
  for (unsigned lane = 0; lane < 32; ++lane) {
    const unsigned quad = lane / 4, first = lane % 4 * 2;
    for (unsigned i = 0; i < 4; ++i)
      EXPECT_EQ(seen[4 * lane + i], element(i, quad, first) | element(i, quad, first + 1) << 16);
    for (unsigned i = 0; i < 2; ++i)
      EXPECT_EQ(seen[128 + 2 * lane + i], element(i, first, quad) | element(i, first + 1, quad) << 16);
  }
}

TEST_F(TensorCores, Fp8RoundsToEvenAndSaturates) {
  run("", R"(
    const float inf = __builtin_inff();
    const u32 codes[] = {tl::to_e4m3(1.0625f), tl::to_e4m3(1.1875f), tl::to_e4m3_rtz(1.24f), tl::to_e4m3(-inf),
                         tl::to_e4m3(470.f), tl::to_e4m3(inf - inf), tl::to_e4m3(0x1.8p-10f), tl::to_e5m2(1.375f),
                         tl::to_e5m2(inf), (u32)tl::from_e4m3(0x7e), (u32)tl::from_e4m3(0x78), tl::from_e5m2(0x7c) == inf};
    tl::store<1>(x + t, codes + t % 12, t < 12);)",
      32);
  auto seen = read_memory();
  seen.resize(12);
  EXPECT_EQ(seen, (std::vector<unsigned>{0x38, 0x3a, 0x39, 0xfe, 0x7e, 0x7f, 1, 0x3e, 0x7b, 448, 256, 1}));
}

}  // namespace
}  // namespace tegula::test
