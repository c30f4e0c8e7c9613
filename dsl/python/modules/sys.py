from collections import namedtuple

platform = "linux"
maxsize = 2**63 - 1
_Version = namedtuple("_Version", "major minor micro")
version_info = _Version(3, 12, 0)

# What a file adds is searched for modules.
path: list[str] = []

_INSTALLED = (
    " __future__ argparse array ast asyncio atexit base64 bisect concurrent contextvars csv ctypes datetime decimal"
    " fractions gc glob hashlib heapq io json logging multiprocessing numbers numpy pickle pprint queue random re"
    " shutil signal socket statistics string struct subprocess sysconfig tempfile textwrap threading time timeit"
    " traceback types typing_extensions unittest uuid warnings weakref "
)


def _is_installed(module: str) -> bool:
    """Whether importing it succeeds, although the reader knows nothing of what is in it."""
    return f" {module} " in _INSTALLED
