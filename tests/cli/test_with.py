"""`kstudy new` and --with, and what a run does when a user's variant goes wrong."""

import json
import os
import shlex
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
from own_variant import TINY, write


def verdicts(report):
    return {
        (result["variant"], *result["case"]["shape"]): [f["kind"] for f in result["findings"]]
        for result in report["results"]
    }


@pytest.mark.parametrize(
    "study", ["transpose", "reduction", "saxpy", "vector_add", "device_globals", "streams"]
)
def test_a_new_variant_passes_as_written(kstudy, study):
    assert kstudy("new", study, "mine").returncode == 0
    flags = ["--with", "mine.hip", "--variant", "mine", "--shape", "33x7", "--no-timing"]
    [result] = kstudy.run(*flags)["results"]
    assert (result["study"], result["status"]) == (study, "passed")


@pytest.mark.parametrize("name", ["mine", "naive", "ceiling", "../up", "2fast", "my kernel"])
def test_new_refuses_an_existing_file_and_a_name_that_cannot_be_used(kstudy, name):
    (kstudy.folder / "mine.hip").write_text("my work")
    assert kstudy("new", "transpose", name).returncode == 2
    assert [path.read_text() for path in kstudy.folder.iterdir()] == ["my work"]


def test_a_compile_error_is_shown_at_the_users_line(kstudy):
    write(kstudy, before="undeclared();")
    done = kstudy("run", *TINY, "--with", "mine.hip")
    assert done.returncode == 2
    assert "mine.hip:10" in done.stderr or "mine.hip(10)" in done.stderr


def test_a_users_variant_replaces_a_built_in_one_but_not_another_of_theirs(kstudy):
    flags = [*TINY, "--with", write(kstudy, "naive", error="1"), "--variant", "naive"]
    report = kstudy.run(*flags, status=1)
    assert verdicts(report) == {("naive", 3, 5): ["wrong_result"]}
    assert report["warnings"] == ["your variant naive replaces the built-in one of transpose"]
    done = kstudy("run", *flags, "--with", write(kstudy, "naive", file="twin.hip"))
    assert done.returncode == 2
    assert "'naive' is taken" in done.stderr


def test_a_file_for_another_study_is_not_passed_over_in_silence(kstudy):
    flags = ["saxpy", "--shape", "5", "--with", write(kstudy)]
    done = kstudy("run", *flags)
    assert done.returncode == 2
    assert "mine.hip is for the study transpose" in done.stderr
    [warning] = kstudy.run(*flags, "--variant", "naive", "--no-timing")["warnings"]
    assert warning in done.stderr


def test_the_default_suite_has_cases_for_a_variant_of_one_type_and_operation(kstudy):
    (kstudy.folder / "mine.hip").write_text("""#include <kstudy/reduction.hpp>
    __global__ void first(std::int64_t* out, const std::int64_t* in) { *out = *in; }
    void launch(const kstudy::Reduction<std::int64_t, kstudy::Max>& p, kstudy::Gpu&) {
      first<<<1, 1>>>(p.out, p.in);
    }
    KSTUDY_VARIANT(reduction, mine, launch, "Mine");""")
    results = kstudy.run("--with", "mine.hip", "--variant", "mine", status=1)["results"]
    failed = [r["case"] for r in results if r["status"] == "failed"]
    assert {(case["dtype"], case["op"]) for case in failed} == {("i64", "max")}


def test_a_closed_pipe_is_no_crash_of_a_variant_that_prints(kstudy):
    write(kstudy, before='puts("launched"); fflush(stdout);')
    reader, writer = os.pipe()
    os.close(reader)
    flags = ["--with", "mine.hip", "--variant", "mine", "--backend", kstudy.backend]
    command = [kstudy.program, "run", *TINY, *flags, "--json", "report.json"]
    done = subprocess.run(command, cwd=kstudy.folder, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert done.stderr == b""
    assert verdicts(json.loads((kstudy.folder / "report.json").read_text())) == {("mine", 3, 5): []}


def test_a_file_with_no_variant_is_refused(kstudy):
    (kstudy.folder / "none.hip").write_text("int answer = 42;\n")
    done = kstudy("run", *TINY, "--with", "none.hip")
    assert done.returncode == 2
    assert "none.hip has no KSTUDY_VARIANT" in done.stderr


def test_a_build_is_reused_until_a_header_changes(kstudy):
    header = kstudy.folder / "my error.h"
    header.write_text("#define ERROR 0\n")
    write(kstudy, top='#include "my error.h"\n#warning compiling', error="ERROR")
    command = ["run", *TINY, "--with", "mine.hip", "--variant", "mine"]
    assert "compiling" in kstudy(*command).stderr
    header.touch()
    again = kstudy(*command)
    assert (again.returncode, again.stderr) == (0, "")
    header.write_text("#define ERROR 1\n")
    assert kstudy(*command).returncode == 1


def test_a_failure_prints_a_command_that_repeats_it(kstudy):
    path = write(kstudy, file="-it's $(touch made) `touch made`.hip", error="i == 7")
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    flags = ["--with", path, "--variant", "mine", "--offset", 1, "--seed", 9]
    [result] = kstudy.run(*TINY, *flags, status=1)["results"]
    message = result["findings"][0]["message"]
    assert message.startswith("out[2, 1]: expected ")
    assert shlex.split(result["repeat"])[0] == str(kstudy.program)
    again = subprocess.run(
        result["repeat"], shell=True, cwd=kstudy.folder, capture_output=True, text=True
    )
    assert again.returncode == 1
    assert message in again.stdout
    assert not (kstudy.folder / "made").exists()


def test_a_variant_is_skipped_for_types_that_it_does_not_accept(kstudy):
    flags = ["--with", write(kstudy), "--variant", "mine", "--dtype", "f32", "--dtype", "i32"]
    passed, skipped = kstudy.run(*TINY, *flags)["results"]
    assert passed["status"] == "passed"
    assert (skipped["status"], skipped["reason"]) == ("skipped", "its launch does not accept i32")


def test_output_comes_from_a_variant_that_passed_or_not_at_all(kstudy):
    np.save(kstudy.folder / "in.npy", np.array([[1, 2, 3], [4, 5, 6]], "f4"))
    flags = ["--with", write(kstudy, error="1"), "--input", "in.npy", "--output", "out.npy"]
    kstudy.run("transpose", *flags, "--variant", "mine", status=1)
    assert not (kstudy.folder / "out.npy").exists()
    kstudy.run("transpose", *flags, status=1)
    assert np.load(kstudy.folder / "out.npy").tolist() == [[1, 4], [2, 5], [3, 6]]


def test_once_launches_once(kstudy):
    write(kstudy, before='puts("launched");')
    done = kstudy("run", *TINY, "--with", "mine.hip", "--variant", "mine", "--once")
    assert (done.returncode, done.stdout.count("launched")) == (0, 1)


def test_a_crash_or_a_hang_costs_that_result_alone(kstudy):
    fates = "if (p.rows == 1) raise(SIGSEGV); if (p.rows == 2) _exit(0); if (p.rows == 3) pause();"
    write(kstudy, before=fates + " if (p.rows == 4) throw 4;")
    shapes = [f"--shape={rows}x5" for rows in range(1, 6)]
    flags = ["--with", "mine.hip", "--variant", "mine", "--variant", "naive", "--timeout", 3]
    report = kstudy.run(*shapes, *flags, "--no-timing", status=1)
    assert verdicts(report) == {
        ("mine", 1, 5): ["crash"],
        ("mine", 2, 5): ["crash"],
        ("mine", 3, 5): ["timeout"],
        ("mine", 4, 5): ["crash"],
        ("mine", 5, 5): [],
        **{("naive", rows, 5): [] for rows in range(1, 6)},
    }


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rsplit(")", 1)[1].split()[0] != "Z"
    except OSError:
        return False


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_an_interrupted_run_leaves_a_partial_report_and_no_worker(kstudy, number):
    wait = 'if (p.rows == 2) { printf("%d\\n", getpid()); fflush(stdout); pause(); }'
    write(kstudy, before=wait)
    flags = "--with mine.hip --variant mine --shape 1x5 --shape 2x5 --jobs 1 --no-timing"
    command = [kstudy.program, "run", *flags.split(), "--backend", kstudy.backend]
    command += ["--json", "report.json"]
    with subprocess.Popen(command, cwd=kstudy.folder, stdout=subprocess.PIPE) as run:
        worker = int(run.stdout.readline())
        run.send_signal(number)
        status = run.wait(60)
    deadline = time.monotonic() + 60
    while is_running(worker) and time.monotonic() < deadline:
        time.sleep(0.01)
    assert not is_running(worker)
    if number != signal.SIGKILL:
        assert status == 128 + number
        report = json.loads((kstudy.folder / "report.json").read_text())
        assert report["partial"] is True
        assert verdicts(report) == {("mine", 1, 5): []}
        assert kstudy("report", "report.json").returncode == 0


def test_the_check_suite_finds_a_tall_grid_without_emulating_it(kstudy):
    tall = "turn<<<dim3(1, p.rows / 32 + 1), 1>>>(p.out, p.in, 0, 0);"
    write(kstudy, before=tall)
    flags = "--with mine.hip --variant mine --suite check --dtype f32 --values random --wave 32"
    found = verdicts(kstudy.run(*flags.split(), status=1))
    assert {key: kinds for key, kinds in found.items() if kinds} == {
        ("mine", 2097121, 1): ["launch_error"],
        ("mine", 2097185, 3): ["launch_error"],
    }
    if kstudy.backend == "cpu":
        assert ("mine", 1, 2097121) not in found  # its kernel did not run, so it has not passed


def test_a_study_that_is_added_without_variants_says_so(kstudy):
    done = kstudy("run", "--with", kstudy.source / "examples/softmax/study.cpp", "--shape", "4x4")
    assert done.returncode == 2
    assert "softmax has no variants" in done.stderr


def test_new_writes_cuda_for_a_name_that_ends_in_cu(kstudy):
    assert kstudy("new", "device_globals", "mine.cu").returncode == 0
    text = (kstudy.folder / "mine.cu").read_text()
    assert "#include <cuda_runtime.h>" in text and "cudaGetSymbolSize(&bytes, table)" in text
    assert "KSTUDY_VARIANT(device_globals, mine," in text
