// What native.py calls: the kernels that are written in C++.
// The functions of the memory-bound kernels take a grid, the kernel's own arguments, num_warps and a stream.
#include <tegula/tegula.h>

#include <algorithm>
#include <cstdint>
#include <string>

#include "examples/attention.h"
#include "examples/matmul.h"
#include "examples/plain_components.h"
#include "examples/plain_histogram.h"
#include "interface.h"
#include "kernels.h"
#include "measuring.h"

namespace {

using namespace tegula::literals;
using bench::attempt, bench::Buffer, bench::chosen;
using tegula::Stream;

/// Whoever loads this module times real compiles and tunings, and leaves the user's cache alone.
[[gnu::constructor]] void on_load() { bench::start_cold(); }

tegula::View argument(const Buffer* buffer) { return buffer->view(); }
auto argument(tegula::Number auto number) { return number; }

template <class... A>
const char* launch(const tegula::Kernel& kernel, tegula::Grid grid, int num_warps, void* stream, A... arguments) {
  return attempt([&] { kernel[grid](argument(arguments)..., "num_warps"_a = num_warps, "stream"_a = Stream(stream)); });
}

/// `hash` holds R0 to R7 on the host.
tegula::kernels::RzLinear layer(int chunk_rows, int chunk_columns, const Buffer* hash) {
  tegula::kernels::RzLinear result{.chunk_rows = chunk_rows, .chunk_columns = chunk_columns, .tf32 = true};
  std::copy_n(static_cast<const std::int64_t*>(hash->data), result.hash.size(), result.hash.begin());
  return result;
}

}  // namespace

extern "C" {

const char* bench_axpy(int programs, const Buffer* x, const Buffer* y, const Buffer* out, float alpha, int n, int block,
                       int num_warps, void* stream) {
  return launch(bench::axpy, programs, num_warps, stream, x, y, out, alpha, n, block);
}

const char* bench_softmax(int programs, const Buffer* x, const Buffer* out, int stride, int width, int block,
                          int num_warps, void* stream) {
  return launch(bench::softmax, programs, num_warps, stream, x, out, stride, width, block);
}

const char* bench_layer_norm(int programs, const Buffer* x, const Buffer* gain, const Buffer* bias, const Buffer* out,
                             int stride, int width, float eps, int block, int num_warps, void* stream) {
  return launch(bench::layer_norm, programs, num_warps, stream, x, gain, bias, out, stride, width, eps, block);
}

const char* bench_row_cumsum(int programs, const Buffer* x, const Buffer* out, int stride, int width, int block,
                             int num_warps, void* stream) {
  return launch(bench::row_cumsum, programs, num_warps, stream, x, out, stride, width, block);
}

const char* bench_transpose(int down, int across, const Buffer* x, const Buffer* out, int rows, int cols, int tile,
                            int num_warps, void* stream) {
  return launch(bench::transpose, {down, across}, num_warps, stream, x, out, rows, cols, tile);
}

/// Launches one program of axpy many times, as a C++ caller would, to show what a launch costs the host.
const char* bench_repeat_axpy(int times, const Buffer* x, const Buffer* y, const Buffer* out, float alpha, int n,
                              void* stream) {
  return attempt([&] {
    const tegula::View views[] = {x->view(), y->view(), out->view()};
    for (int i = 0; i < times; ++i) {
      bench::axpy[1](views[0], views[1], views[2], alpha, n, "BLOCK"_a = n, "stream"_a = Stream(stream));
    }
  });
}

const char* bench_histogram_workspace(const Buffer* bytes, std::size_t* size) {
  return attempt([&] { *size = tegula::kernels::histogram_workspace_bytes(bytes->view()); });
}

const char* bench_histogram(const Buffer* bytes, const Buffer* counts, const Buffer* workspace, void* stream) {
  return attempt([&] { tegula::kernels::histogram(bytes->view(), counts->view(), {stream, workspace->view()}); });
}

const char* bench_components_workspace(const Buffer* images, std::size_t* size) {
  return attempt([&] { *size = tegula::kernels::connected_components_workspace_bytes(images->view()); });
}

const char* bench_components(const Buffer* images, const Buffer* labels, const Buffer* sizes, const Buffer* workspace,
                             void* stream) {
  return attempt([&] {
    tegula::kernels::connected_components(images->view(), labels->view(), sizes->view(), {stream, workspace->view()});
  });
}

const char* bench_plain_histogram(const Buffer* bytes, const Buffer* counts, const Buffer* workspace, void* stream) {
  return attempt([&] { examples::plain::histogram(bytes->view(), counts->view(), workspace->view(), stream); });
}

const char* bench_plain_components(const Buffer* images, const Buffer* labels, const Buffer* sizes, void* stream) {
  return attempt([&] { examples::plain::connected_components(images->view(), labels->view(), sizes->view(), stream); });
}

const char* bench_matmul(const Buffer* a, const Buffer* b, const Buffer* c, void* stream) {
  return attempt([&] { chosen = examples::multiply(a->view(), b->view(), c->view(), stream); });
}

const char* bench_attention(const Buffer* q, const Buffer* k, const Buffer* v, const Buffer* out, float scale,
                            void* stream) {
  return attempt([&] { chosen = examples::attend(q->view(), k->view(), v->view(), out->view(), scale, stream); });
}

const char* bench_chosen_config(const char** text) {
  static std::string kept;
  return attempt([&] { *text = (kept = to_string(chosen)).c_str(); });
}

const char* bench_rzlinear_workspace(const Buffer* table, std::size_t* size) {
  return attempt([&] { *size = tegula::kernels::rzlinear_workspace_bytes(table->view()); });
}

const char* bench_rzlinear(int chunk_rows, int chunk_columns, const Buffer* hash, const Buffer* x, const Buffer* table,
                           const Buffer* y, const Buffer* workspace, void* stream) {
  return attempt([&] {
    tegula::kernels::rzlinear(layer(chunk_rows, chunk_columns, hash), x->view(), table->view(), std::nullopt, y->view(),
                              {stream, workspace->view()});
  });
}

const char* bench_rzlinear_gradients(int chunk_rows, int chunk_columns, const Buffer* hash, const Buffer* x,
                                     const Buffer* table, const Buffer* grad_y, const Buffer* grad_x,
                                     const Buffer* grad_table, const Buffer* workspace, void* stream) {
  return attempt([&] {
    tegula::kernels::rzlinear_gradients(layer(chunk_rows, chunk_columns, hash), x->view(), table->view(),
                                        grad_y->view(), {.x = grad_x->view(), .table = grad_table->view()},
                                        {stream, workspace->view()});
  });
}

const char* bench_sol_attention_workspace(const Buffer* q, std::size_t* size) {
  return attempt([&] { *size = tegula::kernels::sol_attention_workspace_bytes(q->view()); });
}

const char* bench_sol_attention(const Buffer* q, const Buffer* k, const Buffer* v, const Buffer* out, float scale,
                                float tau, const Buffer* workspace, void* stream) {
  return attempt([&] {
    tegula::kernels::sol_attention({.tau = tau, .scale = scale}, q->view(), k->view(), v->view(), out->view(),
                                   {stream, workspace->view()});
  });
}

}  // extern "C"
