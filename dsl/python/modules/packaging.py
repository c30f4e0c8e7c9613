from typing import Any


class Version:
    """Only the numbers of a release count."""

    def __init__(self, text: Any) -> None:
        self.public = str(text).partition("+")[0]
        rest = self.public.lstrip("0123456789.")
        self.base_version = self.public.removesuffix(rest).rstrip(".")
        self.release = tuple(map(int, self.base_version.split(".")))
        self.major, self.minor, self.micro = (*self.release, 0, 0)[:3]
        self._order = (self.major, self.minor, self.micro, rest == "" or "post" in rest)

    def __str__(self) -> str:
        return self.public

    def __eq__(self, other: Any) -> bool:
        return isinstance(other, Version) and self._order == other._order

    def __lt__(self, other: "Version") -> bool:
        return self._order < other._order


class version:
    Version = parse = Version
