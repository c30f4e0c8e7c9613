#include <tegula/kernels.h>

#include "tools/commands/commands.h"
#include "tools/commands/layer_files.h"

namespace tegula::tools {
namespace {

HostTensor compute(const kernels::SolAttention& layer, const HostTensor& host_q, const HostTensor& host_k,
                   const HostTensor& host_v, Job& job) {
  const Array q(host_q.view(), job.device());
  const Array k(host_k.view(), job.device());
  const Array v(host_v.view(), job.device());
  const Shape& shape = host_q.shape;
  const Array out(q.dtype(), {shape[0], shape[2], shape[1], shape[3]}, job.device());
  const Array workspace = job.workspace(kernels::sol_attention_workspace_bytes(q));
  job.run([&] { kernels::sol_attention(layer, q, k, v, out, {.workspace = workspace}); });
  return HostTensor::copy_of(out);
}

}  // namespace

void attention(const LayerOptions& options) {
  LayerFiles files(options);
  const HostTensor& q = files.require("q");
  const HostTensor& k = files.require("k");
  const HostTensor& v = files.require("v");
  if (q.shape.size() != 4) {
    files.input().refuse("q has the shape {}, and attention takes [batch, heads, T, 128]", spell(q.shape));
  }
  kernels::SolAttention layer;
  layer.tau = files.get(settings::tau).value_or(layer.tau);
  layer.scale = files.get(settings::scale).value_or(layer.scale);

  Job job(options.job);
  Safetensors results;
  results.tensors["out"] = compute(layer, q, k, v, job);
  results.metadata = {{settings::tau.name, sformat("{}", layer.tau)},
                      {settings::scale.name, sformat("{}", layer.scale)}};
  files.finish(results);
  job.report_time();
}

}  // namespace tegula::tools
