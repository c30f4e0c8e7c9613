// A linear layer whose weights W are read, a chunk at a time, from hashed places in a table. W is never stored.
#include <tegula/tegula.h>

#include "checks.h"
#include "configs.h"
#include "rzlinear/kernels.h"
#include "rzlinear/problem.h"
#include "workspace.h"

namespace tegula::kernels {
namespace {

using namespace literals;

struct TunedKernels {
  explicit TunedKernels(const RzLinearConfigs& configs)
      : few_rows(product(configs.few_rows)),
        many_rows(product(configs.many_rows)),
        table_gradient(
            scatter_gradient.do_not_specialize({"rows", "hash"})
                .autotune({.configs = configs.table_gradient, .key = {"K", "N", "CK", "CN"}, .bucketed = {"rows"}})) {}

  static Kernel product(const std::vector<Config>& configs) {
    return multiply.do_not_specialize({"rows", "hash"})
        .heuristics({{"RAGGED", [](const Arguments& a) { return a["depth"] % a["DEPTH"] != 0; }}})
        .autotune({.configs = configs, .key = {"depth", "features", "CK", "CN", "TRANSPOSED"}, .bucketed = {"rows"}});
  }

  Kernel few_rows, many_rows, table_gradient;
};

const TunedKernels& tuned(Precision precision) {
  static const std::array all = {TunedKernels(rzlinear_configs(Precision::ieee)),
                                 TunedKernels(rzlinear_configs(Precision::tf32)),
                                 TunedKernels(rzlinear_configs(Precision::half))};
  return all[static_cast<std::size_t>(precision)];
}

/// The launches of one call.
struct Launches {
  const RzLinear& layer;
  const RzLinearProblem& problem;
  const Stream& stream;

  void product(const View& in, const View& table, const std::optional<View>& bias, const View& out, bool transposed,
               const Pin& pin) const {
    const std::int64_t depth = in.shape().back(), features = out.shape().back();
    const TunedKernels& kernels = tuned(problem.precision);
    const auto grid = [&](const Arguments& a) {
      const std::int64_t across = tl::cdiv(features, a["FEATURES"]), down = tl::cdiv(problem.m, a["ROWS"]);
      if (!a["PERSISTENT"].value().as<bool>()) return Grid(across, down);
      return Grid(std::min<std::int64_t>(across * down, out.device().properties().processors));
    };
    pinned(problem.m <= most_few_rows ? kernels.few_rows : kernels.many_rows, pin)[grid](
        in, table, bias, out, problem.m, problem.length(depth), problem.length(features), layer.scale, problem.hash,
        layer.chunk_rows, layer.chunk_columns, transposed, problem.precision == Precision::tf32, "stream"_a = stream);
  }

  void table_gradient(const View& x, const View& grad_y, const View& sums, const Pin& pin) const {
    const auto grid = [&](const Arguments& a) {
      return Grid(tl::cdiv(problem.n, a["BN"]), tl::cdiv(problem.k, a["BK"]));
    };
    set(sums, std::nullopt);
    pinned(tuned(problem.precision).table_gradient, pin)[grid](
        x, grad_y, sums, problem.m, problem.length(problem.k), problem.length(problem.n), layer.scale, problem.hash,
        layer.chunk_rows, layer.chunk_columns, problem.precision == Precision::tf32, "stream"_a = stream);
  }

  void bias_gradient(const View& grad_y, const View& grad_bias) const {
    static const Kernel kernel = sum_rows.do_not_specialize({"rows"});
    kernel[tl::cdiv(problem.n, 32)](grad_y, grad_bias, problem.m, problem.length(problem.n), "ROWS"_a = 256,
                                    "BN"_a = 32, "num_warps"_a = 8, "stream"_a = stream);
  }

  void set(const View& to, const std::optional<View>& from) const {
    assign[tl::cdiv(to.size(), 1024)](to, from, to.size(), "BLOCK"_a = 1024, "stream"_a = stream);
  }
};

}  // namespace

void rzlinear(const RzLinear& layer, const View& x, const View& table, const std::optional<View>& bias, const View& y,
              const Options& options, const Pin& pin) {
  const char* const name = "rzlinear";
  const RzLinearProblem problem(name, layer, x, table, {"y", y});
  problem.require_bias(name, {"the bias", bias});
  require_apart(name, {{"y", y}}, {{"x", x}, {"the table", table}, {"the bias", bias}});
  Launches{layer, problem, options.stream}.product(x, table, bias, y, /*transposed=*/false, pin);
}

void rzlinear_gradients(const RzLinear& layer, const View& x, const View& table, const View& grad_y,
                        const RzLinearGradients& gradients, const Options& options, const Pin& x_pin,
                        const Pin& table_pin) {
  const char* const name = "rzlinear_gradients";
  const RzLinearProblem problem(name, layer, x, table, {"grad_y", grad_y});
  const NamedView grad_x{"grad_x", gradients.x}, grad_table{"grad_table", gradients.table},
      grad_bias{"grad_bias", gradients.bias};
  require_like(name, grad_x, {"x", x});
  require_like(name, grad_table, {"the table", table});
  problem.require_bias(name, grad_bias);
  require_apart(name, {grad_x, grad_table, grad_bias, {"the workspace", options.workspace}},
                {{"x", x}, {"the table", table}, {"grad_y", grad_y}});
  require_on(name, {"the table", table},
             {{"x", x}, {"grad_y", grad_y}, grad_x, grad_table, grad_bias, {"the workspace", options.workspace}});
  Workspace workspace(name, gradients.table ? rzlinear_workspace_bytes(table) : 0, table.device(), options);

  const Launches launch{layer, problem, options.stream};
  if (gradients.x) launch.product(grad_y, table, std::nullopt, *gradients.x, /*transposed=*/true, x_pin);
  if (gradients.bias) launch.bias_gradient(grad_y, *gradients.bias);
  if (gradients.table) {
    const bool in_place = table.dtype() == float32;
    const View sums = in_place ? *gradients.table : workspace.take(float32, table.size());
    launch.table_gradient(x, grad_y, sums, table_pin);
    if (!in_place) launch.set(*gradients.table, sums);
  }
  workspace.finish();
}

std::size_t rzlinear_workspace_bytes(const View& table) {
  return table.dtype() == float32 ? 0 : table.size() * sizeof(float);
}

void rzlinear(const RzLinear& layer, const View& x, const View& table, const std::optional<View>& bias, const View& y,
              const Options& options) {
  rzlinear(layer, x, table, bias, y, options, std::nullopt);
}

void rzlinear_gradients(const RzLinear& layer, const View& x, const View& table, const View& grad_y,
                        const RzLinearGradients& gradients, const Options& options) {
  rzlinear_gradients(layer, x, table, grad_y, gradients, options, std::nullopt, std::nullopt);
}

}  // namespace tegula::kernels
