"""Other people's code, named on the command line as NAME=FILE:FUNCTION."""

import argparse
import importlib.util
import re
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import torch

from native import address, current_stream, load_library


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
    # Triton finds a kernel's source through sys.modules.
    name = f"peer_{peer.name}"
    spec = importlib.util.spec_from_file_location(name, peer.file)
    if spec is None or spec.loader is None:
        raise ValueError(f"{peer.file} is not Python source")
    sys.modules[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(sys.modules[name])
    function: Callable[..., Any] = getattr(sys.modules[name], peer.function)
    return function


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
