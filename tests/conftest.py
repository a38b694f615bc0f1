"""Fixtures for the end-to-end tests, which drive the programs in the folder $KSTUDY_BUILD."""

import json
import os
import subprocess
from pathlib import Path

import pytest

SOURCE = Path(__file__).resolve().parent.parent
BUILD = Path(os.environ.get("KSTUDY_BUILD", SOURCE / "build")).resolve()


class Kstudy:
    source = SOURCE
    build = BUILD
    program = BUILD / "kstudy"
    # The back end of `run` where a test names none: set KSTUDY_TEST_BACKEND to test on a GPU.
    backend = os.environ.get("KSTUDY_TEST_BACKEND", "cpu")

    def __init__(self, folder):
        self.folder = folder

    def __call__(self, *args, timeout=900):
        """Runs `kstudy ARGS` in the test's own folder."""
        args = [str(arg) for arg in args]
        if args[:1] == ["run"] and "--backend" not in args:
            args += ["--backend", self.backend]
        return subprocess.run(
            [self.program, *args], cwd=self.folder, capture_output=True, text=True, timeout=timeout
        )

    def run(self, *args, status=0, timeout=900):
        """Runs `kstudy run ARGS`, checks its exit status and returns its report."""
        path = self.folder / "report.json"
        done = self("run", *args, "--json", path, timeout=timeout)
        assert done.returncode == status, done.stdout + done.stderr
        return json.loads(path.read_text())


@pytest.fixture(scope="session", autouse=True)
def compile_cache():
    """Keeps --with builds out of the user's own cache."""
    os.environ["XDG_CACHE_HOME"] = str(BUILD / "test-cache")


@pytest.fixture
def kstudy(tmp_path):
    return Kstudy(tmp_path)


@pytest.fixture(scope="module")
def module_kstudy(tmp_path_factory):
    """For one run that several tests of a module examine."""
    return Kstudy(tmp_path_factory.mktemp("module"))
