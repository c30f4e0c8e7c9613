"""Triton source files whose kernels Tegula compiles and launches, while Python still runs their host code."""

import ast
import ctypes
import importlib.util
import itertools
import sys
import weakref
from collections.abc import Callable, Sequence
from functools import cached_property, partial
from pathlib import Path
from types import ModuleType
from typing import Any, ClassVar, TypeAlias

import torch
import triton

from native import Buffer, Tegula, current_stream, to_c

Grid: TypeAlias = Sequence[int] | Callable[[dict[str, object]], Sequence[int]]
GridFunction = ctypes.CFUNCTYPE(ctypes.c_bool, ctypes.c_void_p, ctypes.POINTER(ctypes.c_int64))

# In the order of Value::Kind. A bool is an int too, so it comes first.
KINDS = (type(None), bool, int, float, str, torch.Tensor)

serial_numbers = itertools.count()


class NamedValue(ctypes.Structure):
    """The NamedValue of loaded.cpp."""

    _fields_: ClassVar = [
        ("name", ctypes.c_char_p),
        ("kind", ctypes.c_int64),
        ("integer", ctypes.c_int64),
        ("real", ctypes.c_double),
        ("text", ctypes.c_char_p),
        ("tensor", ctypes.POINTER(Buffer)),
    ]


def describe(name: str, value: object) -> NamedValue:
    kinds = [i for i, kind in enumerate(KINDS) if isinstance(value, kind)]
    if not kinds:
        raise TypeError(f"the benchmark cannot pass {name}, a {type(value).__name__}")
    described = NamedValue(name.encode(), kinds[0])
    if isinstance(value, int):
        described.integer = value
    elif isinstance(value, float):
        described.real = value
    elif isinstance(value, str):
        described.text = value.encode()
    elif value is not None:
        described.tensor = to_c(value)
    return described


class Meta(dict[str, object]):
    """What a grid function sees: the caller's arguments, and then the config's values."""

    def __init__(self, given: dict[str, object], tegula: Tegula, arguments: int) -> None:
        super().__init__(given)
        self._tegula, self._arguments = tegula, ctypes.c_void_p(arguments)

    def __missing__(self, name: str) -> object:
        return ast.literal_eval(self._tegula.ask("constant", self._arguments, name.encode()))


class StandIn:
    """Takes the place of a kernel in its module. The file is read when the kernel is first used."""

    def __init__(self, tegula: Tegula, file: Path, name: str, parameters: Sequence[str]) -> None:
        self._tegula, self._file, self._name, self._parameters = tegula, file, name, parameters
        self.best_config = ""

    def __getitem__(self, grid: Grid) -> Callable[..., None]:
        return partial(self._launch, grid)

    @property
    def fn(self) -> "StandIn":
        """In Triton, the kernel without its tuning. Here it is enough to give the tuned names values."""
        return self

    def warmup(self, *positional: object, grid: Grid, **named: object) -> None:
        """Compiles, and launches nothing."""
        major, minor = torch.cuda.get_device_capability()
        self._tegula.call("compile", self._kernel, *self._pack(self._bind(positional, named)), 10 * major + minor)

    @cached_property
    def _kernel(self) -> ctypes.c_void_p:
        kernel = ctypes.c_void_p()
        self._tegula.call("load", bytes(self._file), self._name.encode(), ctypes.byref(kernel))
        weakref.finalize(self, self._tegula.call, "unload", kernel)
        return kernel

    def _bind(self, positional: Sequence[object], named: dict[str, object]) -> dict[str, object]:
        return dict(zip(self._parameters[: len(positional)], positional, strict=True), **named)

    @staticmethod
    def _pack(given: dict[str, object]) -> tuple[object, int]:
        return (NamedValue * len(given))(*itertools.starmap(describe, given.items())), len(given)

    def _launch(self, grid: Grid, /, *positional: object, **named: object) -> None:
        given = self._bind(positional, named)
        errors: list[Exception] = []

        def fill_grid(arguments: int, lengths: Any) -> bool:
            try:
                x, y, z = (*(grid(Meta(given, self._tegula, arguments)) if callable(grid) else grid), 1, 1)[:3]
                lengths[0], lengths[1], lengths[2] = x, y, z
            except Exception as error:  # it cannot pass through C
                errors.append(error)
            return not errors

        try:
            self._tegula.call("launch", self._kernel, GridFunction(fill_grid), *self._pack(given), current_stream())
        finally:
            if errors:
                raise errors[0]
        self.best_config = self._tegula.chosen_config()


def import_file(file: Path) -> ModuleType:
    """A new module each time, whose kernels have compiled nothing yet."""
    # Triton finds a kernel's source through sys.modules.
    name = f"imported_{next(serial_numbers)}"
    spec = importlib.util.spec_from_file_location(name, file)
    if spec is None or spec.loader is None:
        raise ValueError(f"{file} is not Python source")
    sys.modules[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(sys.modules[name])
    return sys.modules[name]


def kernels_of(module: ModuleType) -> dict[str, Any]:
    return {name: value for name, value in vars(module).items() if isinstance(value, triton.KernelInterface)}


def import_for_tegula(file: Path, tegula: Tegula) -> ModuleType:
    module = import_file(file)
    for name, kernel in kernels_of(module).items():
        setattr(module, name, StandIn(tegula, file, name, kernel.arg_names))
    return module


def import_for_both(file: Path, tegula: Tegula) -> dict[str, ModuleType]:
    """By the name of the peer."""
    return {"triton": import_file(file), "tegula-py": import_for_tegula(file, tegula)}


def config_of(kernel: Any) -> str:
    """What an autotuned kernel last ran with."""
    if isinstance(kernel, StandIn):
        return kernel.best_config
    config = kernel.best_config
    values = config.kwargs | {"num_warps": config.num_warps, "num_stages": config.num_stages}
    return ", ".join(f"{name}={value}" for name, value in values.items())
