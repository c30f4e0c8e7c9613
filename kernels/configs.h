// What the tuner chooses among for each kernel, and how a test pins one choice.
#pragma once

#include <tegula/kernel.h>
#include <tegula/kernels.h>

#include <optional>
#include <vector>

namespace tegula::kernels {

/// How numbers are multiplied. `half` is fp16 or bf16.
enum class Precision { ieee, tf32, half };

struct RzLinearConfigs {
  /// For y and grad_x.
  std::vector<Config> few_rows, many_rows;
  std::vector<Config> table_gradient;
};

inline constexpr std::int64_t most_few_rows = 32;

std::vector<Config> histogram_configs();
std::vector<Config> components_configs();
RzLinearConfigs rzlinear_configs(Precision precision);
std::vector<Config> sol_attention_configs();

/// A config to use in place of the tuner's choice.
using Pin = std::optional<Config>;

inline Kernel pinned(const Kernel& tuned, const Pin& pin) { return pin ? tuned.autotune({.configs = {*pin}}) : tuned; }

// The public functions, with pins.
void histogram(const View& bytes, const View& counts, const Options& options, const Pin& pin);
void connected_components(const View& images, const View& labels, const View& sizes, const Options& options,
                          const Pin& pin);
void rzlinear(const RzLinear& layer, const View& x, const View& table, const std::optional<View>& bias, const View& y,
              const Options& options, const Pin& pin);
void rzlinear_gradients(const RzLinear& layer, const View& x, const View& table, const View& grad_y,
                        const RzLinearGradients& gradients, const Options& options, const Pin& x_pin,
                        const Pin& table_pin);
void sol_attention(const SolAttention& settings, const View& q, const View& k, const View& v, const View& out,
                   const Options& options, const Pin& pin);

}  // namespace tegula::kernels
