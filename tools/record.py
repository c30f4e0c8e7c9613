#!/usr/bin/env python3
"""Runs a Python script, and saves each distinct Triton launch that it makes for `tegula replay`.

docs/recordings.md describes the files that it writes.

It is one file on purpose. It is installed alone, as `tegula-record`, and runs under whichever Python the script needs,
in the script's own process. There it takes no place on `sys.path`, and no name that the script might import.
"""

from __future__ import annotations

import argparse
import ast
import atexit
import copy
import dataclasses
import enum
import hashlib
import importlib.util
import inspect
import json
import math
import multiprocessing.context
import os
import runpy
import statistics
import sys
import textwrap
import threading
import types
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

if TYPE_CHECKING:  # Recorder.install imports them
    import torch
    import triton
    import triton.language as tl

FORMAT_VERSION = 1
TIMED_RUNS = 9
DTYPES = {"bool": "int1", "float8_e4m3fn": "float8e4nv", "float8_e5m2": "float8e5"}
FIRST_FOLDER = Path.cwd()

Json = Any


class Unrecordable(Exception):
    """A value that has no spelling in a recording."""


def is_interpreted(value: Any) -> bool:
    return type(value).__name__ == "InterpretedFunction"


def is_jit(value: Any) -> bool:
    return isinstance(value, triton.JITFunction) or is_interpreted(value)


def is_known(module: str | None) -> bool:
    """Whether Tegula's reader stands in for the module. A user's file may have the name of one of Python's."""
    package = (module or "").partition(".")[0]
    if package in sys.stdlib_module_names:
        path = getattr(sys.modules.get(package), "__file__", None) or os.__file__
        return not path.endswith(".py") or Path(path).is_relative_to(Path(os.__file__).parent)
    return package in ("triton", "torch") and not (module or "").startswith("torch._inductor")


def dotted_names(node: ast.AST) -> Iterator[list[str]]:
    attributes: list[str] = []
    while isinstance(node, ast.Attribute):
        attributes, node = [node.attr, *attributes], node.value
    if isinstance(node, ast.Name):
        yield [node.id, *attributes]
    for child in ast.iter_child_nodes(node):
        yield from dotted_names(child)


def is_namespace(value: Any, used: list[list[str]]) -> bool:
    """Whether it is a user's module, class or object, and its attributes are all that matters of it."""
    if isinstance(value, types.ModuleType):
        return not is_known(value.__name__)
    if isinstance(value, type) and (issubclass(value, enum.Enum | tuple) or is_known(value.__module__)):
        return False
    return bool(used) and all(path and not inspect.ismethod(getattr(value, path[0], None)) for path in used)


def is_json(value: Any) -> bool:
    if type(value) is int:
        return -(2**63) <= value < 2**64
    return value is None or type(value) in (bool, str) or (type(value) is float and math.isfinite(value))


def plain(value: Any) -> Any:
    """Without the wrapping of a constexpr or of a NumPy scalar."""
    while isinstance(value, tl.constexpr):
        value = value.value
    return value.item() if type(value).__module__ == "numpy" and getattr(value, "ndim", None) == 0 else value


class Sources:
    """Each function and class that a kernel can reach, as a module of its own with the globals that it has now."""

    def __init__(self) -> None:
        self.modules: dict[str, Json] = {}
        self.names: dict[int, tuple[str, str]] = {}

    def spell(self, value: Any, used: list[list[str]] | None = None) -> str:
        """Python for the value. Of a namespace it holds only the attributes that are `used`."""
        if isinstance(value, tl.constexpr) and used:  # `.value` only takes the wrapping off
            used = [path[1:] if path[:1] == ["value"] else path for path in used]
        value = plain(value)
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
        if dataclasses.is_dataclass(value) and not isinstance(value, type) and not (used and all(used)):
            used = [[name] for name in dir(value) if not name.startswith("_") and not callable(getattr(value, name))]
        if used is not None and is_namespace(value, used):
            attributes = {path[0]: getattr(value, path[0]) for path in used if path and hasattr(value, path[0])}
            return f"__import__('types').SimpleNamespace({', '.join(self.bind(attributes, used))})"
        if isinstance(value, types.ModuleType) and is_known(value.__name__):
            package, dot, inside = value.__name__.partition(".")
            return f"__import__({package!r}){dot}{inside}"
        return self.spell_definition(value)

    def spell_definition(self, value: Any) -> str:
        definition = inspect.unwrap(getattr(value, "fn", value))
        if isinstance(value, tl.PropagateNan):
            return f"{self.spell(tl)}.PropagateNan.{value.name}"
        if not inspect.isroutine(definition) and not inspect.isclass(definition):
            raise Unrecordable(f"a {type(value).__name__} cannot be recorded")
        if is_known(definition.__module__):
            return f"{self.spell(sys.modules[definition.__module__])}.{definition.__name__}"
        if inspect.ismethod(definition) or definition.__name__ == "<lambda>":
            raise Unrecordable("a lambda or a bound method cannot be recorded")
        return "__import__({!r}).{}".format(*self.add(value))

    def bind(self, scope: dict[str, Any], used: list[list[str]]) -> Iterator[str]:
        """What cannot be spelled is left out, as the launch may never reach it."""
        for name in sorted({path[0] for path in used if path} & scope.keys()):
            try:
                yield f"{name}={self.spell(scope[name], [path[1:] for path in used if path[:1] == [name]])}"
            except Unrecordable:
                continue

    def add(self, value: Any) -> tuple[str, str]:
        """Gives the module that defines the value, and its name there. Lines keep their numbers in the file."""
        if id(value) in self.names:
            return self.names[id(value)]
        definition = inspect.unwrap(getattr(value, "fn", value))
        try:
            lines, first = inspect.getsourcelines(definition)
        except (OSError, TypeError) as error:
            if not hasattr(value, "_fields"):
                raise Unrecordable(f"{definition.__name__} has no source") from error
            lines, first = (
                [f"{value.__name__} = __import__('collections').namedtuple{value.__name__, value._fields}"],
                1,
            )
        source = textwrap.dedent("".join(lines))
        if is_jit(value):
            skipped = ast.parse(source).body[0].lineno - 1
            general = [*getattr(value, "do_not_specialize", ()), *getattr(value, "do_not_specialize_on_alignment", ())]
            body = getattr(value, "src", "\n".join(source.split("\n")[skipped:]))
            source, first = f"@__import__('triton').jit(do_not_specialize={general})\n{body}", first + skipped - 1
        tree: Any = ast.parse(source).body[0]
        module, name = f"_recorded{len(self.names)}", getattr(tree, "name", definition.__name__)
        self.names[id(value)] = module, name
        scope = dict(getattr(definition, "__globals__", None) or vars(sys.modules[definition.__module__]))
        path = scope.get("__file__", module).removeprefix(f"{FIRST_FOLDER}/")
        if inspect.isfunction(definition):
            # A loop counter of the script's that a local hides must not make launches distinct. But Triton does read
            # the global in `tanh = tanh(x)`, if it is code or a constexpr, which is callable too.
            for local in {*definition.__code__.co_varnames} - {names[0] for names in dotted_names(tree.args)}:
                if not (callable(scope.get(local)) or isinstance(scope.get(local), types.ModuleType | tl.dtype)):
                    scope.pop(local, None)
            scope |= inspect.getclosurevars(definition).nonlocals
        scope.pop(name, None)
        text = "; ".join(self.bind(scope, list(dotted_names(tree)))) + "\n" * max(first - 1, 1) + source
        self.modules[module] = {"path": path, "text": text}
        return module, name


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


def addresses_of(tensor: torch.Tensor) -> range:
    storage = tensor.untyped_storage()
    return range(storage.data_ptr(), storage.data_ptr() + storage.nbytes())


class Arguments:
    """A launch's arguments as JSON, and the storages that they point into."""

    def __init__(self, values: dict[str, Any], sources: Sources) -> None:
        self.sources = sources
        self.tensors = list(tensors_in([plain(value) for value in values.values()]))
        self.owners: dict[int, torch.Tensor] = {}
        self.described = [{"name": name, "value": self.describe(value)} for name, value in values.items()]

    def describe(self, value: Any) -> Json:
        if isinstance(value, tl.constexpr):
            return {"python": self.sources.spell(value)}
        value = plain(value)
        if is_json(value):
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
        owner = self.owner_of(tensor)
        address = addresses_of(owner).start
        self.owners.setdefault(address, owner)
        dtype = repr(value.dtype).rpartition(".")[2]
        return {
            "storage": list(self.owners).index(address),
            "offset": max(tensor.data_ptr() - address, 0),
            "dtype": str(getattr(tl, DTYPES.get(dtype, dtype), dtype)),
            "shape": list(tensor.shape),
            "strides": list(tensor.stride()),
        }

    def owner_of(self, tensor: torch.Tensor) -> torch.Tensor:
        """Tensors from NumPy or DLPack may alias and yet have a storage each. The largest stands for them all."""
        own = addresses_of(tensor)
        spans = [(addresses_of(other), other) for other in self.tensors]
        spans = [(span, other) for span, other in spans if span.start < own.stop and own.start < span.stop]
        whole, owner = max(spans, key=lambda pair: len(pair[0]), default=(own, tensor))
        if own.start < whole.start or own.stop > whole.stop:
            raise Unrecordable("two of its tensors overlap, and neither's storage holds the other")
        return owner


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


def snapshot(storages: list[torch.Tensor]) -> list[torch.Tensor]:
    """It waits for other streams, or putting the copy back would undo what they write meanwhile."""
    if torch.cuda.is_initialized():
        torch.cuda.synchronize()
    return [storage.clone() for storage in storages]


def copy_all(targets: list[torch.Tensor], sources: list[torch.Tensor]) -> None:
    for target, source in zip(targets, sources, strict=True):
        target.copy_(source)


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the path once it is whole. Until then it has no name, so that even a kill leaves nothing."""
    draft = path.with_suffix(f".{os.getpid()}.draft")
    try:
        try:
            descriptor = os.open(path.parent, os.O_WRONLY | os.O_TMPFILE, 0o666)
        except OSError:  # NFS has no such files
            descriptor = os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o666)
        with open(descriptor, "wb") as file:
            yield file
            file.flush()
            if os.fstat(descriptor).st_nlink == 0:
                draft.unlink(missing_ok=True)
                # The path is absolute, but without src_dir_fd Python would not follow the link.
                os.link(f"/proc/self/fd/{descriptor}", draft, src_dir_fd=descriptor)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def save(path: Path, launch: Json, tensors: dict[str, torch.Tensor]) -> None:
    """Writes safetensors."""
    header: dict[str, Json] = {"__metadata__": {"tegula.recording": str(FORMAT_VERSION), "launch": json.dumps(launch)}}
    position = 0
    for name, tensor in tensors.items():
        header[name] = {"dtype": "U8", "shape": [len(tensor)], "data_offsets": [position, position + len(tensor)]}
        position += len(tensor)
    text = json.dumps(header).encode()
    text += b" " * (-len(text) % 8)
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as file:
        file.write(len(text).to_bytes(8, "little") + text)
        for tensor in tensors.values():
            file.write(tensor.cpu().numpy().data)


def hook(owner: Any, name: str, replacement: Callable[..., Any]) -> None:
    original = getattr(owner, name)
    setattr(owner, name, lambda this, /, *args, **kwargs: replacement(original, this, args, kwargs))


class AfterImport:
    """Acts once the script has imported Triton, since it may first set variables such as TRITON_INTERPRET."""

    def __init__(self, action: Callable[[], None]) -> None:
        self.action = action

    def find_spec(self, name: str, path: Any, target: Any = None) -> Any:
        if name != "triton":
            return None
        spec: Any = next(filter(None, (f.find_spec(name, path) for f in sys.meta_path if f is not self)), None)
        if spec and spec.loader:
            execute = spec.loader.exec_module
            spec.loader.exec_module = lambda module: (execute(module), self.action())
        return spec


class Recorder:
    def __init__(self, options: argparse.Namespace) -> None:
        self.options = options
        self.seen: set[str] = set()
        self.saved: Counter[Any] = Counter()
        self.sources: dict[Any, Sources] = {}
        self.missed: set[str] = set()
        # Another thread's launch must not fall between the copies of memory, nor pass for a trial.
        self.lock = threading.RLock()
        self.is_tuning = False
        self.pinned: set[Any] = set()

    def install(self) -> None:
        global torch, triton, tl
        import torch
        import triton
        import triton.language as tl
        from triton.runtime.interpreter import InterpretedFunction

        hook(triton.JITFunction, "run", self.run)
        hook(InterpretedFunction, "run", self.run)
        hook(triton.runtime.Autotuner, "_bench", self.try_config)
        hook(triton.runtime.Autotuner, "prune_configs", self.rank_configs)
        self.miss_calls(triton.compiler.CompiledKernel, "__getitem__", "launches of what warmup or compile returned")

    def miss_calls(self, owner: Any, name: str, cause: str) -> None:
        def call(original: Any, this: Any, args: Any, kwargs: Any) -> Any:
            self.missed.add(cause)
            return original(this, *args, **kwargs)

        hook(owner, name, call)

    @contextmanager
    def missing_on_error(self, kernel: Any) -> Iterator[None]:
        """No failure of the recorder's own, such as a full disk, may stop the script."""
        try:
            yield
        except Exception as error:
            self.missed.add(f"{kernel.fn.__name__}: {error}")

    def report(self) -> None:
        if not self.seen and not self.missed:
            self.missed.add("any launches of child processes or of torch.compile, which the recorder cannot see")
        for cause in sorted(self.missed):
            print(f"tegula-record: not saved: {cause}", file=sys.stderr)
        counts = f"{self.saved.total()} launches of {len(self.saved)} kernels"
        print(f"tegula-record: saved {counts} in {self.options.out}", file=sys.stderr)

    def rank_configs(self, prune: Any, tuner: Any, args: Any, kwargs: Any) -> Any:
        def distance(config: Any) -> Any:
            misses = sum(str(config.all_kwargs().get(name)) != value for name, _, value in self.options.config)
            return misses, abs(math.log2((config.num_warps or 4) / 4)), abs((config.num_stages or 3) - 3)

        def run_once(launch: Callable[[], Any], quantiles: Any) -> list[float]:
            launch()
            self.pinned.add(tuner)
            return [0.0] * 3

        # Triton's own timer needs a GPU even for the interpreter.
        if not (self.options.pin or self.options.config or (triton.knobs.runtime.interpret and not tuner._do_bench)):
            return prune(tuner, *args, **kwargs)
        # What Triton keeps on disk must not learn of a winner that was never timed.
        tuner.do_bench, tuner.cache_results = run_once, False
        self.pinned.discard(tuner)
        return sorted(prune(tuner, *args, **kwargs), key=distance)

    def try_config(self, bench: Any, tuner: Any, args: Any, kwargs: Any) -> Any:
        """A trial is undone, or else the launch that follows would find its results already there."""
        if tuner in self.pinned:
            return [math.inf] * 3
        with self.lock:
            owners = {addresses_of(tensor): tensor for tensor in tensors_in([*args, *kwargs.values()])}
            storages = [storage_of(owner) for owner in owners.values()]
            try:
                before = snapshot(storages)
            except torch.cuda.OutOfMemoryError:  # the trials then leave what they would without the recorder
                storages, before = [], []
            was_tuning, self.is_tuning = self.is_tuning, True
            try:
                return bench(tuner, *args, **kwargs)
            finally:
                self.is_tuning = was_tuning
                copy_all(storages, before)

    def run(self, run: Any, kernel: Any, args: Any, kwargs: Any) -> Any:
        def launch() -> Any:
            return run(kernel, *args, **kwargs)

        with self.lock:
            finish = None
            if not (self.is_tuning or kwargs.get("warmup") or self.saved[kernel.fn] >= self.options.most):
                with self.missing_on_error(kernel):
                    finish = self.begin(kernel, args, kwargs, launch)
            result = launch()
            if finish:
                with self.missing_on_error(kernel):
                    finish()
            return result

    def begin(self, kernel: Any, args: Any, kwargs: Any, launch: Callable[[], Any]) -> Callable[[], None] | None:
        """If the launch is new, keeps the memory, and gives what is left to do once it has run."""
        described, owners = self.describe(kernel, args, kwargs)
        seeded = [o.is_floating_point() and len(addresses_of(o)) > self.options.seed_above * 2**20 for o in owners]
        # Neither a seed nor the interpreter's results may replace a recording from a GPU that has its results.
        digest = hashlib.sha256(json.dumps([described, any(seeded), is_interpreted(kernel)]).encode()).hexdigest()
        if digest in self.seen or 0 in described["grid"]:
            return None
        if torch.cuda.is_initialized() and torch.cuda.is_current_stream_capturing():
            raise Unrecordable("it was launched under the capture of a CUDA graph")
        storages = [storage_of(owner) for owner in owners]
        before = snapshot(storages)

        def finish() -> None:
            self.seen.add(digest)
            changed = [i for i, storage in enumerate(storages) if not torch.equal(storage, before[i])]
            written, after = [storages[i] for i in changed], [storages[i].clone() for i in changed]
            described["triton"] = {"version": triton.__version__, "device": "interpreter"}
            if not is_interpreted(kernel):
                described["triton"] |= self.measure(launch, written, [before[i] for i in changed], after)

            described["storages"] = [{"bytes": len(s), "changes": i in changed} for i, s in enumerate(storages)]
            tensors = {}
            for i, storage in enumerate(described["storages"]):
                if seeded[i]:
                    storage |= {"seed": i, "range": value_range(before[i], owners[i].dtype)}
                else:
                    tensors[f"before.{i}"] = before[i]
            if not any(seeded):
                tensors |= {f"after.{i}": storage for i, storage in zip(changed, after, strict=True)}
            name = described["kernel"].encode()[:200].decode(errors="ignore")
            save(self.options.out / f"{name}-{digest[:8]}.launch", described, tensors)
            self.saved[kernel.fn] += 1

        return finish

    def measure(self, launch: Callable[[], Any], written: Any, before: Any, after: Any) -> Json:
        facts = {"device": torch.cuda.get_device_name()}
        if not self.options.time:
            return facts
        try:
            milliseconds = median_milliseconds(launch, lambda: copy_all(written, before))
            return facts | {"milliseconds": milliseconds, "repeats": all(map(torch.equal, written, after))}
        finally:
            copy_all(written, after)

    def describe(self, kernel: Any, args: Any, kwargs: Any) -> tuple[Json, list[torch.Tensor]]:
        signature = inspect.signature(kernel.fn)
        named = {name: kwargs[name] for name in sorted(kwargs.keys() - {"grid", "warmup"})}
        bound = signature.bind(*args, **{name: named.pop(name) for name in named.keys() & signature.parameters.keys()})
        bound.apply_defaults()
        if callable(kwargs["grid"]):  # the launch takes the result, so that the script's function runs only once
            kwargs["grid"] = tuple(kwargs["grid"](dict(bound.arguments)))
        # Compiled code keeps the globals of its first launch, but the interpreter reads them anew.
        if kernel.fn not in self.sources or is_interpreted(kernel):
            sources = Sources()
            sources.add(kernel)
            self.sources[kernel.fn] = sources
        sources = copy.deepcopy(self.sources[kernel.fn])
        for name, parameter in signature.parameters.items():
            if "constexpr" in str(parameter.annotation):
                value = plain(bound.arguments[name])
                bound.arguments[name] = tl.constexpr(value) if isinstance(value, tuple | list) else value
        arguments = Arguments(bound.arguments, sources)
        described = {
            "kernel": sources.add(kernel)[1],
            "module": getattr(kernel.fn.__globals__.get("__spec__"), "name", kernel.fn.__module__),
            "sources": sources.modules,
            "grid": [int(length) for length in (*kwargs["grid"], 1, 1)][:3],
            "options": {name: plain(value) for name, value in named.items() if isinstance(plain(value), int | str)},
            "arguments": arguments.described,
        }
        return described, list(arguments.owners.values())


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
    if sys.argv[-len(options.arguments) - 2 :][:2] == [options.script, "--"]:  # which argparse drops
        options.arguments.insert(0, "--")
    for package in ("torch", "triton", "numpy"):
        if not importlib.util.find_spec(package):
            parser.error(f"{sys.executable} lacks {package}. Run this file with the Python that runs the script")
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
    if "triton" in sys.modules:
        recorder.install()
    else:
        sys.meta_path.insert(0, AfterImport(recorder.install))
    for kind in (multiprocessing.context.SpawnProcess, multiprocessing.context.ForkServerProcess):
        recorder.miss_calls(kind, "start", "any launches of the processes that the script spawned")
    atexit.register(recorder.report)  # which is after the script's threads have ended
    sys.argv = [options.script, *options.arguments]
    sys.path[0] = str(Path.cwd() if options.is_module else Path(options.script).resolve().parent)
    if options.is_module:
        runpy.run_module(options.script, run_name="__main__", alter_sys=True)
    else:  # Triton must still find the source if the script changes its folder
        runpy.run_path(os.path.abspath(options.script), run_name="__main__")


if __name__ == "__main__":
    main()
