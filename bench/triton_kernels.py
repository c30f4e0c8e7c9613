"""The Triton peers. kernels.h has the memory-bound ones in C++."""

import triton
import triton.language as tl


@triton.jit
def axpy(x_ptr, y_ptr, out_ptr, alpha, n, BLOCK: tl.constexpr):
    i = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    live = i < n
    tl.store(out_ptr + i, alpha * tl.load(x_ptr + i, mask=live) + tl.load(y_ptr + i, mask=live), mask=live)


@triton.jit
def softmax(x_ptr, out_ptr, stride, width, BLOCK: tl.constexpr):
    col = tl.arange(0, BLOCK)
    at = tl.program_id(0) * stride + col
    x = tl.load(x_ptr + at, mask=col < width, other=float("-inf")).to(tl.float32)
    e = tl.exp(x - tl.max(x, axis=0))
    tl.store(out_ptr + at, e / tl.sum(e, axis=0), mask=col < width)


@triton.jit
def layer_norm(x_ptr, gain_ptr, bias_ptr, out_ptr, stride, width, eps, BLOCK: tl.constexpr):
    col = tl.arange(0, BLOCK)
    live = col < width
    at = tl.program_id(0) * stride + col
    x = tl.load(x_ptr + at, mask=live, other=0.0).to(tl.float32)
    centred = tl.where(live, x - tl.sum(x) / width, 0.0)
    scale = tl.rsqrt(tl.sum(centred * centred) / width + eps)
    y = centred * scale * tl.load(gain_ptr + col, mask=live) + tl.load(bias_ptr + col, mask=live)
    tl.store(out_ptr + at, y.to(out_ptr.dtype.element_ty), mask=live)


@triton.jit
def row_cumsum(x_ptr, out_ptr, stride, width, BLOCK: tl.constexpr):
    col = tl.arange(0, BLOCK)
    at = tl.program_id(0) * stride + col
    tl.store(out_ptr + at, tl.cumsum(tl.load(x_ptr + at, mask=col < width, other=0), 0), mask=col < width)


@triton.jit
def transpose(x_ptr, out_ptr, rows, cols, TILE: tl.constexpr):
    r = tl.program_id(0) * TILE + tl.arange(0, TILE)
    c = tl.program_id(1) * TILE + tl.arange(0, TILE)
    x = tl.load(x_ptr + r[:, None] * cols + c[None, :], mask=(r[:, None] < rows) & (c[None, :] < cols))
    tl.store(out_ptr + c[:, None] * rows + r[None, :], tl.trans(x), mask=(c[:, None] < cols) & (r[None, :] < rows))


@triton.jit
def byte_histogram(x_ptr, bins_ptr, n, BLOCK: tl.constexpr):
    counts = tl.zeros([256], tl.int32)
    for start in range(tl.program_id(0) * BLOCK, n, tl.num_programs(0) * BLOCK):
        i = start + tl.arange(0, BLOCK)
        counts += tl.histogram(tl.load(x_ptr + i, mask=i < n).to(tl.int32), 256, mask=i < n)
    tl.atomic_add(bins_ptr + tl.arange(0, 256), counts.to(tl.int64), sem="relaxed")
