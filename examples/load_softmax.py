"""Ordinary Triton, host code and all. load_softmax.cpp runs its kernel with neither Python nor PyTorch."""

import torch
import triton
import triton.language as tl


@triton.heuristics({"BLOCK": lambda args: triton.next_power_of_2(args["width"])})
@triton.jit
def softmax_rows(x, out, width, BLOCK: tl.constexpr):
    col = tl.arange(0, BLOCK)
    at = tl.program_id(0) * width + col
    row = tl.load(x + at, mask=col < width, other=float("-inf")).to(tl.float32)
    weights = tl.exp(row - tl.max(row))
    tl.store(out + at, weights / tl.sum(weights), mask=col < width)


def softmax(x):
    out = torch.empty_like(x)
    softmax_rows[(x.shape[0],)](x, out, x.shape[1])
    return out
