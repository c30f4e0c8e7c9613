"""Sol-Attn in plain Triton, in blocks of 64 tokens by 128 channels."""

import torch
import triton
import triton.language as tl

B = tl.constexpr(64)
D = tl.constexpr(128)


@triton.jit
def summarise(k_ptr, v_ptr, k16_ptr, v16_ptr, k_mean_ptr, v_sum_ptr, tokens):
    """Rounds one block of K and V to bf16 and writes K's mean and V's sum."""
    block, head = tl.program_id(0), tl.program_id(1).to(tl.int64)
    token = block * B + tl.arange(0, B)
    at, live = (head * tokens + token)[:, None] * D + tl.arange(0, D)[None, :], (token < tokens)[:, None]
    k = tl.load(k_ptr + at, mask=live, other=0.0).to(tl.bfloat16)
    v = tl.load(v_ptr + at, mask=live, other=0.0).to(tl.bfloat16)
    tl.store(k16_ptr + at, k, mask=live)
    tl.store(v16_ptr + at, v, mask=live)
    row = (head * tl.num_programs(0) + block) * D + tl.arange(0, D)
    tl.store(k_mean_ptr + row, tl.sum(k.to(tl.float32), 0) / min(B, tokens - block * B))
    tl.store(v_sum_ptr + row, tl.sum(v.to(tl.float32), 0))


@triton.jit
def spread_of_means(k_mean_ptr, stats_ptr, blocks):
    """Each channel's mean and variance over one head's block means."""
    head, d = tl.program_id(0), tl.arange(0, D)
    total, squares = tl.zeros([B, D], tl.float32), tl.zeros([B, D], tl.float32)
    for first in range(0, blocks, B):
        block = first + tl.arange(0, B)
        x = tl.load(
            k_mean_ptr + (head * blocks + block)[:, None] * D + d[None, :], mask=(block < blocks)[:, None], other=0.0
        ).to(tl.float32)
        total += x
        squares += x * x
    mean = tl.sum(total, 0) / blocks
    tl.store(stats_ptr + head * 2 * D + d, mean)
    tl.store(stats_ptr + head * 2 * D + D + d, tl.maximum(tl.sum(squares, 0) / blocks - mean * mean, 0.0))


@triton.jit
def absorb(scores, weight, values, top, total, acc):
    new_top = tl.maximum(top, tl.max(scores, 1))
    p, fade = tl.exp2(scores - new_top[:, None]), tl.exp2(top - new_top)
    return new_top, total * fade + tl.sum(p * weight, 1), tl.dot(p.to(tl.bfloat16), values, acc * fade[:, None])


@triton.autotune(configs=[triton.Config({}, num_warps=4, num_stages=s) for s in (1, 2, 3, 5)], key=["tokens"])
@triton.jit
def attend(q_ptr, k16_ptr, v16_ptr, k_mean_ptr, v_sum_ptr, stats_ptr, chosen_ptr, out_ptr, tokens, scale, tau):
    """One block of queries: summaries stand in for most blocks, and the chosen ones are read in full."""
    me, head, blocks = tl.program_id(0), tl.program_id(1).to(tl.int64), tl.num_programs(0)
    i, d = tl.arange(0, B), tl.arange(0, D)
    tile = i[:, None] * D + d[None, :]
    live, rows = (me * B + i < tokens)[:, None], min(B, tokens - me * B)
    q = tl.load(q_ptr + (head * tokens + me * B) * D + tile, mask=live, other=0.0).to(tl.bfloat16)
    scale *= 1.4426950408889634
    q_mean = tl.sum(q.to(tl.float32), 0) / rows
    variance = tl.sum(q_mean * q_mean * tl.load(stats_ptr + head * 2 * D + D + d))
    bar = tl.sum(q_mean * tl.load(stats_ptr + head * 2 * D + d)) * scale + tau * tl.sqrt(
        variance * scale * scale + 1e-6
    )

    top, total, acc = tl.full([B], -1e30, tl.float32), tl.zeros([B], tl.float32), tl.zeros([B, D], tl.float32)
    chosen_ptr += (head * blocks + me) * blocks
    count = 0
    for first in tl.range(0, blocks, B, num_stages=1):
        block = first + i
        at, real = (head * blocks + first) * D + tile, block < blocks
        scores = tl.dot(q, tl.trans(tl.load(k_mean_ptr + at, mask=real[:, None], other=0.0))) * scale
        exact = real & ((tl.sum(scores, 0) / rows > bar) | (tl.abs(block - me) <= 1))
        tl.store(chosen_ptr + count + tl.cumsum(exact.to(tl.int32), 0) - 1, block, mask=exact)
        count += tl.sum(exact.to(tl.int32))
        top, total, acc = absorb(
            tl.where((real & ~exact)[None, :], scores, float("-inf")),
            tl.minimum(B, tokens - block * B)[None, :],
            tl.load(v_sum_ptr + at, mask=real[:, None], other=0.0),
            top,
            total,
            acc,
        )
    tl.debug_barrier()
    for j in range(count):
        start = tl.load(chosen_ptr + j) * B
        at, real = (head * tokens + start) * D + tile, start + i < tokens
        scores = tl.dot(q, tl.trans(tl.load(k16_ptr + at, mask=real[:, None], other=0.0))) * scale
        top, total, acc = absorb(
            tl.where(real[None, :], scores, float("-inf")),
            1.0,
            tl.load(v16_ptr + at, mask=real[:, None], other=0.0),
            top,
            total,
            acc,
        )
    out_at = ((me * B + i)[:, None] * tl.num_programs(1) + head) * D + d[None, :]
    tl.store(out_ptr + out_at, (acc / total[:, None]).to(tl.bfloat16), mask=live)


def sol_attention(
    q: torch.Tensor, k: torch.Tensor, v: torch.Tensor, out: torch.Tensor, scale: float, tau: float
) -> None:
    """q, k, v: f32 [heads, tokens, 128]. out: f32 [tokens, heads, 128]."""
    heads, tokens, _ = q.shape
    blocks = triton.cdiv(tokens, 64)
    k16, v16 = (torch.empty_like(k, dtype=torch.bfloat16) for _ in range(2))
    k_mean, v_sum = (k16.new_empty(heads, blocks, 128) for _ in range(2))
    stats, chosen = q.new_empty(heads, 2, 128), q.new_empty(heads, blocks, blocks, dtype=torch.int32)
    summarise[blocks, heads](k, v, k16, v16, k_mean, v_sum, tokens)
    spread_of_means[heads,](k_mean, stats, blocks)
    attend[blocks, heads](q, k16, v16, k_mean, v_sum, stats, chosen, out, tokens, scale, tau)
