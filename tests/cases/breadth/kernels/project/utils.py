import contextlib
import functools
import inspect
import logging
import os

import torch

from .compat import triton

logger = logging.getLogger(__name__)


@functools.lru_cache(maxsize=None)
def backend() -> str:
    try:
        return triton.runtime.driver.active.get_current_target().backend
    except BaseException:
        logger.warning("no back end")
        return "cpu"


is_nvidia = backend() == "cuda"
FAST = os.environ.get("PROJECT_FAST_MATH", "0") == "1"
cache_options = {"cache_results": False} if "cache_results" in inspect.signature(triton.autotune).parameters else {}


def guard(fn):
    @functools.wraps(fn)
    def wrapper(*args, **kwargs):
        with torch.cuda.device(0) if args else contextlib.nullcontext():
            return fn(*args, **kwargs)

    return wrapper
