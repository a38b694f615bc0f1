"""Looks for shapes outside the speed suite on which the `tuned` transpose falls off a cliff.

Checks and times each through `kstudy run`, and prints Markdown: a summary for each element type,
then the worst cases. Exits with 1 if one is under 80% of the device copy.
"""

import argparse
import math
import sys
from pathlib import Path
from statistics import median

from results import Case, cases_of, print_table, repeated, run

FLOOR = 0.8
MATRIX_BYTES = 70_000_000
ELEMENT_BYTES = {"u8": 1, "f16": 2, "f32": 4, "f64": 8, "c128": 16}
SHORT_SIDES = [1, 2, 3, 5, 8, 12, 16, 17, 24, 31, 32, 33, 47, 48, 63, 64]
LONGER_SIDES = [65, 96, 127, 129, 135, 192, 255, 256, 257, 331, 384, 511, 513, 1025, 2047, 4097]


def next_prime(number: int) -> int:
    while any(number % factor == 0 for factor in range(2, math.isqrt(number) + 1)):
        number += 1
    return number


def both_ways(sides: list[int], count: int) -> list[str]:
    """Each side against a prime one that makes about `count` elements."""
    pairs = [(side, next_prime(count // side)) for side in sides]
    return [f"{a}x{b}" for pair in pairs for a, b in (pair, pair[::-1])]


def measure(kstudy: Path, dtype: str, short_sides: list[int]) -> list[Case]:
    count = MATRIX_BYTES // ELEMENT_BYTES[dtype]
    odd = both_ways([*short_sides, *LONGER_SIDES, next_prime(math.isqrt(count) - 50)], count)
    # Round sides, which only the base address leaves unaligned.
    pairs = [(side, count // side // 256 * 256) for side in (4, 64, 288, 4096)]
    round_ = [f"{a}x{b}" for pair in pairs for a, b in (pair, pair[::-1])]

    cases = []
    for shapes, offset in ((odd + round_, "0"), (round_, "1")):
        arguments = ["transpose", "--variant", "tuned", "--dtype", dtype, "--offset", offset]
        cases += cases_of(run(kstudy, arguments + repeated("--shape", shapes)))
    return cases


def of_copy(case: Case) -> float:
    return case.speed_over("ceiling")


def summary(dtype: str, cases: list[Case]) -> list[str]:
    short = min((case for case in cases if min(case.shape) <= 64), key=of_copy)
    other = min((case for case in cases if min(case.shape) > 64), key=of_copy)
    worst = [f"{of_copy(case):.1%} ({case})" for case in (short, other)]
    return [dtype, str(len(cases)), f"{median(map(of_copy, cases)):.1%}", *worst]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kstudy", type=Path, default=Path("build/kstudy"), help="the program")
    parser.add_argument("--dtype", action="append", choices=ELEMENT_BYTES, help="default: all")
    parser.add_argument("--every-side", action="store_true", help="all of 1 to 64, not a sample")
    parser.add_argument("--worst", type=int, default=10, help="how many cases to list")
    options = parser.parse_args()

    sides = list(range(1, 65)) if options.every_side else SHORT_SIDES
    dtypes = options.dtype or ELEMENT_BYTES
    measured: list[Case] = []

    # Each type takes most of a minute, so its row is printed as soon as it is known.
    def measured_row(dtype: str) -> list[str]:
        cases = measure(options.kstudy, dtype, sides)
        measured.extend(cases)
        return summary(dtype, cases)

    print_table(
        ["type", "cases", "median", "worst with a side up to 64", "worst of the rest"],
        map(measured_row, dtypes),
    )
    ranked = sorted(measured, key=of_copy)
    print()
    print_table(
        ["case", "of the copy"],
        [[str(case), f"{of_copy(case):.1%}"] for case in ranked[: options.worst]],
    )
    return int(of_copy(ranked[0]) < FLOOR)


if __name__ == "__main__":
    sys.exit(main())
