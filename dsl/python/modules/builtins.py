"""Python's builtins. A generator runs to its end at once, so whatever would be an iterator is a list."""

from typing import Any

import _reader
from _containers import *
from _strings import *

_complete = True
_NOTHING: Any = [[]]

format_ = _reader.format
isinstance_ = _reader.isinstance
len_ = _reader.len
repr_ = _reader.repr
setattr_ = _reader.setattr
super_ = _reader.super
vars_ = _reader.vars


class object_:
    _complete = True

    __setattr__ = _reader.setattr


class _NoneType:
    _complete = True


class type_:
    _complete = True

    def __new__(cls, x: Any) -> Any:
        return _reader.type(x)


class int_:
    _complete = True

    def __new__(cls, x: Any = 0, base: int = 10) -> Any:
        return _reader.integer(x, base)

    bit_length = _reader.bit_length

    def bit_count(self: Any) -> Any:
        return sum(abs(self) >> shift & 1 for shift in range(127))


class bool_(int_):
    def __new__(cls, x: Any = False) -> Any:
        return not not x  # noqa: SIM208


class float_:
    _complete = True

    def __new__(cls, x: Any = 0.0) -> Any:
        return _reader.real(x)

    def is_integer(self: Any) -> Any:
        return self % 1 == 0


class staticmethod_:
    def __init__(self, function: Any) -> None:
        self.fn = function

    def __get__(self, instance: Any, owner: Any) -> Any:
        return self.fn


class classmethod_(staticmethod_):
    def __get__(self, instance: Any, owner: Any) -> Any:
        return lambda *args, **kwargs: self.fn(owner, *args, **kwargs)


class property_(staticmethod_):
    assign: Any = None

    def __get__(self, instance: Any, owner: Any) -> Any:
        return self.fn(instance)

    def __set__(self, instance: Any, value: Any) -> None:
        if self.assign is None:
            raise AttributeError(f"the property '{self.fn.__name__}' has no setter")
        self.assign(instance, value)

    def setter(self, function: Any) -> Any:
        self.assign = function
        return self


class BaseException_:
    def __init__(self, *args: Any) -> None:
        self.args = args

    def __str__(self) -> str:
        return " ".join(map(str, self.args))


class Exception_(BaseException_): ...


class ArithmeticError_(Exception_): ...


class AssertionError_(Exception_): ...


class AttributeError_(Exception_): ...


class ImportError_(Exception_): ...


class LookupError_(Exception_): ...


class NameError_(Exception_): ...


class OSError_(Exception_): ...


class RuntimeError_(Exception_): ...


class StopIteration_(Exception_): ...


class TypeError_(Exception_): ...


class ValueError_(Exception_): ...


class IndexError_(LookupError_): ...


class KeyError_(LookupError_): ...


class ModuleNotFoundError_(ImportError_): ...


class NotImplementedError_(RuntimeError_): ...


class ZeroDivisionError_(ArithmeticError_): ...


Ellipsis_ = _reader.instance(object_)


def _do_nothing(*args: Any, **kwargs: Any) -> None:
    pass


def _language() -> Any:
    return _reader.import_module("triton.language")


def print_(*args: Any, **kwargs: Any) -> None:
    if _reader.is_called_by_jit():
        _language().device_print(*args, **kwargs)


def getattr_(x: Any, name: str, default: Any = _NOTHING) -> Any:
    try:
        return _reader.getattr(x, name)
    except AttributeError:
        if default is _NOTHING:
            raise
        return default


def hasattr_(x: Any, name: str) -> bool:
    absent: Any = []
    return getattr(x, name, absent) is not absent


def issubclass_(cls: Any, bases: Any) -> bool:
    return any(_reader.issubclass(cls, base) for base in (bases if isinstance(bases, tuple) else [bases]))


def callable_(x: Any) -> Any:
    return _reader.is_function(x) or isinstance(x, type) or _reader.has_member(x, "__call__")


def abs_(x: Any) -> Any:
    return _language().abs(x) if _reader.is_run_time(x) else -x if x < 0 else x + 0


def divmod_(a: Any, b: Any) -> Any:
    return a // b, a % b


def pow_(base: Any, exponent: Any, mod: Any = None) -> Any:
    return base**exponent if mod is None else base**exponent % mod


def round_(x: Any, ndigits: Any = None) -> Any:
    if ndigits is not None:
        return type(x)(float(f"{x:.{ndigits}f}"))
    return x if isinstance(x, int) else int(_reader.real_function("rint", x))


def _extreme(args: Any, key: Any, default: Any, is_max: bool) -> Any:
    items = list(args[0] if len(args) == 1 else args)
    if not items:
        if default is _NOTHING:
            raise ValueError("the sequence is empty")
        return default
    best = items[0]
    is_traced = any(map(_reader.is_run_time, items))
    for item in items[1:]:
        if is_traced:
            best = _language().maximum(best, item) if is_max else _language().minimum(best, item)
        else:
            new, old = (key(item), key(best)) if key else (item, best)
            best = item if (new > old if is_max else new < old) else best
    return best


def max_(*args: Any, key: Any = None, default: Any = _NOTHING) -> Any:
    return _extreme(args, key, default, True)


def min_(*args: Any, key: Any = None, default: Any = _NOTHING) -> Any:
    return _extreme(args, key, default, False)


def __import__(name: str) -> Any:
    _reader.import_module(name)
    return _reader.import_module(name.partition(".")[0])


def _is_left_out(name: str) -> bool:
    """Whether Python has a builtin of this name that the reader lacks."""
    names = (
        "KeyboardInterrupt NotImplemented SystemExit ascii bin breakpoint bytearray bytes chr compile "
        "complex delattr dir eval exec exit globals hash help hex id input locals memoryview oct open ord quit"
    )
    return f" {name} " in f" {names} " or name.endswith(("Error", "Warning"))
