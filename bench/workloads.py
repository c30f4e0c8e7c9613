"""The groups of workloads that use no tensor cores. Each times Tegula and its peers on the same tensors."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from types import ModuleType
from typing import TypeAlias

import torch

from images import make_images, reference_components
from loaded import import_for_both
from native import Argument, Tegula
from peers import Peer, load_histogram, load_python, load_through_tegula, multiprocessors
from report import Report
from timing import Outputs, Timing, rest, time_on_gpu, time_on_host

Run: TypeAlias = Callable[[torch.Tensor], Outputs]


@dataclass
class Bench:
    tegula: Tegula
    report: Report
    histogram_peers: list[Peer]
    components_peers: list[Peer]
    sol_attention_peers: list[Peer]
    kernels_file: Path
    sol_attention_file: Path

    @cached_property
    def kernels(self) -> dict[str, ModuleType]:
        """The same Triton source as each of the peers triton and tegula-py runs it."""
        return import_for_both(self.kernels_file, self.tegula)

    @cached_property
    def sol_attention(self) -> dict[str, ModuleType]:
        return import_for_both(self.sol_attention_file, self.tegula)


def random(*shape: int, dtype: torch.dtype = torch.float32) -> torch.Tensor:
    return torch.randn(*shape, device="cuda").to(dtype)


def launch(bench: Bench) -> None:
    n = 1024
    x, y, out = random(n), random(n), random(n)

    def by_tegula(times: int) -> Outputs:
        bench.tegula.launch("repeat_axpy", times, x, y, out, 2.0, n)
        return out

    def by_triton(times: int) -> Outputs:
        kernels = bench.kernels["triton"]
        for _ in range(times):
            kernels.axpy[(1,)](x, y, out, 2.0, n, BLOCK=n)
        return out

    def measure(repeat: Callable[[int], Outputs]) -> Timing:
        return Timing(time_on_host(repeat, 2 * x + y, 1e-6), "host time a call")

    bench.report.row("launch axpy", "tegula", partial(measure, by_tegula))
    bench.report.row("launch axpy", "triton", partial(measure, by_triton))


def compare_kernel(
    bench: Bench,
    workload: str,
    kernel: str,
    grid: tuple[int, ...],
    arguments: Sequence[Argument],
    expected: torch.Tensor,
    tolerance: float,
) -> None:
    """Times a kernel that all sides have, each at its best num_warps. Its last tensor is its output."""
    out = [argument for argument in arguments if isinstance(argument, torch.Tensor)][-1]

    def by_tegula(warps: int) -> Outputs:
        bench.tegula.launch(kernel, *grid, *arguments, warps)
        return out

    def from_source(kernels: ModuleType, warps: int) -> Outputs:
        getattr(kernels, kernel)[grid](*arguments, num_warps=warps)
        return out

    def measure(run: Callable[[int], Outputs]) -> Timing:
        times = {warps: time_on_gpu([partial(run, warps)] * 4, expected, tolerance) for warps in (4, 8, 16)}
        each = ", ".join(f"{warps}: {microseconds:.1f}" for warps, microseconds in times.items())
        return min(Timing(microseconds, f"num_warps={warps} ({each})") for warps, microseconds in times.items())

    bench.report.row(workload, "tegula", partial(measure, by_tegula))
    for peer, kernels in bench.kernels.items():
        bench.report.row(workload, peer, partial(measure, partial(from_source, kernels)))


def memory(bench: Bench) -> None:
    compare = partial(compare_kernel, bench)
    n, rows, side = 1 << 26, 16384, 8192
    x, y, out = random(n), random(n), random(n)
    bench.report.row("copy f32 2^26", "torch", lambda: Timing(time_on_gpu([lambda: out.copy_(x)] * 4, x)))
    compare("axpy f32 2^26", "axpy", (n // 2048,), (x, y, out, 2.0, n, 2048), 2 * x + y, 1e-6)
    sums = x.view(rows, 4096).cumsum(1).flatten()
    compare(f"cumsum f32 {rows}x4096", "row_cumsum", (rows,), (x, out, 4096, 4096, 4096), sums, 1e-5)
    turned = x.view(side, side).T.flatten()
    compare(f"transpose f32 {side}x{side}", "transpose", (side // 64, side // 64), (x, out, side, side, 64), turned, 0)

    for width in (4096, 3001):
        h, o = (random(rows, width, dtype=torch.bfloat16) for _ in range(2))
        gain, bias = (random(width, dtype=torch.bfloat16) for _ in range(2))
        size = f"bf16 {rows}x{width}"
        compare(f"softmax {size}", "softmax", (rows,), (h, o, width, width, 4096), h.float().softmax(1), 1e-2)
        normed = torch.nn.functional.layer_norm(h, (width,), gain, bias)
        compare(f"layer_norm {size}", "layer_norm", (rows,), (h, gain, bias, o, width, width, 1e-5, 4096), normed, 1e-2)


def time_inputs(run: Run, inputs: Sequence[torch.Tensor], expected: Outputs) -> Timing:
    return Timing(time_on_gpu([partial(run, values) for values in inputs], expected))


def histogram(bench: Bench) -> None:
    counts = torch.empty(256, dtype=torch.int64, device="cuda")

    def by_tegula(kernel: str, workspace: torch.Tensor, values: torch.Tensor) -> Outputs:
        bench.tegula.launch(kernel, values, counts, workspace)
        return counts

    def from_source(kernels: ModuleType, values: torch.Tensor) -> Outputs:
        counts.zero_()
        kernels.byte_histogram[(4 * multiprocessors(),)](values, counts, values.numel(), BLOCK=2048)
        return counts

    plain: Run = partial(by_tegula, "plain_histogram", torch.zeros(257, dtype=torch.int64, device="cuda"))
    peers: dict[str, Run] = {peer: partial(from_source, kernels) for peer, kernels in bench.kernels.items()}
    peers |= {peer.name: load_histogram(peer) for peer in bench.histogram_peers}
    for n, same in ((1310720, 10), (2621440, 90), (10485760, 10), (1 << 28, 0), (1 << 28, 90)):
        # Small inputs rotate through 128 MiB, so that L2 does not hold them.
        inputs = [torch.randint(0, 256, (n,), dtype=torch.uint8, device="cuda") for _ in range(max(2, (1 << 27) // n))]
        for values in inputs:
            values[torch.rand(n, device="cuda") < same / 100] = 77
        expected = torch.bincount(inputs[-1], minlength=256)
        rest()
        ours: Run = partial(by_tegula, "histogram", bench.tegula.workspace("histogram", inputs[0]))
        for name, run in [("tegula", ours), ("tegula-plain", plain), *peers.items()]:
            bench.report.row(f"histogram {n} same={same}%", name, partial(time_inputs, run, inputs, expected))


def components(bench: Bench) -> None:
    def by_tegula(outputs: list[torch.Tensor], workspace: torch.Tensor, images: torch.Tensor) -> Outputs:
        bench.tegula.launch("components", images, *outputs, workspace)
        return outputs

    def by_example(outputs: list[torch.Tensor], images: torch.Tensor) -> Outputs:
        bench.tegula.launch("plain_components", images, *outputs)
        return outputs

    peers = {peer.name: load_python(peer) for peer in bench.components_peers}
    peers |= load_through_tegula(bench.components_peers, bench.tegula)
    for batch, side in ((16, 288), (64, 256), (16, 1024)):
        for kind in ("blobs", "noise", "snake"):
            images = make_images(kind, batch, side)
            expected = reference_components(images)
            outputs = [torch.empty_like(images, dtype=torch.int32) for _ in expected]
            ours: Run = partial(by_tegula, outputs, bench.tegula.workspace("components", images))
            plain: Run = partial(by_example, outputs)
            for name, run in [("tegula", ours), ("tegula-plain", plain), *peers.items()]:
                workload = f"components {kind} {batch}x{side}x{side}"
                bench.report.row(workload, name, partial(time_inputs, run, [images] * 2, expected))
