"""examples/softmax: a study that kstudy is not built with, loaded by --with."""

import shutil

import numpy as np
import pytest
from variant_runs import edited_copy, finding_kinds, passed, variant_results

FILES = ["--with", "study.cpp", "--with", "naive.hip", "--with", "wave_per_row.hip"]


@pytest.fixture(scope="module")
def example(module_kstudy):
    """kstudy, run in a copy of the example outside the checkout."""
    source = module_kstudy.source / "examples/softmax"
    shutil.copytree(source, module_kstudy.folder, dirs_exist_ok=True)
    return module_kstudy


def test_both_variants_pass_the_check_suite(example):
    report = example.run("softmax", *FILES, "--suite", "check")
    assert {(r["variant"], r["status"]) for r in variant_results(report)} == {
        ("naive", "passed"),
        ("wave_per_row", "passed"),
    }


def test_the_result_is_the_softmax_of_each_row(example):
    rows = np.float32([[0, np.log(3), -np.inf], [500, 500, 500]])
    np.save(example.folder / "in.npy", rows)
    report = example.run("softmax", *FILES, "--input", "in.npy", "--output", "out.npy")
    assert passed(report) == {"naive", "wave_per_row"}
    expected = [[0.25, 0.75, 0], [1 / 3, 1 / 3, 1 / 3]]
    np.testing.assert_allclose(np.load(example.folder / "out.npy"), expected, rtol=1e-6)


def test_a_variant_that_keeps_the_maximum_in_fails_on_large_values(example):
    mutant = edited_copy(
        example, "examples/softmax/naive.hip", "unshifted", "fmaxf(largest, x[col])", "0"
    )
    args = [*FILES, "--with", mutant, "--shape", "5x7", "--no-timing"]
    assert "unshifted" in passed(example.run("softmax", *args))
    report = example.run("softmax", *args, "--values", "large", status=1)
    assert finding_kinds(report, "unshifted") == {"wrong_result"}


def test_a_running_maximum_that_meets_minus_infinity_fails_the_check_suite(example):
    old = "total += expf(x[col] - largest);"
    running = """{
      const float before = col == 0 ? -INFINITY : largest;
      largest = fmaxf(before, x[col]);
      total = total * expf(before - largest) + expf(x[col] - largest);
    }"""
    mutant = edited_copy(example, "examples/softmax/naive.hip", "running", old, running)
    args = [*FILES, "--with", mutant, "--variant", "running", "--suite", "check"]
    results = example.run("softmax", *args, status=1)["results"]
    assert {r["case"]["values"] for r in results if r["status"] == "failed"} == {"masked"}
