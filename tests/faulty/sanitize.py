#!/usr/bin/env python3
"""On a host with an NVIDIA GPU, runs the gallery under kstudy and under compute-sanitizer, and
prints their verdicts side by side as a Markdown table.

Exits 1 if kstudy gives a variant another verdict than the one it states.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import gallery
from gallery import Exhibit

# Each tool, and what a source must hold for the tool to have anything to watch.
TOOLS = {"memcheck": "", "initcheck": "", "racecheck": "__shared__", "synccheck": "__sync|__shfl"}

# Too slow under the sanitizer, or fatal to the process that it watches.
NOT_SANITIZED = {"count_in_an_int", "long_spin", "sum_stalls", "host_crash"}

Findings = dict[Exhibit, set[str]]


def sizes(case: tuple[str, ...]) -> list[str]:
    """The numbers that bare_launch takes. The gallery's elements have four bytes."""
    flags = dict(zip(case[1::2], case[2::2], strict=True))
    rows, cols, *_ = *map(int, flags["--shape"].split("x")), 1
    in_bytes = 4 * rows * cols
    out_bytes = in_bytes if case[0] == "transpose" else 8 if flags.get("--dtype") == "i32" else 4
    return [str(n) for n in (in_bytes, out_bytes, 4 * int(flags.get("--offset", 0)), rows, cols)]


@dataclass(frozen=True)
class Bench:
    kstudy: Path
    folder: Path

    def run(self, log: str, *command: str | Path, cache: str = "") -> str:
        environment = os.environ | {"XDG_CACHE_HOME": str(self.folder / cache)}
        path = self.folder / f"{log}.log"
        with path.open("w") as file:
            subprocess.run(["timeout", "90", *command], stdout=file, stderr=file, env=environment)
        return path.read_text(errors="replace")

    def build_bare_launch(self) -> None:
        include = gallery.FOLDER.parents[1] / "include"
        command = ["nvcc", "-std=c++20", "-cudart=shared", "-Xlinker=--export-dynamic"]
        command += [f"-I{include}", f"-I{include}/kstudy/backends/nvidia"]
        command += [str(gallery.FOLDER / "bare_launch.cpp"), "-o", str(self.folder / "bare_launch")]
        subprocess.run(command, check=True)

    def verdicts(self, backend: str, batch: list[Exhibit]) -> Findings:
        name = f"{batch[0].name}-{backend}"
        report = self.folder / f"{name}.json"
        arguments = [*batch[0].arguments(backend), *gallery.selection(batch)]
        output = self.run(name, self.kstudy, "run", *arguments, "--json", report, cache=backend)
        if not report.exists():
            print(f"{name} wrote no report:\n{output}", file=sys.stderr)
        results = json.loads(report.read_text())["results"] if report.exists() else []
        kinds = {result["variant"]: gallery.kinds(result) for result in results}
        return {exhibit: kinds.get(exhibit.name, {"(no result)"}) for exhibit in batch}

    def complaints(self, tool: str, batch: list[Exhibit]) -> Findings:
        """A process is slow to start, so a batch is split only if the tool objects to it."""
        libraries = [so for e in batch for so in self.folder.glob(f"nvidia/**/{e.path.name}.so")]
        command = ["compute-sanitizer", "--tool", tool, str(self.folder / "bare_launch")]
        log = f"{batch[0].name}-{tool}-{len(batch)}"
        output = self.run(log, *command, *sizes(batch[0].case), *libraries)
        errors = re.search(r"(?:ERROR|RACECHECK) SUMMARY: (\d+)", output)
        finished = "every launch finished" in output and len(libraries) == len(batch)
        if errors and errors[1] == "0" and finished:
            return {exhibit: set() for exhibit in batch}
        if len(batch) > 1:
            halves = batch[: len(batch) // 2], batch[len(batch) // 2 :]
            with ThreadPoolExecutor() as pool:
                first, second = pool.map(lambda half: self.complaints(tool, half), halves)
            return first | second
        if errors and errors[1] != "0":
            return {batch[0]: {tool}}
        return {batch[0]: set() if errors and "stopped: " in output else {f"({tool}: no answer)"}}


def measure(bench: Bench, pool: ThreadPoolExecutor) -> dict[str, Findings]:
    built = pool.submit(bench.build_bare_launch)
    runs = [
        (backend, pool.submit(bench.verdicts, backend, batch))
        for backend in ("nvidia", "cpu")
        for batch in gallery.batches(backend).values()
    ]
    built.result()
    for backend, run in list(runs):
        if backend != "nvidia":
            continue
        for tool, watched in TOOLS.items():
            batch = [e for e in run.result() if e.name not in NOT_SANITIZED]  # now it is built
            if batch := [e for e in batch if re.search(watched, e.path.read_text())]:
                runs.append(("sanitizer", pool.submit(bench.complaints, tool, batch)))

    columns: dict[str, Findings] = defaultdict(dict)
    for column, run in runs:
        for exhibit, found in run.result().items():
            columns[column].setdefault(exhibit, set()).update(found)
    return columns


def cell(found: set[str] | None) -> str:
    return "not run" if found is None else ", ".join(sorted(found)) or "–"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kstudy", type=Path, help="the program, such as build/kstudy")
    parser.add_argument("--keep", type=Path, help="a new folder for the reports and the logs")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary, ThreadPoolExecutor(os.cpu_count()) as pool:
        folder = (options.keep or Path(temporary, "logs")).resolve()
        if folder.exists():
            parser.error(f"{folder} exists; --keep needs a new folder")
        folder.mkdir(parents=True)
        columns = measure(Bench(options.kstudy.resolve(), folder), pool)

    print("| variant | kstudy, emulator | kstudy, GPU | compute-sanitizer |")
    print("| --- | --- | --- | --- |")
    for exhibit in gallery.EXHIBITS:
        cells = [cell(columns[column].get(exhibit)) for column in ("cpu", "nvidia", "sanitizer")]
        print(f"| `{exhibit.path.parent.name}/{exhibit.name}` | {' | '.join(cells)} |")

    status = 0
    for backend in ("cpu", "nvidia"):
        for exhibit, found in columns[backend].items():
            if (verdict := exhibit.verdict(backend)) and not verdict.allows(found):
                print(f"{exhibit.name} on {backend} got {cell(found)}", file=sys.stderr)
                status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
