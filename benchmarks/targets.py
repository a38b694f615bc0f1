"""Holds `tuned` against its speed targets, from reports of `kstudy run --suite speed --json`.

With --peers it also holds the times from peers.py against theirs.

Prints Markdown: the targets, then every case. Exits with 1 if a "must reach" target is missed.
"""

import argparse
import json
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean

from results import Case, cases_of, print_table, read_report

TIE_US = 0.1
AHEAD = 1.001
N_DIMENSIONAL = ("permute", "axis_reduction")
PEERS = ("PyTorch", "torch.compile", "XLA")
Times = dict[str, dict[str, float]]  # by case, then by library


@dataclass
class Target:
    name: str
    must: float
    aim: float
    measured: float
    in_percent: bool
    where: str = ""

    def verdict(self) -> str:
        if self.measured < self.must:
            return "**missed**"
        return "aim reached" if self.measured >= self.aim else "reached"

    def row(self) -> list[str]:
        must, aim, measured = (
            f"{value:.1%}" if self.in_percent else f"{value:.3f}×"
            for value in (self.must, self.aim, self.measured)
        )
        where = f" ({self.where})" if self.where else ""
        return [self.name, must, aim, measured + where, self.verdict()]


def speed(case: Case, peer: str) -> float:
    is_tie = abs(case.time_us(peer) - case.time_us("tuned")) < TIE_US
    return 1 if is_tie else case.speed_over(peer)


def worst(name: str, cases: Sequence[Case], peer: str, must: float, aim: float) -> Target:
    case = min(cases, key=lambda case: speed(case, peer))
    where = str(case) if len(cases) > 1 else ""
    return Target(name, must, aim, speed(case, peer), peer == "ceiling", where)


def mean(name: str, cases: Sequence[Case], peer: str, must: float, aim: float) -> Target:
    measured = geometric_mean(speed(case, peer) for case in cases)
    return Target(name, must, aim, measured, peer == "ceiling")


def flat_targets(cases: Sequence[Case], pin_gb_per_s: float) -> list[Target]:
    transposes = [case for case in cases if case.study == "transpose"]
    reductions = [case for case in cases if case.study == "reduction"]
    f32 = [case for case in transposes if case.dtype == "f32"]
    odd = [case for case in transposes if case not in f32 and case.shape == (8191, 8193)]
    even = [case for case in transposes if case not in f32 + odd]
    sums = [case for case in reductions if (case.op, case.dtype) == ("sum", "f32")]
    others = [case for case in reductions if case not in sums]
    largest = [case for case in sums if case.shape == (2**30,)]
    if not all((f32, odd, even, others, largest)):
        sys.exit("the report lacks cases; make it with `kstudy run --suite speed`")

    table = [
        worst("transpose f32, worst shape, of the copy", f32, "ceiling", 0.93, 0.98),
        worst("transpose f32, worst shape, over the vendor", f32, "vendor", 0.99, AHEAD),
        mean("transpose f32, geometric mean, of the copy", f32, "ceiling", 0.96, 0.99),
        worst("transpose u8, f16, f64, worst, of the copy", even, "ceiling", 0.93, 0.98),
        worst("the same at 8191×8193", odd, "ceiling", 0.85, 0.98),
        worst("sum f32, worst size, over the vendor", sums, "vendor", 0.99, AHEAD),
        mean("sum f32, geometric mean, over the vendor", sums, "vendor", 1.09, 1.25),
        worst("other types and max, worst, over the vendor", others, "vendor", 0.99, 1.10),
    ]
    if pin_gb_per_s:
        share = 4 * 2**30 / largest[0].time_us("tuned") / 1e3 / pin_gb_per_s
        table.insert(-1, Target("sum f32 at 2^30, of pin bandwidth", 0.955, 0.97, share, True))
    return table


def targets(cases: Sequence[Case], pin_gb_per_s: float) -> list[Target]:
    only_n_dimensional = bool(cases) and all(case.study in N_DIMENSIONAL for case in cases)
    table = [] if only_n_dimensional else flat_targets(cases, pin_gb_per_s)
    for study in N_DIMENSIONAL:
        if own := [case for case in cases if case.study == study]:
            table.append(worst(f"{study}, worst, of the ceiling", own, "ceiling", 0.88, 0.97))
            table.append(
                mean(f"{study}, geometric mean, of the ceiling", own, "ceiling", 0.95, 0.99)
            )
    return table


def over_best_peer(times: dict[str, float]) -> float:
    return min(times[peer] for peer in PEERS) / times["kstudy"]


def peer_targets(study: str, times: Times) -> list[Target]:
    speeds = {name: over_best_peer(row) for name, row in times.items()}
    slowest = min(speeds, key=speeds.__getitem__)
    average = geometric_mean(speeds.values())
    return [
        Target(f"{study}, worst, over the best peer", 0.97, AHEAD, speeds[slowest], False, slowest),
        Target(f"{study}, geometric mean, over the best peers", 1.10, 1.17, average, False),
    ]


def case_row(case: Case) -> list[str]:
    has_vendor = case.is_timed("vendor")
    return [
        str(case),
        f"{case.time_us('tuned'):.1f}",
        f"{case.results['tuned']['timing']['gb_per_s']:.0f}",
        f"{case.speed_over('ceiling'):.1%}",
        f"{case.time_us('vendor'):.1f}" if has_vendor else "",
        f"{case.speed_over('vendor'):.2f}×" if has_vendor else "",
    ]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reports", type=Path, nargs="+", help="of different studies")
    parser.add_argument("--peers", type=Path, help="the output of peers.py")
    options = parser.parse_args()
    reports = [read_report(path) for path in options.reports]
    cases = [case for report in reports for case in cases_of(report)]
    peers: dict[str, Times] = (
        json.loads(options.peers.read_bytes())["median_us"] if options.peers else {}
    )
    table = targets(cases, reports[0]["environment"].get("pin_gb_per_s") or 0)
    table += [target for study, times in peers.items() for target in peer_targets(study, times)]

    print_table(["target", "must reach", "aim", "measured", ""], [row.row() for row in table])
    for study in ("transpose", "reduction", *N_DIMENSIONAL):
        if rows := [case_row(case) for case in cases if case.study == study]:
            header = [study, "tuned, µs", "GB/s", "of the ceiling", "vendor, µs", "over the vendor"]
            width = len(header) if any(row[-1] for row in rows) else -2
            print()
            print_table(header[:width], [row[:width] for row in rows])
    for study, times in peers.items():
        print()
        print_table(
            [f"{study}, µs", "kstudy", *PEERS, "over the best"],
            [
                [
                    name,
                    *(f"{row[who]:.1f}" for who in ("kstudy", *PEERS)),
                    f"{over_best_peer(row):.2f}×",
                ]
                for name, row in times.items()
            ],
        )
    return int(any(target.measured < target.must for target in table))


if __name__ == "__main__":
    sys.exit(main())
