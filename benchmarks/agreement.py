"""Holds the emulator against an NVIDIA GPU of sm_80 or later.

`record` runs generated kernels, the built-in variants and the gallery's correct kernels on one back
end, and saves their outputs. `compare` prints, as Markdown, where two such files differ. It exits
with 1 if that is anywhere but in the families that are allowed to.
"""

import argparse
import re
import shlex
import subprocess
import sys
import tempfile
import zlib
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import generated_kernels
import numpy as np
from numpy.typing import NDArray
from results import print_table

ROOT = Path(__file__).resolve().parent.parent
# The last bits of these depend on a library, on the compiler's choices or on the order of threads.
MAY_DIFFER = {"math functions", "approximate PTX", "fused expressions", "float sums"}
KERNELS_PER_PROGRAM = 64

Array = NDArray[Any]
Outputs = dict[str, Array]  # by "family: name"


def execute(command: list[str], given: bytes = b"") -> bytes:
    try:
        done = subprocess.run(command, input=given, capture_output=True)
    except OSError as error:
        sys.exit(f"cannot run {command[0]}: {error.strerror}")
    if done.returncode != 0:
        sys.exit(f"{shlex.join(command)} failed:\n{done.stderr.decode(errors='replace')}")
    return done.stdout


def inputs_of(kernel: generated_kernels.Kernel, seed: int) -> list[Array]:
    generator = np.random.default_rng([seed, zlib.crc32(kernel.name.encode())])
    kinds = [*kernel.types.split()[1:], "u32", "u32"][:3]
    return [generated_kernels.inputs(kind, generator) for kind in kinds]


def run_generated(batch: list[generated_kernels.Kernel], compiler: list[str], seed: int) -> Outputs:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "kernels.cu").write_text(generated_kernels.program(batch))
        execute([*compiler, "-std=c++17", f"{folder}/kernels.cu", "-o", f"{folder}/kernels"])
        given = np.array([inputs_of(kernel, seed) for kernel in batch]).tobytes()
        words = np.frombuffer(execute([f"{folder}/kernels"], given), np.uint64)
    return {
        f"{kernel.family}: {kernel.name}": generated_kernels.numbers(row, kernel.types.split()[0])
        for kernel, row in zip(batch, words.reshape(len(batch), -1), strict=True)
    }


def study_runs() -> Iterator[tuple[str, str]]:
    """Names, and the arguments of `kstudy run`."""
    for family, case in [
        ("variants", "transpose --shape 131x257 --dtype f32"),
        ("variants", "transpose --shape 256x192 --dtype u8"),
        ("variants", "reduction --shape 300007 --dtype i32 --op sum"),
        ("variants", "reduction --shape 300007 --dtype f16 --op max"),
        ("float sums", "reduction --shape 300007 --dtype f32 --op sum"),
    ]:
        for path in sorted((ROOT / "variants" / case.split()[0]).glob("*.hip")):
            if path.stem != "vendor":
                yield f"{family}: {path.stem}, {case}", f"{case} --variant {path.stem}"
    for path in sorted((ROOT / "tests/faulty/correct").glob("*.hip")):
        fields = dict(re.findall(r"^// (case|wave|gpu): (.*)$", path.read_text(), re.MULTILINE))
        if fields["gpu"] == "passes" and fields.get("wave", "32") == "32":
            selection = shlex.join(["--with", str(path), "--variant", path.stem])
            inexact = fields["case"].startswith("reduction") and "--values" not in fields["case"]
            family = "float sums" if inexact else "gallery"
            yield f"{family}: {path.stem}", f"{fields['case']} {selection}"


def run_study(name: str, command: list[str]) -> Outputs:
    with tempfile.TemporaryDirectory() as folder:
        execute([*command, "--no-timing", "--output", f"{folder}/out.npy"])
        return {name: np.load(f"{folder}/out.npy").reshape(-1, 1)}


def record(options: argparse.Namespace) -> int:
    kstudy, seed = str(options.kstudy.absolute()), options.seed
    compiler = [kstudy, "cc"] if options.backend == "cpu" else ["nvcc", "-arch=native"]
    run = [kstudy, "run", "--backend", options.backend, "--seed", str(seed)]
    kernels = generated_kernels.kernels(seed)
    with ThreadPoolExecutor(options.jobs) as pool:
        jobs = [
            pool.submit(run_generated, kernels[i : i + KERNELS_PER_PROGRAM], compiler, seed)
            for i in range(0, len(kernels), KERNELS_PER_PROGRAM)
        ]
        jobs += [pool.submit(run_study, name, run + shlex.split(a)) for name, a in study_runs()]
    outputs: dict[str, Any] = {"seed": np.array(seed)}
    for job in jobs:
        if error := job.exception():
            print(error, file=sys.stderr)
        else:
            outputs |= job.result()
    np.savez_compressed(options.file, **outputs)
    return any(job.exception() for job in jobs)


def difference(a: Array, b: Array, sources: list[Array]) -> list[str] | None:
    """How many numbers differ, by how much at most, and where. One NaN counts as any other."""
    bits = f"u{a.itemsize}"
    differs = (a.view(bits) != b.view(bits)) & ((a == a) | (b == b))
    if not differs.any():
        return None
    with np.errstate(all="ignore"):
        unit = np.spacing(np.minimum(abs(a), abs(b))) if a.dtype.kind == "f" else 1
        distance = np.nan_to_num(abs(a.astype("f8") - b) / unit, nan=np.inf, posinf=np.inf)
    row, column = divmod(int(np.where(differs, distance, -1).argmax()), a.shape[1])
    given = ", ".join(str(source[row, min(column, source.shape[1] - 1)]) for source in sources)
    return [
        f"{differs.sum()} of {a.size}",
        f"{distance[row, column]:.3g}",
        f"{given or f'element {row}'} gives {a[row, column]!s} and {b[row, column]!s}",
    ]


def compare(options: argparse.Namespace) -> int:
    try:
        first, second = (dict(np.load(path)) for path in options.files)
        seed, other_seed = int(first.pop("seed")), int(second.pop("seed"))
    except (OSError, ValueError, KeyError, TypeError) as error:
        sys.exit(f"both files must come from `record`: {error}")
    if seed != other_seed:
        sys.exit(f"the files have the seeds {seed} and {other_seed}; record both with one")
    sources: dict[str, list[Array]] = {
        f"{kernel.family}: {kernel.name}": [
            generated_kernels.numbers(words, kind)
            for words, kind in zip(inputs_of(kernel, seed), kernel.types.split()[1:], strict=False)
        ]
        for kernel in generated_kernels.kernels(seed)
    }
    agree: dict[str, list[bool]] = defaultdict(list)
    rows = []
    for name in first | second:
        if name in first and name in second:
            found = difference(first[name], second[name], sources.get(name, []))
        else:
            found = ["", "", "in one file only"]
        agree[name.partition(":")[0]].append(found is None)
        if found:
            rows.append([name.replace("|", "\\|"), *found])
    print_table(
        ["Family", "Kernels", "Identical"],
        ([family, str(len(same)), str(sum(same))] for family, same in agree.items()),
    )
    print()
    print_table(["Kernel", "Results that differ", "Most, in last places", "Where"], rows)
    return first.keys() != second.keys() or not all(all(agree[f]) for f in set(agree) - MAY_DIFFER)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(required=True)
    recorder = commands.add_parser("record")
    recorder.add_argument("backend", choices=["cpu", "nvidia"])
    recorder.add_argument("file", type=Path, help="the .npz to write")
    recorder.add_argument("--kstudy", type=Path, default=Path("build/kstudy"), help="the program")
    recorder.add_argument("--seed", type=int, default=1)
    recorder.add_argument("--jobs", type=int, default=2, help="runs at once")
    recorder.set_defaults(command=record)
    comparer = commands.add_parser("compare")
    comparer.add_argument("files", type=Path, nargs=2)
    comparer.set_defaults(command=compare)
    options = parser.parse_args()
    return int(options.command(options))


if __name__ == "__main__":
    sys.exit(main())
