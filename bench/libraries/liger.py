"""Liger-Kernel: the norms, activations, embeddings and losses of a language model's training step."""

import importlib
from types import ModuleType

import torch

from inputs import Size, backward, gain, labels, leaf, noise, normal, projection, uniform

EPSILON = 1e-6


def _functional() -> ModuleType:
    return importlib.import_module("liger_kernel.transformers.functional")


def _hidden_shape(size: Size) -> tuple[int, int]:
    return size.pick((150, 600), (8192, 4096))


def _logits_shape(size: Size) -> tuple[int, int]:
    return size.pick((50, 5003), (2048, 32000))


def _log_probabilities(size: Size) -> torch.Tensor:
    return leaf(noise(*size.pick((50, 5003), (1024, 32000))).log_softmax(-1), torch.float32)


def _rotary_inputs(size: Size, *streams: int) -> tuple[torch.Tensor, ...]:
    """Grouped queries and keys as an attention layer views its projections, then cosines and sines."""
    tokens, heads = size.pick((150, 8), (8192, 32))
    q, k = (normal(1, tokens, count, 128).clone().transpose(1, 2) for count in (heads, heads // 4))
    angles = noise(*streams, 1, tokens, 64).tile(2)
    return q, k, angles.cos().bfloat16(), angles.sin().bfloat16()


def rms_norm(size: Size) -> None:
    rows, width = _hidden_shape(size)
    backward(_functional().liger_rms_norm(normal(rows, width), gain(width), EPSILON))


def head_rms_norm(size: Size) -> None:
    """Gemma's norm of queries and keys. From 32,768 short rows on, a program takes several."""
    rows, width = size.pick((32775, 16), (131072, 128))
    x, weight = normal(rows, width), normal(width, scale=0.1)
    backward(_functional().liger_rms_norm(x, weight, EPSILON, offset=1.0, casting_mode="gemma", in_place=False))


def fused_add_rms_norm(size: Size) -> None:
    rows, width = _hidden_shape(size)
    backward(_functional().liger_fused_add_rms_norm(normal(rows, width), normal(rows, width), gain(width), EPSILON))


def layer_norm(size: Size) -> None:
    rows, width = _hidden_shape(size)
    backward(_functional().liger_layer_norm(normal(rows, width), gain(width), normal(width), EPSILON))


def group_norm(size: Size) -> None:
    batch, channels, pixels = size.pick((3, 64, 300), (16, 256, 4096))
    x, bias = normal(batch, channels, pixels, dtype=torch.float32), normal(channels, dtype=torch.float32)
    backward(_functional().liger_group_norm(x, gain(channels, dtype=torch.float32), bias, channels, 32, EPSILON))


def poly_norm(size: Size) -> None:
    backward(_functional().liger_poly_norm(normal(*_hidden_shape(size)), gain(3), normal()))


def dynamic_tanh(size: Size) -> None:
    rows, width = _hidden_shape(size)
    backward(_functional().liger_dyt(normal(rows, width), gain(1), gain(width), normal(width)))


def swiglu(size: Size) -> None:
    shape = size.pick((150, 1376), (4096, 11008))
    backward(_functional().liger_swiglu(normal(*shape), normal(*shape)))


def geglu(size: Size) -> None:
    shape = size.pick((150, 1376), (4096, 8192))
    backward(_functional().liger_geglu(normal(*shape, dtype=torch.float16), normal(*shape, dtype=torch.float16)))


def relu_squared(size: Size) -> None:
    backward(_functional().liger_relu_squared(normal(*_hidden_shape(size))))


def softmax(size: Size) -> None:
    backward(_functional().liger_softmax(normal(*_hidden_shape(size))))


def sparsemax(size: Size) -> None:
    backward(_functional().liger_sparsemax(normal(*size.pick((150, 600), (4096, 2048)), dtype=torch.float32)))


def rope(size: Size) -> None:
    backward(_functional().liger_rope(*_rotary_inputs(size)))


def multimodal_rope(size: Size) -> None:
    backward(_functional().liger_qwen2vl_mrope(*_rotary_inputs(size, 3), [16, 24, 24]))


def cross_entropy(size: Size) -> None:
    rows, classes = _logits_shape(size)
    backward(_functional().liger_cross_entropy(normal(rows, classes), labels(rows, classes=classes, ignored=0.1)))


def fused_linear_cross_entropy(size: Size) -> None:
    rows, width, classes = size.pick((150, 256, 1000), (4096, 2048, 32000))
    inputs = normal(rows, width), projection(classes, width), labels(rows, classes=classes, ignored=0.1)
    backward(_functional().liger_fused_linear_cross_entropy(*inputs, label_smoothing=0.1, softcap=30.0))


def kl_divergence(size: Size) -> None:
    student, teacher = _log_probabilities(size), _log_probabilities(size).detach()
    backward(_functional().liger_kl_div(student, teacher.exp(), reduction="batchmean"))


def jensen_shannon(size: Size) -> None:
    backward(_functional().liger_jsd(_log_probabilities(size), _log_probabilities(size).detach()))


def total_variation(size: Size) -> None:
    backward(_functional().liger_tvd(_log_probabilities(size).exp(), _log_probabilities(size).detach().exp()))


def grpo_loss(size: Size) -> None:
    from liger_kernel.ops.grpo_loss import fused_selective_log_softmax
    from liger_kernel.transformers.grpo_loss import triton_grpo_loss

    batch, tokens, classes = size.pick((2, 37, 5003), (4, 511, 32000))
    logits, completions = normal(batch, tokens + 1, classes), labels(batch, tokens, classes=classes)
    mask = (noise(batch, tokens) < 1).int()
    current = fused_selective_log_softmax(logits, completions, mask=mask)
    old, reference = (current + 0.1 * noise(batch, tokens) for _ in range(2))
    loss, *_ = triton_grpo_loss(logits, old, reference, completions, noise(batch), mask, inplace=False)
    backward(loss)


def mixture_of_experts(size: Size) -> None:
    from liger_kernel.ops import LigerFusedMoEFunction

    tokens, width, inner, experts = size.pick((150, 256, 128, 8), (4096, 2048, 768, 16))
    scores, chosen = noise(tokens, experts).topk(2)
    weights = projection(experts, 2 * inner, width), projection(experts, width, inner)
    backward(LigerFusedMoEFunction.apply(normal(tokens, width), *weights, chosen.int(), leaf(scores.softmax(-1))))


def hyper_connections(size: Size) -> None:
    batch, tokens, width = size.pick((2, 75, 256), (2, 2048, 2048))
    streams = 4
    mixes = streams * (streams + 2)
    x, phi = normal(batch, tokens, streams, width), normal(streams * width, mixes, scale=0.02)
    bias = normal(mixes, scale=0.1, dtype=torch.float32)
    alphas = (uniform(low=0.5, dtype=torch.float32) for _ in range(3))
    pre, post, residual = _functional().liger_mhc_coeffs(x, phi, bias, *alphas)
    branch = _functional().liger_mhc_pre(x, pre).to(x.dtype)
    backward(_functional().liger_mhc_post_res(x, branch, post, residual))
