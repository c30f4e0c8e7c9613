"""The project gets Triton from here."""

import importlib.util
import types

HAS_TRITON = importlib.util.find_spec("triton") is not None

if HAS_TRITON:
    import triton
    import triton.language as tl
    import triton.language.extra.libdevice as tldevice
else:
    triton = tl = tldevice = types.ModuleType("placeholder")

try:
    from triton.language.math import rsqrt, tanh
except ImportError:
    try:
        from triton.language.extra.libdevice import rsqrt, tanh
    except ModuleNotFoundError:
        from triton.language.extra.cuda.libdevice import rsqrt, tanh

if hasattr(tl, "_experimental_make_tensor_descriptor"):
    make_descriptor = tl._experimental_make_tensor_descriptor
elif hasattr(tl, "make_tensor_descriptor"):
    make_descriptor = tl.make_tensor_descriptor
else:
    make_descriptor = None
