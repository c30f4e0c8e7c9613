from typing import Any

import _language


class TensorDescriptor:
    """A launch gives its fields, and the kernel starts by making the descriptor."""

    def __new__(cls, base: Any, shape: Any, strides: Any, block_shape: Any, padding: str = "zero") -> Any:
        return _language.make_tensor_descriptor(base, shape, strides, block_shape, padding)
