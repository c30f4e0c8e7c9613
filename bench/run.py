"""Times Tegula's kernels and their peers on a GPU. Prints `workload <tab> peer <tab> microseconds <tab> note`."""

import argparse
import multiprocessing
import sys
from pathlib import Path

import torch
import triton

from native import Tegula
from peers import parse_peer
from timing import Report
from workloads import GROUPS, Bench


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("groups", nargs="*", metavar="GROUP", help=f"any of {', '.join(GROUPS)} (default: all)")
    built = Path(__file__).resolve().parents[1] / "build/bench/libtegula_bench.so"
    parser.add_argument("--module", type=Path, default=built, help="what the target tegula_bench builds")
    parser.add_argument("--timeout", type=float, default=300, help="the most seconds that a group may take")
    for group, contract in {
        "histogram": "Python's f(bytes) -> counts, or in a .cu file or a shared library "
        "void f(const void* bytes, int n, uint64_t* counts, int multiprocessors, cudaStream_t)",
        "components": "Python's f(images) -> (labels, sizes)",
    }.items():
        flag = f"--{group}-peer"
        parser.add_argument(flag, type=parse_peer, action="append", default=[], metavar="NAME=FILE:F", help=contract)

    options = parser.parse_args()
    if unknown := set(options.groups) - set(GROUPS):
        parser.error(f"there is no group {min(unknown)}")
    if not options.module.is_file():
        parser.error(f"there is no {options.module}: build the target tegula_bench, or give --module")
    if not torch.cuda.is_available():
        parser.error("PyTorch finds no GPU")
    return options


def run_group(name: str, options: argparse.Namespace) -> None:
    torch.manual_seed(0)
    print(
        f"# {name}: {torch.cuda.get_device_name()}, Triton {triton.__version__}, PyTorch {torch.__version__}",
        flush=True,
    )
    report = Report()
    GROUPS[name](Bench(Tegula(options.module), report, options.histogram_peer, options.components_peer))
    sys.exit(report.failed)


def main() -> bool:
    options = parse_arguments()
    failed = False
    for name in options.groups or GROUPS:
        # A fault on the GPU ruins its whole process, so each group has its own.
        process = multiprocessing.get_context("spawn").Process(target=run_group, args=(name, options))
        process.start()
        process.join(options.timeout)
        if process.exitcode != 0:
            failed = True
            print(f"# {name} {'ran out of time' if process.is_alive() else 'failed'}", flush=True)
            process.kill()
            process.join()
    return failed


if __name__ == "__main__":
    sys.exit(main())
