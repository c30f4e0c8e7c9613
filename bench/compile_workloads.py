"""The time from Triton source to a cubin, with nothing cached, in a process that has compiled before."""

import os
import statistics
import tempfile
import time
from collections.abc import Callable
from functools import partial
from types import ModuleType
from unittest import mock

import torch

from loaded import import_for_both
from timing import Timing
from workloads import Bench, random

Compile = Callable[[ModuleType], object]


def time_cold(bench: Bench, peer: str, compile_one: Compile) -> float:
    """Triton has read the file by the time that the clock starts, and Tegula has not."""
    kernels = import_for_both(bench.kernels_file, bench.tegula)[peer]
    with tempfile.TemporaryDirectory() as cache, mock.patch.dict(os.environ, TRITON_CACHE_DIR=cache):
        start = time.perf_counter()
        compile_one(kernels)
        return (time.perf_counter() - start) * 1e6


def compiling(bench: Bench) -> None:
    x, h = random(1024), random(256, 256, dtype=torch.bfloat16)
    wide = {"num_warps": 8, "num_stages": 3, "grid": (1,)}
    workloads: dict[str, Compile] = {
        "axpy": lambda k: k.axpy.warmup(x, x, x, 1.0, 1024, BLOCK=2048, grid=(1,)),
        "softmax": lambda k: k.softmax.warmup(h, h, 4096, 4096, BLOCK=4096, **wide),
        "matmul": lambda k: k.matmul.fn.warmup(h, h, h, 256, 256, 256, BM=128, BN=256, BK=64, **wide),
        "attention": lambda k: k.attention.fn.warmup(h, h, h, h, 0.1, 256, D=128, BQ=128, BKV=128, **wide),
    }

    def measure(peer: str, compile_one: Compile) -> Timing:
        bench.kernels[peer].axpy[(1,)](x, x, x, 0.0, 1024, BLOCK=1024)  # to start the driver and the compiler
        times = [time_cold(bench, peer, compile_one) for _ in range(3)]
        return Timing(statistics.median(times), f"empty cache, process warm; the first took {times[0]:.0f}")

    for name, compile_one in workloads.items():
        for peer in bench.kernels:
            bench.report.row(f"compile {name}", peer, partial(measure, peer, compile_one))
