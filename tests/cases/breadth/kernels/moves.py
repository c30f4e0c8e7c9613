"""Shapes, sorting, reductions and scans with unusual ranks and dtypes."""

import triton
import triton.language as tl

from kit import cube, grid, line, put, typed


@triton.jit
def sorting(x_ptr, out, M: tl.constexpr, N: tl.constexpr, K: tl.constexpr):
    x = grid(x_ptr, M, N)
    out = typed(out, tl.sort(x))
    out = typed(out, tl.sort(x, dim=1, descending=True))
    out = typed(out, tl.topk(x, K))


@triton.jit
def merging(x_ptr, out):
    x = cube(x_ptr, 2, 2, 8)
    out = put(out, tl.bitonic_merge(x))
    out = put(out, tl.bitonic_merge(x, 2, descending=True))
    out = put(out, tl.topk(x, k=8, dim=2))
    out = put(out, tl.topk(tl.ravel(x), 2))


@triton.jit
def gathering(x_ptr, index_ptr, out):
    x = cube(x_ptr, 2, 8, 4)
    out = typed(out, tl.gather(x, cube(index_ptr, 2, 32, 4) % 8, axis=1))
    out = typed(out, x.gather(cube(index_ptr, 2, 8, 1) % 4, -1))
    out = typed(out, tl.gather(src=x, index=cube(index_ptr, 1, 8, 4) % 2, axis=0))
    out = typed(out, tl.gather(x.ravel() > 0, line(index_ptr, 16) % 64, 0))


@triton.jit
def joining(x_ptr, out):
    a, b = tl.load(x_ptr), tl.load(x_ptr + 1)
    pair = tl.join(a, b)
    left, right = pair.split()
    out = typed(typed(typed(out, pair), left - right), tl.interleave(b, a))
    x = grid(x_ptr, 4, 8)
    four = tl.join(tl.join(x, x + 1), tl.join(x + 2, a))
    out = typed(out, four)
    low, high = tl.split(four.permute(3, 1, 0, 2))
    out = typed(out, high - 2 * low)
    out = typed(out, tl.interleave(x, line(x_ptr, 8)))
    out = typed(out, tl.join(x > 3, x < 9))
    out = typed(out, tl.sort(tl.cat(line(x_ptr, 16), line(x_ptr + 16, 16), can_reorder=True)))


@triton.jit
def reshaping(x_ptr, out):
    x = line(x_ptr, 64).reshape(2, 4, 1, 8)
    out = typed(out, tl.trans(x.reshape([2, 4, 8])))
    out = typed(out, x.trans(3, 0, 2, 1))
    out = typed(out, tl.trans(x, (1, 0, 3, 2)))
    out = typed(out, x.flip(-1) - tl.flip(x, dim=0) * 2 + x.flip(2))
    out = typed(out, x.broadcast_to(2, 4, 2, 8))
    out = typed(out, tl.sum(tl.view(x, 8, 8)) + tl.sum(x.reshape(64, can_reorder=True)) + tl.max(tl.ravel(x, can_reorder=True)))
    v = line(x_ptr, 4)
    out = typed(out, tl.expand_dims(v, (0, -1)) + v.expand_dims([1, 2]))
    a, b = tl.broadcast(v[:, None], tl.arange(4, 6))
    out = typed(typed(out, a), b)
    out = typed(out, v[None][None, :, :, None])
    one = line(x_ptr, 1)
    out = typed(typed(out, one.item()), one[:, None].reshape(()))
    out = typed(out, tl.load(x_ptr)[None])
    out = typed(out, tl.expand_dims(5, 0))
    out = typed(out, tl.full([], 3, tl.int16))
    out = typed(out, tl.full((2, 1), tl.load(x_ptr), tl.int64) + tl.zeros_like(v))
    out = typed(out, tl.zeros_like(tl.load(x_ptr)))


@triton.jit
def reducing(x_ptr, out, AXIS: tl.constexpr):
    x = line(x_ptr, 256).reshape(4, 1, 16, 4)
    out = typed(out, x.sum(AXIS))
    out = typed(out, x.max(axis=AXIS, keep_dims=True))
    out = typed(out, tl.min(input=x, axis=AXIS))
    out = typed(out, tl.sum(x, AXIS, dtype=tl.int64))
    out = typed(out, tl.sum(x, keep_dims=True))
    out = typed(out, x.xor_sum(AXIS))
    out = typed(out, x.reduce_or(AXIS, keep_dims=True))
    v, at = tl.max(x, AXIS, return_indices=True)
    out = typed(typed(out, v), at)
    out = typed(out, x.argmin(AXIS, keep_dims=True))
    out = typed(out, x.cumsum(AXIS, reverse=True))


@triton.jit
def float_extremes(x_ptr, out):
    x = grid(x_ptr, 8, 32)
    out = typed(out, tl.max(x))
    v, at = x.min(1, True, True, True)
    out = typed(typed(out, v), at)
    out = typed(out, tl.argmax(x, axis=-2, tie_break_left=True))
    out = typed(out, tl.argmax(x.to(tl.float32) + tl.arange(0, 32) / 64, 1, tie_break_left=False))
    out = typed(out, tl.cumsum(x, 1))
    out = typed(out, tl.cumsum(x, dtype=tl.float64))
    out = typed(out, tl.cumprod(tl.where(x > 0, 2, 1).to(x.dtype), axis=0, reverse=True))


@triton.jit
def affine(a1, b1, a2, b2):
    return a1 * a2, b1 * a2 + b2


@triton.jit
def span(low1, high1, n1, low2, high2, n2):
    if low1 < low2:
        low = low1
    else:
        low = low2
    return low, high1 if high1 > high2 else high2, n1 + n2


@triton.jit
def segmented(v1, f1, v2, f2):
    return tl.where(f2, v2, v1 + v2), f1 | f2


@triton.jit
def both(a, b):
    return a and b


@triton.jit
def combining(x_ptr, out, M: tl.constexpr, N: tl.constexpr):
    x = grid(x_ptr, M, N)
    a, b = tl.associative_scan((x | 1, x), -1, affine, reverse=True)
    out = put(out, a ^ b)
    low, high, n = tl.reduce([x, x.to(tl.float32), (x > 0).to(tl.int16)], None, span, keep_dims=True)
    out = typed(typed(typed(out, low), high), n)
    v, f = tl.associative_scan(input=(x, x % 5 == 0), axis=0, combine_fn=segmented)
    out = put(out, v * 2 + f)
    out = typed(out, (x > -90).reduce(1, both))
    out = put(out, (x > -90).associative_scan(1, both))


@triton.jit
def counting(x_ptr, out, n, N: tl.constexpr, BINS: tl.constexpr):
    x = line(x_ptr, N)
    out = typed(out, tl.histogram(x, BINS))
    out = typed(out, x.histogram(num_bins=BINS, mask=tl.arange(0, N) < n))


@triton.jit
def softmaxes(x_ptr, out):
    x = cube(x_ptr, 2, 4, 8)
    out = put(out, tl.softmax(x))
    out = put(out, x.softmax(dim=2, keep_dims=True))
    out = put(out, tl.softmax(x, 1, True, ieee_rounding=True))
    out = put(out, tl.softmax(grid(x_ptr, 8, 8), 1, True))
    out = put(out, x.sigmoid())


@triton.jit
def swizzled(out, rows, cols):
    i, j = tl.swizzle2d(tl.program_id(0), tl.program_id(1), rows, cols, 3)
    tl.store(out + i * cols + j, tl.program_id(0) * 100 + tl.program_id(1) + tl.num_programs(axis=1) * 1000 + tl.num_programs(2))


def cases(t):
    for dtype, m, n, k, warps in (("F16", 4, 16, 4, 4), ("U8", 1, 64, 8, 1), ("I64", 2, 8, 8, 16), ("BF16", 2, 32, 2, 2), ("F32", 1, 512, 16, 2)):
        x = t.normal(dtype, m, n) if "F" in dtype else t.ints(dtype, 0, 255, m, n)
        yield t.case(f"sorting_{dtype}".lower(), sorting, (1,), x_ptr=x, out=t.blank("F32", 3 * m * n + 6), M=m, N=n, K=k, num_warps=warps)
    yield t.case("merging", merging, (1,), x_ptr=t.ints("I32", -99, 99, 32), out=t.blank("I32", 100))
    for dtype, index, warps in (("F64", "I64", 1), ("I8", "I32", 2)):
        yield t.case(f"gathering_{dtype}".lower(), gathering, (1,), x_ptr=t.ints(dtype, -99, 99, 64), index_ptr=t.ints(index, 0, 999, 256), out=t.blank("I32", 340), num_warps=warps)
    yield t.case("joining", joining, (1,), x_ptr=t.ints("I16", 0, 20, 32), out=t.blank("I32", 400))
    for warps in (1, 16):
        yield t.case(f"reshaping_{warps}", reshaping, (1,), x_ptr=t.ints("I32", -99, 99, 64), out=t.blank("I32", 500), num_warps=warps)
    for dtype, low, high, axis, warps in (("I8", -128, 128, 2, 4), ("U16", 0, 65536, -1, 1), ("BOOL", 0, 2, 0, 16), ("I64", -2**40, 2**40, 1, 2), ("U32", 0, 2**32, -2, 8)):
        yield t.case(f"reducing_{dtype}".lower(), reducing, (1,), x_ptr=t.ints(dtype, low, high, 256), out=t.blank("I64", 2700), AXIS=axis, num_warps=warps)
    for dtype in ("F16", "BF16", "F64"):
        yield t.case(f"float_extremes_{dtype}".lower(), float_extremes, (1,), x_ptr=t.ints(dtype, -9, 9, 256), out=t.blank("F32", 850))
    for m, n, warps in ((4, 8, 4), (16, 128, 2)):
        yield t.case(f"combining_{n}", combining, (1,), x_ptr=t.ints("I32", -99, 99, m, n), out=t.blank("I32", 3 * m * n + 40), M=m, N=n, num_warps=warps)
    for n, bins, warps in ((16, 4, 4), (1024, 256, 2)):
        yield t.case(f"counting_{n}", counting, (1,), x_ptr=t.ints("I32", 0, bins, n), out=t.blank("I32", 2 * bins + 4), n=n - 5, N=n, BINS=bins, num_warps=warps)
    yield t.case("softmaxes", softmaxes, (1,), 1e-5, x_ptr=t.normal("F32", 64), out=t.blank("F32", 320))
    yield t.case("swizzled", swizzled, (5, 4), out=t.blank("I32", 20), rows=5, cols=4)
