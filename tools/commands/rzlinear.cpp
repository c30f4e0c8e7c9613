#include <tegula/kernels.h>

#include <cstdint>
#include <optional>

#include "tools/commands/commands.h"
#include "tools/commands/layer_files.h"

namespace tegula::tools {
namespace {

/// The tensors of the input. The last two may be null.
struct Operands {
  const HostTensor& x;
  const HostTensor& table;
  const HostTensor* bias;
  const HostTensor* grad_y;
};

kernels::RzLinear read_layer(const LayerFiles& files) {
  kernels::RzLinear layer;
  if (const auto chunk = files.get(settings::chunk)) {
    layer.chunk_rows = (*chunk)[0];
    layer.chunk_columns = (*chunk)[1];
  }
  layer.hash = files.get(settings::hash).value_or(layer.hash);
  layer.scale = files.get(settings::scale).value_or(layer.scale);
  layer.tf32 = files.get(settings::tf32).value_or(layer.tf32);
  return layer;
}

std::map<std::string, std::string> describe(const kernels::RzLinear& layer, std::int64_t features) {
  const auto spell_number = [](auto number) { return sformat("{}", number); };
  return {{settings::features.name, spell_number(features)},
          {settings::chunk.name, sformat("{}x{}", layer.chunk_rows, layer.chunk_columns)},
          {settings::hash.name, joined(layer.hash, spell_number, ",")},
          {settings::scale.name, spell_number(layer.scale)},
          {settings::tf32.name, layer.tf32 ? "true" : "false"}};
}

/// The table does not tell N, so something else must.
std::int64_t count_features(const LayerFiles& files, const Operands& given) {
  if (const auto features = files.get(settings::features)) return *features;
  for (const HostTensor* tensor : {given.bias, given.grad_y}) {
    if (tensor && !tensor->shape.empty()) return tensor->shape.back();
  }
  files.input().refuse("does not say how many features y has, by its metadata, a bias or a grad_y. Give --features");
}

Shape shape_of_y(const LayerFiles& files, const Operands& given) {
  Shape shape = given.x.shape;
  if (shape.empty()) files.input().refuse("x has the shape [], and rzlinear takes [..., K]");
  shape.back() = count_features(files, given);
  if (given.grad_y && given.grad_y->shape != shape) {
    files.input().refuse("grad_y has the shape {}, and y has {}", spell(given.grad_y->shape), spell(shape));
  }
  return shape;
}

std::map<std::string, HostTensor> compute(const kernels::RzLinear& layer, const Operands& given, const Shape& y_shape,
                                          Job& job) {
  const Array x(given.x.view(), job.device());
  const Array table(given.table.view(), job.device());
  const auto bias = given.bias ? std::optional(Array(given.bias->view(), job.device())) : std::nullopt;
  const Array y(table.dtype(), y_shape, job.device());
  job.run([&] { kernels::rzlinear(layer, x, table, bias, y); });

  std::map<std::string, HostTensor> results;
  results["y"] = HostTensor::copy_of(y);
  if (!given.grad_y) return results;

  const Array grad_y(given.grad_y->view(), job.device());
  const Array grad_x(table.dtype(), given.x.shape, job.device());
  const Array grad_table(table.dtype(), given.table.shape, job.device());
  const Array grad_bias(table.dtype(), {y_shape.back()}, job.device());
  const Array workspace = job.workspace(kernels::rzlinear_workspace_bytes(table));
  const kernels::RzLinearGradients gradients{.x = grad_x, .table = grad_table, .bias = grad_bias};
  job.run([&] { kernels::rzlinear_gradients(layer, x, table, grad_y, gradients, {.workspace = workspace}); });
  results["grad_x"] = HostTensor::copy_of(grad_x);
  results["grad_table"] = HostTensor::copy_of(grad_table);
  results["grad_bias"] = HostTensor::copy_of(grad_bias);
  return results;
}

}  // namespace

void rzlinear(const LayerOptions& options) {
  LayerFiles files(options);
  const Operands given{files.require("x"), files.require("table"), files.find("bias"), files.find("grad_y")};
  const kernels::RzLinear layer = read_layer(files);
  const Shape y_shape = shape_of_y(files, given);

  Job job(options.job);
  files.finish({.tensors = compute(layer, given, y_shape, job), .metadata = describe(layer, y_shape.back())});
  job.report_time();
}

}  // namespace tegula::tools
