#!/usr/bin/env python3
"""Mutates the built-in variants and runs the mutants on the emulator.

Exits 1 if a mutant survives and survivors.py gives no reason for it.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from mutants import GRID_LIMIT, VARIANTS, Mutant, write_mutants
from survivors import SURVIVORS

# Most mutants fail on these, which spares them the whole `check` suite.
SMALL_CASES = {
    "transpose": ["--shape", "67x37"],
    "permute": ["--shape", "37x5x41", "--shape", "131x7x45", "--offset", "1"],
    "streams": ["--shape", "67x37"],
    "axis_reduction": ["--shape", "67x5x131", "--param", "axes=0,2", "--values", "exact"],
    "reduction": ["--shape", "4095", "--shape", "257", "--values", "exact"],
}
# In bytes.hpp the last row of the first ends a full tile, and the second has a last tile of
# two columns.
BYTE_ENDS = ["--shape", "448x162", "--shape", "160x15130", "--dtype", "u8"]
# Only the plan for a full-sized device has a short last run here, and --shape counts on one.
SHORT_RUN = ["--shape", "33x129x33", "--dtype", "f16", "--offset", "1"]


@dataclass(frozen=True)
class Round:
    outcome: str
    arguments: list[str]
    environment: dict[str, str] = field(default_factory=dict)


def rounds(variant: str, quick: bool) -> list[Round]:
    small = SMALL_CASES.get(variant.split("/")[0], ["--shape", "1000"])
    shifted = Round("caught with a shifted input", [*BYTE_ENDS, "--offset", "3", "--stagger", "29"])
    is_tuned_sum = variant == "reduction/tuned"
    return [
        Round("caught", small),
        *([Round("caught", SHORT_RUN)] if variant == "permute/tuned" else []),
        *([] if quick else [Round("caught", ["--suite", "check", "--wave", "32"])]),
        *([shifted] if variant == "transpose/tuned" else []),
        # Its kernel that needs fences runs only on AMD.
        *([Round("caught", ["--shape", "100003", "--wave", "64"])] if is_tuned_sum else []),
        # Some code matters only past 65,535 blocks, which is too many to emulate for each mutant.
        Round("caught with a grid of one block", small, {GRID_LIMIT: "1"}),
    ]


def failing(kstudy: Path, source: Path, mutants: list[Mutant], trial: Round) -> set[str]:
    report = source.with_suffix(".json")
    command = [str(kstudy), "run", mutants[0].variant.split("/")[0], "--backend", "cpu"]
    command += ["--with", str(source), "--json", str(report), *trial.arguments]
    command += [word for mutant in mutants for word in ("--variant", mutant.name)]
    environment = os.environ | trial.environment
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    if done.returncode not in (0, 1):
        raise RuntimeError(f"the mutants of {mutants[0].variant} did not run:\n{done.stderr}")
    results = json.loads(report.read_text())["results"]
    return {result["variant"] for result in results if result["status"] == "failed"}


def listed_outcome(mutant: Mutant) -> str:
    for entry in SURVIVORS:
        if re.match(entry.files, mutant.file) and any(code in mutant.code for code in entry.code):
            return "harmless"
    return "unexplained"


def outcomes(kstudy: Path, variant: str, folder: Path, quick: bool) -> dict[Mutant, str]:
    source = folder / f"{variant.replace('/', '_')}.hip"
    control, *alive = write_mutants(variant, source, f32_only=quick)
    found: dict[Mutant, str] = {}
    for trial in rounds(variant, quick):
        if not alive:
            break
        failed = failing(kstudy, source, [control, *alive], trial)
        if control.name in failed:
            raise RuntimeError(f"{variant} fails unchanged, so its mutants prove nothing")
        found |= {mutant: trial.outcome for mutant in alive if mutant.name in failed}
        alive = [mutant for mutant in alive if mutant not in found]
    return found | {mutant: listed_outcome(mutant) for mutant in alive}


def main() -> int:
    paths = sorted(VARIANTS.glob("*/*.hip"))
    every = [f"{path.parent.name}/{path.stem}" for path in paths if path.stem != "vendor"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kstudy", type=Path, help="the program, such as build/kstudy")
    parser.add_argument("variants", nargs="*", default=every, help="such as transpose/unroll")
    options = parser.parse_args()
    if unknown := set(options.variants) - set(every):
        parser.error(f"no variant {min(unknown)}; there are {', '.join(every)}")

    total: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as folder:
        for variant in options.variants:
            found = outcomes(options.kstudy, variant, Path(folder), quick=False)
            total.update(found.values())
            print(f"{variant}: {dict(Counter(found.values()))}", flush=True)
            for mutant, outcome in found.items():
                if outcome != "caught":
                    print(f"  {outcome}: {mutant}", flush=True)
    print(f"{total.total()} mutants: {dict(total)}")
    return 1 if total["unexplained"] else 0


if __name__ == "__main__":
    sys.exit(main())
