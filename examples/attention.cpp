// Runs the kernel of attention.h, and checks it against the definition in double precision.
#include "attention.h"

#include <cmath>
#include <iostream>
#include <random>

int main() try {
  constexpr std::int64_t heads = 2, tokens = 256, D = 64;
  constexpr float scale = 0.125;
  std::minstd_rand random;
  std::normal_distribution normal;
  std::vector<tegula::BFloat16> q(heads * tokens * D), k(q.size()), v(q.size());
  for (auto* each : {&q, &k, &v}) std::ranges::generate(*each, [&] { return tegula::BFloat16(normal(random)); });

  const tegula::Array out(tegula::bfloat16, {heads, tokens, D});
  const auto upload = [&](auto& host) { return tegula::Array(tegula::View(host).reshape({heads, tokens, D})); };
  const tegula::Config& chosen = examples::attend(upload(q), upload(k), upload(v), out, scale);

  const auto got = out.to_vector<tegula::BFloat16>();
  double error = 0, norm = 0;
  for (std::int64_t i = 0; i < heads * tokens; ++i) {
    const std::int64_t first = i - i % tokens;
    double total = 0, sums[D] = {};
    for (std::int64_t j = first; j < first + tokens; ++j) {
      double score = 0;
      for (int d = 0; d < D; ++d) score += q[i * D + d] * k[j * D + d];
      const double weight = std::exp(scale * score);
      total += weight;
      for (int d = 0; d < D; ++d) sums[d] += weight * v[j * D + d];
    }
    for (int d = 0; d < D; ++d) {
      error += std::pow(got[i * D + d] - sums[d] / total, 2);
      norm += std::pow(sums[d] / total, 2);
    }
  }
  const double relative = std::sqrt(error / norm);
  const bool right = relative < 0x1p-8;  // one rounding to bf16 at its worst
  std::cout << (right ? "right" : "wrong") << ", with a relative error of " << relative << '\n';
  std::cout << "on " << to_string(out.device()) << " with " << to_string(chosen) << '\n';
  return !right;
} catch (const tegula::Error& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
