// One kernel for every float type, a heuristic that picks its block, and the CUDA C that it becomes (with --cuda).
#include <tegula/tegula.h>

#include <bit>
#include <cmath>
#include <iostream>

namespace tl = tegula::language;
using tl::Tensor;

TL_KERNEL(softmax_rows, Tensor x, Tensor out, Tensor width, int BLOCK) {
  auto col = tl::arange(0, BLOCK);
  auto at = tl::program_id(0) * width + col;
  auto row = tl::load(x + at, col < width, -tl::inf).to(tl::float32);
  auto weights = tl::exp(row - tl::max(row));
  tl::store(out + at, weights / tl::sum(weights), col < width);
}

int main(int argc, char** argv) try {
  const auto whole_row = [](const tegula::Arguments& a) { return std::bit_ceil(a["width"].value().as<unsigned>()); };
  const auto softmax = softmax_rows.heuristics({{"BLOCK", whole_row}});

  std::vector<tegula::Float16> scores;
  for (const double odds : {1, 2, 5, 4, 4, 8}) scores.emplace_back(std::log(odds));
  const tegula::Array x(scores);
  const tegula::Array out(tl::float32, {2, 3});
  if (argc > 1 && std::string_view(argv[1]) == "--cuda") {
    std::cout << softmax.emit({.as = tegula::Stage::cuda}, x, out, 4096);
    return 0;
  }

  softmax[2](x, out, 3);
  std::cout << "eighths:";
  for (const float share : out.to_vector<float>()) std::cout << ' ' << std::lround(8 * share);
  std::cout << '\n';
} catch (const tegula::Error& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
