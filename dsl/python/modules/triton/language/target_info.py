from typing import Any

from triton.runtime import driver


def current_target() -> Any:
    return driver.active.get_current_target()


def is_cuda() -> bool:
    return True


def is_hip() -> bool:
    return False


is_hip_cdna3 = is_hip_cdna4 = is_hip


def cuda_capability_geq(major: int, minor: int = 0) -> Any:
    return current_target().arch >= major * 10 + minor
