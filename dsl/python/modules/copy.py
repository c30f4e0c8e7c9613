from typing import Any

import _reader


def _copied(x: Any, copy_part: Any) -> Any:
    if isinstance(x, dict):
        return {key: copy_part(value) for key, value in x.items()}
    if isinstance(x, (list, set)):
        return type(x)(map(copy_part, x))
    if not _reader.is_instance(x) or _reader.has_member(x, "__members__") or callable(x):
        return x
    made = _reader.instance(type(x))
    for name, value in vars(x).items():
        setattr(made, name, copy_part(value))
    return made


def copy(x: Any) -> Any:
    return _copied(x, lambda part: part)


def deepcopy(x: Any) -> Any:
    return _copied(x, deepcopy)
