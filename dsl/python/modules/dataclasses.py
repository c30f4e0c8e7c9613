from typing import Any

MISSING: Any = [[]]


class field:
    def __init__(self, default: Any = MISSING, default_factory: Any = None, init: bool = True, **_: Any) -> None:
        self.default, self.factory, self.init = default, default_factory, init


def _field(cls: Any, name: str) -> field:
    given = getattr(cls, name, MISSING)
    return given if isinstance(given, field) else field(given)


def dataclass(cls: Any = None, **_: Any) -> Any:
    if cls is None:
        return dataclass
    names = list(getattr(cls, "_field_names", []))
    for name, annotation in getattr(cls, "__annotations__", {}).items():
        if name not in names and "ClassVar" not in annotation:
            names.append(name)

    def initialise(self: Any, *args: Any, **kwargs: Any) -> None:
        given = dict(zip([name for name in names if _field(cls, name).init], args, strict=False), **kwargs)
        for name in names:
            each = _field(cls, name)
            value = given[name] if name in given else each.factory() if each.factory else each.default
            if value is not MISSING:
                setattr(self, name, value)
            elif each.init:
                raise TypeError(f"{cls.__name__}() needs a value for '{name}'")
        if hasattr(cls, "__post_init__"):
            self.__post_init__()

    cls._field_names = names
    own = vars(cls)
    cls.__init__ = own.get("__init__", initialise)
    cls.__eq__ = own.get("__eq__", lambda self, other: type(other) is type(self) and asdict(self) == asdict(other))
    return cls


def asdict(instance: Any) -> Any:
    return {name: getattr(instance, name) for name in instance._field_names}


def replace(instance: Any, **changes: Any) -> Any:
    return type(instance)(**{**asdict(instance), **changes})
