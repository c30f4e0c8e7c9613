import torch

from .. import utils
from ..backends import nvidia
from ..compat import rsqrt, tanh, tl, triton


@triton.heuristics({"N": lambda a: a["x"].shape[-1], "BLOCK": lambda a: max(nvidia.WARP, triton.next_power_of_2(a["N"]))})
@triton.autotune(configs=[triton.Config({}, num_warps=w) for w in ([1, 2] if utils.is_nvidia else [64])], key=["N"], **utils.cache_options)
@triton.jit
def rms_norm(x, out, eps, N: tl.constexpr, BLOCK: tl.constexpr):
    i = tl.arange(0, BLOCK)
    v = tl.load(x + tl.program_id(0) * N + i, i < N).to(tl.float32)
    tl.store(out + tl.program_id(0) * N + i, tanh(v * rsqrt(tl.sum(v * v) / N + eps)), i < N)


class Norm(torch.autograd.Function):
    @staticmethod
    @utils.guard
    def forward(ctx, x):
        out = torch.empty_like(x)
        rms_norm[lambda meta: (x.shape[0],)](x, out, 1e-6)
        return out
