"""Ordinary HIP builds unchanged and gets the right values. The variants check those themselves."""

import json
import os
from pathlib import Path

import pytest

FOLDER = Path(__file__).parent
NAMES = sorted(path.stem for path in FOLDER.glob("*.hip"))
ON_EMULATOR = os.environ.get("KSTUDY_TEST_BACKEND", "cpu") == "cpu"
WAVES = [["--wave", "32"], ["--wave", "64"]] if ON_EMULATOR else [[]]
DTYPES = ["u8", "f16", "f32", "f64", "c128"]


@pytest.fixture(scope="module", params=WAVES, ids=lambda wave: "".join(wave[1:]) or "gpu")
def run(module_kstudy, request):
    """What one run of all the variants printed, and its results by variant and element type."""
    path = module_kstudy.folder / "report.json"
    arguments = ["transpose", "--shape", "19x23", "--no-timing", "--json", path, *request.param]
    arguments += [word for dtype in DTYPES for word in ("--dtype", dtype)]
    for name in NAMES:
        arguments += ["--with", FOLDER / f"{name}.hip", "--variant", name]
    done = module_kstudy("run", *arguments)
    assert done.returncode == 1, done.stdout + done.stderr  # for false_expectation
    results = json.loads(path.read_text())["results"]
    return done.stdout + done.stderr, {(r["variant"], r["case"]["dtype"]): r for r in results}


@pytest.mark.parametrize("name", [name for name in NAMES if name != "false_expectation"])
def test_a_variant_gets_the_values_it_expects(run, name):
    result = run[1][name, "f32"]
    assert (result["status"], result["findings"]) == ("passed", [])


@pytest.mark.parametrize("dtype", DTYPES)
def test_shuffles_and_ldg_take_any_element(run, dtype):
    result = run[1]["any_element", dtype]
    assert (result["status"], result["findings"]) == ("passed", [])


def test_a_false_expectation_is_reported_with_its_line(run):
    lines = (FOLDER / "false_expectation.hip").read_text().splitlines()
    (line,) = (number for number, text in enumerate(lines, 1) if "EXPECT(" in text)
    (finding,) = run[1]["false_expectation", "f32"]["findings"]
    assert f"the expectation on line {line} failed" in finding["message"]


def test_printf_in_a_kernel_reaches_the_user(run):
    assert "thread 3 says 2.5" in run[0]
