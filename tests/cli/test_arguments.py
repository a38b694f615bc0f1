"""Flags, names and limits: what is refused, and which cases the rest select."""

import json
import os
import pty
import subprocess

import pytest

TINY = ["transpose", "--shape", "3x5"]


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (["rnu"], "did you mean 'run'"),
        (["list", "transpos"], "did you mean 'transpose'"),
        (["run", "reducton"], "did you mean 'reduction'"),
        (["run", "--varaint", "naive"], "did you mean '--variant'"),
        (["run", "transpose", "--variant", "niave"], "did you mean 'naive'"),
        (["run", "transpose", "--baseline", "unrol"], "did you mean 'unroll'"),
        (["run", "--suite", "chek"], "did you mean 'check'"),
        (["run", "--backend", "nvidai"], "did you mean 'nvidia'"),
        (["run", "reduction", "--op", "summ"], "did you mean 'sum'"),
        (["run", "reduction", "--dtype", "c128"], "c128"),
        (["run", "transpose", "--op", "sum"], "--op"),
        (["run", "transpose", "--shape", "7"], "transpose needs 2"),
        (["run", "--shape", "3x"], "1000x37"),
        (["run", "--shape", "3x3", "--suite", "check"], "excludes"),
        (["run", "--seed", "-1"], "--seed"),
        (["run", "--wave", "48"], "--wave"),
        (["run", "--timeout", "nan"], "--timeout"),
        (["run", "--shard", "0/2"], "--shard"),
        (["run", "--variant", ""], "empty"),
        (["run", "--variant", "two\nlines"], "unknown variant"),
        (["run", *TINY, "--device", "99"], "99"),
        (["run", *TINY, "--once"], "one --variant"),
        (["run", "transpose", "--output", "out.npy"], "one case"),
        (["run", *TINY, "--output", "missing/out.npy"], "missing/out.npy"),
        (["run", *TINY, "--with", "missing.hip"], "missing.hip"),
        (
            ["run", "transpose", "--shape", "8192x8192", "--backend", "cpu", "--output", "out.npy"],
            "--max-elements",
        ),
        (["run", "--shape", "9999999x9999999", "--max-elements", 10**15], "memory"),
    ],
)
def test_a_bad_request_gets_one_line_and_leaves_the_old_report(kstudy, args, cause):
    old = kstudy.folder / "old.json"
    old.write_text("old")
    done = kstudy(*args, *(["--json", old] if args[0] == "run" else []))
    assert done.returncode == 2
    assert done.stdout == ""
    assert len(done.stderr.splitlines()) == 1
    assert cause in done.stderr
    assert [(path.name, path.read_text()) for path in kstudy.folder.iterdir()] == [
        ("old.json", "old")
    ]


@pytest.mark.parametrize("path", ["missing/report.json", "."])
def test_an_unwritable_report_is_refused_before_the_work(kstudy, path):
    done = kstudy("run", "--json", path)
    assert (done.returncode, done.stdout) == (2, "")


@pytest.mark.parametrize("command", ["list", "run", "new", "report", "compare", "merge"])
def test_every_command_has_help(kstudy, command):
    done = kstudy(command, "--help")
    assert done.returncode == 0
    assert f"kstudy {command}" in done.stdout


def test_list_shows_the_studies_and_the_whole_ladder(kstudy):
    lines = kstudy("list").stdout.splitlines()
    studies = [line.split(":")[0] for line in lines if line[:1].isalpha()]
    folders = {path.parent.name for path in kstudy.source.glob("variants/*/study.cpp")}
    assert (studies[:2], set(studies)) == (["transpose", "reduction"], folders)
    ladder = "naive static_shared dynamic_shared shuffle shuffle_2d unroll inline_asm tuned vendor"
    for study in studies[:2]:
        names = [line.split()[0] for line in kstudy("list", study).stdout.splitlines()]
        assert [name for name in names if name in ladder.split()] == ladder.split()


def test_a_run_in_which_nothing_ran_is_an_error(kstudy):
    done = kstudy("run", "reduction", "--shape", "0", "--op", "min")
    assert done.returncode == 2
    assert "nothing ran" in done.stderr


def test_shapes_types_and_operations_multiply(kstudy):
    flags = "--shape 5 --shape 2x4 --dtype i32 --dtype f64 --op min --op max --variant naive"
    cases = [result["case"] for result in kstudy.run(*flags.split(), "--no-timing")["results"]]
    assert sorted((case["shape"], case["dtype"], case["op"]) for case in cases) == [
        ([count], dtype, op)
        for count in (5, 8)
        for dtype in ("f64", "i32")
        for op in ("max", "min")
    ]


def test_the_seed_alone_decides_the_input(kstudy):
    def digests(*flags):
        results = kstudy.run(*TINY, "--no-timing", *flags)["results"]
        return {result["output_digest"] for result in results if result["status"] == "passed"}

    assert len(digests("--seed", 7)) == 1
    assert digests("--seed", 7) == digests("--seed", 7, "--variant", "unroll")
    assert digests("--seed", 7) != digests("--seed", 8)


def test_the_emulator_reports_no_timing(kstudy):
    report = kstudy.run(*TINY, "--backend", "cpu")
    assert report["environment"]["backend"] == "cpu"
    assert not any("timing" in result for result in report["results"])


def test_a_report_names_built_in_lines_from_the_project_root(kstudy):
    [result] = kstudy.run(*TINY, "--backend", "cpu", "--variant", "naive")["results"]
    assert "variants/transpose/naive.hip" in json.dumps(result["counters"])
    assert str(kstudy.source) not in json.dumps(result)


def test_shards_split_the_cases_and_keep_each_case_whole(kstudy):
    def results(*flags):
        shapes = [f"--shape={count}" for count in (1, 2, 3)]
        report = kstudy.run("vector_add", "saxpy", *shapes, "--no-timing", *flags)
        return [(r["study"], r["case"]["id"], r["variant"]) for r in report["results"]]

    first, second = results("--shard", "1/2"), results("--shard", "2/2")
    assert sorted(first + second) == sorted(results())
    assert not {key[:2] for key in first} & {key[:2] for key in second}


def test_shards_of_different_runs_do_not_merge_into_a_whole_report(kstudy):
    def merged(*studies):
        for index, study in enumerate(studies, 1):
            flags = ["--shape=1", "--shape=2", "--variant=naive", "--no-timing"]
            kstudy("run", study, *flags, f"--shard={index}/2", f"--json={index}.json")
        said = kstudy("merge", "1.json", "2.json", "-o", "all.json").stderr
        return json.loads((kstudy.folder / "all.json").read_text())["partial"], "different" in said

    assert merged("saxpy", "saxpy") == (False, False)
    assert merged("saxpy", "vector_add") == (True, True)


def test_sweep_adds_the_declared_configurations(kstudy):
    flags = ["saxpy", "--shape", "1000", "--variant", "tuned", "--no-timing"]
    assert [result["variant"] for result in kstudy.run(*flags)["results"]] == ["tuned"]
    swept = kstudy.run(*flags, "--sweep")["results"]
    assert "tuned[block=128]" in [result["variant"] for result in swept]
    assert {result["status"] for result in swept} == {"passed"}


def test_progress_goes_to_a_terminal_only(kstudy):
    assert kstudy("run", *TINY).stderr == ""
    ours, theirs = pty.openpty()
    command = [kstudy.program, "run", *TINY, "--backend", kstudy.backend]
    subprocess.run(command, stdout=subprocess.DEVNULL, stderr=theirs, check=True)
    assert b"[1/1]" in os.read(ours, 4096)


def test_a_worker_gives_a_verdict_by_itself(kstudy):
    worker = kstudy.build / f"kstudy-worker-{kstudy.backend}"
    command = [worker, *TINY, "--variant", "shuffle", "--memory", "pinned"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert done.stdout.startswith("passed: transpose shuffle 3x5/f32/")
