"""How --with builds: flags, plain sources and the cache."""

import fcntl
import json
import signal
import subprocess
import time

import pytest
from own_variant import TINY, write

MINE = ["run", *TINY, "--with", "mine.hip", "--variant", "mine"]


@pytest.fixture
def cache(kstudy, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(kstudy.folder / "cache"))
    return kstudy.folder / "cache/kstudy"


def header(kstudy, name, text):
    path = kstudy.folder / name
    path.parent.mkdir(exist_ok=True)
    path.write_text(text + "\n")


def test_flags_and_plain_sources_reach_the_build(kstudy):
    folder = "it's $(touch made)"
    header(kstudy, f"{folder}/zero.h", "__global__ void clear(float* out); int length();")
    plain = """#include <hip/hip_runtime.h>
    #include <zero.h>  // not a KSTUDY_VARIANT
    __global__ void clear(float* out) { *out = 0; }
    int length() { return sizeof TEXT; }"""
    header(kstudy, "plain.hip", plain)
    before = "clear<<<1, 1>>>(p.out); if (length() != 10) return;"
    write(kstudy, top="#include <zero.h>\nstatic_assert(ON == 1);", before=before)
    flags = ["--with", "plain.hip", "-I", folder, "-DON", "-D", 'TEXT="a, `b` $c"']
    done = kstudy(*MINE, *flags, "--std", "c++17")
    assert done.returncode == 0, done.stdout + done.stderr
    assert not (kstudy.folder / "made").exists()


def test_a_build_follows_cpath(kstudy, monkeypatch):
    write(kstudy, top="#include <offset.h>", error="OFFSET")
    for offset in (0, 1):
        header(kstudy, f"folder{offset}/offset.h", f"#define OFFSET {offset}")
    for offset in (0, 1):
        monkeypatch.setenv("CPATH", f"folder{offset}")
        assert kstudy(*MINE).returncode == offset


def test_a_build_follows_a_header_that_appears(kstudy):
    header(kstudy, "far/near.h", "#define NEAR 0")
    optional = """#include "near.h"
    #define EXTRA "extra.h"
    #if __has_include(EXTRA)
    #define NEAR_OR_EXTRA 1
    #else
    #define NEAR_OR_EXTRA NEAR
    #endif"""
    write(kstudy, top=optional, error="NEAR_OR_EXTRA")
    for appearing in ("far/extra.h", "near.h"):
        assert kstudy(*MINE, "-Ifar").returncode == 0
        header(kstudy, appearing, "#define NEAR 1")
        assert kstudy(*MINE, "-Ifar").returncode == 1
        (kstudy.folder / appearing).unlink()


def test_a_damaged_cache_is_rebuilt(kstudy, cache):
    write(kstudy)
    assert kstudy(*MINE).returncode == 0
    for pattern in ("*.so", "*.o", "manifest"):
        paths = list(cache.rglob(pattern))
        assert paths
        for path in paths:
            path.write_bytes(path.read_bytes()[: path.stat().st_size // 2 if "." in pattern else 9])
        assert kstudy(*MINE).returncode == 0


def start_compiling(kstudy, cache):
    command = [kstudy.program, *MINE, "--backend", kstudy.backend, "--json", "report.json"]
    run = subprocess.Popen(command, cwd=kstudy.folder, stdout=subprocess.DEVNULL)
    while run.poll() is None and not list(cache.glob("work-*/messages")):
        time.sleep(0.001)
    return run


def test_ctrl_c_during_a_compile_leaves_an_empty_partial_report(kstudy, cache):
    kstudy.run(*TINY, "--variant", "naive")
    write(kstudy)
    with start_compiling(kstudy, cache) as run:
        run.send_signal(signal.SIGINT)
    assert run.returncode == 128 + signal.SIGINT
    report = json.loads((kstudy.folder / "report.json").read_text())
    assert (report["partial"], report["results"]) == (True, [])
    assert not list(cache.glob("work-*"))


def test_the_next_run_removes_what_a_killed_compile_left(kstudy, cache):
    write(kstudy)
    with start_compiling(kstudy, cache) as run:
        run.kill()
    assert list(cache.glob("work-*"))
    with open(cache / "lock") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # waits for a child that was only just starting
    assert kstudy(*MINE).returncode == 0
    assert not list(cache.glob("work-*"))
