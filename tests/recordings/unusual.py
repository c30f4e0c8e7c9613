"""Seven launches whose names, arguments or globals are seldom seen."""

import dataclasses

import numpy
import torch
import triton
import triton.language as tl
from torch._inductor.runtime import triton_helpers


@dataclasses.dataclass(frozen=True)
class Settings:
    scale: float


class Layer:
    SHIFT = tl.constexpr(1)

    @staticmethod
    @triton.jit
    def shifted(out):
        tl.store(out, LAYER.value.SHIFT)


LAYER = tl.constexpr(Layer)


@triton.jit
def with_tritons_own_names(grid, this):
    tl.store(this, tl.load(grid) + 2)


@triton.jit
def remainder(out, N: tl.constexpr):
    tl.store(out, N % 1000)


@triton.jit
def unannotated(out, length):
    tl.store(out + tl.arange(0, length), 5)


@triton.jit
def scaled(out, SETTINGS: tl.constexpr):
    tl.store(out, SETTINGS.scale)


@triton.jit
def from_inductor(out):
    x = triton_helpers.maximum(tl.load(out), 5.0)
    tl.store(out, x)


torch.set_default_device("cpu" if triton.knobs.runtime.interpret else "cuda")
Layer.SHIFT = tl.constexpr(9)
Layer.shifted[(1,)](torch.zeros(1))
with_tritons_own_names[(1,)](torch.ones(1), this=torch.zeros(1))
remainder[(1,)](torch.zeros(1), 2**70 + 1)
unannotated[(1,)](torch.zeros(4), tl.constexpr(4))
scaled[(1,)](torch.zeros(1), Settings(3))
scaled[(1,)](torch.zeros(1), Settings(numpy.float64(0.5)))
from_inductor[(1,)](torch.zeros(1))
