"""Triton's decorators. They only keep what they are given, for the reader to collect."""

from copy import deepcopy
from functools import cached_property
from typing import Any

import _reader
from _containers import _Mapping


class KernelInterface:
    fn: Any

    @cached_property
    def arg_names(self) -> Any:
        return _reader.parameter_names(self.fn)

    @cached_property
    def __name__(self) -> Any:
        return self.fn.__name__

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self.fn(*args, **kwargs)

    def __get__(self, instance: Any, owner: Any) -> Any:
        return self if instance is None else lambda *args, **kwargs: self(instance, *args, **kwargs)

    def __getitem__(self, grid: Any) -> Any:
        _reader.give_up("the reader launches nothing")

    def __repr__(self) -> str:
        return f"<function {self.__name__}>"


class JITFunction(KernelInterface):
    def __init__(
        self,
        fn: Any,
        do_not_specialize: Any = None,
        do_not_specialize_on_alignment: Any = None,
        debug: Any = None,
        **_: Any,
    ) -> None:
        self.fn, self.debug = _reader.jit(fn), debug
        self.do_not_specialize = [*(do_not_specialize or ()), *(do_not_specialize_on_alignment or ())]


def make_jit(fn: Any = None, **options: Any) -> Any:
    return JITFunction(fn, **options) if fn else lambda function: JITFunction(function, **options)


class Heuristics(KernelInterface):
    def __init__(self, fn: Any, arg_names: Any, values: Any) -> None:
        self.fn = fn
        self.values = values


def heuristics(values: Any) -> Any:
    return lambda fn: Heuristics(fn, None, values)


class Config:
    def __init__(
        self,
        kwargs: Any,
        num_warps: Any = 4,
        num_stages: Any = 3,
        num_ctas: Any = 1,
        maxnreg: Any = None,
        pre_hook: Any = None,
        ir_override: Any = None,
    ) -> None:
        self.kwargs, self.num_warps, self.num_stages = kwargs, num_warps, num_stages
        self.num_ctas = num_ctas
        self.maxnreg = maxnreg
        self.pre_hook = pre_hook

    def all_kwargs(self) -> Any:
        options = {"num_warps": self.num_warps, "num_stages": self.num_stages}
        return {**self.kwargs, **{name: value for name, value in options.items() if value is not None}}

    def __eq__(self, other: Any) -> bool:
        return isinstance(other, Config) and self.all_kwargs() == other.all_kwargs()

    def _zeroed(self, names: Any) -> Any:
        """The arguments that the hook fills with zeros. It fails if the hook does anything else with them.

        Gives None if the hook sets a descriptor's block shape.
        """
        zeroed: list[str] = []
        if self.pre_hook is not None:
            arguments = {name: _Zeroable(name, zeroed) for name in names}
            _reader.call_strictly(self.pre_hook, {**arguments, **self.all_kwargs()})
            if any("block_shape" in vars(argument) for argument in arguments.values()):
                return None
        return zeroed


class _Zeroable:
    def __init__(self, name: str, zeroed: list[str]) -> None:
        self.zero_: Any = lambda: zeroed.append(name)
        self.fill_ = lambda value: self.zero_() if value == 0 else _reader.give_up("this fills with another value")

    def __bool__(self, *_: Any) -> Any:
        _reader.give_up("this depends on an argument's value")

    __eq__ = __bool__


class Autotuner(KernelInterface):
    """Tuning restores whatever a kernel writes, so the hooks and lists for that are not needed."""

    user_defined_pre_hook = user_defined_post_hook = False

    def __init__(
        self,
        fn: Any,
        arg_names: Any,
        configs: Any,
        key: Any,
        reset_to_zero: Any = None,
        restore_value: Any = None,
        pre_hook: Any = None,
        post_hook: Any = None,
        prune_configs_by: Any = None,
        *_: Any,
        **__: Any,
    ) -> None:
        self.fn = fn
        self.configs = configs
        self.keys = key or []
        self.reset_to_zero = reset_to_zero or []
        self.restore_value = restore_value or []
        self.early_config_prune: Any = (prune_configs_by or {}).get("early_config_prune")

    def _pruned(self, arguments: Any) -> Any:
        named = {name: arguments[name] for name in arguments if name not in self.configs[0].kwargs}
        takes_keywords = len(_reader.parameter_names(self.early_config_prune)) > 2
        return self.early_config_prune(deepcopy(list(self.configs)), named, **(named if takes_keywords else {}))


def autotune(
    configs: Any,
    key: Any,
    prune_configs_by: Any = None,
    reset_to_zero: Any = None,
    restore_value: Any = None,
    pre_hook: Any = None,
    post_hook: Any = None,
    warmup: Any = None,
    rep: Any = None,
    use_cuda_graph: bool = False,
    do_bench: Any = None,
    cache_results: bool = False,
) -> Any:
    return lambda fn: Autotuner(fn, None, configs, key, prune_configs_by=prune_configs_by)


class _Arguments(_Mapping):
    """A launch's arguments, as heuristics see them."""

    names: Any
    __getitem__, __contains__ = _reader.argument, _reader.has_argument

    def __iter__(self) -> Any:
        return [name for name in self.names if name in self]


def _annotated_dtype(annotation: Any) -> Any:
    if isinstance(annotation, str):
        language = _reader.import_module("triton.language")
        name = annotation.split(".")[-1]
        plain = {"int": int, "float": float, "bool": bool}
        annotation = plain.get(name) or _reader.dtype(name) or getattr(language, name, None)
    return _reader.dtype({int: "int32", float: "fp32", bool: "int1"}.get(annotation, "")) or annotation


class _Target:
    backend, warp_size = "cuda", 32

    @property
    def arch(self) -> Any:
        return _reader.machine()[1]


class _Driver:
    def get_current_target(self) -> _Target:
        return _Target()

    def get_current_device(self) -> int:
        return 0

    def get_active_torch_device(self) -> Any:
        return _reader.import_module("torch").device("cuda", 0)

    def get_device_capability(self, device: Any = None) -> Any:
        return divmod(_Target().arch, 10)

    def get_device_properties(self, device: Any) -> Any:
        _, _, processors, _, shared = _reader.machine()
        return {"max_shared_mem": shared, "multiprocessor_count": processors, "max_num_regs": 1 << 16, "warpSize": 32}

    @property
    def utils(self) -> Any:
        return self


class driver:
    active = _Driver()


# Triton keeps these names in submodules too.
autotuner = jit = _reader.import_module("triton.runtime")
