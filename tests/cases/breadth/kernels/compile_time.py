"""Constexprs, tuples, types and parameters."""

import collections
import enum
import math
from typing import NamedTuple, Optional

import triton
import triton.language as tl
from triton.language import constexpr, float32 as f32
from triton.language.core import _aggregate as aggregate

from kit import line, put, typed

SHAPE = tl.constexpr((2, 4))
TABLE = tl.constexpr([3, 1, 4, 1, 5])
NAMED = tl.constexpr({0: -3, 7: 9})
WIDTH: tl.constexpr = tl.constexpr(4)
DOUBLE = WIDTH * 2
ACC = tl.float64
PLAIN_DEFAULT = 6


class Mode(enum.IntEnum):
    ADD = 1
    MUL = enum.auto()


class Side(enum.Enum):
    LEFT = "left"
    RIGHT = "right"


MUL, RIGHT, SAME = tl.constexpr(Mode.MUL), tl.constexpr(Side.RIGHT), tl.constexpr(Side("right"))


class View(NamedTuple):
    base: tl.tensor
    stride: tl.tensor
    bias: float = 0.5


Pair = collections.namedtuple("Pair", "first second")


@triton.jit
def arithmetic(out, A: constexpr, B: constexpr, R: constexpr, NAME: constexpr):
    z = tl.zeros((), tl.float64)
    out = put(put(put(put(out, z + A // B), z + A % B), z + A / B), z + 2**B)
    out = put(put(put(put(out, z + (A >> 1)), z + (1 << 70 >> 68)), z + (~A ^ B | 8)), z + B**-1)
    out = put(put(put(put(out, z + int(R)), z + R // 2), z + R % 2), z + float(A))
    out = put(put(put(out, z + min(A, B, 0)), z + max(R, B)), z + (True + True))
    out = put(put(put(out, z + len(NAME)), z + (NAME + "x" == "relux")), z + (NAME[0] < "s"))
    out = put(put(put(out, z + NAME.startswith("re")), z + B.bit_length()), z + A.value)
    out = put(put(put(out, z + math.pi), z + math.sqrt(B)), z + math.log2(8))
    out = put(put(put(out, z + triton.next_power_of_2(B + 2)), z + float("1e3")), z + int("12"))
    out = put(put(out, z + (2**64 + 5) % 7), z + (-2) ** 63 // 2**60)


@triton.jit
def globals_(x_ptr, out, extra=PLAIN_DEFAULT, MODE: tl.constexpr = Mode.ADD):
    x = line(x_ptr, DOUBLE).to(ACC).reshape(SHAPE)
    for k in tl.static_range(len(TABLE)):
        x += TABLE[k] * k
    out = typed(out, tl.clamp(x - 30, NAMED[0], NAMED[7]).to(f32))
    if MODE == MUL:
        x *= extra
    else:
        x += extra
    if RIGHT == SAME and MUL == 2:
        x -= SHAPE[1]
    typed(out, x)


@triton.constexpr_function
def accumulator(dtype):
    return {8: tl.int32, 16: tl.float32}.get(dtype.primitive_bitwidth, dtype)


@triton.constexpr_function
def divisors(n, skip=()):
    found = []
    for d in range(1, n + 1):
        if n % d or d in skip:
            continue
        found.append(d)
        if len(found) == 4:
            break
    return tuple(found)


@triton.constexpr_function
def halves(shape):
    *rest, last = shape
    return [*rest, last // 2, 2]


@triton.constexpr_function
def factorial(n):
    return 1 if n < 2 else n * factorial(n - 1)


@triton.jit
def functions(x_ptr, out, N: tl.constexpr):
    x = line(x_ptr, 8)
    out = typed(out, x.to(accumulator(x.dtype)) * factorial(5))
    D: tl.constexpr = divisors(N, skip=(2,))
    for k in tl.static_range(len(D)):
        out = put(out, x + D[k])
    out = typed(out, x.reshape(halves(x.shape)))
    z = tl.program_id(0)
    out = put(put(put(out, z + tl.target_info.is_cuda()), z + tl.target_info.is_hip()), z + tl.target_info.cuda_capability_geq(8, 0))


@triton.jit
def attributes(x_ptr, out):
    x = line(x_ptr, 4)[:, None]
    z = tl.program_id(0)
    T: tl.constexpr = x_ptr.type.element_ty
    plain = x.type.scalar
    out = put(put(put(put(out, z + T.itemsize), z + plain.is_int()), z + T.is_standard_floating()), z + T.is_fp8())
    out = put(put(put(put(out, z + x.type.is_block()), z + z.type.is_block()), z + x_ptr.dtype.is_ptr()), z + x.type.numel)
    out = put(put(put(put(out, z + x.type.shape[0]), z + x.shape[-1]), z + (x.shape == [4, 1])), z + (x.type.element_ty is T))
    out = put(put(put(out, z + isinstance(x, tl.tensor)), z + isinstance(T, tl.dtype)), z + hasattr(T, "exponent_bias"))
    out = put(put(out, z + getattr(T, "fp_mantissa_width", -1)), z + (T.name == "bf16"))
    out = put(put(out, z + (x_ptr.dtype == tl.pointer_type(tl.uint8))), z + x.type.nbytes)
    if T.is_int():
        out = put(put(put(out, z + T.get_int_max_value()), z + T.get_int_min_value()), z + T.int_bitwidth)
        out = put(put(out, z + T.is_int_unsigned()), z + T.is_bool())
    else:
        out = put(put(out, z + T.exponent_bias), z + T.is_bf16())
    typed(out, x.to(tl.core.get_int_dtype(T.primitive_bitwidth, False), bitcast=True))
    tl.static_assert(tl.dtype("fp32") == getattr(tl, "float32"))


@triton.jit
def annotated(out, a: tl.int64, b: tl.uint8, c: tl.float64, d: "i16", e: tl.int1, f: int, g: float, h: "tl.uint32", p: tl.pointer_type(tl.float32), q: tl.tensor, r: "Optional[int]" = 4, s: tl.float16 = 0.1, u: tl.int1 = True):
    out = typed(typed(typed(typed(out, a), b), c), d)
    out = typed(typed(typed(typed(out, e), f), g), h)
    out = typed(typed(typed(typed(out, tl.load(p)), q), r), s)
    typed(out, u)


@triton.jit(do_not_specialize=[1, "b"], do_not_specialize_on_alignment=["out"], debug=False, launch_metadata=lambda grid, kernel, args: {"name": "x"}, repr=lambda _: "renamed")
def ones(out, a, b, c, SIZE: tl.constexpr = 2):
    out = typed(typed(out, a), b)
    if c == 1:
        put(out, tl.arange(0, SIZE) * c)


@triton.jit
def add3(a, b, c):
    return a + b * 2 + c * 3


@triton.jit
def rotate(items):
    return items[1:] + items[:1]


@triton.jit
def tuple_forms(x_ptr, out, n):
    x = line(x_ptr, 4)
    items = (x, x + 1, x * x)
    for _ in range(n):
        items = rotate(items)
        items = (items[0] + 1, items[1], items[2])
    out = put(out, add3(*items))
    a, b = items[::2]
    c = items[-2]
    out = put(out, add3(a, *(b, c)))
    state = (x, (n, 1.5))
    if n > 2:
        state = (x - 1, (n * 2, 2.5))
    out = typed(typed(put(out, state[0]), state[1][0]), state[1][1])
    doubled = [v * 2 for v in items[::-1]]
    out = put(out, doubled[0])
    zeros = [x] * 2 + [c]
    out = put(out, zeros[2] + len(zeros) + len(()))
    out = typed(out, tl.full(x.shape + (2,), 4, x.dtype))
    sizes = (3, -7)
    typed(out, sizes[1] // 2)


@triton.jit
def tuple_arguments(out, strides, nested, empty, KINDS: tl.constexpr):
    out = typed(typed(out, strides[0]), strides[2])
    out = typed(typed(out, nested[0][1]), nested[1])
    if nested[2] is None and len(empty) == 0:
        for k in tl.static_range(len(KINDS)):
            if KINDS[k] == "neg":
                out = put(out, -strides[k])
            else:
                out = put(out, strides[k] + 0)


@triton.jit
def read(view, i):
    return Pair(tl.load(view.base + i * view.stride) + view.bias, second=i)


@triton.jit
def named_tuples(x_ptr, out, n):
    view = View(x_ptr, stride=n)
    pair = read(view, tl.arange(0, 4))
    for _ in range(2):
        pair = Pair(pair.first * 2, pair[1] + 1)
    first, second = pair
    out = typed(typed(out, first), second)
    typed(out, read(View(x_ptr + 1, 2, bias=10), tl.arange(0, 2)).first)


@aggregate
class Cursor:
    at: tl.tensor
    STEP: tl.constexpr

    @triton.constexpr_function
    def __init__(self, at, STEP):
        self.at = at
        self.STEP = tl.constexpr(STEP)

    @triton.jit
    def next(self):
        return Cursor(self.at + self.STEP, self.STEP)

    @triton.jit
    def get(self):
        return tl.load(self.at + tl.arange(0, self.STEP))


@triton.jit
def aggregates(x_ptr, out, n):
    cursor = Cursor(x_ptr, 4)
    for _ in range(n):
        cursor = cursor.next()
    put(out, cursor.get())


@triton.jit
def chosen(x_ptr, out, WIDE: tl.constexpr, DTYPE: tl.constexpr):
    F: tl.constexpr = tl.maximum if WIDE else tl.minimum
    index = tl.int64 if WIDE else tl.int32
    LABEL: tl.constexpr = f"{WIDE}-{DTYPE}"
    nothing = None
    x = tl.load(x_ptr + tl.arange(0, 4).to(index), mask=nothing)
    if LABEL == "True-fp16":
        x += 1
    typed(out, F(x, 2).to(DTYPE))


def cases(t):
    yield t.case("arithmetic", arithmetic, (1,), out=t.blank("F64", 30), A=-7, B=3, R=-2.75, NAME="relu")
    yield t.case("globals", globals_, (1,), x_ptr=t.ints("I32", -9, 9, 8), out=t.blank("F32", 20))
    yield t.case("globals_given", globals_, (1,), x_ptr=t.ints("I32", -9, 9, 8), out=t.blank("F32", 20), extra=2.5, MODE=2)
    yield t.case("functions", functions, (1,), x_ptr=t.ints("I8", -99, 99, 8), out=t.blank("I32", 60), N=36)
    for dtype in ("U8", "BF16", "I16"):
        yield t.case(f"attributes_{dtype}".lower(), attributes, (1,), x_ptr=t.ints(dtype, 0, 99, 4), out=t.blank("I32", 32))
    yield t.case("annotated", annotated, (1,), out=t.blank("F64", 40), a=3, b=200, c=0.1, d=-5, e=True, f=2**20, g=0.1, h=7, p=t.normal("F32", 1), q=9)
    yield t.case("ones", ones, (1,), out=t.blank("I32", 8), a=1, b=1, c=1, num_stages=1)
    yield t.case("tuple_forms", tuple_forms, (1,), x_ptr=t.ints("I32", -9, 9, 4), out=t.blank("F32", 44), n=4)
    yield t.case("tuple_arguments", tuple_arguments, (1,), out=t.blank("F64", 16), strides=(8, 3, 2**35), nested=((2, 0.5), True, None), empty=(), KINDS=("neg", "same"))
    yield t.case("named_tuples", named_tuples, (1,), x_ptr=t.ints("F32", -9, 9, 16), out=t.blank("F32", 16), n=3)
    yield t.case("aggregates", aggregates, (1,), x_ptr=t.ints("I32", 0, 99, 16), out=t.blank("I32", 4), n=2)
    yield t.case("chosen", chosen, (1,), x_ptr=t.ints("I32", -9, 9, 4), out=t.blank("F32", 6), WIDE=True, DTYPE=tl.float16)
