"""The environment and the spelling of paths. What a file sets in `environ` stays in the reader."""

from typing import Any

import _reader

name, sep, pardir = "posix", "/", ".."


class _Environment:
    def __init__(self) -> None:
        self.changes: dict[str, Any] = {}

    def get(self, key: str, default: Any = None) -> Any:
        value = self.changes[key] if key in self.changes else _reader.environment(key)
        return default if value is None else value

    def setdefault(self, key: str, default: str) -> Any:
        self.changes[key] = self.get(key, default)
        return self.changes[key]

    def __contains__(self, key: str) -> bool:
        return self.get(key) is not None

    def __getitem__(self, key: str) -> Any:
        if key not in self:
            raise KeyError(key)
        return self.get(key)

    def __setitem__(self, key: str, value: str) -> None:
        self.changes[key] = value


environ = _Environment()


def getenv(key: str, default: Any = None) -> Any:
    return environ.get(key, default)


class path:
    abspath = realpath = _reader.absolute_path

    @staticmethod
    def dirname(full: Any) -> str:
        folder = "/".join(str(full).split("/")[:-1])
        return folder or ("/" if str(full).startswith("/") else "")

    @staticmethod
    def basename(full: Any) -> str:
        return str(full).split("/")[-1]

    @staticmethod
    def join(first: Any, *others: Any) -> str:
        full = str(first)
        for part in map(str, others):
            full = part if part.startswith("/") or not full else f"{full.rstrip('/')}/{part}"
        return full
