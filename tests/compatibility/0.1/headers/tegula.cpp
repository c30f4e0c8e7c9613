// The README's kernel, and one name from each of the other headers that this one stands for.
#include <tegula/tegula.h>

#include "check.h"

namespace tl = tegula::language;
using namespace tegula::literals;
using tl::Tensor;

TL_KERNEL(row_sums, Tensor x, Tensor out, Tensor width, int BLOCK) {
  auto row = tl::program_id(0);
  Tensor total = 0.0;
  for (auto first : tl::range(0, width, BLOCK)) {
    auto col = first + tl::arange(0, BLOCK);
    total += tl::sum(tl::load(x + row * width + col, col < width, 0.0).to(tl::float32));
  }
  tl::store(out + row, total);
}

int main() {
  const tegula::Array x(std::vector<float>{1, 2, 3, 4, 5, 6}), out(tl::float32, {2});
  static const auto tuned =
      row_sums.autotune({.configs = {{"BLOCK"_a = 2}, {"BLOCK"_a = 2048, "num_warps"_a = 8}}, .key = {"width"}});
  tegula::on_event({});
  tegula::allow_compiling(true);
  tuned[2](x, out, 3);
  CHECK(tegula::from_dlpack(tegula::to_dlpack(out)).to_vector<float>() == std::vector<float>{6, 15});
  CHECK(tegula::cache_info().kernels.empty() && tegula::kernels::SolAttention().tau == 1);
  REFUSED("absent", tegula::load_source("", "absent"));
}
