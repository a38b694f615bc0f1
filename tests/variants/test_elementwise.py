"""saxpy, vector_add and device_globals: their named cases, and how device globals behave."""

from pathlib import Path

import numpy as np
import pytest
from variant_runs import VARIANTS, common_output, finding_kinds, only, passed

HERE = Path(__file__).resolve().parent


@pytest.mark.parametrize("dtype", ["f32", "f64"])
def test_saxpy_of_a_ramp_is_the_odd_numbers(kstudy, dtype):
    y = common_output(kstudy, "saxpy", "--shape", 1000, "--values", "ramp", "--dtype", dtype)
    assert y.tolist() == list(range(3, 2002, 2))


def test_saxpy_may_fuse_or_not_but_may_not_round_worse(kstudy):
    args = ["--with", HERE / "saxpy_roundings.hip", *only("fused", "separate", "coarse")]
    report = kstudy.run("saxpy", "--shape", 4099, "--no-timing", *args, status=1)
    digests = {r["variant"]: r["output_digest"] for r in report["results"]}
    assert passed(report) == {"fused", "separate"}
    assert digests["fused"] != digests["separate"]
    assert finding_kinds(report, "coarse") == {"wrong_result"}


@pytest.mark.parametrize("count", [2**20, 257])
def test_opposite_ramps_add_up_to_n_plus_1(kstudy, count):
    a = common_output(kstudy, "vector_add", "--shape", count, "--values", "ramp")
    assert a.tolist() == [count + 1] * count


@pytest.mark.parametrize("study", ["saxpy", "vector_add", "device_globals"])
def test_a_file_may_hold_nans_infinities_and_denormals(kstudy, study):
    np.save(kstudy.folder / "in.npy", np.float32([np.nan, np.inf, -np.inf, 1e-45, 0.1, 3.4e38]))
    report = kstudy.run(study, "--input", "in.npy", "--no-timing", "--output", "out.npy")
    out = np.load(kstudy.folder / "out.npy")
    assert passed(report) >= VARIANTS[study]
    assert np.isnan(out[0])
    assert out[1:3].tolist() == [np.inf, -np.inf]


def test_device_globals_reach_the_kernel(kstudy):
    out = common_output(kstudy, "device_globals", "--shape", 64, "--values", "ramp")
    assert (out[0], out[1], out[16], out[63]) == (43, 1044, 59, 15106)


@pytest.fixture(scope="module")
def symbols(module_kstudy):
    args = ["--shape", 1, "--no-timing", "--with", HERE / "device_symbols.hip"]
    return module_kstudy.run("device_globals", *args, status=1)


def test_values_copied_to_a_symbol_read_back(symbols):
    assert "reads_back" in passed(symbols)


def test_a_symbol_has_an_address_and_a_size(symbols):
    assert "address_and_size" in passed(symbols)


def test_a_symbol_keeps_its_value_between_launches(symbols):
    assert "lasts" in passed(symbols)


def test_a_copy_past_the_end_of_a_symbol_is_an_error(symbols):
    assert "past_the_end" in passed(symbols)


def test_a_variant_must_set_the_globals_in_every_launch(symbols):
    assert finding_kinds(symbols, "stale") == {"wrong_result"}
