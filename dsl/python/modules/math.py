from typing import Any

import _reader

pi, e, tau = 3.141592653589793, 2.718281828459045, 6.283185307179586
inf, nan = float("inf"), float("nan")


def sqrt(x: Any) -> Any:
    return _reader.real_function("sqrt", x)


def exp(x: Any) -> Any:
    return _reader.real_function("exp", x)


def log2(x: Any) -> Any:
    return _reader.real_function("log2", x)


def log10(x: Any) -> Any:
    return _reader.real_function("log10", x)


def log1p(x: Any) -> Any:
    return _reader.real_function("log1p", x)


def erf(x: Any) -> Any:
    return _reader.real_function("erf", x)


def sin(x: Any) -> Any:
    return _reader.real_function("sin", x)


def cos(x: Any) -> Any:
    return _reader.real_function("cos", x)


def tan(x: Any) -> Any:
    return _reader.real_function("tan", x)


def tanh(x: Any) -> Any:
    return _reader.real_function("tanh", x)


def atan(x: Any) -> Any:
    return _reader.real_function("atan", x)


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
