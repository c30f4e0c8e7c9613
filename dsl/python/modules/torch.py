"""What files ask of PyTorch 2.10: its version, the GPU, dtypes, and the shapes of a launch's tensors."""

import math
from typing import Any

import _reader
from packaging import Version


class _TorchVersion:
    """A string that compares as a version."""

    def __str__(self) -> str:
        return "2.10.0+cu130"

    def __getattr__(self, name: str) -> Any:
        return getattr(str(self), name)

    def __getitem__(self, place: Any) -> Any:
        return str(self)[place]

    def __contains__(self, part: str) -> bool:
        return part in str(self)

    def __eq__(self, other: Any) -> bool:
        return not self < other and not self > other

    def __lt__(self, other: Any) -> Any:
        return Version(self) < Version(".".join(map(str, other)) if isinstance(other, tuple) else other)

    def __gt__(self, other: Any) -> Any:
        return Version(self) > Version(".".join(map(str, other)) if isinstance(other, tuple) else other)


__version__ = _TorchVersion()


class version:
    cuda, hip, xpu = "13.0", None, None


class dtype:
    def __init__(self, name: str, in_triton: str) -> None:
        self.name, self.element = name, _reader.dtype(in_triton)
        self.is_floating_point = "float" in name
        self.itemsize = self.element.itemsize if self.element else 1

    def __repr__(self) -> str:
        return f"torch.{self.name}"


bool_ = dtype("bool", "int1")
int8, int16, int32, int64 = [dtype(f"int{bits}", f"int{bits}") for bits in (8, 16, 32, 64)]
uint8, uint16, uint32, uint64 = [dtype(f"uint{bits}", f"uint{bits}") for bits in (8, 16, 32, 64)]
float16, float32, float64 = [dtype(f"float{bits}", f"fp{bits}") for bits in (16, 32, 64)]
bfloat16 = dtype("bfloat16", "bf16")
float8_e4m3fn, float8_e5m2 = dtype("float8_e4m3fn", "fp8e4nv"), dtype("float8_e5m2", "fp8e5")
float8_e4m3fnuz, float8_e5m2fnuz = dtype("float8_e4m3fnuz", ""), dtype("float8_e5m2fnuz", "")
half, float_, double, int_, long = float16, float32, float64, int32, int64

_DTYPES = [bool_, int8, int16, int32, int64, uint8, uint16, uint32, uint64]
_DTYPES += [float16, bfloat16, float32, float64, float8_e4m3fn, float8_e5m2]


class finfo:
    def __init__(self, of: Any = float32) -> None:
        digits, bias = of.element.fp_mantissa_width, of.element.exponent_bias
        self.bits, self.eps = 8 * of.itemsize, 2.0**-digits
        self.tiny = self.smallest_normal = 2.0 ** (1 - bias)
        self.max = 448.0 if of is float8_e4m3fn else (2 - self.eps) * 2.0**bias
        self.min = -self.max


class iinfo:
    def __init__(self, of: Any) -> None:
        self.bits, self.min, self.max = 8 * of.itemsize, of.element.get_int_min_value(), of.element.get_int_max_value()


class device:
    def __init__(self, name: Any, index: Any = None) -> None:
        self.type, self.index = str(name).partition(":")[0], index

    def __str__(self) -> str:
        return self.type


class Tensor:
    """An array that a launch passes, as a heuristic sees it."""

    _element: Any
    _address: int
    _shape: Any
    is_cuda, requires_grad = True, False
    device = device("cuda", 0)

    @property
    def dtype(self) -> Any:
        return next(each for each in _DTYPES if each.element == self._element)

    @property
    def shape(self) -> Any:
        if self._shape is None:
            _reader.give_up("this asks for the shape of a raw pointer. Pass a View or an Array")
        return self._shape

    @property
    def ndim(self) -> int:
        return len(self.shape)

    def dim(self) -> int:
        return self.ndim

    def size(self, dim: Any = None) -> Any:
        return self.shape if dim is None else self.shape[dim]

    def stride(self, dim: Any = None) -> Any:
        strides = tuple(math.prod(self.shape[axis + 1 :]) for axis in range(self.ndim))
        return strides if dim is None else strides[dim]

    def numel(self) -> Any:
        return math.prod(self.shape)

    def element_size(self) -> Any:
        return self._element.itemsize

    def data_ptr(self) -> int:
        return self._address

    def is_contiguous(self) -> bool:
        return True

    def is_floating_point(self) -> Any:
        return self._element.is_floating()

    def __len__(self) -> Any:
        return self.shape[0]

    def __bool__(self) -> Any:
        _reader.give_up("the reader does not look at a tensor's elements")

    def __eq__(self, other: Any) -> Any:
        return other is not None and bool(self)


def _answer(value: Any) -> Any:
    return lambda *args, **kwargs: value


class _Properties:
    def __init__(self, *_: Any, **__: Any) -> None:
        self.name, arch, self.multi_processor_count, self.total_memory, shared = _reader.machine()
        self.major, self.minor = divmod(arch, 10)
        self.shared_memory_per_block, self.shared_memory_per_block_optin = 48 << 10, shared
        self.shared_memory_per_multiprocessor = shared + 1024
        self.warp_size, self.regs_per_multiprocessor = 32, 1 << 16


class cuda:
    is_available, device_count, current_device = _answer(True), _answer(1), _answer(0)
    get_device_properties = _Properties

    @staticmethod
    def get_device_capability(device: Any = None) -> Any:
        return _Properties().major, _Properties().minor

    @staticmethod
    def get_device_name(device: Any = None) -> Any:
        return _Properties().name

    @staticmethod
    def is_bf16_supported(including_emulation: bool = True) -> Any:
        return _Properties().major >= 8


class xpu:
    is_available, device_count = _answer(False), _answer(0)


class backends:
    mps = xpu

    class cuda:
        class matmul:
            allow_tf32 = False

    class cudnn:
        allow_tf32 = True


class compiler:
    is_compiling = _answer(False)


class utils:
    class _triton:
        has_triton = has_triton_package = _answer(True)


mps = xpu
are_deterministic_algorithms_enabled = _answer(False)
get_default_dtype, get_float32_matmul_precision = _answer(float32), _answer("highest")


def is_tensor(x: Any) -> bool:
    return isinstance(x, Tensor)


def __getattr__(name: str) -> Any:
    if name in ("npu", "mlu", "musa", "hpu", "gcu", "txda"):  # other makers' extensions add these
        raise AttributeError(f"PyTorch for NVIDIA's GPUs has no torch.{name}")
    _reader.give_up(f"the reader does not know torch.{name}")
