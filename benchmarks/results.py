"""Runs kstudy, and reads its reports as the benchmarks need them: one row for each case."""

import json
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from typing import Any

Json = dict[str, Any]


@dataclass
class Case:
    study: str
    shape: tuple[int, ...]
    dtype: str
    op: str
    offset: int
    axes: tuple[int, ...] = ()
    # Results that passed, under "tuned", "vendor" and "ceiling".
    results: dict[str, Json] = field(default_factory=dict)

    def __str__(self) -> str:
        count = self.shape[0]
        if len(self.shape) == 1 and count.bit_count() == 1:
            shape = f"2^{count.bit_length() - 1}"
        elif len(self.shape) > 8 and len(set(self.shape)) == 1:
            shape = f"{len(self.shape)} sides of {count}"
        else:
            shape = "×".join(map(str, self.shape))
        offset = f"offset {self.offset}" if self.offset else ""
        axes = "axes " + ",".join(map(str, self.axes)) if self.axes else ""
        return " ".join(word for word in (self.op, self.dtype, shape, axes, offset) if word)

    def is_timed(self, who: str) -> bool:
        return "timing" in self.results.get(who, {})

    def time_us(self, who: str) -> float:
        if not self.is_timed(who):
            sys.exit(f"{self.study} {self} has no time for {who}; it must pass on a GPU")
        return float(self.results[who]["timing"]["median_us"])

    def speed_over(self, who: str) -> float:
        """The speed of `tuned` as a multiple of `who`'s."""
        return self.time_us(who) / self.time_us("tuned")


def cases_of(report: Json) -> list[Case]:
    cases: dict[tuple[str, str], Case] = {}
    for result in report["results"]:
        study, about = result["study"], result["case"]
        axes = about.get("params", {}).get("axes", "")
        case = cases.setdefault(
            (study, about["id"]),
            Case(
                study,
                tuple(about["shape"]),
                about["dtype"],
                about.get("op", ""),
                about["offset"],
                tuple(int(axis) for axis in axes.split(",") if axis),
            ),
        )
        who = result["variant"] if result["role"] == "variant" else result["role"]
        if result["status"] == "passed":
            case.results[who] = result
    return list(cases.values())


def read_report(path: Path) -> Json:
    try:
        report = json.loads(path.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError) as error:
        sys.exit(f"cannot read {path}: {error}")
    if not isinstance(report, dict) or "results" not in report:
        sys.exit(f"{path} is not a report; make one with `kstudy run --json`")
    return report


def repeated(flag: str, values: Iterable[object]) -> list[str]:
    return [word for value in values for word in (flag, str(value))]


def run(kstudy: Path, arguments: Sequence[str]) -> Json:
    """The report of `kstudy run ARGUMENTS`. Exits if that fails, as it does for a wrong result."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "report.json"
        command = [str(kstudy.absolute()), "run", *arguments, "--json", str(path)]
        try:
            done = subprocess.run(command, capture_output=True, text=True)
        except OSError as error:
            sys.exit(f"cannot run {kstudy}: {error.strerror}; name the program with --kstudy")
        if done.returncode != 0:
            sys.exit(done.stdout + done.stderr)
        return read_report(path)


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """As Markdown."""
    for row in chain([header, ["---"] * len(header)], rows):
        print("| " + " | ".join(row) + " |", flush=True)
