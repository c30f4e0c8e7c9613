"""Times Tegula's kernels and their peers on a GPU. Prints `workload <tab> peer <tab> microseconds <tab> note`."""

import argparse
import multiprocessing
import re
import sys
import time
from collections.abc import Callable
from pathlib import Path

import torch
import triton

from compile_workloads import compiling
from dot_workloads import attention, matmul, rzlinear
from native import Tegula
from peers import parse_peer
from report import SOME_FAILED, Report, Row, Selection
from workloads import Bench, components, histogram, launch, memory

GROUPS = {
    group.__name__: group for group in (launch, compiling, memory, histogram, components, matmul, rzlinear, attention)
}


def parse_pattern(text: str) -> re.Pattern[str]:
    try:
        return re.compile(text)
    except re.error as error:
        raise argparse.ArgumentTypeError(f"'{text}' is not a regular expression: {error}") from error


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__,
        epilog="The peer tegula-plain is examples/plain_histogram.h or plain_components.h. "
        "A peer in Python may raise NotImplementedError to skip an input that it does not take.",
    )
    parser.add_argument("groups", nargs="*", metavar="GROUP", help=f"any of {', '.join(GROUPS)} (default: all)")
    parser.add_argument("--workloads", type=parse_pattern, default="", metavar="REGEX", help="only names that hold it")
    parser.add_argument("--peers", metavar="NAME,...", help="only these, such as tegula,triton (default: all)")
    built = Path(__file__).resolve().parents[1] / "build/bench/libtegula_bench.so"
    parser.add_argument("--module", type=Path, default=built, help="what the target tegula_bench builds")
    for name, file in {"kernels": "triton_kernels.py", "sol-attention": "triton_sol_attention.py"}.items():
        own = Path(__file__).with_name(file)
        parser.add_argument(f"--{name}-file", type=Path, default=own, metavar="FILE", help=f"in place of {file}")
    parser.add_argument("--timeout", type=float, default=300, help="the most seconds that a group may take")
    for group, contract in {
        "histogram": "Python's f(bytes) -> counts, or in a .cu file or a shared library "
        "void f(const void* bytes, int n, uint64_t* counts, int multiprocessors, cudaStream_t)",
        "components": "Python's f(images) -> (labels, sizes). The first with Triton kernels also runs as tegula-py",
        "sol-attention": "Python's f(q, k, v, scale, tau) -> out, for fp32 [heads, T, 128] and [T, heads, 128]",
    }.items():
        flag = f"--{group}-peer"
        parser.add_argument(flag, type=parse_peer, action="append", default=[], metavar="NAME=FILE:F", help=contract)

    options = parser.parse_args()
    if unknown := set(options.groups) - set(GROUPS):
        parser.error(f"there is no group {min(unknown)}")
    if not options.module.is_file():
        parser.error(f"there is no {options.module}: build the target tegula_bench, or give --module")
    for file in (options.kernels_file, options.sol_attention_file):
        if not file.is_file():
            parser.error(f"there is no file {file}")
    if not torch.cuda.is_available():
        parser.error("PyTorch finds no GPU")
    return options


def work(name: str, options: argparse.Namespace, selection: Selection, begin: Callable[[Row], None]) -> None:
    torch.manual_seed(0)
    print(
        f"# {name}: {torch.cuda.get_device_name()}, Triton {triton.__version__}, PyTorch {torch.__version__}",
        flush=True,
    )
    report = Report(selection, begin)
    peers = options.histogram_peer, options.components_peer, options.sol_attention_peer
    GROUPS[name](Bench(Tegula(options.module), report, *peers, options.kernels_file, options.sol_attention_file))
    sys.exit(SOME_FAILED if report.failed else 0)


def run_group(name: str, options: argparse.Namespace) -> bool:
    """Whether all went well. A fault on the GPU ruins a whole process, so a new one takes the rows that are left."""
    context = multiprocessing.get_context("spawn")
    selection = Selection(options.workloads, options.peers.split(",") if options.peers else [])
    begun = context.SimpleQueue()
    deadline = time.monotonic() + options.timeout
    while True:
        process = context.Process(target=work, args=(name, options, selection, begun.put))
        process.start()
        process.join(max(0, deadline - time.monotonic()))
        if process.is_alive():
            print(f"# {name} ran out of time", flush=True)
            process.kill()
            process.join()
            return False
        if process.exitcode in (0, SOME_FAILED):
            return process.exitcode == 0 and not selection.tried
        print(f"# {name} stopped with code {process.exitcode}", flush=True)
        if begun.empty():
            return False
        while not begun.empty():
            selection.tried.add(begun.get())


def main() -> int:
    options = parse_arguments()
    successes = [run_group(name, options) for name in options.groups or GROUPS]
    return 0 if all(successes) else 1


if __name__ == "__main__":
    sys.exit(main())
