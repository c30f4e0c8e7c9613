"""The groups of workloads that use tensor cores."""

from collections.abc import Iterator
from functools import cache, partial
from types import ModuleType

import torch
import triton
from torch.nn.attention import SDPBackend, sdpa_kernel
from torch.nn.functional import linear, scaled_dot_product_attention

import references
from loaded import config_of
from peers import Peer, load_python
from report import Side
from timing import Outputs, distance
from workloads import Bench, random

TOLERANCE = 1e-2
SCALE = 128**-0.5


def matmul_sides(bench: Bench, size: int) -> Iterator[Side]:
    a, b, c = (random(size, size, dtype=torch.bfloat16) for _ in range(3))

    def by_tegula() -> Outputs:
        bench.tegula.launch("matmul", a, b, c)
        return c

    def from_source(kernels: ModuleType) -> Outputs:
        kernel = kernels.matmul[lambda tile: (triton.cdiv(size, tile["BM"]) * triton.cdiv(size, tile["BN"]),)]
        kernel(a, b, c, size, size, size)
        return c

    side = partial(Side, f"matmul bf16 {size}", expected=cache(lambda: a.float() @ b.float()), flops=2 * size**3)
    yield side("tegula", [by_tegula] * 4, note=bench.tegula.chosen_config)
    for peer, kernels in bench.kernels.items():
        yield side(peer, [partial(from_source, kernels)] * 4, note=partial(config_of, kernels.matmul))
    yield side("cublas", [lambda: torch.mm(a, b, out=c)] * 4)


def matmul(bench: Bench) -> None:
    for size in (1024, 4096, 8192):
        bench.report.compare(list(matmul_sides(bench, size)), TOLERANCE)


def rzlinear_sides(bench: Bench, workload: str, x: torch.Tensor, table: torch.Tensor) -> Iterator[Side]:
    (rows, size), slots = x.shape, len(table)
    y, hashing, workspace = (
        torch.empty_like(x),
        torch.tensor(references.HASH),
        bench.tegula.workspace("rzlinear", table),
    )

    def by_tegula(chunk: tuple[int, int]) -> Outputs:
        bench.tegula.launch("rzlinear", *chunk, hashing, x, table, y, workspace)
        return y

    def from_source(kernels: ModuleType, chunk: tuple[int, int]) -> Outputs:
        kernel = kernels.hashed_matmul[lambda tile: (triton.cdiv(rows, tile["BM"]) * (size // tile["CN"]),)]
        kernel(x, table, y, rows, size, size, slots, *references.HASH[:6], references.HASH[7], CK=chunk[0], CN=chunk[1])
        return y

    for chunk in ((32, 32), (32, 64)):
        weights = table[references.rzlinear_places(size, slots, chunk)]
        side = partial(Side, expected=partial(torch.mm, x.float(), weights.float()), flops=2 * rows * size**2)
        name = f"{workload} chunk={chunk[0]}x{chunk[1]}"
        yield side(name, "tegula", [partial(by_tegula, chunk)] * 4)
        for peer, kernels in bench.kernels.items():
            config = partial(config_of, kernels.hashed_matmul)
            yield side(name, peer, [partial(from_source, kernels, chunk)] * 4, note=config)
    # Four layers, as in a network, so that L2 does not hold the weights.
    yield side(workload, "dense cublas", [partial(linear, x, weights.T.contiguous()) for _ in range(4)])


def gradient_sides(bench: Bench, workload: str, x: torch.Tensor, table: torch.Tensor) -> Iterator[Side]:
    chunk, grad_y = (32, 64), random(*x.shape, dtype=x.dtype)
    places = references.rzlinear_places(x.shape[1], len(table), chunk)
    gradients = [torch.empty_like(x), torch.empty_like(table)]
    hashing, workspace = torch.tensor(references.HASH), bench.tegula.workspace("rzlinear", table)

    def by_tegula() -> Outputs:
        bench.tegula.launch("rzlinear_gradients", *chunk, hashing, x, table, grad_y, *gradients, workspace)
        return gradients

    def by_cublas(layer: torch.Tensor) -> Outputs:
        return grad_y @ layer, grad_y.T @ x

    def of_dense() -> tuple[torch.Tensor, torch.Tensor]:
        return grad_y.float() @ table[places].T.float(), grad_y.T.float() @ x.float()

    def of_hashed() -> Outputs:
        grad_x, grad_layer = of_dense()
        return grad_x, grad_x.new_zeros(len(table)).index_add_(0, places.flatten(), grad_layer.T.flatten())

    side = partial(Side, f"gradients {workload}", flops=4 * len(x) * places.numel())
    yield side("tegula", [by_tegula] * 4, of_hashed, lambda: "of input and table, at chunk=32x64")
    calls = [partial(by_cublas, table[places].T.contiguous()) for _ in range(4)]
    yield side("dense cublas", calls, of_dense, lambda: "of input and weights")


def rzlinear(bench: Bench) -> None:
    torch.backends.cuda.matmul.allow_tf32 = True
    size = 4096
    for name, dtype in (("tf32", torch.float32), ("bf16", torch.bfloat16)):
        table = random(size * size // 16, dtype=dtype)
        for rows in (16, size):
            workload, x = f"rzlinear {name} {rows}x{size}x{size}", random(rows, size, dtype=dtype)
            bench.report.compare(list(rzlinear_sides(bench, workload, x, table)), TOLERANCE)
            if rows == size:
                bench.report.compare(list(gradient_sides(bench, workload, x, table)), TOLERANCE)


def dense_sides(bench: Bench, q: torch.Tensor, k: torch.Tensor, v: torch.Tensor) -> Iterator[Side]:
    heads, tokens, _ = q.shape
    out = torch.empty_like(q)

    def by_tegula() -> Outputs:
        bench.tegula.launch("attention", q, k, v, out, SCALE)
        return out

    def from_source(kernels: ModuleType) -> Outputs:
        kernels.attention[lambda tile: (tokens // tile["BQ"], heads)](q, k, v, out, SCALE, tokens, D=128)
        return out

    def by_torch(backend: SDPBackend) -> Outputs:
        with sdpa_kernel(backend):
            return scaled_dot_product_attention(q[None], k[None], v[None])[0]

    expected = partial(by_torch, SDPBackend.FLASH_ATTENTION)
    side = partial(Side, f"attention bf16 {heads}x{tokens}x128", expected=expected, flops=4 * q.numel() * tokens)
    if tokens % 128 == 0:
        yield side("tegula", [by_tegula], note=bench.tegula.chosen_config)
        for peer, kernels in bench.kernels.items():
            yield side(peer, [partial(from_source, kernels)], note=partial(config_of, kernels.attention))
    yield side("cudnn", [partial(by_torch, SDPBackend.CUDNN_ATTENTION)])


def sol_sides(bench: Bench, q: torch.Tensor, k: torch.Tensor, v: torch.Tensor) -> Iterator[Side]:
    (heads, tokens, _), tau = q.shape, 1.0
    out, workspace = random(tokens, heads, 128), bench.tegula.workspace("sol_attention", q[None])
    reference = cache(partial(references.sol_attention, q, k, v, SCALE, tau))
    outside: dict[str, torch.Tensor] = {}

    def by_peer(peer: Peer) -> Outputs:
        outside[peer.name] = load_python(peer)(q, k, v, SCALE, tau)
        return outside[peer.name]

    def by_tegula() -> Outputs:
        bench.tegula.launch("sol_attention", q[None], k[None], v[None], out[None], SCALE, tau, workspace)
        return out

    def from_source(kernels: ModuleType) -> Outputs:
        kernels.sol_attention(q, k, v, out, SCALE, tau)
        return out

    def distances() -> str:
        expected, share = reference()
        others = {"the definition": expected} | outside
        each = ", ".join(f"{distance(out, other):.3%} from {name}" for name, other in others.items())
        return f"{share:.1%} of blocks exact; relative L2 {each}"

    side = partial(Side, f"sol_attention {heads}x{tokens}x128 tau=1", expected=lambda: reference()[0])
    # Outside peers go first, so that Tegula's note can measure against their results.
    for peer in bench.sol_attention_peers:
        yield side(peer.name, [partial(by_peer, peer)])
    yield side("tegula", [by_tegula], note=distances)
    for name, kernels in bench.sol_attention.items():
        yield side(name, [partial(from_source, kernels)], note=partial(config_of, kernels.attend))


def video_like(heads: int, tokens: int) -> torch.Tensor:
    """Neighbouring tokens are alike: one vector for each block of 64, plus noise."""
    blocks = random(heads, triton.cdiv(tokens, 64), 128)
    return blocks.repeat_interleave(64, 1)[:, :tokens] + random(heads, tokens, 128)


def attention(bench: Bench) -> None:
    for heads, tokens in ((16, 8192), (16, 32768), (12, 14040)):
        q, k, v = (video_like(heads, tokens) for _ in range(3))
        bench.report.compare(list(dense_sides(bench, q.bfloat16(), k.bfloat16(), v.bfloat16())), TOLERANCE)
        bench.report.compare(list(sol_sides(bench, q, k, v)), TOLERANCE)
