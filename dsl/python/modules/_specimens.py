"""Values and calls that stand for a kernel's own when it is checked without arguments.

`try_f` has some of the parameters of `tl.f`. It gets those that the kernel's text settles, and makes up the rest.
"""

from typing import Any

import torch
import triton
import triton.language as tl

_complete = True


def scalar() -> Any:
    return tl.program_id(0)


def _pointer(dtype: Any) -> Any:
    return scalar().to(tl.int64).to(tl.pointer_type(dtype))


def _block_pointer() -> Any:
    return tl.make_block_ptr(_pointer(tl.float32), [4], [1], [0], [4], [0])


def windows() -> Any:
    return _block_pointer(), tl.make_tensor_descriptor(_pointer(tl.float32), [4], [1], [4])


def constants() -> Any:
    return tl.float32, tl.pi32_t, tl.block_type(tl.float32, [4]), (), 1, 1.0, ""


def on_host() -> Any:
    tensor = torch.Tensor()
    tensor._element, tensor._address, tensor._shape = tl.float32, 0, (1,)
    return *constants(), [], {}, set(), tensor, tensor.dtype, tensor.device, triton.Config({})


def try_program_id(axis: Any = 0) -> None:
    tl.program_id(axis)


def try_arange(start: Any = None, end: Any = None) -> None:
    tl.arange(end - 1 if start is None else start, start + 1 if end is None else end)


def try_static_range(arg1: Any = 1, arg2: Any = 1, step: Any = 1) -> None:
    len(tl.static_range(arg1, arg2, step))


def try_zeros(shape: Any = (), dtype: Any = tl.float32) -> None:
    tl.zeros(shape, dtype)


def try_make_block_ptr(block_shape: Any = ()) -> None:
    tl.zeros(block_shape, tl.int32)


def try_cast(dtype: Any = tl.float32, fp_downcast_rounding: Any = "") -> None:
    scalar().to(tl.int64).to(dtype)
    scalar().to(tl.float32).to(tl.float16, fp_downcast_rounding)


def try_load(padding_option: Any = "", cache_modifier: Any = "", eviction_policy: Any = "") -> None:
    tl.load(_block_pointer(), None, None, [0], padding_option, cache_modifier, eviction_policy)


def try_store(cache_modifier: Any = "", eviction_policy: Any = "") -> None:
    tl.store(_pointer(tl.int32), 0, cache_modifier=cache_modifier, eviction_policy=eviction_policy)


def try_atomic_add(sem: Any = "", scope: Any = "") -> None:
    tl.atomic_add(_pointer(tl.int32), 0, sem=sem, scope=scope)


def try_dot(input_precision: Any = "") -> None:
    block = tl.zeros((16, 16), tl.float32)
    tl.dot(block, block, input_precision=input_precision)


try_num_programs, try_full, try_make_tensor_descriptor = try_program_id, try_zeros, try_make_block_ptr
try_atomic_and = try_atomic_or = try_atomic_xor = try_atomic_xchg = try_atomic_add
try_atomic_min = try_atomic_max = try_atomic_cas = try_atomic_add
