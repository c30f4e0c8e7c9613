"""Messages go nowhere, and change nothing."""

from typing import Any


def debug(*args: Any, **kwargs: Any) -> None:
    pass


info = warning = error = exception = basicConfig = debug


class getLogger:
    debug = info = warning = warning_once = error = exception = setLevel = addHandler = debug
