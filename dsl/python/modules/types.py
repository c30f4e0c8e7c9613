from typing import Any


class SimpleNamespace:
    _complete = True

    def __init__(self, **attributes: Any) -> None:
        for name, value in attributes.items():
            setattr(self, name, value)
