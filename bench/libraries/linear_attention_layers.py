"""flash-linear-attention: the norms, convolutions, activations and losses around its token mixers."""

import torch

from inputs import Size, backward, boundaries, labels, normal, projection

ON_GPU = {"device": "cuda", "dtype": torch.bfloat16}


def _hidden_shape(size: Size) -> tuple[int, int, int]:
    return size.pick((2, 75, 600), (4, 2048, 2048))


def rms_norm(size: Size) -> None:
    from fla.modules import RMSNorm

    shape = _hidden_shape(size)
    backward(RMSNorm(shape[-1], **ON_GPU)(normal(*shape), residual=normal(*shape), prenorm=True))


def group_norm(size: Size) -> None:
    from fla.modules import GroupNorm

    batch, tokens, heads = size.pick((2, 75, 4), (4, 2048, 32))
    backward(GroupNorm(heads, heads * 64, bias=True, **ON_GPU)(normal(batch, tokens, heads * 64)))


def gated_rms_norm(size: Size) -> None:
    from fla.modules import FusedRMSNormGated

    shape = size.pick((2, 75, 3, 128), (4, 2048, 16, 128))
    backward(FusedRMSNormGated(128, **ON_GPU)(normal(*shape), normal(*shape)))


def short_convolution(size: Size) -> None:
    from fla.modules import ShortConvolution

    tokens, width = size.pick((300, 256), (8192, 2048))
    backward(ShortConvolution(width, 4, **ON_GPU)(normal(1, tokens, width), cu_seqlens=boundaries(tokens)))


def short_convolution_decoding(size: Size) -> None:
    from fla.modules import ShortConvolution

    batch, width = size.pick((3, 256), (256, 4096))
    layer = ShortConvolution(width, 4, **ON_GPU)
    with torch.no_grad():
        _, cache = layer(normal(batch, 21, width), output_final_state=True)
        layer(normal(batch, 1, width), cache=cache, output_final_state=True)


def rotary(size: Size) -> None:
    from fla.modules import RotaryEmbedding

    shape = size.pick((2, 75, 4, 128), (4, 2048, 16, 128))
    backward(RotaryEmbedding(128, device="cuda")(normal(*shape), normal(*shape)))


def token_shift(size: Size) -> None:
    from fla.modules.token_shift import token_shift as shift

    backward(shift(normal(*_hidden_shape(size))))


def activations(size: Size) -> None:
    from fla.modules.activations import logsigmoid, swiglu, swish

    shape = _hidden_shape(size)
    backward((swiglu(normal(*shape), normal(*shape)), swish(normal(*shape)), logsigmoid(normal(*shape))))


def cross_entropy(size: Size) -> None:
    from fla.modules.fused_cross_entropy import cross_entropy_loss

    rows, classes = size.pick((50, 5003), (2048, 32000))
    backward(cross_entropy_loss(normal(rows, classes), labels(rows, classes=classes, ignored=0.1)))


def fused_linear_cross_entropy(size: Size) -> None:
    from fla.modules import FusedLinearCrossEntropyLoss

    tokens, width, classes = size.pick((150, 128, 1000), (4096, 1024, 32000))
    targets = labels(1, tokens, classes=classes, ignored=0.1)
    backward(FusedLinearCrossEntropyLoss(num_chunks=2)(normal(1, tokens, width), targets, projection(classes, width)))
