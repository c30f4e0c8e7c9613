// The CPU takes each list's first config, and so does a first call during graph capture. Within one list the
// products are summed in one order, so that tuning cannot change a result.
#include "configs.h"

namespace tegula::kernels {
namespace {

using namespace literals;

Config product(int features, int rows, int depth, int warps, int stages, int slices = 1) {
  return {"FEATURES"_a = features, "ROWS"_a = rows,       "DEPTH"_a = depth,
          "SLICES"_a = slices,     "num_warps"_a = warps, "num_stages"_a = stages};
}

Config scatter(int bk, int bn, int rows, int warps, int stages) {
  return {"BK"_a = bk, "BN"_a = bn, "ROWS"_a = rows, "num_warps"_a = warps, "num_stages"_a = stages};
}

Config share(int vectors) { return {"BLOCK"_a = vectors, "num_warps"_a = 32}; }

/// It has a thread for each word of 32 pixels.
Config tile(int rows, int columns) {
  return {"ROWS"_a = rows, "COLUMNS"_a = columns, "num_warps"_a = rows * columns / 1024};
}

}  // namespace

std::vector<Config> histogram_configs() { return {share(1024), share(2048)}; }

std::vector<Config> components_configs() { return {tile(32, 256), tile(32, 128), tile(128, 32)}; }

RzLinearConfigs rzlinear_configs(Precision precision) {
  if (precision == Precision::ieee) {
    return {.few_rows = {product(16, 16, 64, 4, 3, 4)},
            .many_rows = {product(128, 64, 16, 4, 3)},
            .table_gradient = {scatter(64, 64, 16, 4, 2)}};
  }
  const int depth = precision == Precision::tf32 ? 32 : 64;  // 128 bytes
  return {.few_rows = {product(16, 16, 8 * depth, 8, 3, 8)},
          .many_rows = {product(64, 128, 32, 4, 3), product(64, 256, depth, 4, 3), product(128, 256, depth, 8, 3)},
          .table_gradient = {scatter(64, 64, 32, 4, 3), scatter(128, 128, depth, 8, 3)}};
}

std::vector<Config> sol_attention_configs() {
  return {{"num_stages"_a = 2}, {"num_stages"_a = 3}, {"num_stages"_a = 1}};
}

}  // namespace tegula::kernels
