"""Autotuning and heuristics. No result depends on which surviving config wins."""

import functools
import itertools

import torch
import triton
import triton.language as tl
from triton import Config, autotune, heuristics, jit

CONFIGS = []
for block, warps in itertools.product((16, 32, 64), (1, 4)):
    if block // warps < 8:
        continue
    CONFIGS.append(Config(dict(BLOCK=block, WARPS=warps), num_warps=warps, num_stages=2))
CONFIGS += [Config({"BLOCK": 128, "WARPS": 2}, num_warps=2, maxnreg=128)]


def only_one(configs, named_args, **kwargs):
    n = {**named_args, **kwargs}["n"]
    fitting = [c for c in configs if c.kwargs["BLOCK"] >= n and c.num_stages == 2]
    return [max(fitting, key=lambda c: (-c.kwargs["BLOCK"], c.num_warps))]


@autotune(CONFIGS, ["n"], prune_configs_by={"early_config_prune": only_one})
@jit
def pruned(out, n, BLOCK: tl.constexpr, WARPS: tl.constexpr):
    tl.store(out + tl.arange(0, BLOCK), BLOCK * 100 + WARPS + tl.extra.cuda.num_warps() * 10, tl.arange(0, BLOCK) < n)


def zeroing(*names):
    return lambda args: [args[name].zero_() for name in names if args[name] is not None]


@autotune(configs=[Config({"BLOCK": b}, pre_hook=zeroing("total", "absent")) for b in (16, 32)], key=[])
@jit
def hooked(x_ptr, total, absent, n, BLOCK: tl.constexpr):
    for first in range(0, n, BLOCK):
        i = first + tl.arange(0, BLOCK)
        tl.atomic_add(total + i % 4, tl.load(x_ptr + i, i < n), i < n)


@autotune(configs=[Config({"BLOCK": b}) for b in (16, 32)], key=["n"], reset_to_zero=["total"], restore_value=["x_ptr"])
@jit
def reset(x_ptr, total, n, BLOCK: tl.constexpr):
    for first in range(0, n, BLOCK):
        i = first + tl.arange(0, BLOCK)
        x = tl.load(x_ptr + i, i < n)
        tl.atomic_add(total, tl.sum(x))
        tl.store(x_ptr + i, x + 1, i < n)


@autotune(configs=[Config({"BLOCK": b}) for b in (8, 16, 64)], key=["N"])
@heuristics({"STEPS": lambda args: triton.cdiv(args["N"], args["BLOCK"]), "EVEN": lambda args: args["N"] % args["BLOCK"] == 0})
@jit
def asserted(out, N: tl.constexpr, BLOCK: tl.constexpr, STEPS: tl.constexpr, EVEN: tl.constexpr):
    tl.static_assert(EVEN and STEPS < 4, "does not divide")
    tl.store(out, BLOCK * 100 + STEPS)


TYPES = {torch.float16: tl.float16, torch.bfloat16: tl.bfloat16, torch.float32: tl.float32}


def warps_for(args):
    return min(max(args["x"].numel() // 16, 1), 8) & ~1


@heuristics(values={
    "A": lambda a: a["x"].stride(0) * 100 + a["x"].stride()[-2],
    "B": lambda a: a["x"].size(1) * 100 + a["x"].dim() * 10 + a["x"].element_size(),
    "C": lambda a: a["x"].is_contiguous() + 2 * (a["x"].dtype in (torch.float16, torch.bfloat16)) + 4 * a["x"].dtype.is_floating_point + 8 * (a["x"].data_ptr() % 16 == 0),
    "D": lambda a: len(a["x"]) + a["x"].ndim * 10 + a.get("missing", 100) + isinstance(a["scale"], torch.Tensor) * 1000 + isinstance(a["scale"], float) * 2000,
    "KIND": lambda a: TYPES.get(a["x"].dtype, tl.int32),
    "step": lambda a: a["A"] // 7,
    "num_warps": warps_for,
})
@jit
def inspected(x, out, scale, step, A: tl.constexpr, B: tl.constexpr, C: tl.constexpr, D: tl.constexpr, KIND: tl.constexpr):
    tl.store(out, A)
    tl.store(out + 1, B)
    tl.store(out + 2, C)
    tl.store(out + 3, D)
    tl.store(out + 4, KIND.primitive_bitwidth + step.to(tl.int64))
    tl.store(out + 5, tl.extra.cuda.num_warps())


REGISTRY = {}


def register(name):
    def decorate(kernel):
        REGISTRY[name] = kernel
        return kernel

    return decorate


def tuned(*blocks, **options):
    def decorate(fn):
        kernel = triton.jit(fn, **options)
        kernel = heuristics({"HALF": lambda args: args["BLOCK"] // 2})(kernel)
        return autotune([Config({"BLOCK": b}) for b in blocks], key=[])(kernel)

    return decorate


@register("own")
@tuned(32, do_not_specialize=["n"])
def own_decorators(out, n, BLOCK: tl.constexpr, HALF: tl.constexpr):
    tl.store(out + tl.arange(0, HALF), n.to(tl.int64) + BLOCK)


project_jit = functools.partial(triton.jit, do_not_specialize=["n"])
project_tune = functools.partial(triton.runtime.autotune, key=["n"])


def keep(config):
    return config.kwargs["M"] * config.kwargs["N"] == 64 and config.all_kwargs()["num_warps"] > 2


@project_tune(list(filter(keep, (Config(kwargs={"M": m, "N": n} | {"NAME": "tile"}, num_warps=w) for m in [4, 8] for n in [2, 16] for w in [2, 4]))))
@project_jit
def partials(out, n, M: tl.constexpr, N: tl.constexpr, NAME: tl.constexpr, EXTRA: tl.constexpr = 5):
    if NAME == "tile":
        tl.store(out, M * 1000 + N * 10 + EXTRA + n.to(tl.int16))


@autotune(configs=[], key=[])
@jit
def no_configs(out, BLOCK: tl.constexpr = 4):
    tl.store(out + tl.arange(0, BLOCK), tl.extra.cuda.num_warps())


def cases(t):
    yield t.case("pruned", pruned, (1,), out=t.blank("I32", 20), n=20)
    yield t.case("hooked", hooked, (2,), x_ptr=t.ints("I32", 0, 99, 50), total=t.blank("I32", 4), absent=None, n=50)
    yield t.case("reset", reset, (1,), x_ptr=t.ints("I32", 0, 99, 50), total=t.full("I32", 0, 1), n=50)
    yield t.case("asserted", asserted, (1,), out=t.blank("I32", 1), N=48)
    yield t.case("inspected_half", inspected, (1,), x=t.normal("BF16", 2, 3, 6), out=t.blank("I32", 6), scale=0.5)
    yield t.case("inspected_bytes", inspected, (1,), x=t.ints("U8", 0, 9, 9, 16), out=t.blank("I32", 6), scale=t.normal("F32", 1))
    yield t.case("own_decorators", own_decorators, (1,), out=t.blank("I32", 32), n=1)
    yield t.case("partials", partials, (1,), out=t.blank("I32", 1), n=1)
    yield t.case("no_configs", no_configs, (1,), out=t.blank("I32", 4))
