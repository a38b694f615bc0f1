"""Inline assembly gives the values of the vendors' manuals, or an error that names it."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

FOLDER = Path(__file__).parent
ROOT = FOLDER.parent.parent
BACKEND = os.environ.get("KSTUDY_TEST_BACKEND", "cpu")
FAULTS = [
    (found[1], found[2] or re.search(r"void (\w+)", line)[1], number, found[3])
    for number, line in enumerate((FOLDER / "faults.cu").read_text().splitlines(), 1)
    if (found := re.search(r"// (32|64) ?(\w*): (.*)", line))
]


@pytest.mark.parametrize(
    ("language", "wave", "gpu"), [("ptx", "32", "nvidia"), ("amdgcn", "64", "amd")]
)
def test_instructions_give_the_documented_values(kstudy, language, wave, gpu):
    if BACKEND not in ("cpu", gpu):
        pytest.skip("the other vendor's assembly")
    paths = sorted(FOLDER.glob(f"{language}_*.hip"))
    arguments = [word for path in paths for word in ("--with", path, "--variant", path.stem)]
    arguments += ["--wave", wave] if BACKEND == "cpu" else []
    results = kstudy.run("transpose", "--shape", "3x5", "--no-timing", *arguments)["results"]
    passed = {result["variant"] for result in results if result["status"] == "passed"}
    assert passed >= {path.stem for path in paths} != set()


@pytest.fixture(scope="module")
def faults(module_kstudy):
    for wave in ["32", "64"]:
        done = module_kstudy("cc", "--wave", wave, FOLDER / "faults.cu", "-o", wave)
        assert done.returncode == 0, done.stderr
    return module_kstudy.folder


@pytest.mark.parametrize(("wave", "kernel", "line", "words"), FAULTS)
def test_an_error_names_its_cause_and_line(faults, wave, kernel, line, words):
    done = subprocess.run([faults / wave, kernel], capture_output=True, text=True)
    assert done.returncode == (1 if words.startswith("error:") else 2), done.stderr
    assert words in done.stderr
    assert f"faults.cu:{line}" in done.stderr


def amd_code(study, target):
    """The emulator's headers stand in for ROCm, whose Debian release lacks the newer targets."""
    clang = shutil.which("clang++-19") or pytest.skip("needs clang 19")
    flags = f"-x hip --offload-arch={target} -nogpuinc -nogpulib --cuda-device-only -std=c++20 -O1"
    flags += " -Iinclude/kstudy/backends/cpu -Iinclude -include emulator/prelude.h -S -o -"
    command = [clang, *flags.split(), "-DKSTUDY_BACKEND_CPU", f"variants/{study}/inline_asm.hip"]
    return subprocess.check_output(command, cwd=ROOT, text=True)


def test_on_gfx1010_each_store_is_guarded_against_a_write_to_exec():
    after_stores = re.findall(r"flat_store_.* slc\n\s*(.*)", amd_code("transpose", "gfx1010"))
    assert set(after_stores) == {"s_waitcnt_depctr 0xffe3"}


def test_gfx12_gets_its_own_waits_and_hints():
    transpose, reduction = (amd_code(study, "gfx1201") for study in ["transpose", "reduction"])
    assert set(re.findall(r"flat_(\w+?)_.* th:(\w+)", transpose)) == {
        ("load", "TH_LOAD_NT"),
        ("store", "TH_STORE_NT"),
    }
    assert set(re.findall(r"ds_bpermute.*\n\s*(.*)", reduction)) == {"s_wait_dscnt 0"}
    assert not re.search(r"\bs_waitcnt\b", transpose + reduction)
