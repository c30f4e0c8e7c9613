"""Whole kernels in the manner of tutorials and libraries."""

import triton
import triton.language as tl


@triton.jit
def attend(acc, l, m, q, k_at, v_at, rows, first, last, scale, BN: tl.constexpr, STAGE: tl.constexpr):
    k_at, v_at = tl.advance(k_at, (0, first)), tl.advance(v_at, (first, 0))
    for n in range(first, last, BN):
        n = tl.multiple_of(n, BN)
        s = tl.dot(q, tl.load(k_at)) * scale
        if STAGE == 2:
            s += tl.where(rows[:, None] >= n + tl.arange(0, BN)[None, :], 0, -1.0e6)
        top = tl.maximum(m, tl.max(s, 1))
        p, alpha = tl.math.exp2(s - top[:, None]), tl.math.exp2(m - top)
        acc = tl.dot(p.to(q.dtype), tl.load(v_at), acc * alpha[:, None])
        l, m = l * alpha + tl.sum(p, 1), top
        k_at, v_at = tl.advance(k_at, (0, BN)), tl.advance(v_at, (BN, 0))
    return acc, l, m


@triton.jit
def attention(Q, K, V, O, T, scale, D: tl.constexpr, BM: tl.constexpr, BN: tl.constexpr):
    start, base = tl.program_id(0) * BM, tl.program_id(1).to(tl.int64) * T * D
    q = tl.load(tl.make_block_ptr(Q + base, (T, D), (D, 1), (start, 0), (BM, D), (1, 0)))
    k_at = tl.make_block_ptr(K + base, (D, T), (1, D), (0, 0), (D, BN), (0, 1))
    v_at = tl.make_block_ptr(V + base, (T, D), (D, 1), (0, 0), (BN, D), (1, 0))
    rows = start + tl.arange(0, BM)
    m, l, acc = tl.zeros([BM], tl.float32) - float("inf"), tl.zeros([BM], tl.float32), tl.zeros([BM, D], tl.float32)
    scale *= 1.44269504
    acc, l, m = attend(acc, l, m, q, k_at, v_at, rows, 0, start, scale, BN, 1)
    acc, l, m = attend(acc, l, m, q, k_at, v_at, rows, start, start + BM, scale, BN, 2)
    tl.store(O + base + rows[:, None] * D + tl.arange(0, D), (acc / l[:, None]).to(O.type.element_ty))


@triton.jit
def locked_sum(x_ptr, total, lock, N: tl.constexpr):
    i = tl.arange(0, N)
    x = tl.load(x_ptr + tl.program_id(0) * N + i)
    while tl.atomic_cas(lock, 0, 1) == 1:
        pass
    if tl.load(lock + 1, volatile=True) != 0:
        x += tl.load(total + i, cache_modifier=".cg")
    tl.debug_barrier()
    tl.atomic_xchg(lock + 1, 1)
    tl.store(total + i, x)
    tl.debug_barrier()
    tl.atomic_xchg(lock, 0)


@triton.jit
def cross_entropy(logits, labels, losses, V, ignored, CAP: tl.constexpr, BLOCK: tl.constexpr):
    row = tl.program_id(0).to(tl.int64)
    logits += row * V
    label = tl.load(labels + row)
    if label == ignored:
        for first in range(0, V, BLOCK):
            tl.store(logits + first + tl.arange(0, BLOCK), 0.0, first + tl.arange(0, BLOCK) < V)
        return
    m, d = float("-inf"), 0.0
    for first in range(0, V, BLOCK):
        i = first + tl.arange(0, BLOCK)
        x = tl.load(logits + i, i < V, float("-inf")).cast(tl.float32)
        if CAP is not None:
            x = tl.where(i < V, CAP * tl.extra.libdevice.tanh(x / CAP), x)
        top = tl.maximum(m, tl.max(x))
        d, m = d * tl.exp(m - top) + tl.sum(tl.exp(x - top)), top
    tl.store(losses + row, m + tl.log(d) - tl.load(logits + label))


@triton.jit
def unit_lower_inverse(a_ptr, out, B: tl.constexpr):
    i = tl.arange(0, B)
    a = -tl.where(i[:, None] > i[None, :], tl.load(a_ptr + i[:, None] * B + i), 0)
    for r in range(1, min(B, 99)):
        row = tl.sum(tl.where((i == r)[:, None], a, 0), 0)
        row += tl.sum(row[:, None] * a, 0) * (i < r)
        a = tl.where((i == r)[:, None], row, a)
    a += i[:, None] == i[None, :]
    tl.store(out + i[:, None] * B + i, a)


@triton.jit
def route(scores, experts, counts, packed, E: tl.constexpr):
    t, e = tl.arange(0, 8)[:, None], tl.arange(0, E)[None, :]
    bits = tl.load(scores + t * E + e).to(tl.uint16, bitcast=True)
    keys = (bits ^ tl.where((bits & 0x8000) != 0, 0xFFFF, 0x8000).to(tl.uint16)).to(tl.uint32) << 16 | e
    best = (tl.topk(keys, 2) & 0xFFFF).to(tl.int32)
    tl.store(experts + t * 2 + tl.arange(0, 2), best)
    tl.store(counts + tl.arange(0, E), tl.cumsum(tl.histogram(best.ravel(), E)))
    low, high = tl.split(best)
    tl.store(packed + tl.arange(0, 8), (low | high << 4).to(tl.uint8))


@triton.jit
def persistent_int4(a_ptr, w_ptr, out, TILES: tl.constexpr):
    tile = tl.program_id(0) - tl.num_programs(0)
    i, k = tl.arange(0, 16), tl.arange(0, 32)
    acc = tl.zeros((16, 16), tl.float32)
    for step in range(0, 2 * tl.cdiv(TILES - tl.program_id(0), tl.num_programs(0))):
        half = step % 2
        if half == 0:
            tile += tl.num_programs(0)
        w = tl.load(w_ptr + (half * 4 + k[:, None] // 8) * 16 + i[None, :]) >> (k[:, None] % 8 * 4) & 15
        acc = tl.dot(tl.load(a_ptr + (tile * 16 + i[:, None]) * 64 + half * 32 + k), (w - 8).to(a_ptr.dtype.element_ty), acc)
        if half == 1:
            tl.store(out + (tile * 16 + i[:, None]) * 16 + i, acc)
            acc = tl.zeros_like(acc)


def cases(t):
    yield t.case("attention", attention, (2, 2), 5e-3, Q=t.normal("F16", 2, 64, 16), K=t.normal("F16", 2, 64, 16), V=t.normal("F16", 2, 64, 16), O=t.blank("F16", 2, 64, 16),
                 T=64, scale=0.25, D=16, BM=32, BN=16)
    yield t.case("locked_sum", locked_sum, (9,), x_ptr=t.ints("I32", 0, 99, 9, 64), total=t.blank("I32", 64), lock=t.full("I32", 0, 2), N=64)
    for cap in (None, 3.0):
        yield t.case(f"cross_entropy_{'capped' if cap else 'plain'}", cross_entropy, (3,), 1e-5, logits=t.normal("BF16", 3, 70), labels=t.of("I64", [5, -100, 69]), losses=t.blank("F32", 3),
                     V=70, ignored=-100, CAP=cap, BLOCK=32)
    yield t.case("unit_lower_inverse", unit_lower_inverse, (1,), a_ptr=t.ints("F32", -1, 2, 16, 16), out=t.blank("F32", 16, 16), B=16, num_warps=1)
    yield t.case("route", route, (1,), scores=t.normal("F16", 8, 16), experts=t.blank("I16", 8, 2), counts=t.blank("I32", 16), packed=t.blank("U8", 8), E=16)
    yield t.case("persistent_int4", persistent_int4, (2,), a_ptr=t.ints("BF16", -4, 5, 48, 64), w_ptr=t.ints("I32", -2**31, 2**31, 8, 16), out=t.blank("F32", 48, 16), TILES=3)
