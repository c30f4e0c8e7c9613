"""Launches with each kind of argument and global that a recording can hold. format-1 has what it gave on an H100."""

import enum
from collections import namedtuple

import activations
import torch
import triton
import triton.language as tl
from triton.tools.tensor_descriptor import TensorDescriptor

Line = namedtuple("Line", "points slope")


class Sign(enum.Enum):
    PLUS = 1
    MINUS = -1


MINUS = tl.constexpr(Sign.MINUS)


@triton.constexpr_function
def twice(n):
    return 2 * n


@triton.autotune([triton.Config({"BLOCK": 64 * warps}, num_warps=warps) for warps in (1, 4, 8)], key=["n"])
@triton.heuristics({"HAS_BIAS": lambda args: args["bias"] is not None})
@triton.jit
def accumulate(x, bias, total, n, BLOCK: tl.constexpr, HAS_BIAS: tl.constexpr):
    i = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    y = activations.leaky(tl.load(x + i, i < n))
    if HAS_BIAS:
        y += tl.load(bias + i, i < n)
    tl.store(total + i, y + tl.load(total + i, i < n), i < n)


@triton.jit
def copy_column(source, target, stride, ROWS: tl.constexpr):
    i = tl.arange(0, ROWS) * stride
    tl.store(target + i, tl.load(source + i) + 1)


@triton.jit
def of_every_kind(line, outs, most, APPLY: tl.constexpr, DTYPE: tl.constexpr, SIGN: tl.constexpr, N: tl.constexpr = 8):
    i = tl.arange(0, twice(N))
    y = tl.minimum(APPLY(tl.load(line.points + i)) * line.slope, most).to(DTYPE)
    tl.store(outs[0] + i, y)
    tl.store(outs[1] + i, -i if SIGN == MINUS else i)


@triton.jit
def square_tile(tiles, out):
    tile = tiles.load([16, 0])
    out.store([0, 0], tl.dot(tile, tile))


def make_closure(shift):
    @triton.jit
    def shifted(out):
        tl.store(out, shift)

    return shifted


def main():
    torch.manual_seed(0)
    torch.set_default_device("cpu" if triton.knobs.runtime.interpret else "cuda")
    x, total = torch.randn(300), torch.zeros(300)
    for _ in range(2):
        accumulate[lambda meta: (triton.cdiv(300, meta["BLOCK"]),)](x, None, total, 300)
    assert torch.allclose(total, 2 * torch.where(x > 0, x, x / 4)), "recording must not change what the script computes"

    table = torch.arange(48, dtype=torch.int32).reshape(16, 3)
    copy_column[(1,)](table[:, 2], table[:, 1], 3, 16, num_warps=1)

    outs = torch.zeros(16, dtype=torch.float16), torch.zeros(16, dtype=torch.int64)
    of_every_kind[(1,)](Line(x, 1.5), outs, float("inf"), activations.squared, tl.float16, Sign.MINUS)

    tiles, out = torch.randn(32, 16).half(), torch.zeros(16, 16)
    square_tile[(1,)](TensorDescriptor.from_tensor(tiles, [16, 16]), TensorDescriptor.from_tensor(out, [16, 16]))
    if not triton.knobs.runtime.interpret:  # which has no closures
        make_closure(tl.constexpr(7))[(1,)](table)


if __name__ == "__main__":
    main()
