from typing import Any

from _containers import _Record

OrderedDict = dict


def namedtuple(name: str, fields: Any, defaults: Any = ()) -> Any:
    class Named(_Record):
        _fields = tuple(fields.replace(",", " ").split() if isinstance(fields, str) else fields)

    for field, default in zip(Named._fields[::-1], defaults[::-1], strict=False):
        setattr(Named, field, default)
    return Named
