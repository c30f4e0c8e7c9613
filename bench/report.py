"""Which rows are measured, in what order, and how they are printed."""

import os
import re
import statistics
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TypeAlias

import torch

from timing import Graph, Outputs, Timing, rest

# A workload and a peer.
Row: TypeAlias = tuple[str, str]

# The exit code of a process that reached its end, though not all of its rows did.
SOME_FAILED = 3


@dataclass
class Selection:
    workloads: re.Pattern[str]
    peers: list[str]  # none stands for all
    tried: set[Row] = field(default_factory=set)  # by an earlier process

    def __contains__(self, row: Row) -> bool:
        workload, peer = row
        return bool(self.workloads.search(workload)) and peer in (self.peers or [peer]) and row not in self.tried


@dataclass(eq=False)
class Side:
    """One row of a comparison. Its functions are called only if it is selected, and `note` after its calls."""

    workload: str
    peer: str
    calls: Sequence[Callable[[], Outputs]]
    expected: Callable[[], Outputs]
    note: Callable[[], str] = str
    flops: int = 0


def leave_if_ruined() -> None:
    """Nothing works after a fault on the GPU, and no random numbers are drawn after a broken capture."""
    try:
        torch.randn(1, device="cuda").item()
    except Exception:
        os._exit(1)


class Report:
    """Prints a row for each measurement, or a comment that says why there is none."""

    def __init__(self, selection: Selection, begin: Callable[[Row], None]) -> None:
        self.failed = False
        self._selection, self._begin = selection, begin

    def row(self, workload: str, peer: str, measure: Callable[[], Timing]) -> None:
        if self._take(workload, peer):
            with self._attempt(workload, peer):
                self._print(workload, peer, measure())

    def compare(self, sides: Sequence[Side], tolerance: float) -> None:
        """Tensor cores slow down as they warm, so the sides take three turns each, in alternating order, rested."""
        graphs: dict[Side, Graph] = {}
        notes: dict[Side, str] = {}
        for side in sides:
            if self._take(side.workload, side.peer):
                with self._attempt(side.workload, side.peer):
                    graph = Graph(side.calls, side.expected(), tolerance)
                    graph.time(replays=1)
                    graphs[side], notes[side] = graph, side.note()

        turns: dict[Side, list[float]] = {side: [] for side in graphs}
        for side in [*graphs, *reversed(graphs), *graphs]:
            with self._attempt(side.workload, side.peer):
                rest()
                turns[side].append(graphs[side].time())
        for side, times in turns.items():
            if len(times) == 3:
                median = statistics.median(times)
                rate = f"{side.flops / median / 1e6:.0f} TFLOP/s" if side.flops else ""
                spread = f"{min(times):.1f} to {max(times):.1f}"
                note = "; ".join(filter(None, (rate, spread, notes[side])))
                self._print(side.workload, side.peer, Timing(median, note))

    def _take(self, workload: str, peer: str) -> bool:
        if selected := (workload, peer) in self._selection:
            self._begin((workload, peer))
        return selected

    @contextmanager
    def _attempt(self, workload: str, peer: str) -> Iterator[None]:
        try:
            yield
        except NotImplementedError:
            print(f"# {workload}: {peer} does not take this input", flush=True)
        except Exception as error:
            self.failed = True
            print(f"# {workload}: {peer} failed: {error!r}", flush=True)
            leave_if_ruined()

    @staticmethod
    def _print(workload: str, peer: str, timing: Timing) -> None:
        print(f"{workload}\t{peer}\t{timing.microseconds:.2f}\t{timing.note}", flush=True)
