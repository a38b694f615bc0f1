"""Prints "N passed, N failed, N skipped" for the last `meson test` in the build folders named."""

import json
import re
import sys
from collections import Counter
from pathlib import Path
from typing import Any
from xml.etree import ElementTree


def inner_counts(test: dict[str, Any]) -> Counter[str]:
    """The test cases inside one Meson test, where pytest or doctest ran it."""
    command = test["command"]
    if "--junitxml" in command:
        path = Path(command[command.index("--junitxml") + 1])
        if path.exists():
            return Counter(outcome(case) for case in ElementTree.parse(path).iter("testcase"))
    found = re.search(r"test cases:.*?(\d+) passed \|\s*(\d+) failed", test.get("stdout", ""))
    return Counter(passed=int(found[1]), failed=int(found[2])) if found else Counter()


def outcome(case: ElementTree.Element) -> str:
    tags = {child.tag for child in case}
    return "failed" if tags & {"failure", "error"} else "skipped" if "skipped" in tags else "passed"


def main() -> None:
    total: Counter[str] = Counter()
    for build in sys.argv[1:]:
        for line in Path(build, "meson-logs", "testlog.json").read_text().splitlines():
            test = json.loads(line)
            whole = {"OK": "passed", "SKIP": "skipped"}.get(test["result"], "failed")
            counts = inner_counts(test)
            # A crash or a timeout leaves no failed case behind, but is a failure.
            if counts.total() == 0 or (whole == "failed" and counts["failed"] == 0):
                counts[whole] += 1
            total += counts
    print(f"{total['passed']} passed, {total['failed']} failed, {total['skipped']} skipped")


if __name__ == "__main__":
    main()
