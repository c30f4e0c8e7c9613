"""Runs public operations of Triton kernel libraries, forward and backward, so that their launches can be recorded.

The libraries must be installed. Each is imported by the first operation that needs it.
"""

import argparse
import importlib.util
import inspect
import os
import random
import sys
import traceback
from collections.abc import Callable

import torch

import attorch_layers
import liger
import linear_attention
import linear_attention_layers
import mamba
from inputs import Size

MODULES = {
    "liger": [liger],
    "fla": [linear_attention, linear_attention_layers],
    "attorch": [attorch_layers],
    "mamba": [mamba],
}

# Every public function of those modules is an operation.
OPERATIONS: dict[str, Callable[[Size], None]] = {
    f"{library}.{name}": function
    for library, modules in MODULES.items()
    for module in modules
    for name, function in vars(module).items()
    if inspect.isfunction(function) and function.__module__ == module.__name__ and not name.startswith("_")
}


def keep_to_triton() -> None:
    """Keeps the libraries to their Triton kernels, and from importing what those do not need."""
    for optional in "fla.layers", "fla.models", "peft", "transformers":
        sys.modules.setdefault(optional, None)  # type: ignore[arg-type]  # None reads as not installed
    for primitive in "JSD_LOSS_AND_GRAD", "CROSS_ENTROPY_LOSS_AND_GRAD":  # Liger prefers CuTe where it finds it
        os.environ[f"LIGER_KERNEL_IMPL_{primitive}"] = "nvidia-triton"
    # The package without its __init__.py, which imports compiled extensions.
    if "mamba_ssm" not in sys.modules and (spec := importlib.util.find_spec("mamba_ssm")):
        sys.modules["mamba_ssm"] = importlib.util.module_from_spec(spec)


def run(name: str, size: Size) -> bool:
    """Whether the operation ran to its end. Its inputs do not depend on what ran before it."""
    keep_to_triton()
    try:
        random.seed(0)  # attorch draws its seeds for dropout here
        torch.manual_seed(0)
        OPERATIONS[name](size)
        torch.cuda.synchronize()
    except Exception:
        print(f"{name} failed:\n{traceback.format_exc()}", file=sys.stderr, flush=True)
        return False
    return True


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", choices=[size.value for size in Size], default=Size.SMALL.value)
    parser.add_argument("--list", action="store_true", help="print the names and run nothing")
    parser.add_argument("names", nargs="*", metavar="NAME", help="such as liger.rms_norm; none stands for all")
    arguments = parser.parse_args()
    names = arguments.names or list(OPERATIONS)
    if unknown := [name for name in names if name not in OPERATIONS]:
        parser.error(f"no such operation: {', '.join(unknown)}")
    if arguments.list:
        print(*names, sep="\n")
        return 0
    failed = [name for name in names if not run(name, Size(arguments.size))]
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
