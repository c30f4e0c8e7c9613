// Flash attention: the softmax is kept up to date as blocks of keys go by, so the scores never reach memory.
// attention.cpp checks it, and the benchmark times it.
#pragma once

#include <tegula/tegula.h>

#include <numbers>

namespace examples {

namespace tl = tegula::language;
using namespace tegula::literals;
using tl::all, tl::none, tl::Tensor;

TL_KERNEL(attention, Tensor q_ptr, Tensor k_ptr, Tensor v_ptr, Tensor out_ptr, Tensor scale, Tensor tokens, int D,
          int BQ, int BKV) {
  auto head = tl::program_id(1).to(tl::int64) * tokens * D;
  auto d = tl::arange(0, D);
  auto q_at = head + (tl::program_id(0) * BQ + tl::arange(0, BQ))(all, none) * D + d(none, all);
  auto q = tl::load(q_ptr + q_at);
  auto top = tl::full({BQ}, -tl::inf, tl::float32);
  auto total = tl::zeros({BQ}, tl::float32);
  auto acc = tl::zeros({BQ, D}, tl::float32);
  scale *= std::numbers::log2e;
  for (auto start : tl::range(0, tokens, BKV)) {
    auto kv_at = (start + tl::arange(0, BKV))(all, none) * D + d(none, all);
    auto s = tl::dot(q, tl::trans(tl::load(k_ptr + head + kv_at)));
    auto new_top = tl::maximum(top, tl::max(s, 1) * scale);
    auto p = tl::exp2(s * scale - new_top(all, none));
    auto fade = tl::exp2(top - new_top);
    total = total * fade + tl::sum(p, 1);
    acc = tl::dot(p.to(q.dtype()), tl::load(v_ptr + head + kv_at), acc * fade(all, none));
    top = new_top;
  }
  tl::store(out_ptr + q_at, (acc / total(all, none)).to(q.dtype()));
}

/// out = softmax(scale q k^T) v for each head of [heads, tokens, D]. Gives the config that ran.
static const tegula::Config& attend(const tegula::View& q, const tegula::View& k, const tegula::View& v,
                                    const tegula::View& out, float scale, const tegula::Stream& stream = {}) {
  static const auto tuned = attention.autotune({
      .configs = {{"BQ"_a = 128, "BKV"_a = 128, "num_warps"_a = 8, "num_stages"_a = 3},
                  {"BQ"_a = 128, "BKV"_a = 64, "num_warps"_a = 8, "num_stages"_a = 3},
                  {"BQ"_a = 128, "BKV"_a = 64, "num_warps"_a = 4, "num_stages"_a = 3},
                  {"BQ"_a = 64, "BKV"_a = 64, "num_warps"_a = 4, "num_stages"_a = 3}},
      .key = {"tokens"},
  });
  const int tokens = static_cast<int>(q.shape()[1]);
  if (tokens % 128 != 0) throw tegula::Error("attention has no masks, so the tokens must be a multiple of 128");
  const auto grid = [&](const tegula::Arguments& chosen) {
    return tegula::Grid(tokens / chosen["BQ"].value().as<int>(), q.shape()[0]);
  };
  return tuned[grid](q, k, v, out, scale, tokens, "D"_a = q.shape()[2], "stream"_a = stream);
}

}  // namespace examples
