// A first kernel: sums the rows of a matrix, with a block size that is tuned at the first call.
#include <tegula/tegula.h>

#include <iostream>
#include <numeric>

namespace tl = tegula::language;
using namespace tegula::literals;
using tl::Tensor;

TL_KERNEL(row_sums, Tensor x, Tensor out, Tensor width, int BLOCK) {  // Tensor: run time. int: compile time.
  auto row = tl::program_id(0);
  Tensor total = 0.0;
  for (auto first : tl::range(0, width, BLOCK)) {
    auto col = first + tl::arange(0, BLOCK);
    total += tl::sum(tl::load(x + row * width + col, col < width, 0.0).to(tl::float32));
  }
  tl::store(out + row, total);
}

int main() try {
  const int rows = 3;
  const int width = 1000;
  std::vector<float> numbers(std::size_t{rows} * width);
  std::iota(numbers.begin(), numbers.end(), 0.0F);
  const tegula::Array x(numbers);  // on the GPU if there is one
  const tegula::Array out(tl::float32, {rows});

  const auto tuned =
      row_sums.autotune({.configs = {{"BLOCK"_a = 256}, {"BLOCK"_a = 2048, "num_warps"_a = 8}}, .key = {"width"}});
  const tegula::Config& chosen = tuned[rows](x, out, width);

  std::cout << "sums:";
  for (const float sum : out.to_vector<float>()) std::cout << ' ' << static_cast<int>(sum);
  std::cout << "\non " << to_string(x.device()) << " with " << to_string(chosen) << '\n';
} catch (const tegula::Error& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
