from typing import Any

import _reader


class auto: ...


class Enum:
    _complete = True
    _doubles = False
    __members__: Any
    name: str
    value: Any

    def __init_subclass__(cls: Any) -> None:
        cls.__members__ = {}
        last: Any = 0
        for name, value in vars(cls).items():
            if name.startswith("_") or callable(value) or isinstance(value, staticmethod):
                continue
            if isinstance(value, auto):
                following = (2 * last or 1) if cls._doubles else last + 1
                value = name.lower() if issubclass(cls, str) else following
            same = [member for member in cls.__members__.values() if member.value == value]
            member = same[0] if same else _reader.instance(cls)
            if not same:
                member.name, member.value = name, value
                if _reader.has_member(member, "__init__"):
                    member.__init__(*(value if isinstance(value, tuple) else [value]))
            cls.__members__[name] = member
            setattr(cls, name, member)
            last = value
        cls.__new__ = _with_value
        if issubclass(cls, int):
            cls.__index__ = lambda self: self.value

    @classmethod
    def __class_getitem__(cls, name: str) -> Any:
        return cls.__members__[name]

    @classmethod
    def __class_iter__(cls) -> Any:
        return [member for name, member in cls.__members__.items() if member.name == name]

    def __eq__(self, other: Any) -> Any:
        return isinstance(self, (int, str)) and self.value == other

    def __bool__(self) -> bool:
        return not isinstance(self, (int, str)) or bool(self.value)

    def __repr__(self) -> str:
        return f"{type(self).__name__}.{self.name}"


def _with_value(cls: Any, value: Any) -> Any:
    for member in cls:
        if member is value or member.value == value:
            return member
    raise ValueError(f"{value!r} is not a value of {cls.__name__}")


class IntEnum(Enum, int):
    def __str__(self) -> str:
        return str(self.value)


class IntFlag(IntEnum):
    """Combining its members gives plain integers."""

    _doubles = True


class StrEnum(Enum, str):
    def __str__(self) -> str:
        return str(self.value)


def unique(cls: Any) -> Any:
    return cls
