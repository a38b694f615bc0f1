"""Pinned buffers in every study, and the waits that the streams variants depend on."""

import numpy as np
import pytest
from variant_runs import VARIANTS, common_output, edited_copy, finding_kinds, only, passed


@pytest.mark.parametrize("study", VARIANTS)
def test_every_variant_works_on_pinned_memory(kstudy, study):
    report = kstudy.run(study, "--memory", "pinned", "--shape", "67x45", "--no-timing")
    assert passed(report) >= VARIANTS[study]
    assert {r["case"]["memory"] for r in report["results"]} == {"pinned"}


@pytest.mark.parametrize(("rows", "cols"), [(131, 259), (3, 1031), (1031, 3)])
def test_ragged_chunks_land_in_the_right_places(kstudy, rows, cols):
    matrix = np.arange(rows * cols, dtype=np.float32).reshape(rows, cols)
    assert np.array_equal(common_output(kstudy, "streams", array=matrix), matrix.T)


@pytest.mark.parametrize(
    ("variant", "wait"),
    [
        ("pipelined", "wait_for(compute, upload);"),
        ("pipelined", "wait_for(download, compute);"),
        ("pipelined", "wait_for(gpu.stream, download);"),
        ("two_streams", "wait_for(gpu.stream, second);"),
    ],
)
def test_a_missing_wait_fails_on_the_emulator(kstudy, variant, wait):
    mutant = edited_copy(kstudy, f"variants/streams/{variant}.hip", "hasty", wait, "")
    args = ["--shape", "64x64", "--with", mutant, *only("hasty"), "--backend", "cpu"]
    kinds = finding_kinds(kstudy.run("streams", *args, status=1), "hasty")
    assert kinds & {"race", "untimed_work", "wrong_result", "unwritten_output"}
