"""What launches.py imports."""

import triton
import triton.language as tl

LEAK = tl.constexpr(0.25)


@triton.jit
def leaky(x):
    return tl.where(x > 0, x, x * LEAK)


@triton.jit
def squared(x):
    return x * x
