from typing import Any

from triton.language import core

standard = random = core


def __getattr__(name: str) -> Any:
    return getattr(core, name)
