from typing import Any

import _reader


class signature:
    """Files ask whether `triton.autotune` or `triton.Config` has some option."""

    def __init__(self, function: Any) -> None:
        is_class = isinstance(function, type)
        self.parameters = _reader.parameter_names(function.__init__ if is_class else function)[is_class:]
