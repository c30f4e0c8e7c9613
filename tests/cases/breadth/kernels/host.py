"""Values that reach a kernel through ordinary Python. Each group is written out by a kernel of its own."""

import abc
import copy
import dataclasses
import enum
import functools
import itertools
import math
import operator
import os
import re
import sys
import warnings
from collections import OrderedDict, defaultdict
from types import SimpleNamespace
from typing import Final

import torch
import triton
import triton.language as tl

try:
    from packaging.version import Version
except ImportError:
    def Version(text):
        return tuple(map(int, re.findall(r"\d+", text)[:3]))


@triton.jit
def write(out, VALUES: tl.constexpr):
    for k in tl.static_range(len(VALUES)):
        tl.store(out + k, tl.full((), VALUES[k], tl.float64))


def numbers(*values):
    return tl.constexpr(tuple(float(v) for v in values))


major, minor, *_ = (int(part) for part in triton.__version__.split("+")[0].split(".")[:3])
VERSIONS = numbers(
    major, minor, (major, minor) >= (3, 2), Version(triton.__version__) >= Version("3.10.0"), Version(triton.__version__) > Version("3.0"),
    triton.__version__.startswith("3."), sys.version_info >= (3, 8), sys.platform == "win32", torch.version.hip is None,
    int(torch.__version__.split(".")[0]) >= 2, hasattr(tl, "gather"), hasattr(triton, "set_allocator"),
    triton.runtime.driver.active.get_current_target().warp_size if torch.cuda.is_available() else 32,
)

os.environ.setdefault("CASES_TILE", "48")
os.environ["CASES_MODE"] = "Fast"
ENVIRONMENT = numbers(
    int(os.getenv("CASES_UNSET", 12)), os.environ.get("CASES_UNSET") is None, "CASES_UNSET" in os.environ, int(os.environ["CASES_TILE"]),
    os.getenv("CASES_MODE", "slow").lower() in ("fast", "1"), bool(os.getenv("CASES_UNSET", "0")),
)

LIMITS = numbers(
    torch.finfo(torch.float16).max, torch.finfo(torch.bfloat16).eps, torch.finfo(torch.float8_e4m3fn).max, torch.finfo(torch.float32).tiny,
    torch.iinfo(torch.int8).min, torch.float16.itemsize, sys.float_info.epsilon, sys.maxsize, math.inf, math.tau,
)

BUILTINS = numbers(
    round(2.5), round(-3.5), round(1.256, 2), *divmod(-7, 2), pow(3, 4, 5), abs(-2), sum(range(10), 5), max([], default=4), min("bb", "a", key=len) == "a",
    (37).bit_length(), int("ff", 16), 0o17, 0b101, 1_0.5e-1, math.ceil(7 / 2), math.gcd(12, 18), math.prod([2, 3]), math.isqrt(50), math.log(8, 2),
    functools.reduce(operator.mul, (1, 2, 3, 4)), sorted({3: "a", 1: "b"}, reverse=True)[0], any(x > 2 for x in [1, 3]), all([]), 1 < 2 < 2, [] or 5, 0 and 1 / 0,
    len({1, 1.0, True, 2}), len("%d|%s" % (5, "x")), len(f"{3.14159:.2f}{255:#x}"), "a,b,,c".split(",").index("c"), list(zip(*[(1, 2), (3, 4)]))[1][0],
    dict(enumerate("xy", 1))[2] == "y", next(v for v in range(1, 99) if v * v > 50), (n := 4) + n, list(range(10))[-2::-3][1],
)

SETTINGS = {"tile": 16, "steps": [1]}
alias = SETTINGS
alias["tile"] *= 2
SETTINGS["steps"].append(2)
SETTINGS.update(depth=3)
backup = copy.deepcopy(SETTINGS)
SETTINGS["steps"] += [3]
del SETTINGS["depth"]
counter = 0


def bump(by=1):
    global counter
    counter += by
    return counter


def extend(items, value):
    items.append(value)


bump()
early = counter
bump(by=10)
extend(SETTINGS["steps"], 4)
groups = defaultdict(list)
for size in (1, 2, 3, 4, 5):
    groups[size % 2].append(size)
else:
    size += 100
MUTATED = numbers(SETTINGS["tile"], sum(SETTINGS["steps"]), sum(backup["steps"]), SETTINGS.get("depth", -1), early, counter, len(groups[1]), size)
SETTINGS["tile"] = 0


class Flag(enum.IntFlag):
    A = enum.auto()
    B = enum.auto()
    C = enum.auto()


class Kind(str, enum.Enum):
    SMALL = "small"
    LARGE = "large"

    @property
    def tile(self):
        return 8 if self is Kind.SMALL else 64


@dataclasses.dataclass(frozen=True)
class Tile:
    m: int = 16
    n: int = 32
    warps: list = dataclasses.field(default_factory=lambda: [2, 4])

    @property
    def area(self):
        return self.m * self.n

    @classmethod
    def square(cls, side):
        return cls(side, n=side)


@dataclasses.dataclass
class Padded:
    size: int

    def __post_init__(self):
        self.size = triton.next_power_of_2(self.size)


class Base(abc.ABC):
    SCALE: Final[int] = 2

    def __init__(self, n):
        self.n = n

    def size(self):
        return self.n * self.SCALE


class Derived(Base):
    SCALE = 3

    def size(self):
        return super().size() + 1

    def __getitem__(self, k):
        return k + self.n


ENUMS = numbers(Flag.A | Flag.C, Kind("large").tile, Kind["SMALL"].tile, Kind.SMALL == "small", len(Kind), [k.tile for k in Kind][1])
CLASSES = numbers(
    Tile().area, Tile.square(4).area, dataclasses.replace(Tile(), n=2).area, dataclasses.asdict(Tile())["warps"][1], Tile() == Tile(16), Padded(33).size,
    Derived(5).size(), Derived(5)[2], isinstance(Derived(1), Base), SimpleNamespace(a=4).a, list(OrderedDict(b=1, a=2).values())[0],
)


def powers(limit):
    value = 1
    while value < limit:
        yield value
        value *= 2


def pick(kind, /, *sizes, scale=1, **rest):
    match kind, sizes:
        case "first", (head, *_):
            return head * scale
        case ("last" | "final"), _ if rest:
            return sizes[-1] + rest["plus"]
        case _:
            raise ValueError(kind)


def safely(fn):
    try:
        result = fn()
    except (KeyError, ValueError):
        result = -1
    except ArithmeticError:
        result = -2
    else:
        result += 1
    finally:
        tries.append(1)
    return result


def adder():
    total = 0

    def add(n):
        nonlocal total
        total += n
        return total

    return add


tries, add = [], adder()
with warnings.catch_warnings():
    warnings.simplefilter("ignore")
    quiet = 9
late = [lambda: k for k in range(3)]
bound = [lambda k=k: k for k in range(3)]
FUNCTIONS = numbers(
    sum(powers(20)), pick("first", 3, 4, scale=2), functools.partial(pick, "final", plus=5)(1, 2), safely(lambda: pick("none")), safely(lambda: 1 // 0),
    safely(lambda: {}["x"]), safely(lambda: 4), len(tries), add(2), add(3), late[0](), bound[0](), quiet,
)

LATE = tl.constexpr(1)


@triton.jit
def late_binding(out):
    tl.store(out, LATE + defined_below())


LATE = tl.constexpr(20)


@triton.jit
def defined_below():
    return 300


def make(factor, fn):
    FACTOR = tl.constexpr(factor)

    @triton.jit
    def made(out):
        tl.store(out, fn() * FACTOR)

    return made


made = make(3, defined_below)
other = make(4, defined_below)


def undecorated(out, N: tl.constexpr):
    tl.store(out, N)


undecorated = triton.heuristics({"N": lambda args: args["out"].numel()})(triton.jit(undecorated))


@triton.jit
def versions(out): write(out, VERSIONS)
@triton.jit
def environment(out): write(out, ENVIRONMENT)
@triton.jit
def limits(out): write(out, LIMITS)
@triton.jit
def builtins(out): write(out, BUILTINS)
@triton.jit
def mutated(out): write(out, MUTATED)
@triton.jit
def enums(out): write(out, ENUMS)
@triton.jit
def classes(out): write(out, CLASSES)
@triton.jit
def functions(out): write(out, FUNCTIONS)


def cases(t):
    for kernel in (versions, environment, limits, builtins, mutated, enums, classes, functions, late_binding, made):
        yield t.case(kernel.__name__, kernel, (1,), out=t.blank("F64", 40))
    yield t.case("undecorated", undecorated, (1,), out=t.blank("I32", 2, 3))


if __name__ == "__main__":
    LATE = tl.constexpr(4000)
    sys.exit("not a program")
