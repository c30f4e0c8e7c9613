from typing import Any

import _reader


def import_module(name: str) -> Any:
    return _reader.import_module(name)


class _Spec:
    """It is its own loader, of a module that is there already."""

    def __init__(self, name: str) -> None:
        self.name, self.module, self.loader = name, import_module(name), self

    def exec_module(self, module: Any) -> None:
        pass


class util:
    @staticmethod
    def find_spec(name: str) -> Any:
        try:
            return _Spec(name)
        except ImportError:
            return None

    @staticmethod
    def module_from_spec(spec: _Spec) -> Any:
        return spec.module


class metadata:
    class PackageNotFoundError(ModuleNotFoundError): ...

    @staticmethod
    def version(name: str) -> str:
        if name not in ("triton", "torch"):
            raise metadata.PackageNotFoundError(name)
        return str(import_module(name).__version__)
