"""Kernels that live in, or lean on, a package."""

import typing

import project.language as L
import project.ops.common.scale
from project import rms_norm
from project.compat import make_descriptor, tl, tldevice, triton

_HIDDEN = tl.constexpr(50)
OFFSET = tl.constexpr(-1)
from project.ops.common import *  # noqa: E402

if typing.TYPE_CHECKING:
    from nowhere import OFFSET

try:
    from no_such_accelerator_library import shift
    HAVE = tl.constexpr(100)
except ImportError:
    HAVE = tl.constexpr(200)

MINOR = tl.constexpr(int(project.__version__.split(".")[1]))


@triton.jit
def starred(x_ptr, out):
    i = tl.arange(0, 4)
    tl.store(out + i, shift(scale(tl.load(x_ptr + i))))
    tl.store(out + 4 + i, tl.where(i == 0, OFFSET, tl.where(i == 1, _HIDDEN, tl.where(i == 2, HAVE + MINOR, GAIN))))


@triton.jit
def wrapped(x_ptr, out, N: L.constexpr):
    x = make_descriptor(x_ptr, [N], [1], [N]).load([0])
    L.store(out + L.arange(0, N), L.sigmoid(x) + tldevice.trunc(x) + triton.language.math.floor(x))


def cases(t):
    yield t.case("reexported", rms_norm, (3,), 1e-5, x=t.normal("F16", 3, 20), out=t.blank("F32", 3, 20), eps=1e-6)
    yield t.case("starred", starred, (1,), x_ptr=t.ints("I32", 0, 9, 4), out=t.blank("I32", 8))
    yield t.case("wrapped", wrapped, (1,), 1e-6, x_ptr=t.normal("F32", 32), out=t.blank("F32", 32), N=32)
