"""triton.language with one function replaced."""

import triton
from triton.language import *  # noqa: F403
from triton.language import core


@triton.jit
def sigmoid(x):
    return core.clamp(x * 0.25 + 0.5, 0.0, 1.0)
