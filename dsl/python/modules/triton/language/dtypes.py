from typing import Any

import _reader

_FLOATS = {
    "fp8e4nv": (3, 7),
    "fp8e5": (2, 15),
    "fp16": (10, 15),
    "bf16": (7, 127),
    "fp32": (23, 127),
    "fp64": (52, 1023),
}


class dtype:
    """The class of the dtypes that C++ holds, and of those that NVIDIA's GPUs lack, which are only names."""

    _complete = True

    def __new__(cls, name: str) -> Any:
        return _reader.dtype(name) or _ForeignType(name)

    @property
    def name(self) -> str:
        return repr(self)

    @property
    def scalar(self) -> Any:
        return self

    element_ty = scalar

    @property
    def primitive_bitwidth(self) -> int:
        return 8 if self.is_fp8() else int(self.name.lstrip("bfinptu"))

    int_bitwidth = primitive_bitwidth

    @property
    def itemsize(self) -> int:
        return self.primitive_bitwidth // 8

    def get_int_max_value(self) -> int:
        return (1 << self.primitive_bitwidth - self.is_int_signed()) - 1

    def get_int_min_value(self) -> int:
        return -self.get_int_max_value() - 1 if self.is_int_signed() else 0

    def is_fp8(self) -> bool:
        return self.name.startswith("fp8")

    def is_floating(self) -> bool:
        return self.name.startswith(("fp", "bf"))

    def is_standard_floating(self) -> bool:
        return self.is_floating() and not self.is_fp8()

    def is_int(self) -> bool:
        return self.name.startswith(("int", "uint"))

    def is_int_signed(self) -> bool:
        return self.name.startswith("int") and not self.is_bool()

    def is_int_unsigned(self) -> bool:
        return self.is_int() and not self.is_int_signed()

    def is_bool(self) -> bool:
        return self.name == "int1"

    def is_ptr(self) -> bool:
        return self.name.startswith("*")

    def with_element_ty(self, element_ty: Any) -> Any:
        return element_ty

    def __getattr__(self, name: str) -> Any:
        """What only floats have, and `is_fp16()`, `is_uint8()` and their kin."""
        if name in ("fp_mantissa_width", "exponent_bias") and self.name in _FLOATS:
            return _FLOATS[self.name][name == "exponent_bias"]
        kind = name.removeprefix("is_")
        if kind == name or not (kind in ("block", "const", "void") or kind.startswith("fp8") or _reader.dtype(kind)):
            raise AttributeError(f"{self} has no attribute '{name}'")
        return lambda: self.name == kind


class _ForeignType(dtype):
    def __new__(cls, name: str) -> Any:
        made = _reader.instance(cls)
        made.text = name
        return made

    def __repr__(self) -> Any:
        return self.text


class pointer_type(dtype):
    def __new__(cls, element_ty: Any, address_space: int = 1, const: bool = False) -> Any:
        return _reader.pointer(element_ty)

    @property
    def element_ty(self) -> Any:
        return _reader.dtype(self.name[1:])


class block_type:
    _fields = ("element_ty", "shape")
    _complete = _keeps_constants = True

    def __new__(cls, element_ty: Any, shape: Any) -> Any:
        return _reader.record(cls, (element_ty, tuple(shape)))

    @property
    def scalar(self: Any) -> Any:
        return self.element_ty

    @property
    def numel(self: Any) -> Any:
        return _reader.import_module("math").prod(self.shape)

    @property
    def nbytes(self: Any) -> Any:
        return self.numel * self.element_ty.itemsize

    def is_block(self) -> bool:
        return True

    def get_block_shapes(self: Any) -> Any:
        return self.shape

    def with_element_ty(self: Any, element_ty: Any) -> Any:
        return block_type(element_ty, self.shape)

    def __getattr__(self, name: str) -> Any:
        """A block is no float, integer or pointer, whatever it holds."""
        if not name.startswith("is_"):
            raise AttributeError(f"the type of a block has no attribute '{name}'")
        return lambda: False


int1, int8, int16, int32, int64 = [dtype(f"int{bits}") for bits in (1, 8, 16, 32, 64)]
uint8, uint16, uint32, uint64 = [dtype(f"uint{bits}") for bits in (8, 16, 32, 64)]
float8e4nv, float8e5, float16, bfloat16, float32, float64 = map(dtype, _FLOATS)
float8e4b8, float8e4b15, float8e5b16, void = map(dtype, ("fp8e4b8", "fp8e4b15", "fp8e5b16", "void"))
pi32_t = pointer_type(int32)


def get_int_dtype(bitwidth: int, signed: bool) -> Any:
    return int1 if bitwidth == 1 else dtype(f"int{bitwidth}" if signed else f"uint{bitwidth}")
