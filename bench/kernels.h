// The memory-bound kernels of triton_kernels.py, line for line.
#pragma once

#include <tegula/tegula.h>

namespace bench {

namespace tl = tegula::language;
using tl::Tensor;

TL_KERNEL(axpy, Tensor x_ptr, Tensor y_ptr, Tensor out_ptr, Tensor alpha, Tensor n, int BLOCK) {
  auto i = tl::program_id(0) * BLOCK + tl::arange(0, BLOCK);
  auto live = i < n;
  tl::store(out_ptr + i, alpha * tl::load(x_ptr + i, live) + tl::load(y_ptr + i, live), live);
}

TL_KERNEL(softmax, Tensor x_ptr, Tensor out_ptr, Tensor stride, Tensor width, int BLOCK) {
  auto col = tl::arange(0, BLOCK);
  auto at = tl::program_id(0) * stride + col;
  auto x = tl::load(x_ptr + at, col < width, -tl::inf).to(tl::float32);
  auto e = tl::exp(x - tl::max(x, 0));
  tl::store(out_ptr + at, e / tl::sum(e, 0), col < width);
}

TL_KERNEL(layer_norm, Tensor x_ptr, Tensor gain_ptr, Tensor bias_ptr, Tensor out_ptr, Tensor stride, Tensor width,
          Tensor eps, int BLOCK) {
  auto col = tl::arange(0, BLOCK);
  auto live = col < width;
  auto at = tl::program_id(0) * stride + col;
  auto x = tl::load(x_ptr + at, live, 0.0).to(tl::float32);
  auto centred = tl::where(live, x - tl::sum(x) / width, 0.0);
  auto scale = tl::rsqrt(tl::sum(centred * centred) / width + eps);
  auto y = centred * scale * tl::load(gain_ptr + col, live) + tl::load(bias_ptr + col, live);
  tl::store(out_ptr + at, y.to(out_ptr.dtype().element_ty()), live);
}

TL_KERNEL(row_cumsum, Tensor x_ptr, Tensor out_ptr, Tensor stride, Tensor width, int BLOCK) {
  auto col = tl::arange(0, BLOCK);
  auto at = tl::program_id(0) * stride + col;
  tl::store(out_ptr + at, tl::cumsum(tl::load(x_ptr + at, col < width, 0), 0), col < width);
}

TL_KERNEL(transpose, Tensor x_ptr, Tensor out_ptr, Tensor rows, Tensor cols, int TILE) {
  using tl::all, tl::none;
  auto r = tl::program_id(0) * TILE + tl::arange(0, TILE);
  auto c = tl::program_id(1) * TILE + tl::arange(0, TILE);
  auto x = tl::load(x_ptr + r(all, none) * cols + c(none, all), (r(all, none) < rows) & (c(none, all) < cols));
  tl::store(out_ptr + c(all, none) * rows + r(none, all), tl::trans(x), (c(all, none) < cols) & (r(none, all) < rows));
}

}  // namespace bench
