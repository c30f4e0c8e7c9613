from typing import Any

import _reader

pi, e, tau = 3.141592653589793, 2.718281828459045, 6.283185307179586
inf, nan = float("inf"), float("nan")


def _function(name: str) -> Any:
    return lambda x: _reader.real_function(name, x)


sqrt, exp, log2, log10, log1p, erf = map(_function, ("sqrt", "exp", "log2", "log10", "log1p", "erf"))
sin, cos, tan, tanh, atan = map(_function, ("sin", "cos", "tan", "tanh", "atan"))


def floor(x: Any) -> int:
    return x if isinstance(x, int) else int(_reader.real_function("floor", x))


def ceil(x: Any) -> int:
    return -floor(-x)


def log(x: Any, base: Any = None) -> Any:
    return _reader.real_function("log", x) / (1 if base is None else log(base))


def pow_(base: Any, exponent: Any) -> Any:
    return float(base) ** exponent


def isnan(x: Any) -> Any:
    return x != x


def isinf(x: Any) -> bool:
    return x in (inf, -inf)


def isfinite(x: Any) -> bool:
    return not isnan(x) and not isinf(x)


def gcd(a: int, b: int) -> int:
    return abs(a) if b == 0 else gcd(b, a % b)


def lcm(a: int, b: int) -> int:
    return abs(a * b) // (gcd(a, b) or 1)


def prod(items: Any, start: Any = 1) -> Any:
    for item in items:
        start = start * item
    return start


trunc = int


def isqrt(n: int) -> int:
    root = int(sqrt(n)) + 1
    while root * root > n:
        root -= 1
    return root
