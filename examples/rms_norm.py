"""A Triton kernel and a PyTorch script that launches it. docs/porting.md takes it to C++."""

import torch
import triton
import triton.language as tl


@triton.jit
def inverse_rms(x, width):
    return tl.rsqrt(tl.sum(x * x) / width + 1e-6)


@triton.autotune([triton.Config({}, num_warps=warps) for warps in (2, 4, 8)], key=["width"])
@triton.heuristics({"BLOCK": lambda args: triton.next_power_of_2(args["width"])})
@triton.jit
def rms_norm(x_ptr, weight_ptr, out_ptr, width, BLOCK: tl.constexpr):
    # A program takes a row.
    start = tl.program_id(0) * width
    col = tl.arange(0, BLOCK)
    x = tl.load(x_ptr + start + col, mask=col < width, other=0.0).to(tl.float32)
    y = x * inverse_rms(x, width)
    if weight_ptr is not None:
        y *= tl.load(weight_ptr + col, mask=col < width)
    tl.store(out_ptr + start + col, y, mask=col < width)


if __name__ == "__main__":
    x = torch.randn(4096, 4096, dtype=torch.bfloat16, device="cuda")
    rms_norm[(len(x),)](x, torch.rand_like(x[0]), torch.empty_like(x), x.shape[1])
