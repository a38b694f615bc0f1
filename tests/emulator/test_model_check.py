"""scripts/model-check's verdicts, on made-up reports and on stored times."""

import json
import subprocess

import pytest


def check_order(kstudy, costs):
    """The measured times rise from the first variant to the last."""
    results = [
        {
            "study": "transpose",
            "variant": f"v{number}",
            "case": {"id": "8x8/f32/random/offset0"},
            "timing": {"median_us": 100 + number},
            "counters": {"modelled_cost": 100 + cost},
        }
        for number, cost in enumerate(costs)
    ]
    report = kstudy.folder / "report.json"
    report.write_text(json.dumps({"results": results}))
    command = [kstudy.source / "scripts/model-check", "order", report]
    return subprocess.run(command, capture_output=True, text=True)


@pytest.mark.parametrize(
    ("costs", "cell", "status"),
    [
        ([1, 2, 3, 4, 5], "1.00", 0),
        ([2, 1, 3, 4, 5], "0.80", 0),  # (9 - 1) / 10
        ([1, 1, 3, 4, 5], "0.95", 0),  # 9 / sqrt(9 * 10)
        ([3, 1, 2, 4, 5], "0.60 **miss**", 1),  # (8 - 2) / 10
        ([0, 1, 2, 3, 316], "4.00 (v4) **miss**", 1),  # 416 for 104, in the right order
    ],
)
def test_tau_counts_agreeing_pairs_and_marks_a_miss(kstudy, costs, cell, status):
    done = check_order(kstudy, costs)
    assert f"| {cell} |" in done.stdout
    assert done.returncode == status


def test_a_report_with_nothing_to_compare_is_refused(kstudy):
    done = check_order(kstudy, [])
    assert done.returncode == 2
    assert "--emulate" in done.stderr


@pytest.mark.parametrize(
    ("kernels", "case", "count"),
    [
        ("unseen_sums", "1048576", 21),
        ("unseen_sums", "60000001", 21),
        ("unseen_transposes", "3001x7003/f32", 21),
        ("sums", "5000011", 18),
        ("transposes", "3001x1999", 18),
    ],
)
def test_the_model_predicts_the_stored_times(kstudy, kernels, case, count):
    stem = kstudy.source / "benchmarks/model" / kernels
    command = [kstudy.source / "scripts/model-check", "order", stem.with_suffix(".json")]
    command += ["--recount", kstudy.program, "--with", stem.with_suffix(".hip")]
    command += ["--variants", "unseen_|held_|tuned", "--cases", case]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert f"| {count} |" in done.stdout


def test_the_model_names_the_limit_that_each_kernel_was_written_to_have(kstudy):
    limits = {
        "fit_one_wave": ("small_grid", "sum += in[i]"),
        "fit_block_of_runs": ("banks", "sum += in[i]"),
        "fit_tiny_blocks": ("block_starts", "sum += in[i]"),
        "fit_shared_atomics": ("serial_steps", "atomicAdd(cells"),
        "fit_atomic_a_wave": ("atomics", "atomicAdd(totals"),
        "fit_levels_of_4": ("launches", "sum += in[i]"),
    }
    flags = ["--with", kstudy.source / "benchmarks/model/sums.hip", "--max-elements", 1]
    flags += [word for name in limits for word in ("--variant", name)]
    report = kstudy.run("reduction", "--backend", "cpu", "--shape", 2**20, *flags)
    firsts = {r["variant"]: r["counters"]["bottlenecks"][0] for r in report["results"]}
    for name, (limit, text) in limits.items():
        assert (firsts[name]["limit"], text in firsts[name]["text"]) == (limit, True), name


def test_sectors_and_bank_conflicts_are_those_of_ncu(kstudy):
    command = [kstudy.source / "scripts/model-check", "counters", kstudy.program]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "| 63488 / 63488 |" in done.stdout  # 2,048 waves, each with 31 extra passes
