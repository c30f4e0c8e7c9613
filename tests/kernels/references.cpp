#include "references.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <numeric>

namespace tegula::test {
namespace {

using std::int64_t;

constexpr int64_t block_size = 64, channels = 128;

/// Calls `function` with a value of the host's type for `dtype`.
template <class F>
auto with_host_type(DType dtype, F function) {
  return dtype == float16 ? function(Float16()) : dtype == bfloat16 ? function(BFloat16()) : function(float());
}

double dot(const double* a, const double* b) { return std::inner_product(a, a + channels, b, 0.0); }

/// Each block's mean row, or its sum.
Numbers by_block(const double* rows, int64_t tokens, bool mean) {
  Numbers result;
  for (int64_t first = 0; first < tokens; first += block_size) {
    const int64_t size = std::min(block_size, tokens - first);
    for (int64_t d = 0; d < channels; ++d) {
      double sum = 0;
      for (int64_t t = first; t < first + size; ++t) sum += rows[t * channels + d];
      result.push_back(mean ? sum / static_cast<double>(size) : sum);
    }
  }
  return result;
}

/// A key and the sum of the `count` values that it stands for.
struct Term {
  const double *key, *value;
  int64_t count;
};

void attend(const double* query, const std::vector<Term>& terms, double c, double* out) {
  Numbers scores;
  for (const Term& term : terms) scores.push_back(c * dot(query, term.key));
  const double top = *std::ranges::max_element(scores);
  double below = 0;
  for (std::size_t u = 0; u < terms.size(); ++u) {
    const double weight = std::exp2(scores[u] - top);
    below += weight * static_cast<double>(terms[u].count);
    for (int64_t d = 0; d < channels; ++d) out[d] += weight * terms[u].value[d];
  }
  for (int64_t d = 0; d < channels; ++d) out[d] /= below;
}

/// Where a token's output starts. `head` counts through the whole batch.
int64_t out_offset(const AttentionInputs& in, int64_t head, int64_t token) {
  return ((head / in.heads * in.tokens + token) * in.heads + head % in.heads) * channels;
}

}  // namespace

Numbers rounded(Numbers numbers, DType dtype) {
  for (double& number : numbers) number = with_host_type(dtype, [&]<class T>(T) -> float { return T(number); });
  return numbers;
}

Array upload(const Numbers& numbers, DType dtype, const Shape& shape) {
  return with_host_type(dtype, [&]<class T>(T) {
    const std::vector<T> host(numbers.begin(), numbers.end());
    return Array(View(host).reshape(shape));
  });
}

Numbers download(const View& view) {
  return with_host_type(view.dtype(), [&]<class T>(T) {
    const std::vector<T> host = view.to_vector<T>();
    return Numbers(host.begin(), host.end());
  });
}

Array poisoned(DType dtype, const Shape& shape) {
  return upload(Numbers(std::reduce(shape.begin(), shape.end(), int64_t{1}, std::multiplies()), NAN), dtype, shape);
}

double worst_row_error(const Numbers& actual, const Numbers& expected, int64_t width) {
  double worst = 0;
  for (int64_t first = 0; first < std::ssize(expected); first += width) {
    double distance = 0, length = 0;
    for (int64_t i = first; i < first + width; ++i) {
      distance += std::pow(actual.at(i) - expected[i], 2);
      length += std::pow(expected[i], 2);
    }
    if (std::isnan(distance)) return NAN;
    worst = std::max(worst, std::sqrt(distance / length));
  }
  return worst;
}

int64_t slot_of(const kernels::RzLinear& layer, int64_t slots, int64_t k, int64_t n) {
  const auto& r = layer.hash;
  const int64_t ck = layer.chunk_rows, cn = layer.chunk_columns;
  const __int128_t a = k / ck, b = n / cn, p = r[0];
  const __int128_t start =
      ((a * r[3] + b * r[2] + r[1]) % p * p + (a * r[7] + b * r[5] + r[4]) % p) % (slots - ck * cn);
  return static_cast<int64_t>(start) + k % ck * cn + n % cn;
}

RzLinearResults rzlinear_reference(const kernels::RzLinear& layer, const RzLinearInputs& in) {
  RzLinearResults out{Numbers(in.m * in.n), Numbers(in.m * in.k), Numbers(in.table.size()), Numbers(in.n)};
  for (int64_t n = 0; n < in.n; ++n) {
    for (int64_t k = 0; k < in.k; ++k) {
      const int64_t slot = slot_of(layer, std::ssize(in.table), k, n);
      for (int64_t m = 0; m < in.m; ++m) {
        out.y[m * in.n + n] += layer.scale * in.x[m * in.k + k] * in.table[slot];
        out.grad_x[m * in.k + k] += layer.scale * in.grad_y[m * in.n + n] * in.table[slot];
        out.grad_table[slot] += layer.scale * in.x[m * in.k + k] * in.grad_y[m * in.n + n];
      }
    }
    for (int64_t m = 0; m < in.m; ++m) {
      if (!in.bias.empty()) out.y[m * in.n + n] += in.bias[n];
      out.grad_bias[n] += in.grad_y[m * in.n + n];
    }
  }
  return out;
}

SolAttentionResults sol_attention_reference(const kernels::SolAttention& settings, const AttentionInputs& in) {
  const Numbers all_q = rounded(in.q, bfloat16), all_k = rounded(in.k, bfloat16), all_v = rounded(in.v, bfloat16);
  const double c = settings.scale * std::numbers::log2e;
  const int64_t blocks = (in.tokens + block_size - 1) / block_size, heads = in.batch * in.heads;
  const auto end_of = [&](int64_t block) { return std::min((block + 1) * block_size, in.tokens); };
  SolAttentionResults result{Numbers(in.q.size()), 0, std::numeric_limits<double>::infinity()};

  for (int64_t head = 0; head < heads; ++head) {
    const int64_t base = head * in.tokens * channels;
    const double *q = &all_q[base], *k = &all_k[base], *v = &all_v[base];
    const Numbers kc = rounded(by_block(k, in.tokens, true), bfloat16);
    const Numbers vc = rounded(by_block(v, in.tokens, false), bfloat16);
    const Numbers qm = by_block(q, in.tokens, true);

    Numbers mu(channels), var(channels);
    for (int64_t at = 0; at < std::ssize(kc); ++at) mu[at % channels] += kc[at] / static_cast<double>(blocks);
    for (int64_t at = 0; at < std::ssize(kc); ++at)
      var[at % channels] += std::pow(kc[at] - mu[at % channels], 2) / static_cast<double>(blocks);

    for (int64_t i = 0; i < blocks; ++i) {
      const double* mean_query = &qm[i * channels];
      double spread = 0;
      for (int64_t d = 0; d < channels; ++d) spread += mean_query[d] * mean_query[d] * var[d];
      const double bar = c * dot(mean_query, mu.data()) + settings.tau * std::sqrt(c * c * spread + 1e-6);

      std::vector<Term> terms;
      for (int64_t j = 0; j < blocks; ++j) {
        const double score = c * dot(mean_query, &kc[j * channels]);
        if (std::abs(i - j) > 1) result.margin = std::min(result.margin, std::abs(score - bar));
        if (score > bar || std::abs(i - j) <= 1) {
          for (int64_t u = j * block_size; u < end_of(j); ++u) terms.push_back({k + u * channels, v + u * channels, 1});
          result.exact_share += 1 / static_cast<double>(heads * blocks * blocks);
        } else {
          terms.push_back({&kc[j * channels], &vc[j * channels], end_of(j) - j * block_size});
        }
      }
      for (int64_t t = i * block_size; t < end_of(i); ++t)
        attend(q + t * channels, terms, c, &result.out[out_offset(in, head, t)]);
    }
  }
  return result;
}

Numbers dense_attention_reference(double scale, const AttentionInputs& in) {
  const Numbers q = rounded(in.q, bfloat16), k = rounded(in.k, bfloat16), v = rounded(in.v, bfloat16);
  Numbers out(q.size());
  for (int64_t head = 0; head < in.batch * in.heads; ++head) {
    const auto at = [&](int64_t token) { return (head * in.tokens + token) * channels; };
    std::vector<Term> terms;
    for (int64_t u = 0; u < in.tokens; ++u) terms.push_back({&k[at(u)], &v[at(u)], 1});
    for (int64_t t = 0; t < in.tokens; ++t)
      attend(&q[at(t)], terms, scale * std::numbers::log2e, &out[out_offset(in, head, t)]);
  }
  return out;
}

}  // namespace tegula::test
