from .ops.norm import rms_norm
from .version import __version__

__all__ = ["rms_norm", "__version__"]
