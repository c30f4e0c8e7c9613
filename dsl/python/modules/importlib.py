from typing import Any

import _reader


def import_module(name: str) -> Any:
    return _reader.import_module(name)


class util:
    @staticmethod
    def find_spec(name: str) -> Any:
        try:
            import_module(name)
        except ImportError:
            return None
        return object()


class metadata:
    class PackageNotFoundError(ModuleNotFoundError): ...

    @staticmethod
    def version(name: str) -> str:
        if name not in ("triton", "torch"):
            raise metadata.PackageNotFoundError(name)
        return str(import_module(name).__version__)
