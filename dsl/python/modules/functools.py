from typing import Any


def cache(function: Any) -> Any:
    return function


def lru_cache(maxsize: Any = None, typed: bool = False) -> Any:
    return maxsize if callable(maxsize) else cache


def wraps(*_: Any, **__: Any) -> Any:
    return cache


def partial(function: Any, /, *first: Any, **named: Any) -> Any:
    return lambda *args, **kwargs: function(*first, *args, **{**named, **kwargs})


def reduce(function: Any, items: Any, *initial: Any) -> Any:
    listed = [*initial, *items]
    result = listed[0]
    for item in listed[1:]:
        result = function(result, item)
    return result


class cached_property:
    """Unlike a property, it gives way to what an instance sets."""

    def __init__(self, function: Any) -> None:
        self.function = function

    def __get__(self, instance: Any, owner: Any) -> Any:
        return self.function(instance)
