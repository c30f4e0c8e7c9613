// Sol-Attn's three kernels, which sol_attention.cpp launches in this order.
#pragma once

#include <tegula/kernel.h>
#include <tegula/language.h>

#include <limits>

namespace tegula::kernels {

namespace tl = language;

constexpr int block_size = 64;
constexpr int channels = 128;

/// The offsets in `block_size` rows of `channels`.
inline Tensor tile() {
  return tl::arange(0, block_size)(tl::all, tl::none) * channels + tl::arange(0, channels)(tl::none, tl::all);
}

/// Which rows of a tile are among its first `count`.
inline Tensor first_rows(const Tensor& count) { return (tl::arange(0, block_size) < count)(tl::all, tl::none); }

/// One head's tokens, for a program of the grid [blocks, heads, batch].
struct Head {
  explicit Head(const Tensor& length)
      : index(tl::program_id(2).to(tl::int64) * tl::num_programs(1) + tl::program_id(1)),
        tokens(length),
        blocks(tl::num_programs(0)) {}

  /// Where a block's first token is in q, k or v.
  Tensor token_offset(const Tensor& block) const {
    return (index * tokens + block.to(tl::int64) * block_size) * channels;
  }
  /// Where a block's summary is.
  Tensor summary_offset(const Tensor& block) const { return (index * blocks + block) * channels; }
  /// How many tokens a block has.
  Tensor size(const Tensor& block) const {
    return tl::where(block == blocks - 1, ((tokens - 1) % block_size + 1).to(tl::int32), block_size);
  }

  Tensor index, tokens, blocks;
};

/// Writes a block's mean key and the sum of its values. It also rounds fp32 inputs into `k16` and `v16`.
TL_KERNEL(summarise, Tensor k, Tensor v, Tensor k16, Tensor v16, Tensor k_means, Tensor v_sums, Tensor tokens) {
  const Head head(tokens);
  const auto block = tl::program_id(0);
  const auto first = head.token_offset(block), real = first_rows(head.size(block));
  const auto round_and_sum = [&](const Tensor& from, const Tensor& copy) {
    const auto rounded = tl::load(from + first + tile(), real).to(tl::bfloat16);
    if (copy != tl::none) tl::store(copy + first + tile(), rounded, real);
    return tl::sum(rounded.to(tl::float32), 0);
  };
  const auto summary = head.summary_offset(block) + tl::arange(0, channels);
  tl::store(k_means + summary, tl::div_rn(round_and_sum(k, k16), head.size(block).to(tl::float32)));
  tl::store(v_sums + summary, round_and_sum(v, v16));
}

/// Each channel's mean and variance over one head's mean keys. It takes two passes, because keys often share an offset
/// that dwarfs their spread.
TL_KERNEL(measure_spread, Tensor k_means, Tensor means, Tensor variances, Tensor blocks, int BLOCKS, int CHANNELS) {
  const auto head = tl::program_id(0).to(tl::int64);
  const auto channel = tl::program_id(1) * CHANNELS + tl::arange(0, CHANNELS);
  const auto average = [&](const auto& function) {
    Tensor sums = tl::zeros({BLOCKS, CHANNELS}, tl::float32);
    for (auto first : tl::range(0, blocks, BLOCKS)) {
      const auto block = (first + tl::arange(0, BLOCKS))(tl::all, tl::none);
      const auto keys = tl::load(k_means + (head * blocks + block) * channels + channel, block < blocks);
      sums += tl::where(block < blocks, function(keys.to(tl::float32)), 0.0);
    }
    return tl::sum(sums, 0) / blocks;
  };
  const auto mean = average([](const Tensor& keys) { return keys; });
  const auto variance = average([&](const Tensor& keys) { return (keys - mean) * (keys - mean); });
  tl::store(means + head * channels + channel, mean);
  tl::store(variances + head * channels + channel, variance);
}

/// For each query, a running mean of values weighted by 2^score. Weights are kept relative to the top score so far.
struct Softmax {
  /// The scores are `c * products`, with c >= 0. Each row of `values` is the sum of `counts` tokens.
  void absorb(const Tensor& products, const Operand& c, const Tensor& values, const Operand& counts) {
    const auto new_top = tl::maximum(top, c * tl::max(products, 1));
    const auto weights = tl::exp2(c * products - new_top(tl::all, tl::none));
    const auto fade = tl::exp2(top - new_top);
    above = tl::dot(weights.to(tl::bfloat16), values, above * fade(tl::all, tl::none));
    below = below * fade + tl::sum(weights * counts, 1);
    top = new_top;
  }

  /// The same for the keys that are `wanted` only.
  void absorb_some(const Tensor& wanted, const Tensor& scores, const Tensor& values, const Operand& counts) {
    absorb(tl::where(wanted(tl::none, tl::all), scores, -tl::inf), 1, values, counts);
  }

  /// It starts finite, or a tile with nothing wanted would give inf - inf.
  Tensor top = tl::full({block_size}, std::numeric_limits<float>::lowest(), tl::float32);
  Tensor above = tl::zeros({block_size, channels}, tl::float32);
  Tensor below = tl::zeros({block_size}, tl::float32);
};

/// One block of queries. `lists` has room for each program to list every block.
TL_KERNEL(attend, Tensor q, Tensor k16, Tensor v16, Tensor k_means, Tensor v_sums, Tensor means, Tensor variances,
          Tensor lists, Tensor out, Tensor tokens, Tensor signed_c, Tensor tau) {
  const Head head(tokens);
  const auto me = tl::program_id(0), size = head.size(me);
  const auto i = tl::arange(0, block_size), channel = tl::arange(0, channels);

  // The queries take c's sign, so that the top product gives the top score.
  const auto given = tl::load(q + head.token_offset(me) + tile(), first_rows(size)).to(tl::float32);
  const auto queries = tl::where(signed_c < 0, -given, given).to(tl::bfloat16);
  const auto c = tl::abs(signed_c);

  const auto k_mean = tl::load(means + head.index * channels + channel);
  const auto k_variance = tl::load(variances + head.index * channels + channel);
  const auto q_mean = tl::sum(queries.to(tl::float32), 0) / size;
  const auto mean = tl::sum(q_mean * k_mean), variance = tl::sum(q_mean * q_mean * k_variance);
  const auto bar = c * mean + tau * tl::sqrt(c * c * variance + 1e-6);

  // Lists the blocks that are exact, and absorbs the summaries of the others.
  Softmax softmax;
  const auto list = lists + (head.index * head.blocks + me) * head.blocks;
  Tensor listed = 0, last = 0;
  for (auto first : tl::range(0, head.blocks, block_size)) {
    const auto block = first + i, real = block < head.blocks;
    const auto summaries = [&](const Tensor& from) {
      return tl::load(from + head.summary_offset(first) + tile(), real(tl::all, tl::none));
    };
    const auto scores = c * tl::dot(queries, tl::trans(summaries(k_means)));
    const auto exact = real && (tl::sum(scores, 0) / size > bar || tl::abs(block - me) <= 1);
    tl::store(list + (listed + tl::cumsum(exact.to(tl::int32)) - 1), block, exact);
    listed += tl::sum(exact.to(tl::int32));
    last = tl::maximum(last, tl::max(tl::where(exact, block, 0)));
    softmax.absorb_some(real && !exact, scores, summaries(v_sums), head.size(block)(tl::none, tl::all));
  }

  // Only the list's last block can be short. It is taken apart, so that the loop needs no mask.
  const auto ends_short = head.size(last) < block_size;
  for (auto entry : tl::range(listed - ends_short.to(tl::int32))) {
    const auto first = head.token_offset(tl::load(list + entry));
    const auto products = tl::dot(queries, tl::trans(tl::load(k16 + first + tile())));
    softmax.absorb(products, c, tl::load(v16 + first + tile()), 1);
  }
  TL_IF (ends_short) {
    const auto first = head.token_offset(last), real = first_rows(head.size(last));
    const auto scores = c * tl::dot(queries, tl::trans(tl::load(k16 + first + tile(), real)));
    softmax.absorb_some(i < head.size(last), scores, tl::load(v16 + first + tile(), real), 1);
  }

  const auto token = tl::program_id(2) * tokens + me.to(tl::int64) * block_size + i;
  const auto row = out + (token * tl::num_programs(1) + tl::program_id(1)) * channels;
  tl::store(row(tl::all, tl::none) + channel(tl::none, tl::all),
            (softmax.above * (1 / softmax.below)(tl::all, tl::none)).to(tl::bfloat16), first_rows(size));
}

}  // namespace tegula::kernels
