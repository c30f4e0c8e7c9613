#include <tegula/kernels.h>

#include "check.h"

namespace kernels = tegula::kernels;
using namespace tegula::dtypes;
using tegula::Array;
using tegula::View;
using Ints = std::vector<int>;
using Floats = std::vector<float>;

/// Options with a new workspace, which lasts until the next call.
kernels::Options with(std::size_t bytes) {
  static Array workspace;
  workspace = Array::zeros(uint8, {static_cast<std::int64_t>(bytes)});
  return {.stream = tegula::Stream(), .workspace = workspace};
}

void check_histogram() {
  const Array bytes(std::vector<std::uint8_t>{7, 255, 7}), counts(int64, {256});
  kernels::histogram(bytes, counts);
  CHECK(counts.to_vector<std::int64_t>()[7] == 2);
  kernels::histogram(bytes.slice(1, 2), counts, with(kernels::histogram_workspace_bytes(bytes)));
  CHECK(counts.to_vector<std::int64_t>()[7] == 1 && counts.to_vector<std::int64_t>()[255] == 1);
}

void check_masks() {
  const Array pixels(Ints{5, 5, 0, 5, 0, 0, 3, 3}), first(int32, {1, 8}), second(int32, {1, 8});
  const View row = pixels.reshape({1, 8});
  kernels::connected_components(row, first, second, with(kernels::connected_components_workspace_bytes(row)));
  CHECK(first.to_vector<int>() == Ints{1, 1, 0, 4, 0, 0, 7, 7});
  CHECK(second.to_vector<int>() == Ints{2, 2, 0, 1, 0, 0, 2, 2});
  kernels::fill_holes(row, first, 1, with(kernels::fill_holes_workspace_bytes(row)));
  CHECK(first.to_vector<int>() == Ints{5, 5, 5, 5, 0, 0, 3, 3});
  kernels::remove_specks(row, row, 1, with(kernels::remove_specks_workspace_bytes(row)));
  CHECK(row.to_vector<int>() == Ints{5, 5, 0, 0, 0, 0, 3, 3});
}

void check_rzlinear() {
  const kernels::RzLinear usual;
  CHECK(usual.chunk_rows == 32 && usual.chunk_columns == 64 && usual.scale == 1 && !usual.tf32);
  CHECK(usual.hash == std::array<std::int64_t, 8>{45007, 20011, 38363, 15263, 24507, 36489, 12234, 43027});

  // One chunk, which starts at R4 = 3. So W is [[3, 4], [5, 6]].
  const kernels::RzLinear layer{2, 2, {7, 0, 0, 0, 3, 0, 0, 0}, 10, false};
  const Array table(Floats{0, 1, 2, 3, 4, 5, 6, 7}), x(Floats{1, 2}), bias(Floats{1, -1}), y(float32, {2});
  kernels::rzlinear(layer, x, table, bias, y);
  CHECK(y.to_vector<float>() == Floats{131, 159});
  kernels::rzlinear(layer, x, table, std::nullopt, y, {});
  CHECK(y.to_vector<float>() == Floats{130, 160});

  const Array grad_y(Floats{1, 2}), grad_x(float32, {2}), grad_table(float32, {8}), grad_bias(float32, {2});
  const kernels::RzLinearGradients all{.x = grad_x, .table = grad_table, .bias = grad_bias};
  kernels::rzlinear_gradients(layer, x, table, grad_y, all, with(kernels::rzlinear_workspace_bytes(table)));
  CHECK(grad_x.to_vector<float>() == Floats{110, 170} && grad_bias.to_vector<float>() == Floats{1, 2});
  CHECK(grad_table.to_vector<float>() == Floats{0, 0, 0, 10, 20, 20, 40, 0});
}

void check_attention() {
  const kernels::SolAttention usual;
  CHECK(usual.tau == 1 && usual.scale == 0.08838834764831845);

  // Equal scores give the mean of the values.
  Floats values(128, 1);
  values.resize(256, 3);
  const Array zeros = Array::zeros(float32, {1, 1, 2, 128}), out(float32, {1, 2, 1, 128});
  kernels::sol_attention({.tau = 0, .scale = 1}, zeros, zeros, View(values).reshape({1, 1, 2, 128}), out,
                         with(kernels::sol_attention_workspace_bytes(zeros)));
  CHECK(out.to_vector<float>() == Floats(256, 2));
}

int main() {
  check_histogram();
  check_masks();
  check_rzlinear();
  check_attention();
}
