"""What the tensor-core workloads must give, in plain PyTorch."""

import torch

# RzLinear's R0 to R7, of which R6 is unused.
HASH = (45007, 19211, 30853, 7331, 41507, 12889, 0, 26017)


def rzlinear_places(size: int, slots: int, chunk: tuple[int, int]) -> torch.Tensor:
    """Where in the table each weight of a square layer lies."""
    r, (ck, cn) = HASH, chunk
    n = torch.arange(size, device="cuda")
    k = n[:, None]
    high = (k // ck * r[3] + n // cn * r[2] + r[1]) % r[0]
    low = (k // ck * r[7] + n // cn * r[5] + r[4]) % r[0]
    return (high * r[0] + low) % (slots - ck * cn) + k % ck * cn + n % cn


def sol_attention(
    q: torch.Tensor, k: torch.Tensor, v: torch.Tensor, scale: float, tau: float
) -> tuple[torch.Tensor, float]:
    """The output [T, heads, 128] for inputs [heads, T, 128], and the share of blocks that are exact."""
    heads = [sol_attention_head(to_bf16(q[h]), to_bf16(k[h]), to_bf16(v[h]), scale, tau) for h in range(len(q))]
    return torch.stack([out for out, _ in heads], 1), sum(share for _, share in heads) / len(heads)


def to_bf16(x: torch.Tensor) -> torch.Tensor:
    return x.bfloat16().float()


def sol_attention_head(
    q: torch.Tensor, k: torch.Tensor, v: torch.Tensor, scale: float, tau: float
) -> tuple[torch.Tensor, float]:
    block = torch.arange(len(q), device="cuda") // 64
    counts = torch.bincount(block)[:, None]
    q_sum, k_sum, v_sum = (x.new_zeros(len(counts), 128).index_add_(0, block, x) for x in (q, k, v))
    k_mean, v_sum = to_bf16(k_sum / counts), to_bf16(v_sum)

    # The choice is a hard threshold, so it is made in double precision.
    queries, keys = q_sum.double() / counts * scale * 1.4426950408889634, k_mean.double()
    bar = queries @ keys.mean(0) + tau * (queries**2 @ keys.var(0, correction=0) + 1e-6).sqrt()
    i = torch.arange(len(counts), device="cuda")
    exact = (queries @ keys.T > bar[:, None]) | ((i[:, None] - i).abs() <= 1)

    # A summary weighs as much as its block's keys together, and brings their mean value.
    all_keys, all_values = torch.cat([k, k_mean]), torch.cat([v, v_sum / counts])
    weight = torch.cat([q.new_zeros(len(k)), counts[:, 0].log()])
    bias = torch.where(torch.cat([exact[:, block], ~exact], 1), weight, -torch.inf)
    out = [
        (some @ all_keys.T + bias[blocks]).softmax(1) @ all_values
        for some, blocks in zip((q * scale).split(4096), block.split(4096), strict=True)
    ]
    return torch.cat(out), float(exact.float().mean())
