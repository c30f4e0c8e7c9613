from typing import Any

MISSING: Any = [[]]


class field:
    def __init__(self, default: Any = MISSING, default_factory: Any = None, **_: Any) -> None:
        self.default, self.factory = default, default_factory


def _default(cls: Any, name: str) -> Any:
    given = getattr(cls, name, MISSING)
    if isinstance(given, field):
        given = given.factory() if given.factory else given.default
    if given is MISSING:
        raise TypeError(f"{cls.__name__}() needs a value for '{name}'")
    return given


def dataclass(cls: Any = None, **_: Any) -> Any:
    if cls is None:
        return dataclass
    inherited = getattr(cls, "_field_names", [])
    names = inherited + [name for name in getattr(cls, "__annotations__", ()) if name not in inherited]

    def initialise(self: Any, *args: Any, **kwargs: Any) -> None:
        given = dict(zip(names, args, strict=False), **kwargs)
        for name in names:
            setattr(self, name, given[name] if name in given else _default(cls, name))
        if hasattr(cls, "__post_init__"):
            self.__post_init__()

    cls._field_names = names
    cls.__init__ = initialise
    cls.__eq__ = lambda self, other: type(other) is type(self) and asdict(self) == asdict(other)
    return cls


def asdict(instance: Any) -> Any:
    return {name: getattr(instance, name) for name in instance._field_names}


def replace(instance: Any, **changes: Any) -> Any:
    return type(instance)(**{**asdict(instance), **changes})
