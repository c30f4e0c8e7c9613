"""Helpers that let a kernel write many results one after another."""

import triton
import triton.language as tl


@triton.jit
def put(out, v):
    if len(v.shape) == 0:
        tl.store(out, v)
    else:
        tl.store(out + tl.arange(0, v.numel), tl.reshape(v, [v.numel]))
    return out + v.numel


@triton.jit
def typed(out, v):
    """The values, then a code for their dtype and rank."""
    out = put(out, v)
    if v.dtype == tl.bfloat16:
        tl.store(out, 3)
    elif v.dtype.is_floating():
        tl.store(out, v.dtype.primitive_bitwidth + 2)
    elif v.dtype.is_int_signed():
        tl.store(out, v.dtype.primitive_bitwidth + 1)
    else:
        tl.store(out, v.dtype.primitive_bitwidth)
    tl.store(out + 1, len(v.shape))
    return out + 2


@triton.jit
def line(p, N: tl.constexpr):
    return tl.load(p + tl.arange(0, N))


@triton.jit
def grid(p, M: tl.constexpr, N: tl.constexpr):
    return tl.load(p + tl.arange(0, M)[:, None] * N + tl.arange(0, N)[None, :])


@triton.jit
def cube(p, A: tl.constexpr, B: tl.constexpr, C: tl.constexpr):
    return tl.load(p + tl.arange(0, A)[:, None, None] * (B * C) + tl.arange(0, B)[:, None] * C + tl.arange(0, C))
