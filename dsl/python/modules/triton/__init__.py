from typing import Any

from triton.runtime import Autotuner, Config, Heuristics, JITFunction, KernelInterface, autotune, heuristics
from triton.runtime import make_jit as jit

__all__ = ["Autotuner", "Config", "Heuristics", "JITFunction", "KernelInterface", "autotune", "heuristics", "jit"]
__version__ = "3.6.0"


def cdiv(x: Any, y: Any) -> Any:
    return (x + y - 1) // y


def next_power_of_2(n: int) -> int:
    return 1 << (n - 1).bit_length() if n > 0 else 0


def constexpr_function(function: Any) -> Any:
    return function


def must_use_result(function: Any, why: Any = None) -> Any:
    return constexpr_function if isinstance(function, str) else function


def set_allocator(allocator: Any) -> None:
    """Descriptors need no memory here."""


class knobs:
    class runtime:
        interpret = False
