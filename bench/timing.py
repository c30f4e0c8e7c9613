"""How a time is taken and checked."""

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


def distance(got: torch.Tensor, wanted: torch.Tensor) -> float:
    """The norm of the difference, over the norm of what is wanted."""
    return float((got.float() - wanted.float()).norm() / wanted.float().norm())


def check(outputs: Outputs, expected: Outputs, tolerance: float = 0) -> None:
    """A tolerance bounds the distance. Without one, the outputs must be exact."""
    for got, wanted in zip(as_list(outputs), as_list(expected), strict=True):
        if tolerance:
            error = distance(got, wanted)
            if not error < tolerance:
                raise ValueError(f"wrong result: the relative error is {error:.3g}, and {tolerance} is allowed")
        elif wrong := int((got != wanted).sum()):
            raise ValueError(f"wrong result: {wrong} of {wanted.numel()} elements differ")


def rest() -> None:
    """Waits out what earlier work leaves behind: a clock that power has lowered, and memory that is being freed."""
    torch.cuda.synchronize()
    torch.cuda.empty_cache()
    time.sleep(0.25)


class Graph:
    """Some calls, tuned and then captured. The last must give `expected`."""

    def __init__(self, calls: Sequence[Callable[[], Outputs]], expected: Outputs, tolerance: float = 0) -> None:
        for call in calls[:2]:
            call()
        self._graph = torch.cuda.CUDAGraph()
        with torch.cuda.graph(self._graph):
            for call in calls:
                self._outputs = call()
        self._calls, self._expected, self._tolerance = len(calls), expected, tolerance

    def time(self, replays: int = 11) -> float:
        """The median microseconds of one call, over the replays that follow two to warm up."""
        # Only now, so that a launch which escaped the graph cannot pass.
        poison(self._outputs)
        times = []
        for _ in range(2 + replays):
            start, end = torch.cuda.Event(enable_timing=True), torch.cuda.Event(enable_timing=True)
            start.record()
            self._graph.replay()
            end.record()
            end.synchronize()
            times.append(float(start.elapsed_time(end)) * 1e3 / self._calls)
        check(self._outputs, self._expected, self._tolerance)
        return statistics.median(times[2:])


def time_on_gpu(calls: Sequence[Callable[[], Outputs]], expected: Outputs, tolerance: float = 0) -> float:
    return Graph(calls, expected, tolerance).time()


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
