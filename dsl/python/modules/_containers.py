"""The builtin containers, and the builtin functions that iterate."""

from typing import Any

import _reader

_complete = True
_NOTHING: Any = [[]]


class _Sequence:
    def index(self: Any, item: Any) -> int:
        for place, other in enumerate(self):
            if other == item:
                return place
        raise ValueError(f"{item!r} is not there")

    def count(self: Any, item: Any) -> int:
        return len([other for other in self if other == item])


class tuple_(_Sequence):
    _complete = True

    def __new__(cls, items: Any = ()) -> Any:
        return (*items,)

    @property
    def values(self: Any) -> Any:
        """As Triton's own tuple has."""
        return self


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


class slice_:
    _fields = ("start", "stop", "step")
    _keeps_constants = True

    def __new__(cls, start: Any, stop: Any = _NOTHING, step: Any = None) -> Any:
        return _reader.record(cls, (None, start, None) if stop is _NOTHING else (start, stop, step))


class list_(_Sequence):
    def __new__(cls, items: Any = ()) -> Any:
        return [*items]

    insert = _reader.insert

    def append(self: Any, item: Any) -> None:
        _reader.insert(self, len(self), item)

    def extend(self: Any, items: Any) -> None:
        for item in [*items]:
            _reader.insert(self, len(self), item)

    __iadd__ = extend

    def pop(self: Any, place: int = -1) -> Any:
        item = self[place]
        del self[place]
        return item

    def remove(self: Any, item: Any) -> None:
        del self[self.index(item)]

    def clear(self: Any) -> None:
        while self:
            del self[-1]

    def copy(self: Any) -> Any:
        return [*self]

    def reverse(self: Any) -> None:
        for place, item in enumerate(self[::-1]):
            self[place] = item

    def sort(self: Any, key: Any = None, reverse: bool = False) -> None:
        for place, item in enumerate(sorted(self, key=key, reverse=reverse)):
            self[place] = item


class set_:
    """It keeps its items in the order in which they came."""

    def __new__(cls, items: Any = ()) -> Any:
        return {*items}

    def add(self: Any, item: Any) -> None:
        if item not in self:
            _reader.insert(self, len(self), item)

    def update(self: Any, items: Any) -> None:
        for item in items:
            self.add(item)

    def __or__(self: Any, other: Any) -> Any:
        return {*self, *other}

    def __and__(self: Any, other: Any) -> Any:
        return {item for item in self if item in other}

    def __sub__(self: Any, other: Any) -> Any:
        return {item for item in self if item not in other}

    def __lt__(self: Any, other: Any) -> bool:
        return len(self) < len(other) and not self - other

    union, intersection, difference, __ior__ = __or__, __and__, __sub__, update


frozenset_ = set_


class _Mapping:
    def keys(self: Any) -> Any:
        return [*self]

    def values(self: Any) -> Any:
        return [self[key] for key in self]

    def items(self: Any) -> Any:
        return [(key, self[key]) for key in self]

    def get(self: Any, key: Any, default: Any = None) -> Any:
        return self[key] if key in self else default  # noqa: SIM401

    def copy(self: Any) -> Any:
        return {**self}

    def __or__(self: Any, other: Any) -> Any:
        return {**self, **other}


class dict_(_Mapping):
    def __new__(cls, given: Any = (), /, **named: Any) -> Any:
        is_mapping = isinstance(given, _Mapping)
        return {**given, **named} if is_mapping else {**{key: value for key, value in given}, **named}  # noqa: C416

    def update(self: Any, given: Any = (), /, **named: Any) -> None:
        for key, value in dict(given, **named).items():
            self[key] = value

    __ior__ = update

    def setdefault(self: Any, key: Any, default: Any = None) -> Any:
        if key not in self:
            self[key] = default
        return self[key]

    def pop(self: Any, key: Any, default: Any = _NOTHING) -> Any:
        if key not in self and default is not _NOTHING:
            return default
        value = self[key]
        del self[key]
        return value


class _Counting:
    def __init__(self, start: Any, stop: Any = None, step: Any = None) -> None:
        self.start = 0 if stop is None else start
        self.stop = start if stop is None else stop
        self.step = 1 if step is None else step
        self.num_stages = self.loop_unroll_factor = None

    def __len__(self) -> Any:
        start, stop, step = [_reader.index(bound) for bound in (self.start, self.stop, self.step)]
        if step == 0:
            raise ValueError("a range's step cannot be zero")
        count = -((start - stop) // step)
        return count if count > 0 else 0

    def __iter__(self) -> Any:
        return _reader.count_through(self.start, len(self), self.step)

    def __getitem__(self, place: Any) -> Any:
        return [*self][place]


class range_(_Counting):
    """In Triton code, a loop over it runs at run time."""


def iter_(items: Any) -> Any:
    return [*items]


def next_(items: Any, default: Any = _NOTHING) -> Any:
    if items:
        return items.pop(0)
    if default is _NOTHING:
        raise StopIteration
    return default


def zip_(*sequences: Any, strict: bool = False) -> Any:
    lists = [[*sequence] for sequence in sequences]
    count = sorted(len(each) for each in lists)[0] if lists else 0
    return [(*[each[place] for each in lists],) for place in range(count)]


def enumerate_(items: Any, start: int = 0) -> Any:
    listed = [*items]
    return [(start + place, listed[place]) for place in range(len(listed))]


def map_(function: Any, first: Any, *others: Any) -> Any:
    if not others:
        return [function(item) for item in first]
    return [function(*items) for items in zip(first, *others, strict=False)]


def filter_(test: Any, items: Any) -> Any:
    return [item for item in items if (item if test is None else test(item))]


def reversed_(items: Any) -> Any:
    return [*items][::-1]


def sorted_(items: Any, key: Any = None, reverse: bool = False) -> Any:
    listed = [*items][:: -1 if reverse else 1]
    return _reader.sort_by(listed, map(key, listed) if key else listed)[:: -1 if reverse else 1]


def sum_(items: Any, start: Any = 0) -> Any:
    for item in items:
        start = start + item
    return start


def any_(items: Any) -> bool:
    return len([item for item in items if item]) > 0


def all_(items: Any) -> bool:
    return len([item for item in items if not item]) == 0
