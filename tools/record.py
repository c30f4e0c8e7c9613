#!/usr/bin/env python3
"""Runs a Python script, and saves each distinct Triton launch that it makes for `tegula replay`.

docs/porting.md describes the files that it writes.
"""

import argparse
import ast
import copy
import enum
import hashlib
import importlib
import inspect
import json
import math
import os
import runpy
import statistics
import sys
import textwrap
import types
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import torch
import triton
import triton.language as tl
from triton.runtime import Autotuner, JITFunction

FORMAT_VERSION = 1
TIMED_RUNS = 9
DTYPES = {"bool": "int1", "float8_e4m3fn": "float8e4nv", "float8_e5m2": "float8e5"}
KNOWN_PACKAGES = {"triton", "torch", *sys.stdlib_module_names}

Json = Any


class Unrecordable(Exception):
    """A value that has no spelling in a recording."""


def is_jit(value: Any) -> bool:
    return isinstance(value, JITFunction) or type(value).__name__ == "InterpretedFunction"


def is_known(module: str | None) -> bool:
    return (module or "").partition(".")[0] in KNOWN_PACKAGES


def dotted_names(source: str) -> Iterator[list[str]]:
    for node in ast.walk(ast.parse(source)):
        attributes: list[str] = []
        while isinstance(node, ast.Attribute):
            attributes, node = [node.attr, *attributes], node.value
        if isinstance(node, ast.Name):
            yield [node.id, *attributes]


class Sources:
    """Each function and class that a kernel can reach, as a module of its own with the globals that it has now."""

    def __init__(self) -> None:
        self.modules: dict[str, Json] = {}
        self.names: dict[int, str] = {}

    def spell(self, value: Any, used: list[list[str]] | None = None) -> str:
        """Python for the value. Of a user's module it holds only the attributes that are `used`."""
        if isinstance(value, tl.constexpr):
            return self.spell(value.value)
        if isinstance(value, enum.Enum):
            return f"{self.spell(type(value))}[{value.name!r}]"
        if isinstance(value, float):
            return repr(float(value)) if math.isfinite(value) else f"float('{value}')"
        if value is None or isinstance(value, int | str):
            return repr(value)
        if isinstance(value, tuple | list):
            items = "".join(f"{self.spell(item)}, " for item in value)
            return f"{self.spell(type(value))}({items})" if hasattr(value, "_fields") else f"({items})"
        if isinstance(value, dict):
            return "{" + ", ".join(f"{self.spell(key)}: {self.spell(item)}" for key, item in value.items()) + "}"
        if isinstance(value, tl.pointer_type):
            return f"{self.spell(tl)}.pointer_type({self.spell(value.element_ty)})"
        if isinstance(value, tl.dtype | torch.dtype):
            return "__import__('{}').{}".format(*repr(value).split(".", 1))
        if isinstance(value, types.ModuleType):
            return self.spell_module(value, used or [])
        return self.spell_definition(value)

    def spell_module(self, module: types.ModuleType, used: list[list[str]]) -> str:
        if is_known(module.__name__):
            package, dot, inside = module.__name__.partition(".")
            return f"__import__({package!r}){dot}{inside}"
        return f"__import__('types').SimpleNamespace({', '.join(self.bind(vars(module), used))})"

    def spell_definition(self, value: Any) -> str:
        definition = inspect.unwrap(getattr(value, "fn", value))
        if isinstance(value, tl.PropagateNan):
            return f"{self.spell(tl)}.PropagateNan.{value.name}"
        if not inspect.isroutine(definition) and not inspect.isclass(definition):
            raise Unrecordable(f"a {type(value).__name__} cannot be recorded")
        if is_known(definition.__module__):
            return f"{self.spell(sys.modules[definition.__module__])}.{definition.__name__}"
        return f"__import__({self.add(value)!r}).{definition.__name__}"

    def bind(self, scope: dict[str, Any], used: list[list[str]]) -> Iterator[str]:
        """What cannot be spelled is left out. It is mostly a global that a local hides."""
        for name in sorted({path[0] for path in used if path} & scope.keys()):
            try:
                yield f"{name}={self.spell(scope[name], [path[1:] for path in used if path[:1] == [name]])}"
            except Unrecordable:
                continue

    def add(self, value: Any) -> str:
        """Gives the name of the module that defines the value. Its lines keep the numbers that they have in the file."""
        if id(value) in self.names:
            return self.names[id(value)]
        definition = inspect.unwrap(getattr(value, "fn", value))
        try:
            lines, first = inspect.getsourcelines(definition)
        except (OSError, TypeError) as error:
            if not hasattr(value, "_fields"):
                raise Unrecordable(f"{definition.__name__} has no source") from error
            lines, first = [f"{value.__name__} = __import__('collections').namedtuple{value.__name__, value._fields}"], 1
        name = self.names[id(value)] = f"_recorded{len(self.names)}"
        source = textwrap.dedent("".join(lines))
        if is_jit(value):
            skipped = ast.parse(source).body[0].lineno - 1
            plain = [*getattr(value, "do_not_specialize", ()), *getattr(value, "do_not_specialize_on_alignment", ())]
            body = getattr(value, "src", "\n".join(source.split("\n")[skipped:]))
            source, first = f"@__import__('triton').jit(do_not_specialize={plain})\n{body}", first + skipped - 1
        module = sys.modules.get(definition.__module__)
        scope = dict(getattr(definition, "__globals__", None) or vars(module))
        if inspect.isfunction(definition):
            scope |= inspect.getclosurevars(definition).nonlocals
        scope.pop(definition.__name__, None)
        text = "; ".join(self.bind(scope, list(dotted_names(source)))) + "\n" * max(first - 1, 1) + source
        self.modules[name] = {"path": scope.get("__file__", name).removeprefix(f"{Path.cwd()}/"), "text": text}
        return name


def storage_of(tensor: torch.Tensor) -> torch.Tensor:
    """All the bytes that a tensor is a view of."""
    return torch.empty(0, dtype=torch.uint8, device=tensor.device).set_(tensor.untyped_storage())


def tensors_in(value: Any) -> Iterator[torch.Tensor]:
    if isinstance(value, torch.Tensor):
        yield value
    elif isinstance(value, tuple | list):
        for item in value:
            yield from tensors_in(item)
    elif hasattr(value, "base"):
        yield from tensors_in(value.base)


class Arguments:
    """A launch's arguments as JSON, and the storages that they point into."""

    def __init__(self, values: dict[str, Any], sources: Sources) -> None:
        self.sources = sources
        self.owners: dict[int, torch.Tensor] = {}
        self.described = [{"name": name, "value": self.describe(value)} for name, value in values.items()]

    def describe(self, value: Any) -> Json:
        if isinstance(value, tl.constexpr):
            value = value.value
            if isinstance(value, tuple | list):
                return {"python": self.sources.spell(value)}
        if value is None or type(value) in (bool, int, str) or (isinstance(value, float) and math.isfinite(value)):
            return value
        if hasattr(value, "block_shape"):
            block_shape = {"python": self.sources.spell(value.block_shape)}
            fields = [*self.describe([value.base, value.shape, value.strides]), block_shape, value.padding]
            return {"class": self.sources.spell(type(value)), "fields": fields}
        if isinstance(value, tuple | list):
            items = [self.describe(item) for item in value]
            return {"class": self.sources.spell(type(value)), "fields": items} if hasattr(value, "_fields") else items
        tensor = next(tensors_in(value), None)
        if tensor is None:
            return {"python": self.sources.spell(value)}
        address = tensor.untyped_storage().data_ptr()
        self.owners.setdefault(address, tensor)
        dtype = repr(value.dtype).rpartition(".")[2]
        return {
            "storage": list(self.owners).index(address),
            "offset": max(tensor.data_ptr() - address, 0),
            "dtype": str(getattr(tl, DTYPES.get(dtype, dtype), dtype)),
            "shape": list(tensor.shape),
            "strides": list(tensor.stride()),
        }


def value_range(storage: torch.Tensor, dtype: torch.dtype) -> list[float]:
    """The range of most of the elements. Memory that was never written holds anything, so it is bounded."""
    elements = storage[: len(storage) - len(storage) % dtype.itemsize].view(dtype)
    sample = elements[:: len(elements) // 4099 + 1].float().nan_to_num().clamp(-1e4, 1e4).cpu().sort().values
    return [float(sample[len(sample) // 20]), float(sample[-1 - len(sample) // 20])]


def median_milliseconds(launch: Callable[[], Any], restore: Callable[[], Any]) -> float:
    """Each run starts from the same memory and a cold L2 cache, and is queued while the GPU is still busy."""
    cache_bytes = torch.cuda.get_device_properties(torch.cuda.current_device()).L2_cache_size
    flush = torch.empty(2 * cache_bytes, dtype=torch.uint8, device="cuda")
    events = [[torch.cuda.Event(enable_timing=True) for _ in range(2)] for _ in range(TIMED_RUNS)]
    for start, end in events:
        torch.cuda._sleep(1_000_000)
        restore()
        flush.zero_()
        start.record()
        launch()
        end.record()
    torch.cuda.synchronize()
    return float(statistics.median(start.elapsed_time(end) for start, end in events))


def copy_all(targets: list[torch.Tensor], sources: list[torch.Tensor]) -> None:
    for target, source in zip(targets, sources, strict=True):
        target.copy_(source)


def save(path: Path, launch: Json, tensors: dict[str, torch.Tensor]) -> None:
    """Writes safetensors. The file has its name only once it is whole."""
    header: dict[str, Json] = {"__metadata__": {"tegula.recording": str(FORMAT_VERSION), "launch": json.dumps(launch)}}
    position = 0
    for name, tensor in tensors.items():
        header[name] = {"dtype": "U8", "shape": [len(tensor)], "data_offsets": [position, position + len(tensor)]}
        position += len(tensor)
    text = json.dumps(header).encode()
    text += b" " * (-len(text) % 8)
    draft = path.with_suffix(f".{os.getpid()}.draft")
    try:
        with draft.open("wb") as file:
            file.write(len(text).to_bytes(8, "little") + text)
            for tensor in tensors.values():
                file.write(tensor.cpu().numpy().data)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


class Recorder:
    def __init__(self, options: argparse.Namespace) -> None:
        self.options = options
        self.seen: set[Path] = set()
        self.saved: Counter[Any] = Counter()
        self.sources: dict[Any, Sources] = {}
        self.missed: set[str] = set()
        self.is_tuning = False
        self.is_pinned = False

    def install(self) -> None:
        def hook(owner: Any, name: str, replacement: Callable[..., Any]) -> None:
            original = getattr(owner, name)
            setattr(owner, name, lambda this, *args, **kwargs: replacement(original, this, args, kwargs))

        hook(JITFunction, "run", self.run)
        if triton.knobs.runtime.interpret:
            hook(importlib.import_module("triton.runtime.interpreter").InterpretedFunction, "run", self.run)
        hook(Autotuner, "_bench", self.try_config)
        if self.options.pin or self.options.config:
            hook(Autotuner, "prune_configs", self.rank_configs)

    def rank_configs(self, prune: Any, tuner: Any, args: Any, kwargs: Any) -> Any:
        def distance(config: Any) -> Any:
            misses = sum(str(config.all_kwargs().get(name)) != value for name, _, value in self.options.config)
            return misses, abs(math.log2((config.num_warps or 4) / 4)), abs((config.num_stages or 3) - 3)

        def run_once(launch: Callable[[], Any], quantiles: Any) -> list[float]:
            launch()
            self.is_pinned = True
            return [0.0] * 3

        # What Triton keeps on disk must not learn of a winner that was never timed.
        tuner.do_bench, tuner.cache_results, self.is_pinned = run_once, False, False
        return sorted(prune(tuner, *args, **kwargs), key=distance)

    def try_config(self, bench: Any, tuner: Any, args: Any, kwargs: Any) -> Any:
        """A trial is undone, or else the launch that follows would find its results already there."""
        if self.is_pinned:
            return [math.inf] * 3
        storages = [storage_of(tensor) for tensor in tensors_in([*args, *kwargs.values()])]
        before = [storage.clone() for storage in storages]
        self.is_tuning = True
        try:
            return bench(tuner, *args, **kwargs)
        finally:
            self.is_tuning = False
            copy_all(storages, before)

    def run(self, run: Any, kernel: Any, args: Any, kwargs: Any) -> Any:
        def launch() -> Any:
            return run(kernel, *args, **kwargs)

        is_captured = torch.cuda.is_initialized() and torch.cuda.is_current_stream_capturing()
        if self.is_tuning or kwargs["warmup"] or is_captured or self.saved[kernel.fn] >= self.options.most:
            return launch()
        try:
            described, owners = self.describe(kernel, args, kwargs)
        except (Unrecordable, TypeError) as error:
            self.missed.add(f"{kernel.fn.__name__}: {error}")
            return launch()
        digest = hashlib.sha256(json.dumps(described).encode()).hexdigest()
        path = self.options.out / f"{kernel.fn.__name__[:200]}-{digest[:8]}.launch"
        if path in self.seen or 0 in described["grid"]:
            return launch()
        result = self.record(path, described, owners, launch)
        self.seen.add(path)
        self.saved[kernel.fn] += 1
        return result

    def describe(self, kernel: Any, args: Any, kwargs: Any) -> tuple[Json, list[torch.Tensor]]:
        signature = inspect.signature(kernel.fn)
        bound = signature.bind(*args, **{name: kwargs[name] for name in kwargs.keys() & signature.parameters.keys()})
        bound.apply_defaults()
        grid = kwargs["grid"](dict(bound.arguments)) if callable(kwargs["grid"]) else kwargs["grid"]
        if kernel.fn not in self.sources:
            self.sources[kernel.fn] = Sources()
            self.sources[kernel.fn].add(kernel)
        sources = copy.deepcopy(self.sources[kernel.fn])
        for name, parameter in signature.parameters.items():
            if "constexpr" in str(parameter.annotation):
                bound.arguments[name] = tl.constexpr(bound.arguments[name])
        arguments = Arguments(bound.arguments, sources)
        options = {name: kwargs[name] for name in sorted(kwargs.keys() - {"grid", "warmup", *signature.parameters})}
        described = {
            "kernel": kernel.fn.__name__,
            "module": kernel.fn.__module__,
            "sources": sources.modules,
            "grid": [int(length) for length in (*grid, 1, 1)][:3],
            "options": {name: value for name, value in options.items() if isinstance(value, int | str)},
            "arguments": arguments.described,
        }
        return described, list(arguments.owners.values())

    def record(self, path: Path, described: Json, owners: list[torch.Tensor], launch: Callable[[], Any]) -> Any:
        storages = [storage_of(owner) for owner in owners]
        before = [storage.clone() for storage in storages]
        result = launch()
        changed = [i for i, storage in enumerate(storages) if not torch.equal(storage, before[i])]
        written, after = [storages[i] for i in changed], [storages[i].clone() for i in changed]

        described["triton"] = {"version": triton.__version__, "device": "interpreter"}
        if not triton.knobs.runtime.interpret:
            described["triton"]["device"] = torch.cuda.get_device_name()
            if self.options.time:
                milliseconds = median_milliseconds(launch, lambda: copy_all(written, [before[i] for i in changed]))
                described["triton"] |= {"milliseconds": milliseconds, "repeats": all(map(torch.equal, written, after))}
                copy_all(written, after)

        tensors = {}
        described["storages"] = [{"bytes": len(storage)} for storage in storages]
        for i, (owner, storage) in enumerate(zip(owners, described["storages"], strict=True)):
            storage["changes"] = i in changed
            if owner.is_floating_point() and storage["bytes"] > self.options.seed_above * 2**20:
                storage |= {"seed": i, "range": value_range(before[i], owner.dtype)}
            else:
                tensors[f"before.{i}"] = before[i]
        if len(tensors) == len(storages):
            tensors |= {f"after.{i}": storage for i, storage in zip(changed, after, strict=True)}
        save(path, described, tensors)
        return result


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="tegula-record", description=__doc__.partition("\n")[0])
    add = parser.add_argument
    add("--out", type=Path, default=Path("recordings"), metavar="DIR", help="where they go (default: recordings)")
    add("--pin", action="store_true", help="do not autotune: take the config nearest to 4 warps and 3 stages")
    add("--config", action="append", default=[], metavar="NAME=VALUE", help="pin a config with this value, if any")
    add("--seed-above", type=float, default=math.inf, metavar="MIB", help="keep larger floats as a seed, for timing")
    add("--most", type=int, default=sys.maxsize, metavar="N", help="save only the first N launches of each kernel")
    add("--no-time", dest="time", action="store_false", help="run each launch only once, and do not time it")
    add("-m", dest="is_module", action="store_true", help="SCRIPT names a module")
    add("script", metavar="SCRIPT")
    add("arguments", nargs=argparse.REMAINDER, metavar="...", help="the script's own arguments")
    options = parser.parse_args()
    options.config = [text.partition("=") for text in options.config]
    if not all(value for _, _, value in options.config):
        parser.error("--config takes NAME=VALUE")
    if options.most < 1 or not options.seed_above >= 0:
        parser.error("--most must be at least 1, and --seed-above at least 0")
    if not options.is_module and not Path(options.script).exists():
        parser.error(f"there is no file {options.script}")
    try:
        options.out = options.out.resolve()
        options.out.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        parser.error(f"cannot make the folder {options.out}: {error.strerror}")
    return options


def main() -> None:
    options = parse_options()
    recorder = Recorder(options)
    recorder.install()
    sys.argv = [options.script, *options.arguments]
    sys.path[0] = str(Path.cwd() if options.is_module else Path(options.script).resolve().parent)
    try:
        if options.is_module:
            runpy.run_module(options.script, run_name="__main__", alter_sys=True)
        else:
            runpy.run_path(options.script, run_name="__main__")
    finally:
        for cause in sorted(recorder.missed):
            print(f"tegula-record: not saved: {cause}", file=sys.stderr)
        counts = f"{len(recorder.seen)} launches of {len(recorder.saved)} kernels"
        print(f"tegula-record: saved {counts} in {options.out}", file=sys.stderr)


if __name__ == "__main__":
    main()
