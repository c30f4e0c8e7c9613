from typing import Any

import _language

_complete = True


class _Libdevice:
    def __getattr__(self, name: str) -> Any:
        if not _language._has_libdevice(name):
            raise AttributeError(f"libdevice has no function '{name}'")
        function: Any = lambda *args: _language._libdevice(name, args)  # noqa: E731
        function.libdevice_name = name
        return function


libdevice = _Libdevice()


class cuda:
    _complete = True

    libdevice = libdevice
    globaltimer, smid = _language._globaltimer, _language._smid
    num_warps, num_threads = _language._num_warps, _language._num_threads
    gdc_wait, gdc_launch_dependents = _language._gdc_wait, _language._gdc_launch_dependents
