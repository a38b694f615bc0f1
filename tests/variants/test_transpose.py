"""Every transpose variant on the inputs that commonly break one. NumPy gives the right values."""

import numpy as np
import pytest
from variant_runs import (
    LADDER,
    common_output,
    edited_copy,
    finding_kinds,
    only,
    passed,
    variant_results,
)


@pytest.mark.parametrize("study", ["transpose", "streams"])
def test_a_matrix_need_not_be_square(kstudy, study):
    out = common_output(kstudy, study, array=np.float32([[1, 2, 3], [4, 5, 6]]))
    assert out.tolist() == [[1, 4], [2, 5], [3, 6]]


@pytest.mark.parametrize(
    ("rows", "cols", "dtype", "offset"),
    [
        (33, 32, "float16", 0),
        (2, 5, "float32", 0),
        (129, 129, "float32", 0),
        (64, 64, "float32", 1),
        (37, 70, "uint8", 3),
        (70, 37, "complex128", 1),
    ],
)
def test_edge_tiles_and_unaligned_rows_are_exact(kstudy, rows, cols, dtype, offset):
    matrix = np.arange(rows * cols).reshape(rows, cols).astype(dtype)
    out = common_output(kstudy, "transpose", "--offset", offset, array=matrix)
    assert out.dtype == matrix.dtype
    assert np.array_equal(out, matrix.T)


@pytest.mark.parametrize("study", ["transpose", "streams"])
def test_an_empty_dimension_gives_an_empty_result(kstudy, study):
    assert common_output(kstudy, study, array=np.zeros((0, 32), np.int32)).shape == (32, 0)


@pytest.mark.parametrize("study", ["transpose", "permute", "streams"])
def test_an_empty_matrix_takes_no_time_however_long_its_other_side(kstudy, study):
    shapes = ["--shape", "100000000x0", "--shape", "0x100000000"]
    assert "failed" not in {
        r["status"] for r in kstudy.run(study, *shapes, "--timeout", 5)["results"]
    }


def test_special_floats_keep_their_bits(kstudy):
    bits = np.uint32([[0x80000000, 0x7F800001, 0xFFC12345], [0x00000001, 0xFF800000, 0x807FFFFF]])
    out = common_output(kstudy, "transpose", array=bits.view(np.float32))
    assert np.array_equal(out.view(np.uint32), bits.T)


def test_special_values_hold_every_kind_of_special_float(kstudy):
    out = common_output(kstudy, "transpose", "--shape", "9x11", "--values", "special")
    assert np.isposinf(out).any() and np.isneginf(out).any()
    assert len(set(out[np.isnan(out)].view(np.uint32))) > 1
    assert (out.view(np.uint32) == 0x80000000).any()
    assert ((out != 0) & (np.abs(out) < np.finfo(np.float32).tiny)).any()


@pytest.mark.parametrize("shape", ["2097121x1", "1x2097121"])
def test_a_side_may_need_more_than_65535_tiles(kstudy, shape):
    report = kstudy.run("transpose", "--shape", shape, "--no-timing", *only("tuned"))
    assert passed(report) == {"tuned"}


@pytest.fixture(scope="module")
def counters(module_kstudy):
    report = module_kstudy.run("transpose", "--shape", "64x64", "--backend", "cpu")
    assert passed(report) >= LADDER
    return {r["variant"]: r["counters"] for r in variant_results(report)}


def test_naive_scatters_its_stores(counters):
    assert counters["naive"]["load_sectors_per_request"] == 4
    assert counters["naive"]["store_sectors_per_request"] == 32


@pytest.mark.parametrize(
    "variant", ["static_shared", "dynamic_shared", "shuffle", "unroll", "inline_asm"]
)
def test_an_exchange_between_threads_coalesces_loads_and_stores(counters, variant):
    assert counters[variant]["load_sectors_per_request"] == 4
    assert counters[variant]["store_sectors_per_request"] == 4


def test_a_swizzle_ends_the_conflicts_of_an_unpadded_tile(counters):
    assert counters["unpadded"]["worst_bank_conflict"] == 32
    assert counters["swizzled"]["worst_bank_conflict"] == 1


@pytest.mark.parametrize("variant", ["static_shared", "dynamic_shared", "unroll", "inline_asm"])
def test_a_padded_tile_has_no_bank_conflicts(counters, variant):
    assert counters[variant]["worst_bank_conflict"] == 1


def test_the_shared_tile_needs_its_barrier(kstudy):
    mutant = edited_copy(
        kstudy, "variants/transpose/static_shared.hip", "unsynced", "__syncthreads();", ""
    )
    args = ["--shape", "32x32", "--with", mutant, *only("unsynced"), "--backend", "cpu"]
    assert "race" in finding_kinds(kstudy.run("transpose", *args, status=1), "unsynced")


def test_the_emulator_says_what_it_cannot_run(kstudy):
    report = kstudy.run("transpose", "--shape", "4x4", "--backend", "cpu")
    results = {r["variant"]: r for r in report["results"]}
    assert results["inline_asm"]["status"] == "passed"
    assert results["vendor"]["status"] == "skipped"
    assert "emulator" in results["vendor"]["reason"]
