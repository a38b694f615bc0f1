"""Times kstudy's library beside PyTorch, torch.compile and XLA, on one GPU and by one method.

The cases are the permutes and per-axis reductions in a report of `kstudy run --suite speed`, and
the library is called through examples/pytorch. A time is the sum of a call's kernels, as the
profiler sees them, so nobody pays for launches or for Python. The cache is made cold by reading a
buffer five times its size, samples are interleaved, and the median counts.

Writes the times as JSON, which targets.py reads.
"""

import argparse
import importlib
import json
import multiprocessing
import os
import sys
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor, as_completed
from contextlib import suppress
from importlib.metadata import version
from operator import attrgetter
from pathlib import Path
from statistics import median
from threading import BrokenBarrierError
from typing import Any

from results import Case, Json, cases_of, read_report

os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"
os.environ["JAX_ENABLE_X64"] = "true"
os.environ["TORCHINDUCTOR_COMPILE_THREADS"] = "1"
sys.path.append(str(Path(__file__).resolve().parents[1] / "examples/pytorch"))

import torch

DTYPES = {
    "u8": torch.uint8,
    "f16": torch.float16,
    "bf16": torch.bfloat16,
    "f32": torch.float32,
    "f64": torch.float64,
    "c64": torch.complex64,
}
PATIENCE_S = 15
Work = Callable[[], Any]
Operation = Callable[[Any], Any]


def contestants(case: Case) -> dict[str, Work]:
    import jax
    import jax.numpy as jnp

    x = torch.randint(-100, 100, case.shape, dtype=torch.int8, device="cuda").to(DTYPES[case.dtype])
    axes = case.axes
    operations: dict[str, tuple[Operation, Operation]] = {
        "": (lambda x: x.permute(axes).contiguous(), lambda x: x.transpose(axes)),
        "sum": (lambda x: x.sum(axes, dtype=torch.float32), lambda x: x.sum(axes, jnp.float32)),
        "max": (lambda x: x.amax(axes), lambda x: x.max(axes)),
        "argmax": (lambda x: x.argmax(axes[0]), lambda x: x.argmax(axes[0])),
    }
    in_torch, in_jax = operations[case.op]
    compiled = torch.compile(in_torch, dynamic=False, options={"max_autotune_pointwise": True})
    jitted = jax.jit(in_jax)
    torch.cuda.synchronize()
    same_x = jnp.from_dlpack(x)

    def in_kstudy() -> Any:
        ops = importlib.import_module("kstudy_torch")
        return ops.reduce(case.op, x, axes) if case.op else ops.contiguous(x.permute(axes))

    return {
        "kstudy": in_kstudy,
        "PyTorch": lambda: in_torch(x),
        "torch.compile": lambda: compiled(x),
        "XLA": lambda: jitted(same_x).block_until_ready(),
    }


def prepare(case: Case) -> dict[str, Work]:
    works = contestants(case)
    for name in ("torch.compile", "XLA"):
        works[name]()
        print(f"{name} has compiled {case}", file=sys.stderr)
    return works


def mark() -> None:
    torch.cuda.synchronize()
    torch.cuda._sleep(1)  # its kernel, which has "spin" in its name, parts the samples
    torch.cuda.synchronize()


def times_between_marks(profile: Any) -> list[float]:
    on_device = [e for e in profile.events() if e.device_type == torch.autograd.DeviceType.CUDA]
    spans = [0.0]
    for event in sorted(on_device, key=attrgetter("time_range.start")):
        if "spin" in event.name:
            spans.append(0)
        else:
            spans[-1] += event.time_range.elapsed_us()
    return spans[1::2]


def time_cases(cases: list[Case], samples: int, all_ready: Any, gpu: Any) -> list[Json]:
    """Compiling takes most of the time, so processes do that side by side and then take turns."""
    cache_bytes = torch.cuda.get_device_properties(0).L2_cache_size
    profile = torch.profiler.profile(
        activities=[torch.profiler.ProfilerActivity.CUDA], acc_events=True
    )
    try:
        prepared = [prepare(case) for case in cases]
        for works in prepared:
            # Sums of small whole numbers round a little, and only where they pass 2^24.
            torch.testing.assert_close(works["kstudy"](), works["PyTorch"](), rtol=1e-5, atol=0)
        flush = torch.rand(5 * cache_bytes // 4, device="cuda")
        profile.start()
        flush.sum().item()
    finally:
        with suppress(BrokenBarrierError):  # one slow compile must not hold up all the others
            all_ready.wait(PATIENCE_S)

    order = [(i, name) for i, works in enumerate(prepared) for name in list(works) * samples]
    with gpu:
        for i, name in order:
            flush.sum()
            mark()
            prepared[i][name]()
            mark()
    profile.stop()

    times = defaultdict(list)
    for key, time in zip(order, times_between_marks(profile), strict=True):
        times[key].append(time)
    return [
        {name: round(median(times[i, name]), 1) for name in works}
        for i, works in enumerate(prepared)
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("report", type=Path)
    parser.add_argument("output", type=Path)
    parser.add_argument("--samples", type=int, default=9)
    options = parser.parse_args()
    cases = [case for case in cases_of(read_report(options.report)) if case.axes]
    if not cases:
        sys.exit(f"{options.report} has no case of permute or axis_reduction")
    if not torch.cuda.is_available():
        sys.exit("PyTorch sees no GPU")

    count = min(len(cases), max((os.cpu_count() or 1) - 1, 1))
    context = multiprocessing.get_context("spawn")
    manager: Any = context.Manager()
    with manager, ProcessPoolExecutor(count, context) as pool:
        shared = options.samples, manager.Barrier(count), manager.Lock()
        shares = [pool.submit(time_cases, cases[i::count], *shared) for i in range(count)]
        importlib.import_module("kstudy_torch")  # builds it meanwhile
        about = {
            "device": torch.cuda.get_device_name(),
            "torch": version("torch"),
            "jax": version("jax"),
        }
        for _ in as_completed(shares):  # the file always has all that is done
            times: Json = defaultdict(dict)
            for i, case in enumerate(cases):
                share = shares[i % count]
                if share.done() and not share.exception():
                    times[case.study][str(case)] = share.result()[i // count]
            text = json.dumps(about | {"median_us": times}, indent=1, ensure_ascii=False)
            options.output.write_text(text + "\n", encoding="utf-8")
        for share in shares:
            share.result()  # raises what it raised


if __name__ == "__main__":
    main()
