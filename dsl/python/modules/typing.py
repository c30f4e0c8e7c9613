"""Annotations are not evaluated, so few of these names are ever needed."""

from _containers import _Record

TYPE_CHECKING = False


class Any: ...


class Generic: ...


class NamedTuple(_Record):
    def __init_subclass__(cls) -> None:
        cls._fields = tuple(cls.__annotations__)


def cast(_: object, value: object) -> object:
    return value


def final(decorated: object) -> object:
    return decorated
