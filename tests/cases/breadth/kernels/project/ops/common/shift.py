from project.compat import tl, triton

OFFSET = tl.constexpr(7)
_HIDDEN = tl.constexpr(1)


@triton.jit
def shift(x):
    return x + OFFSET + _HIDDEN
