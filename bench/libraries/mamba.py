"""mamba: the scans of Mamba-2 and Mamba-3, their decoding steps and their norms."""

import torch

from inputs import Size, backward, boundaries, gain, normal, uniform

HEAD = 64
STATE = 128
ANGLES = 32
CHUNK = 256


def _scan_shape(size: Size) -> tuple[int, int, int]:
    """Batch, tokens, heads."""
    return size.pick((2, 300, 4), (2, 4096, 32))


def _hidden_shape(size: Size) -> tuple[int, int]:
    return size.pick((150, 600), (8192, 2048))


def _steps(*shape: int) -> torch.Tensor:
    return uniform(*shape, low=0.001, high=0.1, dtype=torch.float32)


def _rates(*shape: int) -> torch.Tensor:
    return uniform(*shape, low=-4, high=-1, dtype=torch.float32)


def _step_bias(*shape: int) -> torch.Tensor:
    """Makes a step small once it has passed through softplus."""
    return uniform(*shape, low=-5, high=-3, dtype=torch.float32)


def _mamba2_inputs(batch: int, tokens: int, heads: int) -> dict[str, object]:
    return {
        "x": normal(batch, tokens, heads, HEAD),
        "dt": normal(batch, tokens, heads),
        "A": _rates(heads),
        "B": normal(batch, tokens, 1, STATE, scale=0.3),
        "C": normal(batch, tokens, 1, STATE, scale=0.3),
        "D": gain(heads, dtype=torch.float32),
        "dt_bias": _step_bias(heads),
        "dt_softplus": True,
        "chunk_size": CHUNK,
    }


def _mamba3_inputs(batch: int, heads: int, *tokens: int) -> dict[str, object]:
    """A decoding step has no axis of tokens."""
    steps = _steps(batch, heads, *tokens)
    return {
        "Q": normal(batch, *tokens, 1, STATE, scale=0.3),
        "K": normal(batch, *tokens, 1, STATE, scale=0.3),
        "V": normal(batch, *tokens, heads, HEAD),
        "ADT": steps * _rates(*steps.shape),
        "DT": steps,
        "Trap": uniform(*steps.shape),
        "Q_bias": normal(heads, STATE, scale=0.1, dtype=torch.float32),
        "K_bias": normal(heads, STATE, scale=0.1, dtype=torch.float32),
        "Angles": normal(batch, *tokens, heads, ANGLES, dtype=torch.float32),
        "D": gain(heads, dtype=torch.float32),
        "Z": normal(batch, *tokens, heads, HEAD),
    }


def mamba2(size: Size) -> None:
    from mamba_ssm.ops.triton.ssd_combined import mamba_chunk_scan_combined

    shape = _scan_shape(size)
    backward(mamba_chunk_scan_combined(**_mamba2_inputs(*shape), z=normal(*shape, HEAD)))


def mamba2_packed_prefill(size: Size) -> None:
    from mamba_ssm.ops.triton.ssd_combined import mamba_chunk_scan_combined

    tokens, heads = size.pick((600, 4), (8192, 32))
    ends = boundaries(tokens)
    sequence = torch.repeat_interleave(ends.diff()).int()[None]
    inputs = _mamba2_inputs(1, tokens, heads)
    mamba_chunk_scan_combined(**inputs, seq_idx=sequence, cu_seqlens=ends, return_varlen_states=True)


def mamba2_decoding(size: Size) -> None:
    from mamba_ssm.ops.triton.selective_state_update import selective_state_update

    batch, heads = size.pick((3, 4), (64, 32))
    state = normal(batch, heads, HEAD, STATE, dtype=torch.float32).detach()
    x, b, c = normal(batch, heads, HEAD), normal(batch, 1, STATE), normal(batch, 1, STATE)
    # A head's channels share these, which the kernel tells from their strides.
    dt = normal(batch, heads, 1).expand(-1, -1, HEAD)
    rates = _rates(heads, 1, 1).expand(-1, HEAD, STATE)
    skip, bias = gain(heads, 1).expand(-1, HEAD), _step_bias(heads, 1).expand(-1, HEAD)
    selective_state_update(state, x, dt, rates, b, c, D=skip, dt_bias=bias, dt_softplus=True)


def mamba3(size: Size) -> None:
    from mamba_ssm.ops.triton.mamba3.mamba3_siso_combined import mamba3_siso_combined

    batch, tokens, heads = _scan_shape(size)
    backward(mamba3_siso_combined(**_mamba3_inputs(batch, heads, tokens)))


def mamba3_decoding(size: Size) -> None:
    from mamba_ssm.ops.triton.mamba3.mamba3_siso_step import mamba3_siso_step

    batch, heads = size.pick((3, 4), (64, 32))
    tails = (ANGLES,), (HEAD, STATE), (STATE,), (HEAD,)
    states = tuple(normal(batch, heads, *tail, dtype=torch.float32) for tail in tails)
    mamba3_siso_step(**_mamba3_inputs(batch, heads), Input_States=states)


def residual_rms_norm(size: Size) -> None:
    from mamba_ssm.ops.triton.layer_norm import rms_norm_fn

    rows, width = _hidden_shape(size)
    residual = normal(rows, width, dtype=torch.float32)
    backward(rms_norm_fn(normal(rows, width), gain(width), None, residual, prenorm=True, residual_in_fp32=True))


def gated_rms_norm(size: Size) -> None:
    from mamba_ssm.ops.triton.layernorm_gated import rmsnorm_fn

    rows, width = _hidden_shape(size)
    backward(rmsnorm_fn(normal(rows, width), gain(width), None, z=normal(rows, width), norm_before_gate=False))


def swiglu(size: Size) -> None:
    from mamba_ssm.ops.triton.k_activations import swiglu as activation

    rows, width = _hidden_shape(size)
    backward(activation(normal(rows, 2 * width)))
