"""Inline PTX, which runs only on a GPU."""

import triton
import triton.language as tl

from kit import cube, grid, line, put, typed

FUNNEL = tl.constexpr("shf.l.wrap.b32 $0, $1, $2, $3;")


@triton.jit
def simple(x_ptr, out, by):
    x = line(x_ptr, 64)
    out = put(out, tl.inline_asm_elementwise(FUNNEL, "=r,r,r,r", [x, x + 1, by], dtype=tl.int32, is_pure=True, pack=1))
    out = put(out, tl.inline_asm_elementwise("mul.wide.s32 $0, $1, $2;", "=l, r, r", (x[:, None], line(x_ptr, 2)[None, :]), tl.int64, True, 1))
    out = put(out, tl.inline_asm_elementwise("mov.u32 $0, %nctaid.x;", "=r", [], tl.int32, False, 1))
    out = put(out, tl.inline_asm_elementwise("ld.global.b32 $0, [$1];", "=r,l", [x_ptr + tl.arange(0, 4)], tl.int32, False, 1))


@triton.jit
def packed_bytes(x_ptr, y_ptr, out, N: tl.constexpr):
    x, y = line(x_ptr, N), line(y_ptr, N)
    out = put(out, tl.inline_asm_elementwise("and.b32 $0, $1, 0x0f0f0f0f; shl.b32 $0, $0, 3;", "=r,r", [x], dtype=tl.uint8, is_pure=True, pack=4))
    wide, top = tl.inline_asm_elementwise(
        asm="""{
            .reg .b8 t<4>;
            mov.b32 {t0, t1, t2, t3}, $8;
            cvt.u32.u8 $0, t0; cvt.u32.u8 $1, t1; cvt.u32.u8 $2, t2; cvt.u32.u8 $3, t3;
            }
            add.f32 $4, $9, $9; add.f32 $5, $10, $10; add.f32 $6, $11, $11; add.f32 $7, $12, $12;  // doubled
        """,
        constraints=("=r,=r,=r,=r,=r,=r,=r,=r," "r,r,r,r,r"), args=[x, y], dtype=(tl.int32, tl.float32), is_pure=True, pack=4)
    put(put(out, wide), top)


@triton.jit
def packed_halves(x_ptr, out, OP: tl.constexpr):
    x, y = line(x_ptr, 256), line(x_ptr + 256, 256)
    out = put(out, tl.inline_asm_elementwise(f"{OP}.f16x2 $0, $1, $2;", "=r,r,r", [x, y], x.dtype, True, 2))
    out = put(out, tl.inline_asm_elementwise("neg.f16 $0, $1;", "=h,h", [x], tl.float16, True, 1))
    out = put(out, tl.inline_asm_elementwise("cvt.rn.bf16x2.f32 $0, $2, $1;", "=r,f,f", [x.to(tl.float32)], tl.bfloat16, True, 2))
    out = put(out, tl.inline_asm_elementwise("{ .reg .pred p; setp.gt.f64 p, $1, 0d0000000000000000; selp.f64 $0, $1, 0d3FF0000000000000, p; }", "=d,d", [x.to(tl.float64)], tl.float64, True, 1))


@triton.jit
def registers(out):
    tl.extra.cuda.gdc_wait()
    tl.store(out, tl.extra.cuda.globaltimer() > 0)
    tl.store(out + 1, tl.extra.cuda.smid() < 1000)
    tl.extra.cuda.gdc_launch_dependents()


def cases(t):
    yield t.case("simple", simple, (1,), x_ptr=t.ints("I32", -10**9, 10**9, 64), out=t.blank("I64", 200), by=7)
    for n, warps in ((512, 4), (1024, 1), (16, 4)):
        yield t.case(f"packed_bytes_{n}", packed_bytes, (1,), x_ptr=t.ints("U8", 0, 256, n), y_ptr=t.normal("F32", n), out=t.blank("F32", 3 * n), N=n, num_warps=warps)
    yield t.case("packed_halves", packed_halves, (1,), x_ptr=t.normal("F16", 512), out=t.blank("F32", 1024), OP="max")
    yield t.case("registers", registers, (1,), out=t.blank("I32", 2))
