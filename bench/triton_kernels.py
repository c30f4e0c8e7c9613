"""Triton and Tegula both run these. In C++, kernels.h has the memory-bound ones, and examples/ two others."""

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


@triton.jit
def grouped_tile(rows, cols, BM: tl.constexpr, BN: tl.constexpr):
    across = tl.cdiv(cols, BN)
    return tl.swizzle2d(tl.program_id(0) // across, tl.program_id(0) % across, tl.cdiv(rows, BM), across, 8)


@triton.autotune(
    configs=[
        triton.Config({"BM": 128, "BN": 256, "BK": 64}, num_warps=8, num_stages=3),
        triton.Config({"BM": 128, "BN": 256, "BK": 64}, num_warps=8, num_stages=4),
        triton.Config({"BM": 128, "BN": 128, "BK": 64}, num_warps=4, num_stages=4),
        triton.Config({"BM": 128, "BN": 128, "BK": 64}, num_warps=8, num_stages=4),
        triton.Config({"BM": 64, "BN": 128, "BK": 64}, num_warps=4, num_stages=4),
    ],
    key=["M", "N", "K"],
)
@triton.jit
def matmul(a_ptr, b_ptr, c_ptr, M, N, K, BM: tl.constexpr, BN: tl.constexpr, BK: tl.constexpr):
    tile_m, tile_n = grouped_tile(M, N, BM, BN)
    m = tile_m * BM + tl.arange(0, BM)
    n = tile_n * BN + tl.arange(0, BN)
    k = tl.arange(0, BK)
    a_at = a_ptr + m[:, None] * K + k[None, :]
    b_at = b_ptr + k[:, None] * N + n[None, :]
    acc = tl.zeros((BM, BN), tl.float32)
    for done in range(0, K, BK):
        a = tl.load(a_at, mask=(m[:, None] < M) & (k[None, :] < K - done), other=0.0)
        b = tl.load(b_at, mask=(k[:, None] < K - done) & (n[None, :] < N), other=0.0)
        acc = tl.dot(a, b, acc)
        a_at += BK
        b_at += BK * N
    c_at = c_ptr + m[:, None] * N + n[None, :]
    tl.store(c_at, acc.to(c_ptr.dtype.element_ty), mask=(m[:, None] < M) & (n[None, :] < N))


@triton.autotune(
    configs=[
        triton.Config({"BQ": 128, "BKV": 128}, num_warps=8, num_stages=3),
        triton.Config({"BQ": 128, "BKV": 64}, num_warps=8, num_stages=3),
        triton.Config({"BQ": 128, "BKV": 64}, num_warps=4, num_stages=3),
        triton.Config({"BQ": 64, "BKV": 64}, num_warps=4, num_stages=3),
    ],
    key=["tokens"],
)
@triton.jit
def attention(q_ptr, k_ptr, v_ptr, out_ptr, scale, tokens, D: tl.constexpr, BQ: tl.constexpr, BKV: tl.constexpr):
    """Dense attention over [heads, tokens, D]; tokens is a multiple of 128."""
    head = tl.program_id(1).to(tl.int64) * tokens * D
    d = tl.arange(0, D)
    q_at = head + (tl.program_id(0) * BQ + tl.arange(0, BQ))[:, None] * D + d[None, :]
    q = tl.load(q_ptr + q_at)
    top = tl.full([BQ], float("-inf"), tl.float32)
    total = tl.zeros([BQ], tl.float32)
    acc = tl.zeros([BQ, D], tl.float32)
    scale *= 1.4426950408889634
    for start in range(0, tokens, BKV):
        kv_at = (start + tl.arange(0, BKV))[:, None] * D + d[None, :]
        s = tl.dot(q, tl.trans(tl.load(k_ptr + head + kv_at)))
        new_top = tl.maximum(top, tl.max(s, 1) * scale)
        p = tl.exp2(s * scale - new_top[:, None])
        fade = tl.exp2(top - new_top)
        total = total * fade + tl.sum(p, 1)
        acc = tl.dot(p.to(q.dtype), tl.load(v_ptr + head + kv_at), acc * fade[:, None])
        top = new_top
    tl.store(out_ptr + q_at, (acc / total[:, None]).to(q.dtype))


@triton.autotune(
    configs=[
        triton.Config({"BM": bm}, num_warps=w, num_stages=s) for bm in (64, 128, 256) for w in (4, 8) for s in (3, 4)
    ],
    key=["M", "N", "K", "CK", "CN"],
)
@triton.jit
def hashed_matmul(
    x_ptr,
    table_ptr,
    y_ptr,
    M,
    N,
    K,
    H,
    r0,
    r1,
    r2,
    r3,
    r4,
    r5,
    r7,
    CK: tl.constexpr,
    CN: tl.constexpr,
    BM: tl.constexpr,
):
    """RzLinear's forward pass with one CK x CN chunk a tile."""
    tile_m, tile_n = grouped_tile(M, N, BM, CN)
    m = tile_m * BM + tl.arange(0, BM)
    n = tile_n * CN + tl.arange(0, CN)
    in_chunk = tl.arange(0, CK)[:, None] * CN + tl.arange(0, CN)[None, :]
    acc = tl.zeros((BM, CN), tl.float32)
    for tile_k in range(tl.cdiv(K, CK)):
        k = tile_k * CK + tl.arange(0, CK)
        high = (tile_k * r3 + tile_n * r2 + r1) % r0
        low = (tile_k * r7 + tile_n * r5 + r4) % r0
        chunk = table_ptr + (high * r0 + low) % (H - CK * CN)
        w = tl.load(chunk + in_chunk, mask=(k[:, None] < K) & (n[None, :] < N), other=0.0)
        x = tl.load(x_ptr + m[:, None] * K + k[None, :], mask=(m[:, None] < M) & (k[None, :] < K), other=0.0)
        acc = tl.dot(x, w, acc)
    tl.store(y_ptr + m[:, None] * N + n[None, :], acc, mask=(m[:, None] < M) & (n[None, :] < N))
