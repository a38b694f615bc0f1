#!/usr/bin/env python3
"""On a host with an NVIDIA GPU, runs the gallery under kstudy and under compute-sanitizer, and
prints their verdicts side by side as a Markdown table.

Exits 1 if kstudy gives a variant another verdict than the one it states.
"""

import argparse
import json
import os
import re
import signal
import subprocess
import sys
import tempfile
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

import gallery
from gallery import Exhibit

TOOLS = ("memcheck", "racecheck", "initcheck", "synccheck")

# The sanitizer slows these past any patience, and none has the sort of fault that it looks for.
TOO_SLOW = {"count_in_an_int", "long_spin", "sum_stalls"}


def run(command: list[str], limit: float) -> str | None:
    """The command's output, or None if it ran out of time."""
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, start_new_session=True
    ) as process:
        try:
            return process.communicate(timeout=limit)[0]
        except subprocess.TimeoutExpired:
            os.killpg(process.pid, signal.SIGKILL)
            return None


class Bench:
    def __init__(self, kstudy: Path, folder: Path, limit: float) -> None:
        self.kstudy = kstudy
        self.folder = folder
        self.limit = limit

    def cache(self, exhibit: Exhibit, backend: str) -> Path:
        return self.folder / f"{exhibit.name}-{backend}"

    def findings(self, exhibit: Exhibit, backend: str) -> set[str] | None:
        if exhibit.verdict(backend) is None:
            return None
        cache = self.cache(exhibit, backend)
        report = cache.with_suffix(".json")
        command = ["env", f"XDG_CACHE_HOME={cache}", str(self.kstudy), "run"]
        command += [*exhibit.arguments(backend), *gallery.selection([exhibit])]
        output = run([*command, "--json", str(report)], limit=120)
        if not report.exists():
            return {f"(no report: {(output or 'out of time').strip().splitlines()[-1]})"}
        results = json.loads(report.read_text())["results"]
        return gallery.kinds(next(r for r in results if r["variant"] == exhibit.name))

    def complaint(self, exhibit: Exhibit, tool: str) -> str:
        """The tool's name if it reports an error, and "" if it reports none."""
        libraries = list(self.cache(exhibit, "nvidia").rglob("*.so"))
        if len(libraries) != 1:
            return f"({tool}: not built)"
        worker = self.kstudy.with_name("kstudy-worker-nvidia")
        command = ["compute-sanitizer", "--tool", tool, str(worker), *exhibit.case]
        command += ["--load", str(libraries[0]), "--variant", exhibit.name, "--once"]
        output = run(command, self.limit)
        (self.folder / f"{exhibit.name}-{tool}.log").write_text(output or "")
        summary = re.search(r"(?:ERROR|RACECHECK) SUMMARY: (\d+)", output or "")
        if summary is None:
            return f"({tool}: no answer)"
        return tool if int(summary[1]) > 0 else ""


def cell(kinds: set[str] | None) -> str:
    return "not run" if kinds is None else ", ".join(sorted(kinds)) or "–"


def compare(bench: Bench, exhibits: list[Exhibit], pool: ThreadPoolExecutor) -> int:
    backends = ("cpu", "nvidia")
    found = {(e, b): pool.submit(bench.findings, e, b) for b in backends[::-1] for e in exhibits}
    complaints: dict[Exhibit, list[Future[str]]] = {}
    for exhibit in exhibits:
        if exhibit.gpu is not None and exhibit.name not in TOO_SLOW:
            found[exhibit, "nvidia"].result()  # it builds the library that the tools load
            complaints[exhibit] = [pool.submit(bench.complaint, exhibit, tool) for tool in TOOLS]

    print("| variant | kstudy, emulator | kstudy, GPU | compute-sanitizer |")
    print("| --- | --- | --- | --- |")
    surprises = []
    for exhibit in exhibits:
        row = [f"`{exhibit.path.parent.name}/{exhibit.name}`"]
        for backend in backends:
            kinds, verdict = found[exhibit, backend].result(), exhibit.verdict(backend)
            row.append(cell(kinds))
            if kinds is not None and verdict is not None and not verdict.allows(kinds):
                surprises.append(f"{exhibit.name} on {backend}: {cell(kinds)}")
        tools = complaints.get(exhibit)
        row.append(cell(None if tools is None else {tool.result() for tool in tools} - {""}))
        print(f"| {' | '.join(row)} |", flush=True)
    for surprise in surprises:
        print(f"not the stated verdict: {surprise}", file=sys.stderr)
    return 1 if surprises else 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kstudy", type=Path, help="the program, such as build/kstudy")
    parser.add_argument("names", nargs="*", help="some of the gallery's variants; default all")
    parser.add_argument("--keep", type=Path, help="a folder for the reports and the tools' logs")
    parser.add_argument("--limit", type=float, default=30, help="seconds for one run of a tool")
    options = parser.parse_args()
    if unknown := set(options.names) - {exhibit.name for exhibit in gallery.EXHIBITS}:
        parser.error(f"the gallery has no variant {min(unknown)}")
    exhibits = [e for e in gallery.EXHIBITS if e.name in options.names or not options.names]

    with tempfile.TemporaryDirectory() as temporary, ThreadPoolExecutor(os.cpu_count()) as pool:
        folder = (options.keep or Path(temporary)).resolve()
        folder.mkdir(parents=True, exist_ok=True)
        return compare(Bench(options.kstudy.resolve(), folder, options.limit), exhibits, pool)


if __name__ == "__main__":
    sys.exit(main())
