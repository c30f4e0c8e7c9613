"""Control flow, scopes and helpers."""

import triton
import triton.language as tl

from kit import line, put, typed


@triton.jit
def ranges(out, a, b, step):
    total = tl.zeros((), tl.int64)
    for i in range(a, b, step):
        total = total * 3 + i
    out = put(out, total)
    for i in range(b, a, -3):
        total = total * 5 + i
    out = put(out, total)
    width = 0
    for i in tl.range(b, loop_unroll_factor=4, num_stages=1):
        width += i.dtype.primitive_bitwidth
    out = put(out, width)
    for i in tl.range(arg1=2, arg2=9, step=step, flatten=True, disable_licm=True, disallow_acc_multi_buffer=True):
        for j in range(i, 5):
            total += j
            j += 100
            total ^= j
    out = put(out, total)
    for k in tl.static_range(7, -2, -3):
        total = total * 2 + k // 2 + k % 3
    for k in tl.static_range(0):
        total = nothing_of_this_name
    out = typed(out, total + k)


@triton.jit
def loop_bound_changes(out, n):
    count = 0
    for _ in range(n):
        n += 1
        count += n
    low, high = 0, 1
    for i in range(2147483640, 2147483646, 3):
        low, high = high, low + high + (i & 7)
    put(put(put(out, count), low), high)


@triton.jit
def classify(x, LIMIT: tl.constexpr = 10):
    if x < 0:
        if x < -LIMIT:
            return -2
        x = x * 2
        if x == -4:
            return 44
    elif x == 0:
        return 0
    else:
        for _ in range(3):
            x += 1
    if x > LIMIT:
        return 99
    return x


@triton.jit
def maybe_store(p, v):
    if v % 2 == 0:
        return
    tl.store(p, v)


@triton.jit
def early_returns(x_ptr, out):
    pid = tl.program_id(0)
    total = 0
    for i in range(pid, 12, 3):
        c = classify(tl.load(x_ptr + i))
        maybe_store(out + 8 + i, c)
        total = total * 7 + c
    if pid == 1:
        tl.store(out + 4, total)
        return
    else:
        total += 1
        if pid > 2 and total != 0:
            return
    tl.store(out + pid, total)


@triton.jit
def by_kind(x, KIND: tl.constexpr):
    if KIND == 0:
        return x + 1
    if KIND == 1:
        return x * 2
    for k in tl.static_range(4):
        if k == KIND:
            return x * k
    return -x


@triton.jit
def static_returns(x_ptr, out, STOP: tl.constexpr):
    x = line(x_ptr, 4)
    for k in tl.static_range(5):
        out = put(out, by_kind(x, k))
    if STOP:
        return
    put(out, x)


@triton.jit
def whiles(x_ptr, out):
    x = line(x_ptr, 32)
    rounds = 0
    while tl.max(x) > 1:
        x = tl.where(x % 2 == 0, x // 2, tl.where(x > 1, x + 1, x))
        inner = rounds
        while tl.condition(inner > 2, disable_licm=True):
            inner -= 2
            rounds += 1
        rounds += 1
    out = put(put(out, x), rounds)
    going, p, seen = True, x_ptr, 0.0
    while going and seen < 1e4:
        v = tl.load(p)
        seen += v
        p += 1
        going = (v % 7 != 0) & (p.to(tl.int64) < (x_ptr + 32).to(tl.int64))
    out = put(out, seen)
    while not (rounds > 0):
        rounds = 5
    put(out, rounds)


@triton.jit
def noisy(p):
    return tl.atomic_add(p, 1) >= 0


@triton.jit
def conditions(calls, out, n, real, absent, ON: tl.constexpr, OFF: tl.constexpr):
    out = typed(out, n < 0 and noisy(calls))
    out = typed(out, n > 0 or noisy(calls + 1))
    a = OFF and noisy(calls + 2)
    b = ON or noisy(calls + 3)
    c = noisy(calls + 4) if n < 0 else False
    d = n > 0 and OFF
    e = ON and n > 0 and real > 0
    f = OFF or 7
    g = absent is not None and tl.load(absent) > 0
    out = typed(typed(typed(typed(out, a), b), c), d)
    out = typed(typed(typed(out, e), f), g)
    h = 1 if real else 2
    i = (n if n > 9 else -n) if ON else absent.shape
    j = tl.arange(0, 2) if not n > 0 else tl.arange(2, 4)
    if n - 5:
        h += 10
    if tl.arange(3, 4) > 2:
        h += 100
    if not absent:
        h += 1000
    typed(typed(typed(out, h), i), j)


@triton.jit(noinline=True)
def apart(p, a, b):
    if a > b:
        tl.store(p, a)
    return a + b, a * 0.5


@triton.jit
def power(x, N: tl.constexpr):
    if N == 0:
        return tl.full(x.shape, 1, x.dtype)
    elif N % 2:
        return x * power(x, N - 1)
    else:
        half = power(x, N // 2)
        return half * half


@triton.jit
def three():
    return 3


@triton.jit
def scaled(x, by=2, plus=0.5, fn=None, KIND: tl.constexpr = tl.float32):
    if fn is not None:
        x = fn(x)
    return (x * by + plus).to(KIND)


@triton.jit
def shadow(x, min, tl_range):
    len = x + min
    x = len * tl_range
    return x


@triton.jit
def helpers(x_ptr, out, n):
    x = line(x_ptr, 4)
    s, h = apart(out, n, 2)
    out = typed(typed(out + 1, s), h)
    out = typed(out, power(x, 11))
    out = typed(typed(out, x * 3), x * three())
    out = typed(typed(out, scaled(x)), scaled(plus=1, x=x, KIND=tl.int16))
    out = typed(out, scaled(x, n, fn=tl.sum))
    out = typed(typed(out, shadow(x, 1, 2)), x)
    out = typed(out, tl.cdiv(-7, 2) + triton.cdiv(-7, 2))
    out = typed(out, x + tl.cdiv(9, 2))


@triton.jit
def reassigned(out, n, N: tl.constexpr):
    K: tl.constexpr = -7
    k = -7
    out = put(put(put(put(out, n * 0 + K // 2), k // 2), n * 0 + K % 3), k % 3)
    N = N * -1
    out = typed(out, N // 2)
    v: tl.float32 = 3
    w: int = n
    out = typed(typed(out, v), w)
    if n > 2:
        y = 1.5
        z = tl.arange(0, 2)
    else:
        y = n * 1.0
        z = tl.zeros([2], tl.int32)
    z = z.to(tl.float16)[:, None]
    z += y
    n <<= 2
    n |= 1
    n //= 2
    n %= 7
    n /= 2
    typed(typed(out, z), n)


@triton.jit
def binary_search(keys, wanted, out, n, LOG: tl.constexpr):
    """A docstring, a pass and a bare string do nothing."""
    want = line(wanted, 16)
    low, high = tl.zeros_like(want).to(tl.int32), tl.full(want.shape, n, tl.int32)
    for _ in range(LOG):
        "halve"
        middle = (low + high) >> 1
        below = tl.load(keys + middle, middle < n, other=float("inf")) < want
        low, high = tl.where(below, middle + 1, low), tl.where(below, high, middle)
        if LOG > 99: pass
        else: ...
    put(out, low)


def cases(t):
    for name, a, b, step in (("up", -4, 13, 3), ("empty", 9, -2, 2), ("wide", 2, 11, 2**33)):
        yield t.case(f"ranges_{name}", ranges, (1,), out=t.blank("I64", 8), a=a, b=b, step=step)
    yield t.case("loop_bound_changes", loop_bound_changes, (1,), out=t.blank("I32", 3), n=4)
    yield t.case("early_returns", early_returns, (4,), x_ptr=t.of("I32", [-20, -2, -3, 0, 4, 8, 7, 2, -10, -11, 50, 6]), out=t.blank("I32", 32))
    for stop in (True, 0):
        yield t.case(f"static_returns_{stop}".lower(), static_returns, (1,), x_ptr=t.ints("I32", 1, 99, 4), out=t.blank("I32", 24), STOP=stop)
    yield t.case("whiles", whiles, (1,), x_ptr=t.ints("I32", 1, 300, 32), out=t.blank("I32", 35))
    yield t.case("conditions", conditions, (1,), calls=t.full("I32", 0, 5), out=t.blank("I32", 40), n=5, real=0.25, absent=None, ON=True, OFF=False)
    yield t.case("helpers", helpers, (1,), x_ptr=t.of("I8", [3, -2, 100, 50]), out=t.blank("F32", 64), n=6)
    yield t.case("reassigned", reassigned, (1,), out=t.blank("F32", 24), n=5, N=7)
    yield t.case("binary_search", binary_search, (1,), keys=t.normal("F32", 50).sort().values, wanted=t.normal("F32", 16), out=t.blank("I32", 16), n=50, LOG=6)
