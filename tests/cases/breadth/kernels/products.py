"""Variants of dot. Inputs are small whole numbers wherever the result should be exact."""

import triton
import triton.language as tl

from kit import cube, grid, line, put, typed


@triton.jit
def plain(a_ptr, b_ptr, out, M: tl.constexpr, N: tl.constexpr, K: tl.constexpr, OUT: tl.constexpr = tl.float32, PRECISION: tl.constexpr = None):
    a, b = grid(a_ptr, M, K), grid(b_ptr, N, K)
    typed(out, tl.dot(a, b.T, input_precision=PRECISION, out_dtype=OUT))


@triton.jit
def batched(a_ptr, b_ptr, out):
    a, b = line(a_ptr, 1024).reshape(2, 2, 16, 16), line(b_ptr, 1024).reshape(2, 2, 16, 16)
    c = tl.dot(a, tl.trans(b), acc=tl.full((2, 2, 16, 16), 0.5, tl.float32))
    out = put(out, c)
    put(out, tl.dot(a.reshape(4, 16, 16), b.reshape(4, 16, 16)).sum(0))


@triton.jit
def chained(a_ptr, b_ptr, out):
    a, b = grid(a_ptr, 64, 32), grid(b_ptr, 32, 64)
    s = tl.dot(input=a, other=b, allow_tf32=False)
    s = tl.where(tl.arange(0, 64)[:, None] >= tl.arange(0, 64), s - tl.max(s, 1)[:, None], 0)
    o = tl.dot(s.to(a.dtype), a, None, max_num_imprecise_acc=0)
    out = put(out, tl.cumsum(o, 0))
    put(out, tl.argmax(o, 1))


@triton.jit
def scaled(a_ptr, a_scale, b_ptr, b_scale, out, A: tl.constexpr, B: tl.constexpr):
    a = grid(a_ptr, 32, 32 if A == "e2m1" else 64)
    b = grid(b_ptr, 32 if B == "e2m1" else 64, 32)
    sa = None if a_scale is None else grid(a_scale, 32, 2)
    sb = None if b_scale is None else grid(b_scale, 32, 2)
    put(out, tl.dot_scaled(a, sa, A, b, sb, B, acc=tl.full((32, 32), 1, tl.float32), fast_math=A == "e5m2"))


def cases(t):
    def whole(dtype, *shape):
        return t.ints("F32", -4, 5, *shape).to(t.blank(dtype, 1).dtype)

    for name, a, b, m, n, k, more in (
        ("half_out", "F16", "F16", 16, 16, 16, {"OUT": tl.float16}), ("int8", "I8", "I8", 16, 32, 64, {"OUT": tl.int32, "num_warps": 1}),
        ("mixed_fp8", "F8_E4M3", "F8_E5M2", 64, 16, 32, {}), ("thin", "BF16", "BF16", 1, 8, 16, {}), ("narrow", "F32", "F32", 4, 2, 32, {"PRECISION": "ieee"}),
        ("double", "F64", "F64", 16, 16, 16, {"OUT": tl.float64}), ("many_warps", "F16", "F16", 32, 16, 128, {"num_warps": 16}),
    ):
        yield t.case(name, plain, (1,), a_ptr=whole(a, m, k), b_ptr=whole(b, n, k), out=t.blank("F32", m * n + 2), M=m, N=n, K=k, **more)
    for precision, tolerance in (("tf32", 1e-4), ("tf32x3", 1e-5), ("bf16x3", 2e-4), ("bf16x6", 1e-5)):
        yield t.case(precision, plain, (1,), tolerance, a_ptr=t.normal("F32", 32, 32), b_ptr=t.normal("F32", 16, 32), out=t.blank("F32", 514), M=32, N=16, K=32, PRECISION=precision)
    yield t.case("batched", batched, (1,), a_ptr=whole("F16", 1024), b_ptr=whole("F16", 1024), out=t.blank("F32", 1280))
    yield t.case("chained", chained, (1,), a_ptr=whole("F16", 64, 32), b_ptr=whole("F16", 32, 64), out=t.blank("F32", 2112))
    kinds = {"e4m3": "F8_E4M3", "e5m2": "F8_E5M2", "bf16": "BF16", "fp16": "F16"}
    for a, b, left, right in (("e2m1", "bf16", True, False), ("e4m3", "e2m1", True, True), ("fp16", "e5m2", False, True), ("e5m2", "e4m3", True, True)):
        yield t.case(f"scaled_{a}_{b}", scaled, (1,), 1e-5, a_ptr=t.ints("U8", 0, 256, 32, 32) if a == "e2m1" else whole(kinds[a], 32, 64),
                     b_ptr=t.ints("U8", 0, 256, 32, 32) if b == "e2m1" else whole(kinds[b], 64, 32), a_scale=t.ints("U8", 125, 130, 32, 2) if left else None,
                     b_scale=t.ints("U8", 125, 130, 32, 2) if right else None, out=t.blank("F32", 32, 32), A=a, B=b)
