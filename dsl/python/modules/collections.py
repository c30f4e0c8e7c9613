from typing import Any

from _containers import _Mapping, _Record

OrderedDict = dict


def namedtuple(name: str, fields: Any, defaults: Any = ()) -> Any:
    class Named(_Record):
        _fields = tuple(fields.replace(",", " ").split() if isinstance(fields, str) else fields)

    for field, default in zip(Named._fields[::-1], defaults[::-1], strict=False):
        setattr(Named, field, default)
    return Named


class defaultdict(_Mapping):
    def __init__(self, factory: Any, given: Any = ()) -> None:
        self.factory, self.entries = factory, dict(given)

    def __getitem__(self, key: Any) -> Any:
        return self.entries[key] if key in self.entries else self.entries.setdefault(key, self.factory())

    def __setitem__(self, key: Any, value: Any) -> None:
        self.entries[key] = value

    def __iter__(self) -> Any:
        return list(self.entries)

    def __len__(self) -> int:
        return len(self.entries)
