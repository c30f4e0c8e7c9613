from typing import Any

import _reader
from _containers import tuple_

OrderedDict = dict


class _Record(tuple_):
    """A named tuple. A field's default is the class's attribute of that name."""

    _fields: Any = ()

    def __new__(cls, *args: Any, **kwargs: Any) -> Any:
        rest = [kwargs[name] if name in kwargs else getattr(cls, name) for name in cls._fields[len(args) :]]
        return _reader.record(cls, [*args, *rest])

    def _asdict(self: Any) -> Any:
        return dict(zip(self._fields, self, strict=False))

    def _replace(self: Any, **changes: Any) -> Any:
        return type(self)(**{**self._asdict(), **changes})


def namedtuple(name: str, fields: Any, defaults: Any = ()) -> Any:
    class Named(_Record):
        _fields = tuple(fields.replace(",", " ").split() if isinstance(fields, str) else fields)

    for field, default in zip(Named._fields[::-1], defaults[::-1], strict=False):
        setattr(Named, field, default)
    return Named
