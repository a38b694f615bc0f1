"""`meson setup` finds a GPU toolkit however its compiler got onto the PATH."""

import os
import shutil
import subprocess

import pytest


@pytest.mark.parametrize(
    ("backend", "compiler", "home"),
    [("nvidia", "nvcc", "/usr/local/cuda/bin"), ("amd", "hipcc", "/opt/rocm/bin")],
)
def test_compiler_behind_a_wrapper_script(kstudy, backend, compiler, home):
    if not (kstudy.build / f"kstudy-worker-{backend}").exists():
        pytest.skip(f"the {backend} back end is not built")
    real = shutil.which(compiler) or shutil.which(compiler, path=home)
    wrapper = kstudy.folder / "bin" / compiler
    wrapper.parent.mkdir()
    wrapper.write_text(f'#!/bin/sh\nexec "{real}" "$@"\n')
    wrapper.chmod(0o755)

    done = subprocess.run(
        ["meson", "setup", kstudy.folder / "build", kstudy.source, f"-D{backend}=enabled"],
        env={"PATH": f"{wrapper.parent}:{os.environ['PATH']}"},
        capture_output=True,
        text=True,
    )

    assert done.returncode == 0, done.stdout
    assert str(wrapper) in (kstudy.folder / "build" / "toolchains.hpp").read_text()
