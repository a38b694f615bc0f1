import functools
import json
import re
from pathlib import Path

import pytest


@pytest.fixture(scope="module")
def probes(module_kstudy):
    """Runs every probe of one file in this folder, once. Returns their results by name."""

    @functools.cache
    def run(name, *flags):
        source = Path(__file__).with_name(name)
        names = re.findall(r"^PROBE\((\w+)\)", source.read_text(), re.MULTILINE)
        report = module_kstudy.folder / "probes.json"
        report.unlink(missing_ok=True)
        arguments = ["transpose", "--backend", "cpu", "--shape", "1x1", "--with", source, *flags]
        arguments += [word for probe in names for word in ("--variant", probe)]
        done = module_kstudy("run", *arguments, "--json", report)
        assert done.returncode in (0, 1), done.stdout + done.stderr
        return {result["variant"]: result for result in json.loads(report.read_text())["results"]}

    return run
