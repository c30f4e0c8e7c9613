"""Elementwise functions, casts, promotion and random numbers."""

import triton
import triton.language as tl

from kit import cube, grid, line, put, typed


@triton.jit
def functions(x_ptr, out):
    x = line(x_ptr, 16)
    out = put(put(put(out, x.exp()), x.log()), x.cos())
    out = put(put(put(out, x.sin()), x.sqrt()), x.rsqrt())
    out = put(put(put(out, tl.math.exp2(x)), tl.math.log2(x=x)), x.erf())
    out = put(put(put(out, tl.floor(-x)), x.ceil()), (1 - x).abs())
    out = put(put(out, tl.fma(x, x, x)), tl.fdiv(x, x + 1, ieee_rounding=True))
    out = put(put(out, tl.sqrt_rn(x.to(tl.float32))), tl.div_rn(x.to(tl.float32), 3.0))
    out = put(put(out, tl.exp(1.0)), tl.log(tl.load(x_ptr)))
    out = put(put(out, x % 0.75), -7.5 % x)


@triton.jit
def extremes(x_ptr, y_ptr, out):
    x, y = line(x_ptr, 8), line(y_ptr, 8)
    out = typed(out, tl.maximum(x, y))
    out = typed(out, tl.minimum(x, y, propagate_nan=tl.PropagateNan.ALL))
    out = typed(out, tl.maximum(x, 0, tl.PropagateNan.ALL))
    out = typed(out, tl.minimum(0.5, x))
    out = typed(out, tl.clamp(x, -1.0, 2.0, propagate_nan=tl.PropagateNan.ALL))
    out = typed(out, tl.clamp(tl.where(x == x, x, 0), min=-2, max=tl.full([8], 1, x.dtype)))
    out = typed(out, max(tl.load(x_ptr), tl.load(y_ptr), 0.25))
    out = typed(typed(out, x != y), x >= y)
    out = typed(out, x.to(tl.int1))


@triton.jit
def casts(x_ptr, out):
    x = line(x_ptr, 16)
    out = typed(out, x.to(tl.float16, fp_downcast_rounding="rtz"))
    out = typed(out, x.cast(tl.bfloat16, "rtz"))
    out = typed(out, tl.cast(x, dtype=tl.bfloat16, fp_downcast_rounding="rtne"))
    out = put(out, x.to(tl.float8e4nv).to(tl.float32))
    out = put(out, x.to(tl.float8e5).to(tl.float16))
    out = put(out, x.to(tl.bfloat16).to(tl.float8e4nv).to(tl.uint8, bitcast=True))
    out = put(out, tl.abs(x.to(tl.float16).to(tl.float8e5)).to(tl.bfloat16))
    out = typed(out, x.to(tl.uint32, bitcast=True))
    out = typed(out, x.to(tl.float16).cast(tl.int16, bitcast=True))
    out = typed(out, x.to(tl.int32).to(tl.int8).to(tl.uint16))
    out = typed(out, x.to(tl.int32).to(tl.uint32).to(tl.float32))
    out = typed(out, (x > 0).to(tl.bfloat16))
    out = typed(typed(out, tl.cast(3.7, tl.int8)), tl.cast(300, tl.uint8))


@triton.jit
def integers(x_ptr, y_ptr, out):
    x, y = line(x_ptr, 8), line(y_ptr, 8)
    out = typed(typed(typed(out, tl.add(x, y)), tl.sub(3, x, sanitize_overflow=False)), tl.mul(x, y, False))
    out = typed(typed(typed(out, x // y), x % y), 100 // y)
    out = typed(typed(typed(out, ~x), -x), tl.abs(x))
    out = typed(typed(typed(out, x >> (y & 3)), 1 << (y & 3)), 100 >> (y & 3))
    out = typed(typed(out, (x >> 2).cdiv(y)), tl.cdiv(y, 4))
    out = typed(typed(typed(out, 5 & x), 5 | x), 5 ^ x)
    out = typed(typed(out, tl.where(x > y, x, 7)), tl.where(x > y, 1, 0))
    out = typed(typed(out, tl.minimum(x, 5)), x + (y > 9))
    out = typed(typed(out, x + True), (x > 0).logical_or(y > 9))


@triton.jit
def booleans(x_ptr, out, flag):
    x = line(x_ptr, 8)
    y = line(x_ptr + 8, 8)
    out = typed(typed(typed(out, x & y), x ^ True), ~x)
    out = typed(typed(typed(out, x + y), x * 3), x * 0.5)
    out = typed(typed(typed(out, x == y), x > y), not x)
    out = typed(typed(out, x and y or flag), tl.where(flag, x, False))
    out = typed(typed(out, flag), tl.sum(x))
    out = typed(typed(out, tl.max(x)), tl.maximum(x, y))


@triton.jit
def high_words(x_ptr, out):
    x = line(x_ptr, 8)
    typed(out, tl.umulhi(x, line(x_ptr + 8, 8)))


@triton.jit
def literals(out, reals, small, big, huge, real, flag):
    a = 2147483648
    b = -2147483649
    c = 0xFFFF_FFFF_FFFF_FFFF
    d = -2147483648
    out = typed(typed(typed(typed(out, a), b), c), d)
    out = typed(typed(typed(typed(out, small), big), huge), flag)
    out = typed(typed(out, small + a), big * small)
    e = 1e-50
    f = 0.1
    reals = typed(typed(typed(reals, e), f), real)
    reals = typed(reals, tl.full((), 1, tl.float64) * 0.1)
    reals = typed(reals, tl.full((), 1, tl.float64) * f)
    reals = typed(reals, tl.full((2,), 0.1, tl.float16) > 0.1)
    reals = typed(reals, tl.full((2,), 0.1, tl.bfloat16) + small)
    reals = typed(reals, tl.where(flag, 0.1, 2))


@triton.jit
def random_words(out, seed, ROUNDS: tl.constexpr):
    i = tl.arange(0, 4)[:, None] * 1000 - tl.arange(0, 2)
    out = typed(out, tl.randint(seed, i, ROUNDS))
    out = typed(out, tl.randint(seed=77, offset=tl.program_id(0), n_rounds=ROUNDS))
    a, b, c, d = tl.philox(seed, i, i + 1, 5, 6, n_rounds=ROUNDS)
    out = typed(put(put(put(out, a), b), c), d)
    w = tl.arange(0, 8).to(tl.int64) << 33
    a, b, c, d = tl.philox(seed, w, w + 1, w + 2, w + 3)
    out = typed(put(put(put(out, a), b), c), d)
    u = tl.arange(0, 8).to(tl.uint32)
    words = tl.philox_impl(u, u * 3, u * 5, u * 7, u + 9, u + 11, ROUNDS)
    out = typed(put(out, words[0]), words[-1])


@triton.jit
def random_reals(seed_ptr, exact, out):
    seed = tl.load(seed_ptr)
    i = tl.arange(0, 16).to(tl.int64) * 3_000_000_007
    u = tl.rand4x(seed, i)
    for k in tl.static_range(4):
        exact = put(exact, u[k])
    exact = typed(exact, tl.uint_to_uniform_float(i * 2_000_000_011))
    exact = typed(exact, tl.random.uint_to_uniform_float(i.to(tl.uint32)))
    a, b, c, d = tl.randn4x(seed, i, n_rounds=7)
    out = put(put(put(put(out, a), b), c), d)
    p, q = tl.pair_uniform_to_normal(u[0] * (i > 0), u[1])
    out = put(put(out, p), q)


@triton.jit
def collatz(n):
    steps = 0
    while n > 1:
        n = n // 2 if n % 2 == 0 else 3 * n + 1
        steps += 1
    return steps


@triton.jit
def order(a, b):
    if a < b:
        return a, b.to(tl.float32)
    return b, a.to(tl.float32)


@triton.jit
def divide_two(a0, a1, b0, b1):
    return a0 // b0, a1 // b1, a0 % b0, a1 % b1


@triton.jit
def mapping(x_ptr, out, N: tl.constexpr):
    x = line(x_ptr, N)
    out = typed(out, tl.map_elementwise(collatz, x))
    low, high = tl.map_elementwise(order, x[:, None], line(x_ptr, 2)[None, :])
    out = typed(typed(out, low), high)


@triton.jit
def mapping_packed(x_ptr, out):
    q, r = tl.map_elementwise(divide_two, line(x_ptr, 256) * 7, line(x_ptr + 256, 256), pack=2)
    put(put(out, q), r)


@triton.jit
def hints(x_ptr, out, n, first):
    tl.assume(n > 0)
    first = tl.multiple_of(first, 8)
    i = tl.max_contiguous(tl.multiple_of(first + tl.arange(0, 8), [8]), 8)
    same = tl.max_constancy(i // 4, values=4)
    tile = tl.multiple_of(i[:, None] * 8 + tl.arange(0, 8), (1, 8))
    tl.static_assert(tile.numel == 64, f"a tile of {tile.numel}")
    tl.static_print("shape", tile.shape, tile.dtype, sep=" | ")
    tl.device_assert(i < 0, "only in debug mode", mask=i > 99)
    assert n < 0, "nor is this looked at"
    if n > 100:
        tl.device_print("i", i, same, hex=True)
        print("n", n)
    tl.store(out + tl.arange(0, 64), tl.load(x_ptr + tile).ravel())
    tl.debug_barrier()
    tl.store(out + 64 + tl.arange(0, 8), tl.load(out + 63 - tl.arange(0, 8)) + same + tl.extra.cuda.num_warps() * tl.extra.cuda.num_threads())


def cases(t):
    for dtype in ("F32", "F64"):
        yield t.case(f"functions_{dtype}".lower(), functions, (1,), 1e-5, x_ptr=t.uniform(dtype, 0.1, 4, 16), out=t.blank(dtype, 290))
    nan, inf = float("nan"), float("inf")
    for dtype in ("F16", "BF16", "F64"):
        yield t.case(f"extremes_{dtype}".lower(), extremes, (1,), x_ptr=t.of(dtype, [0.1, nan, 3, nan, -inf, inf, -2, 0]), y_ptr=t.of(dtype, [-1, 2, nan, nan, 1, inf, -3, 0]), out=t.blank("F64", 100))
    yield t.case("casts", casts, (1,), x_ptr=t.of("F32", [0.1, -0.3, 1.0009, 255.9, -129.5, 449, 500, 60000, 1e-3, 1e-6, -1e-8, 17, 19, 2049, -2051, 70000]), out=t.blank("F64", 230))
    for dtype, other, low, high in (("I8", "I8", -127, 127), ("U8", "U32", 0, 255), ("I16", "I64", -30000, 30000), ("U64", "U16", 0, 2**62)):
        yield t.case(f"integers_{dtype}".lower(), integers, (1,), x_ptr=t.ints(dtype, low, high, 8), y_ptr=t.ints(other, 1, 30, 8), out=t.blank("I64", 240))
    yield t.case("booleans", booleans, (1,), x_ptr=t.of("BOOL", [0, 0, 1, 1] * 2 + [0, 1] * 4), out=t.blank("F32", 140), flag=False)
    for dtype, high in (("I32", 2**31), ("U64", 2**62)):
        yield t.case(f"high_words_{dtype}".lower(), high_words, (1,), x_ptr=t.ints(dtype, -high, high, 16), out=t.blank("I64", 10))
    yield t.case("literals", literals, (1,), out=t.blank("I64", 30), reals=t.blank("F64", 30), small=-7, big=2**31, huge=2**63 + 5, real=0.1, flag=True)
    for name, seed, rounds in (("negative", -5, 10), ("huge", 2**63 + 11, 3)):
        yield t.case(f"random_words_{name}", random_words, (1,), out=t.blank("I64", 110), seed=seed, ROUNDS=rounds)
    yield t.case("random_reals", random_reals, (1,), 1e-5, seed_ptr=t.of("I64", [-2**45]), exact=t.blank("F32", 100), out=t.blank("F32", 96))
    for n in (8, 256):
        yield t.case(f"mapping_{n}", mapping, (1,), x_ptr=t.ints("I32", 1, 60, n), out=t.blank("I32", 5 * n + 6), N=n, num_warps=2)
    yield t.case("mapping_packed", mapping_packed, (1,), x_ptr=t.ints("I32", 1, 60, 512), out=t.blank("I32", 512))
    yield t.case("hints", hints, (1,), x_ptr=t.ints("I32", 0, 99, 128), out=t.blank("I32", 72), n=5, first=8, num_warps=2)
