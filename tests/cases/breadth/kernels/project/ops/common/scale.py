from ...compat import tl, triton
from ...utils import FAST, is_nvidia

__all__ = ["scale", "GAIN"]
GAIN = tl.constexpr(3 if is_nvidia else 5)
OFFSET = tl.constexpr(1000)

if FAST:
    @triton.jit
    def scale(x):
        return x
else:
    @triton.jit
    def scale(x):
        return x * GAIN + OFFSET
