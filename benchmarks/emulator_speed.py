#!/usr/bin/env python3
"""Times the emulator, beside the build of another commit if one is given."""

import argparse
import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

RUNS = 9
LAUNCHES = [
    ("transpose", "static_shared", "1024x1024"),
    ("transpose", "static_shared", "3232x3232"),
    ("reduction", "shuffle", "838861"),
    ("reduction", "shuffle", "8388608"),
]


def measure(*command: str | Path) -> tuple[float, float]:
    """Seconds and peak MiB."""
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        raise SystemExit(f"{command[0]} failed")
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def launch(study: str, variant: str, shape: str) -> Callable[[Path], tuple[float, float]]:
    flags = ["--variant", variant, "--shape", shape, "--once"]
    return lambda build: measure(build / "kstudy-worker-cpu", study, *flags)


def edit_to_verdict(build: Path) -> tuple[float, float]:
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(
            [build / "kstudy", "new", "transpose", "mine"],
            cwd=folder,
            check=True,
            stdout=subprocess.DEVNULL,
        )
        source = Path(folder) / "mine.hip"
        return measure(
            build / "kstudy", "run", "--backend", "cpu", "--with", source, "--variant", "mine"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "builds",
        type=Path,
        nargs="+",
        help="build folders; the first is measured against the others",
    )
    builds = [build.resolve() for build in parser.parse_args().builds]
    tasks = {" ".join(words): launch(*words) for words in LAUNCHES}
    tasks["from an edit to a verdict"] = edit_to_verdict
    for name, task in tasks.items():
        # In turns, so that a busy moment hits every build alike.
        rounds = [[task(build) for build in builds] for _ in range(RUNS)]
        seconds = [statistics.median(s for s, _ in column) for column in zip(*rounds, strict=True)]
        ratios = "".join(
            f", {other / seconds[0]:.1f}x as fast as {other:.2f} s" for other in seconds[1:]
        )
        print(f"{name}: {seconds[0]:.2f} s and {rounds[0][0][1]:.0f} MiB{ratios}", flush=True)


if __name__ == "__main__":
    main()
