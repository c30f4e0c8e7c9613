"""Größen, 行列 and a smile 🙂."""
import triton, triton.language as tl

MAßSTAB = tl.constexpr(len("größe🙂") + len("\u2022\u00e9\x41") + len(r"\n"))  # 注释


@triton.jit
def verdoppeln(größe):
	return größe * \
		2


@triton.jit
def kernel(x_ptr, out,   # données
           N: tl.constexpr,):
	i = tl.arange(0, N,)
	α = tl.load(x_ptr + i)
  # a comment at another depth

	if (N > 2 and
    N < 99):
		总和 = verdoppeln(α) + MAßSTAB; α = 总和 if N else(0)
	tl.store(out+i, α+1.e1+.5-0XA)


def cases(t):
	yield t.case("kernel", kernel, (1,), x_ptr=t.ints("I32", 0, 99, 8), out=t.blank("F32", 8), N=8)