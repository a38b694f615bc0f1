"""Holds the extension against PyTorch's own results, on random views. Needs an NVIDIA GPU."""

import random

import kstudy_torch
import torch

FLOATS = [torch.float16, torch.bfloat16, torch.float32, torch.float64]
OTHERS = [torch.bool, torch.uint8, torch.int64, torch.complex64, torch.complex128]


def random_view(draw: random.Random, dtype: torch.dtype) -> torch.Tensor:
    """Of small whole numbers, so that every sum is exact and ties are common."""
    weights = [draw.expovariate(1) for _ in range(draw.randint(1, 7))]
    count = 2 ** draw.uniform(0, 22)
    shape = [round(count ** (weight / sum(weights))) for weight in weights]
    view = torch.randint(-3, 4, shape, device="cuda").to(dtype)
    for dim, side in enumerate(shape):
        if draw.random() < 0.25:
            part = slice(draw.randrange(side), None, draw.choice([1, 1, 2]))
            view = view[(slice(None),) * dim + (part,)]
    if draw.random() < 0.25:
        view = view.expand(3, *view.shape)
    return view.permute(draw.sample(range(view.dim()), view.dim()))


def main() -> None:
    draw = random.Random(1)
    copies, reductions = 1000, 200
    for _ in range(copies):
        view = random_view(draw, draw.choice(FLOATS + OTHERS))
        copy = kstudy_torch.contiguous(view)
        assert copy.is_contiguous() and torch.equal(copy, view), (view.shape, view.stride())

    with torch.cuda.stream(torch.cuda.Stream()):
        for _ in range(reductions):
            view = random_view(draw, draw.choice(FLOATS))
            dims = draw.sample(range(-view.dim(), 0), draw.randint(1, view.dim()))
            total = torch.promote_types(view.dtype, torch.float32)
            for op, along, expected in [
                ("sum", dims, view.sum(dims, dtype=total)),
                ("min", dims, view.amin(dims)),
                ("max", dims, view.amax(dims)),
                ("argmin", dims[:1], view.argmin(dims[0])),
                ("argmax", dims[:1], view.argmax(dims[0])),
            ]:
                result = kstudy_torch.reduce(op, view, along)
                torch.testing.assert_close(result, expected, rtol=0, atol=0)
    print(f"{copies} copies and {5 * reductions} reductions equal PyTorch's.")


if __name__ == "__main__":
    main()
