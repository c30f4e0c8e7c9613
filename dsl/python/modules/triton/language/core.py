"""`triton.language`: the functions are written in C++, and the types here."""

from typing import Any

import _containers
import _language
import _reader

from triton.language.dtypes import *
from triton.language.dtypes import block_type, int1

_complete = True
TRITON_MAX_TENSOR_NUMEL = 1 << 20
slice_, tuple_ = slice, tuple


class constexpr:
    """A compile-time value needs no wrapper here."""

    def __new__(cls, value: Any) -> Any:
        return value


class const: ...


class PropagateNan:
    NONE, ALL = 0, 0xFFFF


class static_range(_containers._Counting):
    def __init__(self, arg1: Any, arg2: Any = None, step: Any = None) -> None:
        super().__init__(arg1, arg2, step)


class range_(_containers.range_):
    def __init__(
        self,
        arg1: Any,
        arg2: Any = None,
        step: Any = None,
        num_stages: Any = None,
        loop_unroll_factor: Any = None,
        disallow_acc_multi_buffer: bool = False,
        flatten: bool = False,
        warp_specialize: bool = False,
        disable_licm: bool = False,
    ) -> None:
        super().__init__(arg1, arg2, step)
        self.num_stages, self.loop_unroll_factor = num_stages, loop_unroll_factor


def condition(arg1: Any, disable_licm: bool = False) -> Any:
    return arg1


class tensor:
    _complete = True

    to = _language.cast
    T = property(_language.trans)
    dtype = property(_language._dtype_of)
    shape = property(_language._shape_of)

    @property
    def type(self: Any) -> Any:
        return block_type(self.dtype, self.shape) if self.shape else self.dtype

    @property
    def numel(self: Any) -> Any:
        return block_type(self.dtype, self.shape).numel

    def item(self) -> Any:
        return _language.reshape(self, ())

    def load(self, *_: Any) -> Any:
        _reader.give_up("this is no descriptor. Pass one, or make one with tl.make_tensor_descriptor")

    def logical_and(self, other: Any) -> Any:
        return _language.cast(self, int1) & _language.cast(other, int1)

    def logical_or(self, other: Any) -> Any:
        return _language.cast(self, int1) | _language.cast(other, int1)

    def __getattr__(self, name: str) -> Any:
        """Any function is a method."""
        function = getattr(_language, name, None)
        if function is None:
            raise AttributeError(f"a tensor has no attribute '{name}'")
        return _reader.method(function, self)


class block_pointer:
    _fields = ("base", "shape", "strides", "block_shape", "offsets")
    _complete = _keeps_constants = True

    advance, store = _language.advance, _language.store

    @property
    def dtype(self: Any) -> Any:
        return self.base.dtype

    type = dtype


class tensor_descriptor:
    _fields = ("base", "shape", "strides", "block_shape", "pads_with_nan")
    _complete = _keeps_constants = True

    load, store = _language.load_tensor_descriptor, _language.store_tensor_descriptor
    gather, scatter = _language._descriptor_gather, _language._descriptor_scatter
    atomic_add, atomic_min, atomic_max = _language._descriptor_add, _language._descriptor_min, _language._descriptor_max
    atomic_and, atomic_or, atomic_xor = _language._descriptor_and, _language._descriptor_or, _language._descriptor_xor

    @property
    def dtype(self: Any) -> Any:
        return self.base.dtype.element_ty

    @property
    def block_type(self: Any) -> Any:
        return block_type(self.dtype, self.block_shape)


tensor_descriptor_base = tensor_descriptor


def extern(function: Any) -> Any:
    return function


builtin = _unwrap_if_constexpr = _constexpr_to_value = extern


def _aggregate(cls: Any) -> Any:
    """Its instances become named tuples, so that a loop can carry them."""

    def make(_: Any, *args: Any, **kwargs: Any) -> Any:
        made = _reader.instance(cls)
        made.__init__(*args, **kwargs)
        return _reader.record(cls, [getattr(made, name) for name in cls._fields])

    cls._fields, cls._keeps_constants, cls.__new__ = tuple(cls.__annotations__), True, make
    return cls


def extern_elementwise(lib_name: str, lib_path: str, args: Any, arg_type_symbol_dict: Any, **_: Any) -> Any:
    """Only libdevice's own functions can be named."""
    symbol, _ = arg_type_symbol_dict[tuple(_language._dtype_of(arg) for arg in args)]
    name = symbol.removeprefix("__nv_")
    return _language._libdevice(name if _language._has_libdevice(name) else name.removesuffix("f"), args)


def to_tensor(x: Any) -> Any:
    return _language.cast(x, _language._dtype_of(x))


def _log2(n: int) -> int:
    return n.bit_length() - 1


def _is_power_of_two(n: int) -> bool:
    return n > 0 and n & (n - 1) == 0


_sum_combine, _elementwise_max, _elementwise_min = _language.add, _language.maximum, _language.minimum


def __getattr__(name: str) -> Any:
    if not hasattr(_language, name):
        raise AttributeError(f"triton.language has no attribute '{name}'")
    return getattr(_language, name)
