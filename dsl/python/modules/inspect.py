from typing import Any

import _reader


class signature:
    """Files ask whether `triton.autotune` or `triton.Config` has some option."""

    def __init__(self, function: Any) -> None:
        names = _reader.parameter_names(function.__init__ if isinstance(function, type) else function)
        self.parameters = names[1:] if isinstance(function, type) else names
