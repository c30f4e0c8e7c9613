// The CPU takes each list's first config, and so does a first call during graph capture. Within one list the
// products are summed in one order, so that tuning cannot change a result.
#include "configs.h"

namespace tegula::kernels {
namespace {

using namespace literals;

Config product(int features, int rows, int depth, int warps, int stages, int slices = 1, bool persistent = false) {
  return {"FEATURES"_a = features,     "ROWS"_a = rows,       "DEPTH"_a = depth,      "SLICES"_a = slices,
          "PERSISTENT"_a = persistent, "num_warps"_a = warps, "num_stages"_a = stages};
}

Config scatter(int bk, int bn, int rows, int warps, int stages) {
  return {"BK"_a = bk, "BN"_a = bn, "ROWS"_a = rows, "num_warps"_a = warps, "num_stages"_a = stages};
}

/// Four copy warps start copies. Where the weights must pass through their registers, eight are faster.
Config copied(Config config, int copy_warps) {
  config.entries.push_back({"num_copy_warps", copy_warps});
  return config;
}

Config persistent_product(int depth, int stages) { return copied(product(128, 256, depth, 8, stages, 1, true), 4); }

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
  if (precision == Precision::tf32) {
    return {.few_rows = {product(16, 16, 256, 8, 3, 8)},
            .many_rows = {product(64, 128, 32, 4, 3), product(64, 256, 32, 4, 3),
                          copied(product(128, 256, 32, 8, 4), 4), persistent_product(32, 4), persistent_product(64, 3)},
            .table_gradient = {scatter(64, 64, 32, 4, 3), copied(scatter(128, 128, 32, 8, 4), 8)}};
  }
  return {.few_rows = {product(32, 16, 512, 8, 3, 8)},
          .many_rows = {product(64, 128, 32, 4, 3), product(64, 256, 64, 4, 3), copied(product(128, 256, 64, 8, 4), 8)},
          .table_gradient = {scatter(64, 64, 32, 4, 3), scatter(128, 128, 64, 8, 3), scatter(256, 128, 64, 8, 4)}};
}

std::vector<Config> sol_attention_configs() {
  return {copied({"num_stages"_a = 2}, 4), copied({"num_stages"_a = 3}, 4), {"num_stages"_a = 2}, {"num_stages"_a = 1}};
}

}  // namespace tegula::kernels
