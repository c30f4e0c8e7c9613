// Runs the kernel of matmul.h on sizes that no tile divides, and checks it against three plain loops.
#include "matmul.h"

#include <iostream>
#include <random>

int main() try {
  constexpr std::int64_t M = 1100, N = 264, K = 80;
  // Small whole numbers make every sum exact, in whatever order it is taken.
  std::minstd_rand random;
  const auto small = [&] { return tegula::BFloat16(static_cast<int>(random() % 9) - 4); };
  std::vector<tegula::BFloat16> a(M * K), b(K * N);
  std::ranges::generate(a, small);
  std::ranges::generate(b, small);

  const tegula::Array c(tegula::float32, {M, N});
  const tegula::Config& chosen = examples::multiply(tegula::Array(tegula::View(a).reshape({M, K})),
                                                    tegula::Array(tegula::View(b).reshape({K, N})), c);

  const std::vector<float> got = c.to_vector<float>();
  int wrong = 0;
  for (int m = 0; m < M; ++m) {
    for (int n = 0; n < N; ++n) {
      float sum = 0;
      for (int k = 0; k < K; ++k) sum += a[m * K + k] * b[k * N + n];
      wrong += got[m * N + n] != sum;
    }
  }
  std::cout << "wrong elements: " << wrong << "\non " << to_string(c.device()) << " with " << to_string(chosen) << '\n';
  return wrong != 0;
} catch (const tegula::Error& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
