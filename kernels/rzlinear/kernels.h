// RzLinear's kernels, which rzlinear.cpp tunes and launches.
#pragma once

#include <tegula/kernel.h>
#include <tegula/language.h>

#include <cstdint>
#include <numeric>
#include <vector>

namespace tegula::kernels {

namespace tl = language;

/// W, as pointers into a table.
struct HashedMatrix {
  Tensor table;
  /// See RzLinearProblem::hash.
  const std::vector<Tensor>& r;
  std::int64_t chunk_rows, chunk_columns;

  /// Where chunk (a, b) starts.
  Tensor start(const Tensor& a, const Tensor& b) const {
    const Tensor &p = r[0], &starts = r[8];
    return ((a * r[3] + b * r[2] + r[1]) % p * p + (a * r[7] + b * r[5] + r[4]) % p) % starts;
  }

  /// W[first_k : first_k + BK, first_n : first_n + BN]. Even past W's edges, the pointers are inside the table.
  /// Tiles need not line up with chunks, so it is cut into the largest groups that never straddle two, each hashed
  /// once.
  Tensor tile(const Tensor& first_k, const Tensor& first_n, int BK, int BN) const {
    const std::int64_t GK = std::gcd(chunk_rows, BK), GN = std::gcd(chunk_columns, BN);
    const auto k = tl::reshape(first_k + GK * tl::arange(0, BK / GK), {BK / GK, 1, 1, 1}).to(r[0].dtype());
    const auto n = tl::reshape(first_n + GN * tl::arange(0, BN / GN), {1, 1, BN / GN, 1}).to(r[0].dtype());
    const auto corners =
        table + (start(k / chunk_rows, n / chunk_columns) + k % chunk_rows * chunk_columns + n % chunk_columns);
    const auto down = tl::reshape(tl::arange(0, GK), {1, GK, 1, 1}).to(first_k.dtype());
    const auto across = tl::reshape(tl::arange(0, GN), {1, 1, 1, GN});
    return tl::reshape(corners + (down * chunk_columns + across), {BK, BN});
  }
};

/// A band of ROWS rows of a row-major matrix. Only its first row's offset needs 64 bits.
struct Band {
  Band(const Tensor& matrix, const Tensor& height, const Tensor& width, const Tensor& first_row, int ROWS) {
    const auto row = tl::arange(0, ROWS)(tl::all, tl::none);
    start = matrix + first_row * width;
    offsets = row * width;
    inside = row < tl::minimum(height - first_row, ROWS).to(tl::int32);
  }

  Tensor at(const Tensor& columns) const { return start + (offsets + columns(tl::none, tl::all)); }

  Tensor start, offsets, inside;
};

/// out = scale * in W + bias, or with TRANSPOSED scale * in W^T, for `in` [rows, depth] and `out` [rows, features].
/// It computes the transpose. Chunks have no alignment, and tensor cores can take only their left operand from
/// registers. Few rows give few programs, so each then cuts the depth into SLICES, for its warps to sum side by side.
/// PERSISTENT programs each take tile after tile.
TL_KERNEL(multiply, Tensor in, Tensor table, Tensor bias, Tensor out, Tensor rows, Tensor depth, Tensor features,
          Tensor scale, std::vector<Tensor> hash, std::int64_t CK, std::int64_t CN, bool TRANSPOSED, bool TF32,
          bool RAGGED, int FEATURES, int ROWS, int DEPTH, int SLICES, bool PERSISTENT) {
  const HashedMatrix w{table, hash, CK, CN};
  const auto sliced = [&](const Tensor& block) {
    return tl::permute(tl::reshape(block, {block.shape()[0], SLICES, DEPTH / SLICES}), {1, 0, 2});
  };

  const auto compute = [&](const Tensor& column, const Tensor& band) {
    const auto first_feature = column.to(features.dtype()) * FEATURES, first_row = band.to(tl::int64) * ROWS;
    const Band input(in, rows, depth, first_row, ROWS);

    Tensor sums = tl::zeros({SLICES, FEATURES, ROWS}, tl::float32);
    for (auto first : tl::range(0, depth, DEPTH)) {
      const auto term = first + tl::arange(0, DEPTH);
      const auto real = RAGGED ? (term < depth)(tl::none, tl::all) : Tensor(tl::none);
      const auto weights = TRANSPOSED ? w.tile(first_feature, first, FEATURES, DEPTH)
                                      : tl::trans(w.tile(first, first_feature, DEPTH, FEATURES));
      const auto left = tl::load(weights, real);
      const auto right = tl::load(input.at(term), RAGGED ? input.inside && real : input.inside);
      sums = tl::dot(sliced(left), tl::trans(sliced(right)), sums, {.allow_tf32 = TF32});
    }

    const auto feature = first_feature + tl::arange(0, FEATURES);
    Tensor result = scale * tl::trans(tl::sum(sums, 0));
    if (bias != tl::none) result += tl::load(bias + feature, feature < features).to(tl::float32)(tl::none, tl::all);
    const Band output(out, rows, features, first_row, ROWS);
    tl::store(output.at(feature), result, output.inside && (feature < features)(tl::none, tl::all));
  };

  if (!PERSISTENT) return compute(tl::program_id(0), tl::program_id(1));
  const auto across = tl::cdiv(features, FEATURES).to(tl::int32), down = tl::cdiv(rows, ROWS).to(tl::int32);
  for (auto tile : tl::range(tl::program_id(0), across * down, tl::num_programs(0))) {
    compute(tile % across, tile / across);
  }
}

/// Adds one tile of scale * x^T grad_y to the fp32 `sums`, each element where its weight was read.
TL_KERNEL(scatter_gradient, Tensor x, Tensor grad_y, Tensor sums, Tensor rows, Tensor K, Tensor N, Tensor scale,
          std::vector<Tensor> hash, std::int64_t CK, std::int64_t CN, bool TF32, int BK, int BN, int ROWS) {
  const auto first_k = tl::program_id(1).to(K.dtype()) * BK, first_n = tl::program_id(0).to(N.dtype()) * BN;
  const auto k = first_k + tl::arange(0, BK), n = first_n + tl::arange(0, BN);

  Tensor grad_w = tl::zeros({BK, BN}, tl::float32);
  for (auto first_row : tl::range(0, rows, ROWS)) {
    const Band xs(x, rows, K, first_row, ROWS), grads(grad_y, rows, N, first_row, ROWS);
    const auto left = tl::load(xs.at(k), xs.inside && (k < K)(tl::none, tl::all));
    const auto right = tl::load(grads.at(n), grads.inside && (n < N)(tl::none, tl::all));
    grad_w = tl::dot(tl::trans(left), right, grad_w, {.allow_tf32 = TF32});
  }
  tl::atomic_add(HashedMatrix{sums, hash, CK, CN}.tile(first_k, first_n, BK, BN), scale * grad_w,
                 (k < K)(tl::all, tl::none) && (n < N)(tl::none, tl::all), {.sem = "relaxed"});
}

TL_KERNEL(sum_rows, Tensor grad_y, Tensor grad_bias, Tensor rows, Tensor N, int ROWS, int BN) {
  const auto n = tl::program_id(0).to(N.dtype()) * BN + tl::arange(0, BN);
  Tensor sums = tl::zeros({ROWS, BN}, tl::float32);
  for (auto first_row : tl::range(0, rows, ROWS)) {
    const Band grads(grad_y, rows, N, first_row, ROWS);
    sums += tl::load(grads.at(n), grads.inside && (n < N)(tl::none, tl::all)).to(tl::float32);
  }
  tl::store(grad_bias + n, tl::sum(sums, 0), n < N);
}

/// Sets `to` to `from` in its own type, or to zero if that is None.
TL_KERNEL(assign, Tensor to, Tensor from, Tensor size, int BLOCK) {
  const auto i = tl::program_id(0).to(tl::int64) * BLOCK + tl::arange(0, BLOCK);
  tl::store(to + i, from == tl::none ? Tensor(0.0) : tl::load(from + i, i < size), i < size);
}

}  // namespace tegula::kernels
