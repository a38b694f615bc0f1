"""kstudy's permute and reductions for PyTorch's CUDA tensors, without autograd.

The first import builds the extension, which needs nvcc and ninja.
"""

from collections.abc import Sequence
from pathlib import Path

import torch
from torch.utils.cpp_extension import load

HERE = Path(__file__).resolve().parent

load(
    "kstudy_torch_ops",
    [str(HERE / name) for name in ("binding.cc", "copy.cu", "reduce.cu")],
    extra_include_paths=[str(HERE.parents[1] / "include")],
    extra_cflags=["-std=c++20"],
    # PyTorch turns off the conversions of CUDA's 16-bit floats, which the reductions use.
    extra_cuda_cflags=[
        "-std=c++20",
        "-O2",
        "-U__CUDA_NO_HALF_CONVERSIONS__",
        "-U__CUDA_NO_BFLOAT16_CONVERSIONS__",
    ],
    is_python_module=False,
)


def contiguous(tensor: torch.Tensor) -> torch.Tensor:
    """A contiguous copy of any view: permuted, sliced or expanded."""
    return torch.ops.kstudy.contiguous(tensor.resolve_conj().resolve_neg())


def reduce(op: str, tensor: torch.Tensor, dims: Sequence[int]) -> torch.Tensor:
    """The "sum", "min", "max", "argmin" or "argmax" of floats. 16-bit ones sum to float32."""
    dense = tensor if tensor.is_contiguous() and not tensor.is_neg() else contiguous(tensor)
    return torch.ops.kstudy.reduce(op, dense, list(dims))
