"""The language's own functions of one element, and as in older versions of Triton those of libdevice."""

from typing import Any

import _language

from triton.language.extra import libdevice

_OWN = " abs ceil cos div_rn erf exp exp2 fdiv floor fma log log2 rsqrt sin sqrt sqrt_rn umulhi "


def __getattr__(name: str) -> Any:
    return getattr(_language if f" {name} " in _OWN else libdevice, name)
