"""Where Python and C++ read alike but mean different things. A comment may hold */ or end in a backslash \\

Each kernel takes `out`, `x` (int8), `h` (fp16), `n`, and the constexprs A, B and ON.
"""

import math

import triton
import triton.language as tl

EOF = tl.constexpr(3)
SMALL = tl.constexpr(2.5)


@triton.jit
def put(out, value):
    """Stores a scalar, and its width."""
    value = tl.sum(tl.ravel(value + tl.zeros([1], tl.int1)).to(tl.float64)) + value.dtype.primitive_bitwidth * 1000
    tl.store(out, value)
    return out + 1


@triton.jit
def division(out, x, h, n, A: tl.constexpr, B: tl.constexpr, ON: tl.constexpr):
    z = n * 0
    out = put(put(put(put(out, z + A // B), z + A % B), z + A / B), z + -A // 2)
    out = put(put(put(put(out, n // B), n % B), n / B), z + 7 / 2)
    copied = A
    out = put(put(out, copied // B), copied % B)
    out = put(put(out, z + tl.cdiv(A, B)), z + triton.cdiv(A, B))
    for k in tl.static_range(-2, 2):
        out = put(out, z + k // 2 + k % 3 * 10)
    put(put(out, z + 2**-1 + B**2), z + math.gcd(A, B) + abs(A) + int(A / 2))


@triton.jit
def wide_numbers(out, x, h, n, A: tl.constexpr, B: tl.constexpr, ON: tl.constexpr):
    z = n.to(tl.int64) * 0
    N: tl.constexpr = 4
    out = put(put(put(out, z + (1 << 40)), z + (N << 35)), z + A * 1000000 * 1000000)
    out = put(put(put(out, z + 65536 * 65536), z + ~0xFFFFFFFF), z + -0x80000000)
    put(put(put(out, z + 0o17 + 0b11 + 1_000), z + N * 2000000000), z + (2**64 - 1) % 1000)


@triton.jit
def precedence(out, x, h, n, A: tl.constexpr, B: tl.constexpr, ON: tl.constexpr):
    z = n * 0
    out = put(put(put(out, n & 1 == 1), n | 2 < 5), z + (A & 3 != B ^ 1))
    out = put(put(put(out, n + 1 << 2), not n == 3), -n**2.0)
    out = put(put(put(out, 0 < n < 5), z + (A < B < 3)), z + (A < n <= 7 != B))
    put(put(put(out, n - (n - 1)), - -n), z + (A == B == ON))


@triton.jit
def logic(out, x, h, n, A: tl.constexpr, B: tl.constexpr, ON: tl.constexpr):
    z = n * 0
    out = put(put(put(out, z + (A or B)), z + (ON and A)), z + (not A))
    out = put(put(put(out, z + (ON and n)), z + (ON or n)), z + (n > 0 and ON))
    out = put(out, z + (ON and n > 2 and A > 0 or n < 0))
    if ON and n > 2:
        out = put(out, n)
    elif A > 0 or n == 3:
        out = put(out, -n)
    put(out, z + (A in (1, -7)) + 2 * (B not in [2]))


@triton.jit
def halved(v, by=2):
    return v // by


@triton.jit
def bumped(v, by, ON: tl.constexpr):
    if ON:
        by += 1
    return v * by


@triton.jit
def weak_literals(out, x, h, n, A: tl.constexpr, B: tl.constexpr, ON: tl.constexpr):
    small, half = tl.load(x), tl.load(h)
    three, real = 3, SMALL
    out = put(put(put(put(out, small * 3), small * three), half * SMALL), half * real)
    out = put(put(out, half * (half if ON else 0.1)), small * ((small if ON else 2) + 1))
    out = put(put(out, small + min(A, B)), small + tl.minimum(A, B))
    out = put(put(put(out, halved(-7)), halved(n)), halved(by=B, v=A))
    put(put(put(out, bumped(small, 3, ON)), bumped(half, 0.5, ON)), half * (1 if ON else 0.5))


@triton.jit
def scopes(out, x, h, n, A: tl.constexpr, B: tl.constexpr, ON: tl.constexpr):
    if ON:
        late = n + 1
    carried = None
    for k in tl.static_range(3):
        if k > 0:
            out = put(out, previous + carried)
        previous = n * k
        carried = n + k
    if ON:
        out = put(out, late)
    i = tl.arange(0, 4)
    out = put(out, i)
    for i in range(3):
        for i in range(i):
            out = put(out, i)
    if n > 2:
        own = n.to(tl.int64)
        out = put(out, own)
    else:
        own = tl.load(h)
        out = put(out, own)
    value = tl.float16
    value = n.to(value)
    A = A - 1
    a = b = n * 2
    a, b, c = b + 1, a, A // 2
    put(put(put(put(out, value), a), b), c + k)


@triton.jit
def ticket(counter):
    return tl.atomic_add(counter, 1.0)


@triton.jit
def order(out, x, h, n, A: tl.constexpr, B: tl.constexpr, ON: tl.constexpr):
    counter = out + 63
    out = put(out, ticket(counter) * 10 + ticket(counter))
    out = put(out, tl.load(counter) - 3 * ticket(counter))
    out = put(out, halved(by=ticket(counter).to(tl.int32), v=100 * ticket(counter).to(tl.int32)))
    out = put(out, 0 < ticket(counter) < 100)
    out = put(out, ticket(counter) if n > 2 else -ticket(counter))
    put(out, n * 0 + (ticket(counter) > 0 and ON))


@triton.jit
def pair(n, ON: tl.constexpr):
    if n < 0:
        return -n, 0
    if ON:
        if n == 3:
            return n, 1
    n += 5
    return n, 2


@triton.jit
def returns(out, x, h, n, A: tl.constexpr, B: tl.constexpr, ON: tl.constexpr):
    size, kind = pair(n, ON)
    out = put(put(out, size), kind)
    for i in range(4):
        out = put(out, i)
        if i == n:
            if ON:
                return
            out = put(out, -i)
    if A < 0:
        return
    put(out, n)


@triton.jit
def exp(y1):
    return y1 + 1


@triton.jit
def default(new, absent=None):
    if absent is not None:
        new += tl.load(absent)
    return new


@triton.jit
def names(out, x, h, n, A: tl.constexpr, B: tl.constexpr, ON: tl.constexpr):
    do, do_, NULL, errno, Tensor, std, names = n, n + 1, n + 2, n + 3, n + 4, n + 5, n + 6  # ends in a backslash \
    out = put(out, do + do_ * NULL + errno * Tensor + std * names + EOF)  # a trigraph ??/
    tl.static_assert(B != 0, 'a "quote", a \\, a trigraph ??) and a\nline')
    """*/ is no end
    of this \\"""
    put(put(put(out, exp(2)), default(n)), default(n, x))


@triton.jit
def keywords(out, do, this: tl.constexpr, keywords, wide: tl.float64):
    tl.store(out, do + this * keywords + wide)


@triton.jit
def macros(out, __LINE__, __LINE___, _Pragma, _STDIO_H, EROFS, EROFS_, sched_priority, STD, NV_IS_HOST, größe):
    __int128, main, htobe16 = __LINE__ - __LINE___, _Pragma * _STDIO_H, EROFS * EROFS_
    tl.store(out, __int128 + main + htobe16 + sched_priority + STD + NV_IS_HOST + größe)


@triton.jit
def priced(a, b, PRICE: tl.constexpr = "$0"):
    return a + b * (PRICE == "$0")


@triton.jit
def twice(f, x):
    return f(x, x)


@triton.jit
def texts(out, n, TEXT: tl.constexpr):
    "A NUL \0, a return \r, a turn \u202e and half a pair \ud800"
    tl.device_assert(n > 0, 'R"( %s %n {} */ \0 )"\n#line 1\\')
    tl.store(out, twice(priced, n) + 100 * (TEXT == "a\0b"))


@triton.jit
def trillions(v, count):
    return v + count * 1000000 * 1000000 + (count << 40)


@triton.jit
def large_products(out, x, h, n, A: tl.constexpr, B: tl.constexpr, ON: tl.constexpr):
    z = n.to(tl.int64)
    out = put(put(out, trillions(z, z)), trillions(z, 7))
    for k in tl.static_range(3):
        out = put(put(put(out, z + k * 1024 * 1024 * 1024 * 4), z + (k + 0x7FFFFFFF)), z + (1 << k))


@triton.jit
def ordered(v, order):
    if order == 2:
        return v + 1
    return v * order


@triton.jit
def flags(out, x, h, n, A: tl.constexpr, B: tl.constexpr, ON: tl.constexpr):
    z = n > 2
    out = put(put(put(out, z & (A & B)), z & (ON | ON)), n + A**2 + B**3)
    put(put(put(out, ordered(n, 2)), ordered(n, ON)), n / math.sqrt(B * B) + math.log2(abs(B)))


@triton.jit
def shapes(out, x, h, n, A: tl.constexpr, B: tl.constexpr, ON: tl.constexpr):
    RANK: tl.constexpr = 2 if ON else 3
    shape: tl.constexpr = [RANK * 0 + 2, 4]
    axes: tl.constexpr = (1, 0) if ON else (0, 1)
    block = tl.permute(tl.reshape(tl.arange(0, 8), shape), axes)
    out = put(put(out, tl.max(block, 0)), tl.full([2] * RANK, shape[-1], tl.int32))
    window = tl.make_block_ptr(x, (1,), (1,), (0,), (1,), (0,))
    put(out, tl.load(window, boundary_check=() if ON else (0,)))


NAMES = {-7: "relu", 7: "relu6", 1: "gelu", 0: "none"}


@triton.jit
def tables(out, x, h, n, A: tl.constexpr, B: tl.constexpr, ON: tl.constexpr):
    small = tl.load(x)
    out = put(out, n * NAMES[A].startswith("relu") + (small.dtype == tl.float8e4b8))
    put(out, tl.sum(small + tl.zeros([2], tl.int8), dtype=tl.int16 if ON else None))


@triton.jit
def stepped(v, stride):
    if stride:
        v += stride // 2
    return v + (not stride)


@triton.jit
def absent(out, x, h, n, A: tl.constexpr, B: tl.constexpr, ON: tl.constexpr):
    put(put(out, stepped(n, None)), stepped(n, n - 2))


def keep_in_a_loop(configs, named_args, **kwargs):
    kept = []
    for config in configs:
        if config.kwargs["BLOCK"] == named_args["n"]:
            kept.append(config)
    return kept or configs[:1]


def keep_by_a_filter(configs, named_args, **kwargs):
    return list(filter(lambda config: (config.kwargs["BLOCK"] > 4) == (named_args["n"] > 4), configs))


CONFIGS = [triton.Config({"BLOCK": block}) for block in (8, 4)]


@triton.autotune(CONFIGS, ["n"], prune_configs_by={"early_config_prune": keep_in_a_loop})
@triton.heuristics({"REST": lambda args: args["n"] % 4})
@triton.jit
def pruned_in_a_loop(out, n, BLOCK: tl.constexpr, REST: tl.constexpr):
    tl.store(out + tl.arange(0, BLOCK), n if REST else -n)


@triton.autotune(CONFIGS, ["n"], prune_configs_by={"early_config_prune": keep_by_a_filter})
@triton.heuristics(
    {
        "HALF": lambda args: round(args["n"] / 2) + math.ceil(math.log(args["n"], 2)),
        "SIZE": lambda args: args["out"].size()[0] + args["out"].stride(0) + args["out"].is_floating_point(),
    }
)
@triton.jit
def pruned_by_a_filter(out, n, BLOCK: tl.constexpr, HALF: tl.constexpr, SIZE: tl.constexpr):
    tl.store(out + tl.arange(0, BLOCK), n + HALF * 100 + SIZE * 10000)


@triton.jit
def scaled(out, n, SCALE: tl.constexpr = 1.0):
    tl.store(out, n * SCALE)


@triton.jit
def limited(out, N: tl.constexpr):
    tl.store(out + tl.arange(0, min(N, 4)), N * N)
