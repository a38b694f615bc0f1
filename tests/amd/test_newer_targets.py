"""The variants compile for targets that Debian 12's hipcc lacks."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

SOURCE = Path(__file__).resolve().parents[2]
DEVICE_LIBRARIES = os.environ.get("KSTUDY_ROCM_DEVICE_LIBS")
TARGETS = ["gfx942", "gfx1100", "gfx1201"]
# Debian's rocPRIM predates these targets.
VARIANTS = [
    str(path.relative_to(SOURCE))
    for path in sorted(SOURCE.glob("variants/*/*.hip"))
    if path.stem != "vendor"
]


@pytest.mark.skipif(not DEVICE_LIBRARIES, reason="no KSTUDY_ROCM_DEVICE_LIBS; see docs/amd.md")
@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize("variant", VARIANTS)
def test_a_variant_compiles_and_reaches_the_occupancy_that_it_declares(variant, target, tmp_path):
    command = ["ccache"] if shutil.which("ccache") else []
    command += ["clang++-19", "-x", "hip", "-std=c++20", "-O3", "--cuda-device-only"]
    command += [f"--offload-arch={target}", "--rocm-path=/usr", "-Werror=pass-failed"]
    command += [f"--rocm-device-lib-path={DEVICE_LIBRARIES}"]
    command += ["-DKSTUDY_BACKEND_AMD", "-Iinclude/kstudy/backends/amd", "-Iinclude"]
    command += ["-include", "tests/amd/hip_5_on_clang_19.h"]
    command += ["-S", variant, "-o", tmp_path / "variant.s"]
    done = subprocess.run(command, cwd=SOURCE, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
