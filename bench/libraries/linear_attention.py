"""flash-linear-attention: its token mixers, in chunks for training and token by token for decoding.

On Hopper the library refuses the backward pass of chunks with one gate a head under Triton 3.4 to 3.7.0, which
miscompiles it. Those operations run forward only.
"""

import torch

from inputs import Size, backward, boundaries, log_decay, normal, uniform, unit

Shape = tuple[int, int, int, int]  # batch, tokens, heads, width of a head


def _shape(size: Size, width: int = 128) -> Shape:
    return size.pick((2, 200, 2, width), (2, 2048, 16, width))


def _packed_shape(size: Size) -> Shape:
    return size.pick((1, 300, 2, 128), (1, 4096, 16, 128))


def _decoding_shape(size: Size) -> Shape:
    return size.pick((3, 1, 4, 128), (64, 1, 16, 128))


def _qkv(shape: Shape, dtype: torch.dtype = torch.bfloat16) -> tuple[torch.Tensor, ...]:
    return normal(*shape, dtype=dtype), unit(*shape, dtype=dtype), normal(*shape, dtype=dtype)


def _state(shape: Shape) -> dict[str, object]:
    """The arguments that carry a state in and out."""
    batch, _, heads, width = shape
    state = normal(batch, heads, width, width, scale=0.1, dtype=torch.float32)
    return {"initial_state": state, "output_final_state": True}


def gated_delta_rule(size: Size) -> None:
    from fla.ops import chunk_gated_delta_rule

    shape = _packed_shape(size)
    g, beta = log_decay(*shape[:3]), uniform(*shape[:3])
    chunk_gated_delta_rule(*_qkv(shape), g, beta, use_qk_l2norm_in_kernel=True, cu_seqlens=boundaries(shape[1]))


def gated_delta_rule_decoding(size: Size) -> None:
    from fla.ops import fused_recurrent_gated_delta_rule

    shape = _decoding_shape(size)
    g, beta = log_decay(*shape[:3]), uniform(*shape[:3])
    fused_recurrent_gated_delta_rule(*_qkv(shape), g=g, beta=beta, use_qk_l2norm_in_kernel=True, **_state(shape))


def delta_rule(size: Size) -> None:
    from fla.ops import chunk_delta_rule

    shape = _shape(size)
    backward(chunk_delta_rule(*_qkv(shape), uniform(*shape[:3]), **_state(shape)))


def delta_rule_recurrent(size: Size) -> None:
    from fla.ops import fused_recurrent_delta_rule

    shape = _shape(size, 64)
    backward(fused_recurrent_delta_rule(*_qkv(shape), uniform(*shape[:3]), **_state(shape)))


def kimi_delta_attention(size: Size) -> None:
    from fla.ops import chunk_kda

    shape = _, _, heads, width = _shape(size)
    gate = {
        "use_gate_in_kernel": True,
        "A_log": uniform(heads, dtype=torch.float32),
        "dt_bias": uniform(heads * width, low=-5, high=-3, dtype=torch.float32),
    }
    backward(chunk_kda(*_qkv(shape), normal(*shape), uniform(*shape[:3]), use_qk_l2norm_in_kernel=True, **gate))


def kimi_delta_attention_decoding(size: Size) -> None:
    from fla.ops import fused_recurrent_kda

    shape = _decoding_shape(size)
    fused_recurrent_kda(*_qkv(shape), log_decay(*shape), uniform(*shape[:3]), **_state(shape))


def gated_linear_attention(size: Size) -> None:
    from fla.ops import chunk_gla

    shape = _packed_shape(size)
    backward(chunk_gla(*_qkv(shape), log_decay(*shape), cu_seqlens=boundaries(shape[1])))


def gated_linear_attention_recurrent(size: Size) -> None:
    from fla.ops import fused_recurrent_gla

    shape = _shape(size, 64)
    backward(fused_recurrent_gla(*_qkv(shape), log_decay(*shape), **_state(shape)))


def retention(size: Size) -> None:
    from fla.ops import chunk_retention

    backward(chunk_retention(*_qkv(_shape(size))))


def linear_attention_fused(size: Size) -> None:
    from fla.ops import fused_chunk_linear_attn

    backward(fused_chunk_linear_attn(*_qkv(_shape(size, 64), torch.float16), normalize=False))


def simple_gla_parallel(size: Size) -> None:
    from fla.ops import parallel_simple_gla

    shape = _shape(size, 64)
    backward(parallel_simple_gla(*_qkv(shape), log_decay(*shape[:3])))


def gated_slot_attention(size: Size) -> None:
    from fla.ops import chunk_gsa

    shape = _shape(size, 64)
    g = log_decay(*shape, dtype=torch.bfloat16)
    output, _ = chunk_gsa(*_qkv(shape), 1 - g.exp(), g)
    backward(output)


def rwkv6(size: Size) -> None:
    from fla.ops import chunk_rwkv6

    shape = _shape(size, 64)
    backward(chunk_rwkv6(*_qkv(shape), log_decay(*shape, dtype=torch.bfloat16), normal(*shape[2:])))


def rwkv7(size: Size) -> None:
    from fla.ops import chunk_rwkv7

    shape = _shape(size, 64)
    (r, k, v), erased = _qkv(shape), unit(*shape)
    backward(chunk_rwkv7(r, log_decay(*shape, dtype=torch.bfloat16), k, v, -erased, erased * uniform(*shape)))


def hgrn(size: Size) -> None:
    from fla.ops.hgrn import chunk_hgrn, fused_recurrent_hgrn

    shape = size.pick((2, 300, 200), (4, 2048, 2048))
    for mixer in chunk_hgrn, fused_recurrent_hgrn:
        backward(mixer(normal(*shape), log_decay(*shape, dtype=torch.bfloat16)))


def forgetting_attention(size: Size) -> None:
    from fla.ops import parallel_forgetting_attn

    shape = _shape(size)
    backward(parallel_forgetting_attn(*(normal(*shape) for _ in range(3)), log_decay(*shape[:3])))


def native_sparse_attention(size: Size) -> None:
    from fla.ops import parallel_nsa

    tokens, groups, blocks = size.pick((400, 1, 4), (4096, 2, 16))
    q, k, v = (normal(1, tokens, heads, 64) for heads in (16 * groups, groups, groups))
    compressed, selected = uniform(*q.shape[:3]), uniform(*q.shape[:3])
    backward(parallel_nsa(q, k, v, g_cmp=compressed, g_slc=selected, block_counts=blocks))
