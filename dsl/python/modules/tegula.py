"""What Tegula's language has beyond Triton's."""

from typing import Any

import _language

_complete = True

map_elementwise = _language.map_elementwise


def scratch(shape: Any, dtype: Any) -> Any:
    return _language._scratch(shape, dtype)
