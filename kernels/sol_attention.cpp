// Sol-Attn. A block of queries reads in full only the blocks of keys that score well, and a summary of each other one.
#include <tegula/tegula.h>

#include <numbers>

#include "checks.h"
#include "configs.h"
#include "sol_attention/kernels.h"
#include "workspace.h"

namespace tegula::kernels {
namespace {

using namespace literals;

/// How many channels one program measures the spread of.
constexpr int spread_channels = 16;

/// How many elements each part of the workspace has.
struct Sizes {
  explicit Sizes(const View& q) {
    require(q.shape().size() == 4, "sol_attention: q must be [batch, heads, T, 128]", q);
    require(q.shape()[3] == channels, "sol_attention: the head size must be 128", q);
    require(q.dtype() == float32 || q.dtype() == bfloat16, "sol_attention: q must be fp32 or bf16", q);
    if (q.size() == 0) return;
    heads = q.shape()[0] * q.shape()[1];
    blocks = tl::cdiv(q.shape()[2], block_size);
    copy = q.dtype() == bfloat16 ? 0 : q.size();
  }

  std::int64_t summary() const { return heads * blocks * channels; }
  std::int64_t statistic() const { return heads * channels; }
  std::int64_t lists() const { return heads * blocks * blocks; }
  DType list_entry() const { return blocks <= 1 << 16 ? uint16 : int32; }

  std::size_t bytes() const {
    return 2 * (copy + summary()) * sizeof(BFloat16) + 2 * statistic() * sizeof(float) +
           lists() * list_entry().itemsize();
  }

  /// The heads are those of the whole batch.
  std::int64_t heads = 0, blocks = 0, copy = 0;
};

}  // namespace

void sol_attention(const SolAttention& settings, const View& q, const View& k, const View& v, const View& out,
                   const Options& options, const Pin& pin) {
  const char* const name = "sol_attention";
  const Sizes sizes(q);
  const std::int64_t batch = q.shape()[0], heads = q.shape()[1], tokens = q.shape()[2];
  const double c = settings.scale * std::numbers::log2e;
  require_like(name, {"k", k}, {"q", q});
  require_like(name, {"v", v}, {"q", q});
  require_like(name, {"out", out},
               {"q with its heads and tokens swapped", q.reshape({batch, tokens, heads, channels})});
  require_apart(name, {{"out", out}, {"the workspace", options.workspace}}, {{"q", q}, {"k", k}, {"v", v}});
  if (!std::isfinite(settings.tau)) throw Error("sol_attention: tau must be finite, but got " + describe(settings.tau));
  if (!finite_in_fp32(c))
    throw Error("sol_attention: the scale must be finite in fp32, but got " + describe(settings.scale));
  if (q.size() == 0) return;

  Workspace workspace(name, sizes.bytes(), q.device(), options);
  const auto copy = [&] { return sizes.copy > 0 ? std::optional(workspace.take(bfloat16, sizes.copy)) : std::nullopt; };
  const std::optional<View> k16 = copy(), v16 = copy();
  const View k_means = workspace.take(bfloat16, sizes.summary()), v_sums = workspace.take(bfloat16, sizes.summary());
  const View means = workspace.take(float32, sizes.statistic()), variances = workspace.take(float32, sizes.statistic());
  const View lists = workspace.take(sizes.list_entry(), sizes.lists());

  static const Kernel any_summarise = summarise.do_not_specialize({"tokens"});
  static const Kernel any_measure_spread = measure_spread.do_not_specialize({"blocks"});
  static const Kernel tuned_attend =
      attend.do_not_specialize({"tokens"}).autotune({.configs = sol_attention_configs(), .bucketed = {"tokens"}});
  const Grid grid(sizes.blocks, heads, batch);
  const NamedArgument stream = "stream"_a = options.stream;

  any_summarise[grid](k, v, k16, v16, k_means, v_sums, tokens, stream);
  any_measure_spread[{sizes.heads, channels / spread_channels}](
      k_means, means, variances, scalar(sizes.blocks, int32), "BLOCKS"_a = 256, "CHANNELS"_a = spread_channels, stream);
  pinned(tuned_attend, pin)[grid](q, k16.value_or(k), v16.value_or(v), k_means, v_sums, means, variances, lists, out,
                                  tokens, c, settings.tau, stream);
  workspace.finish();
}

void sol_attention(const SolAttention& settings, const View& q, const View& k, const View& v, const View& out,
                   const Options& options) {
  sol_attention(settings, q, k, v, out, options, std::nullopt);
}

std::size_t sol_attention_workspace_bytes(const View& q) { return Sizes(q).bytes(); }

}  // namespace tegula::kernels
