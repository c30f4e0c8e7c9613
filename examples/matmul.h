// A matrix product on tensor cores. matmul.cpp checks it, and the benchmark times it.
#pragma once

#include <tegula/tegula.h>

#include <algorithm>

namespace examples {

namespace tl = tegula::language;
using namespace tegula::literals;
using tl::all, tl::none, tl::Tensor;

/// PERSISTENT programs each take tile after tile, so that one's loads and the last one's store overlap.
TL_KERNEL(matmul, Tensor a_ptr, Tensor b_ptr, Tensor c_ptr, Tensor M, Tensor N, Tensor K, int BM, int BN, int BK,
          bool PERSISTENT) {
  auto down = tl::cdiv(M, BM), across = tl::cdiv(N, BN);
  auto compute = [&](const Tensor& tile) {
    // Tiles go down a band of 8 and then across, so that those in progress share operands in L2.
    auto [tile_m, tile_n] = tl::swizzle2d(tile / across, tile % across, down, across, 8);
    auto m = tile_m * BM + tl::arange(0, BM);
    auto n = tile_n * BN + tl::arange(0, BN);
    auto k = tl::arange(0, BK);
    auto a_at = a_ptr + m(all, none) * K + k(none, all);
    auto b_at = b_ptr + k(all, none) * N + n(none, all);
    auto acc = tl::zeros({BM, BN}, tl::float32);
    for (auto done : tl::range(0, K, BK)) {
      auto a = tl::load(a_at, (m(all, none) < M) & (k(none, all) < K - done), 0.0);
      auto b = tl::load(b_at, (k(all, none) < K - done) & (n(none, all) < N), 0.0);
      acc = tl::dot(a, b, acc);
      a_at += BK;
      b_at += BK * N;
    }
    auto c_at = c_ptr + m(all, none) * N + n(none, all);
    tl::store(c_at, acc.to(c_ptr.dtype().element_ty()), (m(all, none) < M) & (n(none, all) < N));
  };
  if (!PERSISTENT) return compute(tl::program_id(0));
  for (auto tile : tl::range(tl::program_id(0), down * across, tl::num_programs(0))) compute(tile);
}

inline tegula::Config tiling(int rows, int columns, int warps, int stages, bool persistent = false) {
  return {"BM"_a = rows,         "BN"_a = columns,       "BK"_a = 64, "PERSISTENT"_a = persistent,
          "num_warps"_a = warps, "num_stages"_a = stages};
}

/// c = a b, for a [M, K] and b [K, N]. Gives the config that ran.
static const tegula::Config& multiply(const tegula::View& a, const tegula::View& b, const tegula::View& c,
                                      const tegula::Stream& stream = {}) {
  static const auto tuned = matmul.autotune({
      .configs = {tiling(128, 256, 8, 3, /*persistent=*/true),
                  tiling(128, 256, 8, 4),
                  tiling(128, 128, 4, 4),
                  tiling(128, 128, 8, 4),
                  // Small tiles need long steps to keep copy warps worth their while.
                  {"BM"_a = 64, "BN"_a = 128, "BK"_a = 128, "PERSISTENT"_a = false, "num_stages"_a = 4,
                   "num_copy_warps"_a = 4}},
      .key = {"M", "N", "K"},
  });
  const int M = static_cast<int>(a.shape()[0]);
  const int K = static_cast<int>(a.shape()[1]);
  const int N = static_cast<int>(b.shape()[1]);
  const auto programs = [&](const tegula::Arguments& chosen) {
    const int tiles = tl::cdiv(M, chosen["BM"].value().as<int>()) * tl::cdiv(N, chosen["BN"].value().as<int>());
    return chosen["PERSISTENT"].value().as<bool>() ? std::min(tiles, c.device().properties().processors) : tiles;
  };
  return tuned[programs](a, b, c, M, N, K, "stream"_a = stream);
}

}  // namespace examples
