// The C functions for the kernels that ship.
#include <tegula/kernels.h>

#include "arguments.h"

using namespace tegula;
using namespace tegula::c;

namespace {

kernels::Options read_common(const tegula_argument* options, std::size_t count) {
  kernels::Options common;
  read_options(options, count, {{"stream", common.stream}, {"workspace", common.workspace}});
  return common;
}

std::pair<kernels::RzLinear, kernels::Options> read_layer(const tegula_argument* options, std::size_t count) {
  kernels::RzLinear layer;
  kernels::Options common;
  read_options(options, count,
               {{"stream", common.stream},
                {"workspace", common.workspace},
                {"chunk_rows", layer.chunk_rows},
                {"chunk_columns", layer.chunk_columns},
                {"hash", layer.hash},
                {"scale", layer.scale},
                {"tf32", layer.tf32}});
  return {layer, common};
}

tegula_error* measure(std::size_t (*workspace_bytes)(const View&), const tegula_tensor* tensor, std::string_view name,
                      std::size_t* size) {
  return guarded([&] { *required(size, "size") = workspace_bytes(TensorReader().layout(tensor, name)); });
}

tegula_error* clean(decltype(kernels::fill_holes)* kernel, const tegula_tensor* masks, const tegula_tensor* out,
                    std::int64_t max_area, const tegula_argument* options, std::size_t count) {
  return guarded([&] {
    TensorReader read;
    kernel(read(masks, "masks"), read(out, "out"), max_area, read_common(options, count));
  });
}

}  // namespace

tegula_error* tegula_histogram(const tegula_tensor* bytes, const tegula_tensor* counts, const tegula_argument* options,
                               size_t count) {
  return guarded([&] {
    TensorReader read;
    kernels::histogram(read(bytes, "bytes"), read(counts, "counts"), read_common(options, count));
  });
}

tegula_error* tegula_histogram_workspace_bytes(const tegula_tensor* bytes, size_t* size) {
  return measure(kernels::histogram_workspace_bytes, bytes, "bytes", size);
}

tegula_error* tegula_connected_components(const tegula_tensor* images, const tegula_tensor* labels,
                                          const tegula_tensor* sizes, const tegula_argument* options, size_t count) {
  return guarded([&] {
    TensorReader read;
    kernels::connected_components(read(images, "images"), read(labels, "labels"), read(sizes, "sizes"),
                                  read_common(options, count));
  });
}

tegula_error* tegula_connected_components_workspace_bytes(const tegula_tensor* images, size_t* size) {
  return measure(kernels::connected_components_workspace_bytes, images, "images", size);
}

tegula_error* tegula_fill_holes(const tegula_tensor* masks, const tegula_tensor* out, int64_t max_area,
                                const tegula_argument* options, size_t count) {
  return clean(kernels::fill_holes, masks, out, max_area, options, count);
}

tegula_error* tegula_fill_holes_workspace_bytes(const tegula_tensor* masks, size_t* size) {
  return measure(kernels::fill_holes_workspace_bytes, masks, "masks", size);
}

tegula_error* tegula_remove_specks(const tegula_tensor* masks, const tegula_tensor* out, int64_t max_area,
                                   const tegula_argument* options, size_t count) {
  return clean(kernels::remove_specks, masks, out, max_area, options, count);
}

tegula_error* tegula_remove_specks_workspace_bytes(const tegula_tensor* masks, size_t* size) {
  return measure(kernels::remove_specks_workspace_bytes, masks, "masks", size);
}

tegula_error* tegula_rzlinear(const tegula_tensor* x, const tegula_tensor* table, const tegula_tensor* bias,
                              const tegula_tensor* y, const tegula_argument* options, size_t count) {
  return guarded([&] {
    TensorReader read;
    const auto [layer, common] = read_layer(options, count);
    kernels::rzlinear(layer, read(x, "x"), read(table, "table"), read.optional(bias, "bias"), read(y, "y"), common);
  });
}

tegula_error* tegula_rzlinear_gradients(const tegula_tensor* x, const tegula_tensor* table, const tegula_tensor* grad_y,
                                        const tegula_tensor* grad_x, const tegula_tensor* grad_table,
                                        const tegula_tensor* grad_bias, const tegula_argument* options, size_t count) {
  return guarded([&] {
    TensorReader read;
    const auto [layer, common] = read_layer(options, count);
    const kernels::RzLinearGradients gradients{read.optional(grad_x, "grad_x"), read.optional(grad_table, "grad_table"),
                                               read.optional(grad_bias, "grad_bias")};
    kernels::rzlinear_gradients(layer, read(x, "x"), read(table, "table"), read(grad_y, "grad_y"), gradients, common);
  });
}

tegula_error* tegula_rzlinear_workspace_bytes(const tegula_tensor* table, size_t* size) {
  return measure(kernels::rzlinear_workspace_bytes, table, "table", size);
}

tegula_error* tegula_sol_attention(const tegula_tensor* q, const tegula_tensor* k, const tegula_tensor* v,
                                   const tegula_tensor* out, const tegula_argument* options, size_t count) {
  return guarded([&] {
    kernels::SolAttention settings;
    kernels::Options common;
    read_options(
        options, count,
        {{"stream", common.stream}, {"workspace", common.workspace}, {"tau", settings.tau}, {"scale", settings.scale}});
    TensorReader read;
    kernels::sol_attention(settings, read(q, "q"), read(k, "k"), read(v, "v"), read(out, "out"), common);
  });
}

tegula_error* tegula_sol_attention_workspace_bytes(const tegula_tensor* q, size_t* size) {
  return measure(kernels::sol_attention_workspace_bytes, q, "q", size);
}
