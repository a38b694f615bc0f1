"""Reads the gallery: small variants, each of which states the verdict that it must get.

A variant's opening comment has these lines:

    // case: transpose --shape 33x32       the arguments of `kstudy run`
    // wave: 64                            optional, for the emulator; otherwise 32
    // emulator: race; maybe wrong_result  the finding kinds, or "passes", or "not run"
    // gpu: passes; maybe wrong_result     the same for a GPU with 32 lanes
    // amd: passes                         optional, where AMD's limits give another verdict

Kinds after "maybe" depend on the order of the threads, or on what memory happened to hold.
A marker under a statement says that the emulator must blame it, and which threads can be guilty:

    // ^ out_of_bounds block.y=1 thread.y=1..31

After "^ maybe" it need not be blamed, because the first fault can hide it.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

FOLDER = Path(__file__).resolve().parent


@dataclass(frozen=True)
class Verdict:
    required: frozenset[str]
    possible: frozenset[str]

    def allows(self, kinds: Iterable[str]) -> bool:
        return self.required <= set(kinds) <= self.required | self.possible


@dataclass(frozen=True)
class Marker:
    kind: str
    line: int
    required: bool
    ranges: tuple[tuple[str, int, range], ...]  # "block" or "thread", axis, guilty values

    def matches(self, kind: str, site: dict[str, Any]) -> bool:
        return (kind, site["line"]) == (self.kind, self.line) and all(
            site[level][axis] in guilty for level, axis, guilty in self.ranges
        )


@dataclass(frozen=True)
class Exhibit:
    path: Path
    description: str
    case: tuple[str, ...]
    wave: str
    emulator: Verdict | None
    gpu: Verdict | None
    amd: Verdict | None
    markers: tuple[Marker, ...]

    @property
    def name(self) -> str:
        return self.path.stem

    def verdict(self, backend: str) -> Verdict | None:
        return {"cpu": self.emulator, "nvidia": self.gpu, "amd": self.amd}[backend]

    def arguments(self, backend: str) -> tuple[str, ...]:
        return (*self.case, "--backend", backend, *(["--wave", self.wave] * (backend == "cpu")))


def read_verdict(text: str) -> Verdict | None:
    if text == "not run":
        return None
    required, _, possible = text.partition("; maybe ")
    return Verdict(frozenset(required.split()) - {"passes"}, frozenset(possible.split()))


def read_markers(source: str) -> tuple[Marker, ...]:
    markers = []
    statement = 0
    for number, line in enumerate(source.splitlines(), 1):
        marker = re.fullmatch(r" *// \^ (maybe )?(\w+)(.*)", line)
        if marker is None:
            statement = number
            continue
        ranges = tuple(
            (level, "xyz".index(axis), range(int(low), int(high or low) + 1))
            for level, axis, low, high in re.findall(r"(\w+)\.(\w)=(\d+)(?:\.\.(\d+))?", marker[3])
        )
        markers.append(Marker(marker[2], statement, marker[1] is None, ranges))
    return tuple(markers)


def read_exhibit(path: Path) -> Exhibit:
    source = path.read_text()
    fields = dict(re.findall(r"^// (case|wave|emulator|gpu|amd): (.*)$", source, re.MULTILINE))
    return Exhibit(
        path=path,
        description=source.partition("KSTUDY_VARIANT")[2].split('"')[1],
        case=tuple(fields["case"].split()),
        wave=fields.get("wave", "32"),
        emulator=read_verdict(fields["emulator"]),
        gpu=read_verdict(fields["gpu"]),
        amd=read_verdict(fields.get("amd", fields["gpu"])),
        markers=read_markers(source),
    )


EXHIBITS = [read_exhibit(path) for path in sorted(FOLDER.glob("*/*.hip"))]


def batches(backend: str) -> dict[tuple[str, ...], list[Exhibit]]:
    """The exhibits that run on `backend`, grouped so that one `kstudy run` serves each group."""
    groups: dict[tuple[str, ...], list[Exhibit]] = {}
    for exhibit in EXHIBITS:
        if exhibit.verdict(backend) is not None:
            groups.setdefault(exhibit.arguments(backend), []).append(exhibit)
    return groups


def selection(exhibits: Iterable[Exhibit]) -> list[str]:
    """The arguments that load these exhibits and run nothing else."""
    return [word for e in exhibits for word in ("--with", str(e.path), "--variant", e.name)]


def kinds(result: dict[str, Any]) -> set[str]:
    return {finding["kind"] for finding in result["findings"]}
