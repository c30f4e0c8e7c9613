"""The methods of a string."""

from typing import Any

import _reader

_complete = True

_LOWER, _UPPER = "abcdefghijklmnopqrstuvwxyz", "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
_SPACES = " \t\n\r\f\v"


def _translate(text: str, old: str, new: str) -> str:
    return "".join(new[old.find(letter)] if letter in old else letter for letter in text)


class str_:
    def __new__(cls, x: Any = "") -> Any:
        return _reader.format(x)

    find = _reader.find
    join = _reader.join

    def lower(self: Any) -> str:
        return _translate(self, _UPPER, _LOWER)

    def upper(self: Any) -> str:
        return _translate(self, _LOWER, _UPPER)

    def isdigit(self: Any) -> bool:
        return self != "" and all(letter in "0123456789" for letter in self)

    def startswith(self: Any, prefixes: Any) -> bool:
        return any(self.find(prefix) == 0 for prefix in (prefixes if isinstance(prefixes, tuple) else [prefixes]))

    def endswith(self: Any, suffixes: Any) -> bool:
        each = suffixes if isinstance(suffixes, tuple) else [suffixes]
        return any(suffix == "" or self[-len(suffix) :] == suffix for suffix in each)

    def removeprefix(self: Any, prefix: str) -> Any:
        return self[len(prefix) :] if self.startswith(prefix) else self

    def removesuffix(self: Any, suffix: str) -> Any:
        return self[: len(self) - len(suffix)] if self.endswith(suffix) else self

    def lstrip(self: Any, letters: str = _SPACES) -> Any:
        while self and self[0] in letters:
            self = self[1:]
        return self

    def rstrip(self: Any, letters: str = _SPACES) -> Any:
        return self[::-1].lstrip(letters)[::-1]

    def strip(self: Any, letters: str = _SPACES) -> Any:
        return self.lstrip(letters).rstrip(letters)

    def partition(self: Any, separator: str) -> Any:
        place = self.find(separator)
        return (self, "", "") if place < 0 else (self[:place], separator, self[place + len(separator) :])

    def split(self: Any, sep: Any = None, maxsplit: int = -1) -> Any:
        if sep is None and maxsplit < 0:
            return [word for word in _translate(self, _SPACES, " " * len(_SPACES)).split(" ") if word]
        if not sep:
            _reader.give_up("this way to split a string is not supported")
        parts: Any = []
        while sep in self and len(parts) != maxsplit:
            part, _, self = self.partition(sep)
            parts.append(part)
        return [*parts, self]

    def rsplit(self: Any, sep: str, maxsplit: int = -1) -> Any:
        return [part[::-1] for part in self[::-1].split(sep[::-1], maxsplit)][::-1]

    def replace(self: Any, old: str, new: str, count: int = -1) -> str:
        return new.join(self.split(old, count))

    def format(self: Any, *args: Any, **kwargs: Any) -> Any:
        text, unnamed = "", [*args]
        while "{" in self:
            before, _, self = self.partition("{")
            text += before.replace("}}", "}")
            if self.startswith("{"):
                text, self = text + "{", self[1:]
                continue
            field, _, self = self.partition("}")
            name, _, spec = field.partition(":")
            value = unnamed.pop(0) if name == "" else args[int(name)] if name.isdigit() else kwargs[name]
            text += _reader.format(value, spec)
        return text + self.replace("}}", "}")

    def __mod__(self: Any, values: Any) -> Any:
        text, rest = "", [*values] if isinstance(values, tuple) else [values]
        while "%" in self:
            before, _, self = self.partition("%")
            if self[:1] not in ("s", "d", "%"):
                _reader.give_up("of the formats after a %, only s and d are supported")
            value = "%" if self[0] == "%" else rest.pop(0)
            text, self = text + before + str(int(value) if self[0] == "d" else value), self[1:]
        return text + self
