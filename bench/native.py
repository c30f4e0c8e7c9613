"""Calls into C: Tegula's module, and peers that are given as a shared library or as CUDA source."""

import ctypes
import subprocess
import tempfile
from pathlib import Path
from typing import ClassVar, TypeAlias

import torch

Argument: TypeAlias = torch.Tensor | int | float

DTYPES = {
    torch.bool: b"int1",
    torch.int8: b"int8",
    torch.uint8: b"uint8",
    torch.int16: b"int16",
    torch.int32: b"int32",
    torch.int64: b"int64",
    torch.float16: b"fp16",
    torch.bfloat16: b"bf16",
    torch.float32: b"fp32",
    torch.float64: b"fp64",
}


class Buffer(ctypes.Structure):
    """The Buffer of interface.h."""

    _fields_: ClassVar = [
        ("data", ctypes.c_void_p),
        ("dtype", ctypes.c_char_p),
        ("device", ctypes.c_char_p),
        ("shape", ctypes.POINTER(ctypes.c_int64)),
        ("rank", ctypes.c_int64),
    ]


def address(tensor: torch.Tensor) -> ctypes.c_void_p:
    return ctypes.c_void_p(tensor.data_ptr())


def current_stream() -> ctypes.c_void_p:
    """Ask anew for each launch: while a graph is being captured, it is another stream."""
    return ctypes.c_void_p(torch.cuda.current_stream().cuda_stream)


def to_c(value: Argument) -> object:
    if isinstance(value, int):
        return ctypes.c_int(value)
    if isinstance(value, float):
        return ctypes.c_float(value)
    if not value.is_contiguous():
        raise ValueError("Tegula takes contiguous tensors")
    shape = (ctypes.c_int64 * value.dim())(*value.shape)
    return ctypes.pointer(Buffer(address(value), DTYPES[value.dtype], str(value.device).encode(), shape, value.dim()))


class Tegula:
    """The functions of module.cpp and loaded.cpp."""

    def __init__(self, module: Path) -> None:
        self._library = ctypes.CDLL(str(module.resolve()))

    def launch(self, name: str, *arguments: Argument) -> None:
        self.call(name, *map(to_c, arguments), current_stream())

    def workspace(self, name: str, values: torch.Tensor) -> torch.Tensor:
        """The zeros that a kernel asks for, given its input."""
        size = ctypes.c_size_t()
        self.call(f"{name}_workspace", to_c(values), ctypes.byref(size))
        return torch.zeros(size.value, dtype=torch.uint8, device=values.device)

    def chosen_config(self) -> str:
        """What the last launch of an example or a loaded kernel ran with."""
        return self.ask("chosen_config")

    def ask(self, name: str, *arguments: object) -> str:
        """Calls a function that gives a text through its last parameter."""
        text = ctypes.c_char_p()
        self.call(name, *arguments, ctypes.byref(text))
        return (text.value or b"").decode()

    def call(self, name: str, *arguments: object) -> None:
        function = getattr(self._library, f"bench_{name}")
        function.restype = ctypes.c_char_p
        if (error := function(*arguments)) is not None:
            raise RuntimeError(error.decode(errors="replace"))


def load_library(path: Path) -> ctypes.CDLL:
    """Loads a shared library, or compiles a .cu file into one."""
    if path.suffix != ".cu":
        return ctypes.CDLL(str(path.resolve()))
    with tempfile.TemporaryDirectory() as folder:
        library = f"{folder}/peer.so"
        subprocess.run(["nvcc", "-O3", "-arch=native", "-shared", "-Xcompiler=-fPIC", path, "-o", library], check=True)
        return ctypes.CDLL(library)
