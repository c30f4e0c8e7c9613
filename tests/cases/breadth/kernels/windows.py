"""Block pointers, descriptors, and the options of load and store."""

import triton
import triton.language as tl

from kit import cube, grid, line, put, typed


@triton.jit
def padded(x_ptr, out, m, n, r, c, PAD: tl.constexpr):
    p = tl.make_block_ptr(base=x_ptr, shape=(m, n), strides=(n, 1), offsets=(r, c), block_shape=(8, 16), order=(1, 0))
    out = put(out, tl.load(p, boundary_check=(0, 1), padding_option=PAD))
    out = put(out, tl.load(p.advance((6, -3)), boundary_check=[1, 0], padding_option=PAD, eviction_policy="evict_first"))


@triton.jit
def walk(x_ptr, out, n, B: tl.constexpr):
    src = tl.make_block_ptr(x_ptr, (n,), (1,), (0,), (B,), (0,))
    dst = tl.make_block_ptr(out, [n], [2], [tl.cdiv(n, B) * B - B], [B], [0])
    for k in range(tl.cdiv(n, B)):
        dst.store((tl.load(src, boundary_check=(0,), padding_option="zero") + k).to(dst.dtype.element_ty.element_ty), boundary_check=(0,))
        if k % 2 == 0:
            src = tl.advance(src, (B,))
        dst = tl.advance(dst, [-B])


@triton.jit
def moved(p, by):
    return p.advance((0, by, 0))


@triton.jit
def block_rank3(x_ptr, out, a, b, c):
    p = tl.make_block_ptr(x_ptr, (c, b, a), (1, c, b * c), (0, 0, tl.program_id(0)), (8, 2, 1), (0, 1, 2))
    q = tl.make_block_ptr(out, (c, b, a), (a * b, a, 1), (0, 0, tl.program_id(0)), (8, 2, 1), (2, 1, 0))
    for _ in range(0, b, 2):
        tl.store(q, tl.load(p, boundary_check=(0, 1)), boundary_check=(0, 1))
        p, q = moved(p, 2), moved(q, 2)


@triton.jit
def block_scalar_store(out, flags, n):
    p = tl.make_block_ptr(out, (n, n), (n, 1), (2, 3), (4, 4), (1, 0))
    tl.store(p, 2.5, boundary_check=(0, 1))
    f = tl.make_block_ptr(flags, (n,), (1,), (0,), (8,), (0,))
    tl.store(f, (tl.load(f, boundary_check=(0,), padding_option="zero") == 0).to(tl.int8), boundary_check=(0,))


@triton.jit
def block_matmul(a_ptr, b_ptr, out, M, N, K):
    a = tl.make_block_ptr(a_ptr, (M, K), (K, 1), (tl.program_id(0) * 16, 0), (16, 32), (1, 0))
    b = tl.make_block_ptr(b_ptr, (K, N), (1, K), (0, tl.program_id(1) * 16), (32, 16), (0, 1))
    acc = tl.zeros([16, 16], dtype=tl.float32)
    for _ in tl.range(0, K, 32, num_stages=2):
        acc += tl.dot(tl.load(a, boundary_check=(0, 1), padding_option="zero"), tl.load(b, boundary_check=(0, 1), padding_option="zero"))
        a, b = tl.advance(a, (0, 32)), tl.advance(b, (32, 0))
    c = tl.make_block_ptr(out, (M, N), (N, 1), (tl.program_id(0) * 16, tl.program_id(1) * 16), (16, 16), (1, 0))
    tl.store(c, acc.to(c.dtype.element_ty), boundary_check=(0, 1))


@triton.jit
def fetch(desc, r):
    return tl.load_tensor_descriptor(desc, [r, 16]) + tl.full(desc.block_shape, 0, desc.dtype)


@triton.jit
def descriptor_copy(x_ptr, y_ptr, out, m, n, PAD: tl.constexpr):
    src = tl.make_tensor_descriptor(x_ptr, shape=[m, n], strides=[32, 1], block_shape=[8, 16], padding_option=PAD)
    dst = tl.make_tensor_descriptor(y_ptr, [m, 32], [32, 1], [8, 16])
    for r in range(0, m, 8):
        tl.store_tensor_descriptor(dst, [r, 0], fetch(src, r))
    out = put(out, src.load([-3, 0]))
    out = typed(out, src.shape[0] + src.shape[1])
    out = typed(out, src.strides[0] * src.block_shape[1])


@triton.jit
def descriptor_reduce(x_ptr, y_ptr, m, OP: tl.constexpr):
    d = tl.make_tensor_descriptor(y_ptr, [m, 16], [16, 1], [8, 16])
    v = grid(x_ptr + tl.program_id(0) * 128, 8, 16)
    at = [tl.program_id(0) * 3, 0]
    if OP == "add":
        d.atomic_add(at, v)
    elif OP == "min":
        d.atomic_min(at, v)
    elif OP == "max":
        d.atomic_max(at, v)
    elif OP == "and":
        d.atomic_and(at, v)
    elif OP == "or":
        d.atomic_or(at, v)
    else:
        d.atomic_xor(at, v)


@triton.jit
def descriptor_ranks(x_ptr, y_ptr, out):
    d = tl.make_tensor_descriptor(x_ptr, [3, 5, 16], [80, 16, 1], [1, 8, 16])
    e = tl.make_tensor_descriptor(y_ptr, [200], [1], [128])
    f = tl.make_tensor_descriptor(x_ptr, [3, 1, 5, 16], [80, 80, 16, 1], [2, 1, 2, 8])
    e.store([128], d.load([1, 0, 0]).reshape(128))
    put(out, f.load([2, 0, 3, 8]))


@triton.jit
def options(x_ptr: tl.const, out, n):
    i = tl.arange(0, 16)
    out = put(out, tl.load(x_ptr + i, cache_modifier=".cg"))
    out = put(out, tl.load(x_ptr + i, i < n, -1.5, eviction_policy="evict_last"))
    out = put(out, tl.load(x_ptr + i, mask=n > 3, other=i, volatile=True))
    out = put(out, tl.load(x_ptr + i, mask=False, other=float("-inf")))
    out = put(out, tl.load(pointer=x_ptr + 3, mask=n < 0, other=9))
    out = put(out, tl.load(x_ptr + i[:, None] + tl.arange(0, 2), mask=i[:, None] < n, other=tl.arange(0, 2)[None, :], cache_modifier=".ca"))
    (out + i).store(n, mask=i != 2, cache_modifier=".wt")
    tl.store(pointer=out + 16 + i, value=True, mask=None, eviction_policy="evict_first")
    tl.store(out + 32, 4, mask=True, cache_modifier=".cs")


@triton.jit
def pointers(x_ptr, y_ptr, out, n):
    i = tl.arange(0, 8)
    out = put(out, tl.load(x_ptr.to(tl.pointer_type(tl.uint8)) + i))
    out = put(out, tl.load((x_ptr.to(tl.int64) + 8).to(tl.pi32_t) + i))
    out = put(out, tl.load(tl.cast(x_ptr + i, tl.pointer_type(tl.int16), bitcast=True) + 1))
    out = put(out, tl.load(tl.where(i % 2 == 0, x_ptr + i, y_ptr + i)))
    p = x_ptr if n > 3 else y_ptr
    out = put(out, tl.load(i.to(tl.int8) + p + 8 - 2))
    out = put(out, (x_ptr + i).to(tl.uint64) - x_ptr.to(tl.uint64))
    out = put(out, tl.load(tl.trans((x_ptr + i).reshape(2, 4))))
    out = put(out, tl.load(tl.broadcast_to(y_ptr, (4,))))
    out = put(out, tl.load(x_ptr + i.to(tl.uint32)))
    a, b = x_ptr, y_ptr
    for _ in range(n):
        a, b = b + 1, a
    out = put(out, tl.load(a + i))


@triton.jit
def atomic_methods(x_ptr, y_ptr, out):
    i = tl.arange(0, 8)
    v = tl.load(x_ptr + i)
    p = y_ptr + i
    out = put(out, p.atomic_add(v, sem="relaxed"))
    out = put(out, (p + 8).atomic_max(v, None, "acquire", "cta"))
    out = put(out, tl.atomic_min(pointer=p + 16, val=v, scope="sys"))
    (p + 24).atomic_and(v, mask=i < 5, sem="release")
    (p + 32).atomic_or(v, i > 1)
    (p + 40).atomic_xor(v, sem="acq_rel", scope="gpu")
    out = put(out, (p + 48).atomic_xchg(v))
    old = tl.load(x_ptr + 8 + i)
    out = put(out, (x_ptr + 16 + i).atomic_cas(old, v, sem="relaxed"))


@triton.jit
def atomic_floats(x_ptr, total, high):
    v = cube(x_ptr + tl.program_id(0) * 32, 2, 4, 4)
    at = tl.broadcast_to(tl.arange(0, 4)[None, :, None], 2, 4, 4)
    tl.atomic_add(total + at, v, mask=v != 1)
    tl.atomic_max(high + at, v)
    tl.atomic_min(high + 4, tl.min(v))


def cases(t):
    yield t.case("padded_nan", padded, (1,), x_ptr=t.normal("F16", 9, 13), out=t.blank("F32", 256), m=9, n=13, r=-2, c=2, PAD="nan")
    yield t.case("padded_zero", padded, (1,), x_ptr=t.ints("I8", -99, 99, 9, 13), out=t.blank("I32", 256), m=9, n=13, r=0, c=0, PAD="zero", num_warps=8)
    yield t.case("walk", walk, (1,), x_ptr=t.ints("I16", 0, 999, 37), out=t.blank("I64", 74), n=37, B=8)
    yield t.case("block_rank3", block_rank3, (3,), x_ptr=t.normal("BF16", 3, 5, 7), out=t.blank("BF16", 7, 5, 3), a=3, b=5, c=7, num_warps=1)
    yield t.case("block_scalar_store", block_scalar_store, (1,), out=t.blank("F32", 5, 5), flags=t.ints("BOOL", 0, 2, 8), n=5)
    yield t.case("block_matmul", block_matmul, (2, 2), 2e-3, a_ptr=t.normal("F16", 20, 70), b_ptr=t.normal("F16", 27, 70), out=t.blank("F16", 20, 27), M=20, N=27, K=70)
    for pad, dtype in (("zero", "I16"), ("nan", "F32")):
        yield t.case(f"descriptor_{pad}", descriptor_copy, (1,), x_ptr=t.ints(dtype, 1, 99, 11, 32), y_ptr=t.blank(dtype, 16, 32), out=t.blank("F32", 140), m=11, n=24, PAD=pad)
    for op, dtype in (("add", "F16"), ("min", "I32"), ("max", "BF16"), ("and", "I32"), ("or", "U32"), ("xor", "I32")):
        low = 0 if dtype == "U32" else -50
        yield t.case(f"descriptor_{op}", descriptor_reduce, (3,), x_ptr=t.ints(dtype, low, 50, 3, 128), y_ptr=t.ints(dtype, low, 50, 14, 16), m=12, OP=op)
    yield t.case("descriptor_ranks", descriptor_ranks, (1,), x_ptr=t.normal("F32", 3, 5, 16), y_ptr=t.blank("F32", 256), out=t.blank("F32", 32))
    yield t.case("options", options, (1,), x_ptr=t.normal("F32", 20), out=t.blank("F32", 140), n=5)
    yield t.case("pointers", pointers, (1,), x_ptr=t.ints("I32", -10**9, 10**9, 16), y_ptr=t.ints("I32", 0, 99, 16), out=t.blank("I64", 80), n=5)
    for dtype in ("I64", "U32"):
        x = t.ints("I64", 0, 2**32, 8).tolist()
        yield t.case(f"atomic_methods_{dtype}".lower(), atomic_methods, (1,), x_ptr=t.of(dtype, x + x[::-1] + x[:3:-1] + x[:4]), y_ptr=t.ints(dtype, 0, 2**32, 56), out=t.blank("I64", 40))
    for wide, narrow in (("F64", "F64"), ("F32", "BF16")):
        yield t.case(f"atomic_floats_{narrow}".lower(), atomic_floats, (3,), x_ptr=t.ints(wide, -6, 5, 96), total=t.full(narrow, 0, 4), high=t.full(wide, -2.5, 5))
