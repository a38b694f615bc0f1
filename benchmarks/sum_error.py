"""Compares the rounding error of the `tuned` sum with the vendor library's, over many seeds.

Prints Markdown: for each case, the RMS of each one's distance from the host's more precise sum.
Exits with 1 if that of `tuned` is the larger on any case.
"""

import argparse
import math
import sys
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from results import Json, cases_of, print_table, repeated, run

WHO = ("tuned", "vendor")


def rms(errors: list[float]) -> float:
    return math.hypot(*errors) / math.sqrt(len(errors))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kstudy", type=Path, default=Path("build/kstudy"), help="the program")
    parser.add_argument("--seeds", type=int, default=100)
    parser.add_argument("--count", type=int, action="append", help="default: 2^10, 2^16, 2^22")
    parser.add_argument("--jobs", type=int, default=4, help="runs at once")
    options = parser.parse_args()

    arguments = ["reduction", "--op", "sum", "--no-timing", *repeated("--variant", WHO)]
    arguments += repeated("--dtype", ["f16", "f32", "f64"])
    arguments += repeated("--values", ["random", "positive"])
    arguments += repeated("--shape", options.count or [2**10, 2**16, 2**22])

    def run_seed(seed: int) -> Json:
        return run(options.kstudy, [*arguments, "--seed", str(seed)])

    errors: dict[tuple[str, str], dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    with ThreadPoolExecutor(options.jobs) as pool:
        for report in pool.map(run_seed, range(1, options.seeds + 1)):
            for case in cases_of(report):
                if "vendor" not in case.results:
                    sys.exit("the vendor library did not run; this needs a GPU")
                values = case.results["tuned"]["case"]["values"]
                for who in WHO:
                    errors[str(case), values][who].append(case.results[who]["error"]["absolute"])

    rows = [(key, rms(found["tuned"]), rms(found["vendor"])) for key, found in errors.items()]
    print_table(
        ["case", "values", "tuned", "vendor", "tuned over vendor"],
        [
            [*key, f"{tuned:.2e}", f"{vendor:.2e}", f"{tuned / vendor:.2f}" if vendor else ""]
            for key, tuned, vendor in rows
        ],
    )
    return int(any(tuned > vendor for _, tuned, vendor in rows))


if __name__ == "__main__":
    sys.exit(main())
