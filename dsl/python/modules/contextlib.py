from typing import Any


class suppress:
    def __init__(self, *types: Any) -> None:
        self.types = types
