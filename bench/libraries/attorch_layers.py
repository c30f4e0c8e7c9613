"""attorch: PyTorch's layers written in Triton. Its attention layer is left out, as the library has withdrawn it."""

import importlib
from types import ModuleType

import torch

from inputs import Size, backward, labels, leaf, noise, normal


def _attorch() -> ModuleType:
    return importlib.import_module("attorch")


def _hidden_shape(size: Size) -> tuple[int, int]:
    return size.pick((150, 600), (8192, 2048))


def _image_shape(size: Size) -> tuple[int, int, int, int]:
    return size.pick((3, 24, 15, 15), (64, 128, 28, 28))


def _classes_shape(size: Size) -> tuple[int, int]:
    return size.pick((150, 1000), (8192, 1000))


def linear(size: Size) -> None:
    rows, width, inner = size.pick((150, 200, 328), (4096, 2048, 4096))
    layer = _attorch().Linear(width, inner, act_func="gelu", dtype=torch.float16)
    backward(layer(normal(rows, width, dtype=torch.float16)))


def convolution(size: Size) -> None:
    shape = _, channels, _, _ = _image_shape(size)
    layer = _attorch().Conv2d(channels, channels, 3, padding=1)
    backward(layer(normal(*shape, dtype=torch.float32)))


def activations(size: Size) -> None:
    for layer in _attorch().SiLU(), _attorch().Mish(), _attorch().LeakyReLU(drop_p=0.1):
        backward(layer(normal(*_hidden_shape(size))))


def glu(size: Size) -> None:
    backward(_attorch().GLU(act_func="silu")(normal(*_hidden_shape(size))))


def dropout(size: Size) -> None:
    backward(_attorch().Dropout(0.1)(normal(*_hidden_shape(size))))


def softmax(size: Size) -> None:
    for layer in _attorch().Softmax(dim=-1), _attorch().LogSoftmax(dim=-1):
        backward(layer(normal(*_hidden_shape(size))))


def batch_norm(size: Size) -> None:
    shape = _, channels, _, _ = _image_shape(size)
    x, residual = normal(*shape, dtype=torch.float32), normal(*shape, dtype=torch.float32)
    backward(_attorch().BatchNorm2d(channels, act_func="relu")(x, pre_act_add=residual))


def layer_norm(size: Size) -> None:
    rows, width = _hidden_shape(size)
    backward(_attorch().LayerNorm(width)(normal(rows, width, dtype=torch.float32)))


def rms_norm(size: Size) -> None:
    rows, width = _hidden_shape(size)
    backward(_attorch().RMSNorm(width, eps=1e-6, dtype=torch.bfloat16)(normal(rows, width)))


def cross_entropy(size: Size) -> None:
    rows, classes = _classes_shape(size)
    backward(_attorch().CrossEntropyLoss()(normal(rows, classes, dtype=torch.float32), labels(rows, classes=classes)))


def negative_log_likelihood(size: Size) -> None:
    rows, classes = _classes_shape(size)
    log_probabilities = leaf(noise(rows, classes).log_softmax(-1), torch.float32)
    backward(_attorch().NLLLoss()(log_probabilities, labels(rows, classes=classes)))


def regression_losses(size: Size) -> None:
    shape = _hidden_shape(size)
    for loss in _attorch().MSELoss(), _attorch().HuberLoss(reduction="none"):
        backward(loss(normal(*shape, dtype=torch.float32), normal(*shape, dtype=torch.float32)))
