"""Other people's code, named on the command line as NAME=FILE:FUNCTION."""

import argparse
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import torch

from loaded import import_file, import_for_tegula, kernels_of
from native import Tegula, address, current_stream, load_library


@dataclass(frozen=True)
class Peer:
    name: str
    file: Path
    function: str


def parse_peer(text: str) -> Peer:
    match = re.fullmatch(r"([^=]+)=(.+):(\w+)", text)
    if not match:
        raise argparse.ArgumentTypeError(f"'{text}' is not NAME=FILE:FUNCTION")
    if not Path(match[2]).is_file():
        raise argparse.ArgumentTypeError(f"there is no file {match[2]}")
    return Peer(match[1], Path(match[2]), match[3])


@cache
def load_python(peer: Peer) -> Callable[..., Any]:
    function: Callable[..., Any] = getattr(import_file(peer.file), peer.function)
    return function


def load_through_tegula(peers: Sequence[Peer], tegula: Tegula) -> dict[str, Callable[..., Any]]:
    """As the peer tegula-py, the first of them that has Triton kernels."""
    for peer in peers:
        if kernels_of(import_file(peer.file)):
            return {"tegula-py": getattr(import_for_tegula(peer.file, tegula), peer.function)}
    return {}


def multiprocessors() -> int:
    return int(torch.cuda.get_device_properties(0).multi_processor_count)


def load_histogram(peer: Peer) -> Callable[[torch.Tensor], torch.Tensor]:
    if peer.file.suffix == ".py":
        return load_python(peer)
    function = getattr(load_library(peer.file), peer.function)
    counts = torch.empty(256, dtype=torch.int64, device="cuda")

    def count(values: torch.Tensor) -> torch.Tensor:
        function(address(values), values.numel(), address(counts), multiprocessors(), current_stream())
        return counts

    return count
