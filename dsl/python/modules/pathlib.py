"""As much as a file needs to add a folder to `sys.path`."""

from os import path
from typing import Any


class Path:
    def __init__(self, *parts: Any) -> None:
        self.text = path.join(*parts)

    def __str__(self) -> Any:
        return self.text

    def __truediv__(self, part: Any) -> "Path":
        return Path(self, part)

    def resolve(self) -> "Path":
        return Path(path.abspath(self.text))

    absolute = resolve
    as_posix = __str__

    @property
    def parent(self) -> "Path":
        return Path(path.dirname(self.resolve().text) or "/")

    @property
    def parents(self) -> Any:
        return [] if self.text == "/" else [self.parent, *self.parent.parents]
