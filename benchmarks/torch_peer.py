"""Times PyTorch's `.t().contiguous()`, `sum` and `max` on the cases of the speed suite.

The method is kstudy's: device events, queued behind a short wait so that the host's launch cost
stays out; a cache made cold by reading a buffer five times its size; interleaved samples; medians.
Prints Markdown.
"""

import argparse
import sys
from collections.abc import Callable, Sequence
from statistics import median

import torch
from results import Case, print_table

DTYPES = {
    "u8": torch.uint8,
    "i32": torch.int32,
    "f16": torch.float16,
    "f32": torch.float32,
    "f64": torch.float64,
}
F32_SHAPES = [
    *((side, side) for side in (1024, 4096, 8192, 16384)),
    *((8191, 8193), (10000, 5000), (50257, 768), (2097152, 32)),
    *((32, 2097152), (16777216, 3), (3, 16777216), (8388608, 8)),
]
OTHER_SHAPES = [(8192, 8192), (8191, 8193), (16777216, 3)]
TRANSPOSES = [("f32", shape) for shape in F32_SHAPES] + [
    (dtype, shape) for dtype in ("u8", "f16", "f64") for shape in OTHER_SHAPES
]
REDUCTIONS = [("sum", "f32", power) for power in (10, 16, 20, 22, 24, 26, 28, 30)] + [
    (op, dtype, power)
    for power in (20, 28)
    for op, dtype in (("sum", "i32"), ("sum", "f16"), ("sum", "f64"), ("max", "f32"))
]
WAIT_CYCLES = 1_000_000  # about 0.5 ms, far more than PyTorch needs to enqueue one operation


class Timer:
    def __init__(self, samples: int) -> None:
        self.samples = samples
        cache_bytes = torch.cuda.get_device_properties(0).L2_cache_size
        self.flush = torch.rand(5 * cache_bytes // 4, device="cuda")

    def once_us(self, work: Callable[[], object]) -> float:
        start, stop = (torch.cuda.Event(enable_timing=True) for _ in range(2))
        work()  # brings its code into the instruction caches
        self.flush.sum()
        torch.cuda._sleep(WAIT_CYCLES)
        start.record()
        work()
        stop.record()
        stop.synchronize()
        return 1e3 * float(start.elapsed_time(stop))

    def medians_us(self, *contestants: Callable[[], object]) -> list[float]:
        rounds = [[self.once_us(work) for work in contestants] for _ in range(self.samples)]
        return [median(samples) for samples in zip(*rounds, strict=True)]


def random_tensor(dtype: str, shape: Sequence[int]) -> torch.Tensor:
    tensor = torch.empty(shape, dtype=DTYPES[dtype], device="cuda")
    return tensor.uniform_(-1, 1) if tensor.is_floating_point() else tensor.random_()


def transpose_row(timer: Timer, dtype: str, shape: tuple[int, int]) -> list[str]:
    matrix = random_tensor(dtype, shape)
    copy = torch.empty_like(matrix)
    time, copy_time = timer.medians_us(lambda: matrix.t().contiguous(), lambda: copy.copy_(matrix))
    name = str(Case("transpose", shape, dtype, "", 0))
    return [name, f"{time:.1f}", f"{2 * matrix.nbytes / time / 1e3:.0f}", f"{copy_time / time:.1%}"]


def reduction_row(timer: Timer, op: str, dtype: str, power: int) -> list[str]:
    values = random_tensor(dtype, [2**power])
    (time,) = timer.medians_us(values.sum if op == "sum" else values.max)
    name = str(Case("reduction", (2**power,), dtype, op, 0))
    return [name, f"{time:.1f}", f"{values.nbytes / time / 1e3:.0f}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--samples", type=int, default=25)
    samples = parser.parse_args().samples
    if not torch.cuda.is_available():
        sys.exit("PyTorch sees no GPU")

    timer = Timer(samples)
    print(f"PyTorch {torch.__version__} on {torch.cuda.get_device_name()}\n")
    print_table(
        ["transpose", "PyTorch, µs", "GB/s", "of the copy"],
        [transpose_row(timer, *case) for case in TRANSPOSES],
    )
    print()
    print_table(
        ["reduction", "PyTorch, µs", "GB/s"], [reduction_row(timer, *case) for case in REDUCTIONS]
    )


if __name__ == "__main__":
    main()
