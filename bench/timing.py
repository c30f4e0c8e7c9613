"""How a time is taken, checked and printed."""

import math
import statistics
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeAlias

import torch

# What a launch gives: its output tensors.
Outputs: TypeAlias = torch.Tensor | Sequence[torch.Tensor]


@dataclass(frozen=True, order=True)
class Timing:
    microseconds: float
    note: str = ""


def as_list(outputs: Outputs) -> list[torch.Tensor]:
    return [outputs] if isinstance(outputs, torch.Tensor) else list(outputs)


def poison(outputs: Outputs) -> None:
    for tensor in as_list(outputs):
        tensor.fill_(math.nan if tensor.is_floating_point() else -1)


def check(outputs: Outputs, expected: Outputs, tolerance: float = 0) -> None:
    """With a tolerance, it bounds the norm of the error against the norm of what is expected."""
    for got, wanted in zip(as_list(outputs), as_list(expected), strict=True):
        if tolerance:
            error = float((got.float() - wanted.float()).norm() / wanted.float().norm())
            if not error < tolerance:
                raise ValueError(f"wrong result: the relative error is {error:.3g}, and {tolerance} is allowed")
        elif wrong := int((got != wanted).sum()):
            raise ValueError(f"wrong result: {wrong} of {wanted.numel()} elements differ")


def time_on_gpu(calls: Sequence[Callable[[], Outputs]], expected: Outputs, tolerance: float = 0) -> float:
    """The median microseconds of one call, over 11 replays of a graph of them all. The last must give `expected`."""
    for call in calls[:2]:
        call()
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        for call in calls:
            outputs = call()
    # Only now, so that a launch which escaped the graph cannot pass.
    poison(outputs)

    times = []
    for _ in range(13):
        start, end = torch.cuda.Event(enable_timing=True), torch.cuda.Event(enable_timing=True)
        start.record()
        graph.replay()
        end.record()
        end.synchronize()
        times.append(float(start.elapsed_time(end)) * 1e3 / len(calls))
    check(outputs, expected, tolerance)
    return statistics.median(times[2:])


def time_on_host(launch: Callable[[int], Outputs], expected: Outputs, tolerance: float) -> float:
    """The median microseconds that the host spends on one launch. `launch(n)` makes n of them."""
    launches = 500  # few enough for the driver's queue
    outputs = launch(1)
    poison(outputs)
    times = []
    for _ in range(20):
        torch.cuda.synchronize()
        start = time.perf_counter()
        launch(launches)
        times.append((time.perf_counter() - start) * 1e6 / launches)
    check(outputs, expected, tolerance)
    return statistics.median(times)


class Report:
    """Prints a row for each measurement, or a comment that says why there is none."""

    def __init__(self) -> None:
        self.failed = False

    def row(self, workload: str, peer: str, measure: Callable[[], Timing]) -> None:
        try:
            timing = measure()
            print(f"{workload}\t{peer}\t{timing.microseconds:.2f}\t{timing.note}", flush=True)
        except NotImplementedError:
            print(f"# {workload}: {peer} does not take this input", flush=True)
        except Exception as error:
            self.failed = True
            print(f"# {workload}: {peer} failed: {error!r}", flush=True)
