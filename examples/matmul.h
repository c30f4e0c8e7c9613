// A matrix product on tensor cores. matmul.cpp checks it, and the benchmark times it.
#pragma once

#include <tegula/tegula.h>

#include <tuple>

namespace examples {

namespace tl = tegula::language;
using namespace tegula::literals;
using tl::all, tl::none, tl::Tensor;

/// This program's tile. Programs go down a band of 8 tiles and then across, so that they share operands in L2.
inline std::tuple<Tensor, Tensor> grouped_tile(const Tensor& rows, const Tensor& cols, int BM, int BN) {
  auto across = tl::cdiv(cols, BN);
  return tl::swizzle2d(tl::program_id(0) / across, tl::program_id(0) % across, tl::cdiv(rows, BM), across, 8);
}

TL_KERNEL(matmul, Tensor a_ptr, Tensor b_ptr, Tensor c_ptr, Tensor M, Tensor N, Tensor K, int BM, int BN, int BK) {
  auto [tile_m, tile_n] = grouped_tile(M, N, BM, BN);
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
}

/// c = a b, for a [M, K] and b [K, N]. Gives the config that ran.
static const tegula::Config& multiply(const tegula::View& a, const tegula::View& b, const tegula::View& c,
                                      const tegula::Stream& stream = {}) {
  static const auto tuned = matmul.autotune({
      .configs = {{"BM"_a = 128, "BN"_a = 256, "BK"_a = 64, "num_warps"_a = 8, "num_stages"_a = 3},
                  {"BM"_a = 128, "BN"_a = 256, "BK"_a = 64, "num_warps"_a = 8, "num_stages"_a = 4},
                  {"BM"_a = 128, "BN"_a = 128, "BK"_a = 64, "num_warps"_a = 4, "num_stages"_a = 4},
                  {"BM"_a = 128, "BN"_a = 128, "BK"_a = 64, "num_warps"_a = 8, "num_stages"_a = 4},
                  {"BM"_a = 64, "BN"_a = 128, "BK"_a = 64, "num_warps"_a = 4, "num_stages"_a = 4}},
      .key = {"M", "N", "K"},
  });
  const int M = static_cast<int>(a.shape()[0]);
  const int K = static_cast<int>(a.shape()[1]);
  const int N = static_cast<int>(b.shape()[1]);
  const auto tiles = [&](const tegula::Arguments& chosen) {
    return tl::cdiv(M, chosen["BM"].value().as<int>()) * tl::cdiv(N, chosen["BN"].value().as<int>());
  };
  return tuned[tiles](a, b, c, M, N, K, "stream"_a = stream);
}

}  // namespace examples
