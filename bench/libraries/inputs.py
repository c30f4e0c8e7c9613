"""What the libraries' operations share: two sizes, random inputs and a backward pass."""

import math
from enum import Enum
from typing import TypeVar

import torch

T = TypeVar("T")


class Size(Enum):
    SMALL = "small"  # for checking results: many lengths are no multiple of a block
    FULL = "full"  # for timing: as in training

    def pick(self, small: T, full: T) -> T:
        return small if self is Size.SMALL else full


def leaf(values: torch.Tensor, dtype: torch.dtype = torch.bfloat16) -> torch.Tensor:
    """The values as an input that wants a gradient."""
    return values.detach().to(dtype).requires_grad_()


def noise(*shape: int) -> torch.Tensor:
    return torch.randn(shape, device="cuda")


def normal(*shape: int, scale: float = 1.0, dtype: torch.dtype = torch.bfloat16) -> torch.Tensor:
    return leaf(noise(*shape) * scale, dtype)


def uniform(*shape: int, low: float = 0.0, high: float = 1.0, dtype: torch.dtype = torch.bfloat16) -> torch.Tensor:
    return leaf(low + (high - low) * torch.rand(shape, device="cuda"), dtype)


def gain(*shape: int, dtype: torch.dtype = torch.bfloat16) -> torch.Tensor:
    """A norm's weight: near one."""
    return uniform(*shape, low=0.5, high=1.5, dtype=dtype)


def projection(*shape: int) -> torch.Tensor:
    """A weight that keeps the variance of what it multiplies along its last axis."""
    return normal(*shape, scale=1 / math.sqrt(shape[-1]))


def unit(*shape: int, dtype: torch.dtype = torch.bfloat16) -> torch.Tensor:
    """Vectors of length one along the last axis."""
    return leaf(torch.nn.functional.normalize(noise(*shape), dim=-1), dtype)


def log_decay(*shape: int, dtype: torch.dtype = torch.float32) -> torch.Tensor:
    """Logarithms of forget gates that keep about 95% a step."""
    return leaf(torch.nn.functional.logsigmoid(noise(*shape)) / 16, dtype)


def labels(*shape: int, classes: int, ignored: float = 0.0) -> torch.Tensor:
    """Class indices, of which a share is PyTorch's `ignore_index`."""
    indices = torch.randint(classes, shape, device="cuda")
    return indices.masked_fill(torch.rand(shape, device="cuda") < ignored, -100)


def boundaries(tokens: int) -> torch.Tensor:
    """Where four unequal sequences that are packed into one begin and end."""
    return torch.tensor([tokens * percent // 100 for percent in (0, 7, 40, 61, 100)], dtype=torch.int32, device="cuda")


def backward(outputs: torch.Tensor | tuple[torch.Tensor | None, ...]) -> None:
    """Sends random gradients back through every output that takes one, and a one through a scalar loss."""
    candidates = outputs if isinstance(outputs, tuple) else (outputs,)
    roots = [output for output in candidates if output is not None and output.requires_grad]
    torch.autograd.backward(roots, [torch.randn_like(root) if root.dim() else torch.ones_like(root) for root in roots])
