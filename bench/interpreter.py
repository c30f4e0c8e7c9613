"""Times Triton's interpreter and Tegula's on the same source. It needs no GPU, and Triton's needs NumPy below 2.3."""

import argparse
import importlib
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np  # type: ignore[import-not-found, unused-ignore]
import torch
from safetensors.torch import load_file, save_file  # type: ignore[import-not-found, unused-ignore]

from timing import check, poison

SOURCE = Path(__file__).resolve().with_name("triton_kernels.py")
TOLERANCE = 1e-5


@dataclass(frozen=True)
class Workload:
    kernel: str
    programs: int
    inputs: dict[str, torch.Tensor]
    numbers: dict[str, float]
    output: str
    expected: torch.Tensor

    def tensors(self) -> dict[str, torch.Tensor]:
        out = torch.empty_like(self.expected)
        poison(out)
        return {**self.inputs, self.output: out}


def workloads() -> Iterator[Workload]:
    torch.manual_seed(0)
    n = 1 << 20
    x, y = torch.randn(n), torch.randn(n)
    numbers = {"alpha": 1.5, "n": n, "BLOCK": 1024}
    yield Workload("axpy", n // 1024, {"x_ptr": x, "y_ptr": y}, numbers, "out_ptr", 1.5 * x + y)

    x = torch.randn(1024, 4096)
    numbers = {"stride": 4096, "width": 4096, "BLOCK": 4096}
    yield Workload("softmax", 1024, {"x_ptr": x}, numbers, "out_ptr", x.softmax(1))

    # Values that tf32 holds exactly, since Tegula's dot rounds to it as a GPU does and Triton's interpreter does not.
    a, b = (torch.randn(512, 512).half().float() for _ in range(2))
    numbers = {"M": 512, "N": 512, "K": 512, "BM": 64, "BN": 64, "BK": 64}
    yield Workload("matmul", 64, {"a_ptr": a, "b_ptr": b}, numbers, "c_ptr", a @ b)


def time_triton(workload: Workload) -> float:
    """The milliseconds of one launch."""
    kernel = getattr(importlib.import_module(SOURCE.stem), workload.kernel)
    untuned = kernel.fn if hasattr(kernel, "configs") else kernel
    tensors = workload.tensors()
    start = time.perf_counter()
    untuned[(workload.programs,)](**tensors, **workload.numbers)
    elapsed = time.perf_counter() - start
    check(tensors[workload.output], workload.expected, TOLERANCE)
    return elapsed * 1e3


def time_tegula(workload: Workload, program: Path, threads: int) -> float:
    """The same, as the program reports it: without reading the source and the tensors."""
    with tempfile.TemporaryDirectory() as folder:
        before, after = f"{folder}/in.safetensors", f"{folder}/out.safetensors"
        save_file(workload.tensors(), before)
        command = [str(program.resolve()), "run", f"{SOURCE}:{workload.kernel}", "--grid", str(workload.programs)]
        command += [f"{name}={value}" for name, value in workload.numbers.items()]
        command += ["--in", before, "--out", after, "--device", "cpu", "--time"]
        environment = {**os.environ, "TEGULA_CPU_THREADS": str(threads), "TEGULA_CACHE_MB": "0"}
        done = subprocess.run(command, env=environment, capture_output=True, text=True)
        reported = re.search(r"took ([\d.]+) ms", done.stderr)
        if done.returncode or not reported:
            sys.exit(f"{program} did not run {workload.kernel}:\n{done.stderr}")
        check(load_file(after)[workload.output], workload.expected, TOLERANCE)
    return float(reported[1])


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", type=Path, default=SOURCE.parents[1] / "build/tegula", help="the tegula program")
    parser.add_argument("--threads", type=int, default=1, help="for Tegula (default: 1, as Triton's has)")
    parser.add_argument("--repeats", type=int, default=5, help="the fastest of these counts (default: 5)")
    options = parser.parse_args()
    if not options.program.is_file():
        parser.error(f"there is no {options.program}: build it, or give --program")
    if min(options.threads, options.repeats) < 1:
        parser.error("--threads and --repeats must be at least 1")
    if np.lib.NumpyVersion(np.__version__) >= "2.3.0":
        parser.error(f"Triton's interpreter needs NumPy below 2.3, and this is {np.__version__}")
    return options


def main() -> None:
    options = parse_arguments()
    os.environ["TRITON_INTERPRET"] = "1"  # read when Triton is first imported
    version = importlib.import_module("triton").__version__
    print(f"# Triton {version}, NumPy {np.__version__}, TEGULA_CPU_THREADS={options.threads}")
    print("workload\ttriton ms\ttegula ms\tratio", flush=True)
    for workload in workloads():
        # In turns, so that a busy moment slows both.
        turns = [
            (time_triton(workload), time_tegula(workload, options.program, options.threads))
            for _ in range(options.repeats)
        ]
        triton, tegula = (min(times) for times in zip(*turns, strict=True))
        print(f"{workload.kernel}\t{triton:.1f}\t{tegula:.1f}\t{triton / tegula:.1f}", flush=True)


if __name__ == "__main__":
    main()
