"""The permute study. NumPy gives the right values."""

import math
import random

import numpy as np
import pytest
from variant_runs import common_output, only, passed, variant_results

ELEMENT_BYTES = {"u8": 1, "f16": 2, "f32": 4, "f64": 8, "c128": 16}


def run_tuned(kstudy, dtype, shape, axes, *args):
    args += ("--dtype", dtype, "--shape", shape, "--param", f"axes={axes}", *only("tuned"))
    (result,) = variant_results(kstudy.run("permute", *args, "--backend", "cpu"))
    assert result["status"] == "passed"
    return result


@pytest.mark.parametrize(
    ("shape", "axes", "dtype"),
    [
        ((2, 3, 4), (1, 2, 0), "float32"),
        ((5, 7, 11, 13), (0, -1, 1, -2), "int16"),
        ((9, 1, 4, 1, 30), (3, 4, 1, 0, 2), "complex128"),
        ((3, 0, 2), (2, 0, 1), "uint8"),
        ((17,), (0,), "int64"),
    ],
)
def test_the_output_is_numpys(kstudy, shape, axes, dtype):
    array = np.arange(math.prod(shape)).reshape(shape).astype(dtype)
    param = "axes=" + ",".join(map(str, axes))
    out = common_output(kstudy, "permute", "--param", param, array=array)
    assert (out.dtype, out.shape) == (array.dtype, array.transpose(axes).shape)
    assert np.array_equal(out, array.transpose(axes))


def test_without_axes_they_are_reversed(kstudy):
    array = np.arange(24, dtype=np.int32).reshape(2, 3, 4)
    assert np.array_equal(common_output(kstudy, "permute", array=array), array.T)


def test_a_negative_axis_is_reported_from_the_start(kstudy):
    report = kstudy.run("permute", "--shape", "2x3x4", "--param", "axes=-1,0,-2", "--no-timing")
    assert passed(report) >= {"tuned"}
    assert {r["case"]["params"]["axes"] for r in report["results"]} == {"2,0,1"}


@pytest.mark.parametrize(
    ("shape", "axes", "message"),
    [
        ("2x3x4", "0,1,1", "axis 1 is repeated"),
        ("2x3x4", "0,2,-1", "axis 2 is repeated"),
        ("2x3x4", "0,2", "axis 1 is missing"),
        ("2x3x4", "0,1,3", "axis 3 is out of range"),
        ("2x3x4", "0,1,-4", "axis -4 is out of range"),
        ("x".join("1" * 33), "0", "at most 32 axes"),
    ],
)
def test_wrong_axes_get_one_line(kstudy, shape, axes, message):
    done = kstudy("run", "permute", "--shape", shape, "--param", f"axes={axes}")
    assert done.returncode == 2
    assert message in done.stderr
    assert len(done.stderr.splitlines()) == 1


@pytest.mark.parametrize(
    ("file", "dtype", "shape", "axes"),
    [
        ("transpose/aligned.hpp", "f32", "8x16x4x32", "2,3,0,1"),
        ("transpose/aligned.hpp", "f16", "64x64x2", "1,0,2"),
        ("transpose/aligned.hpp", "f32", "3x56x72", "0,2,1"),
        ("transpose/aligned.hpp", "f16", "80x3x112", "2,1,0"),
        ("bytes/load.hpp", "u8", "11x59x233", "2,1,0"),
        ("bytes/load.hpp", "u8", "3x101x3x5x37", "0,4,2,3,1"),
        ("bytes/load.hpp", "u8", "5x64x2x7x32", "2,4,3,0,1"),
        ("permute/direct.hpp", "f16", "400x45x64", "1,0,2"),
        ("permute/direct.hpp", "u8", "5x7x9", "2,1,0"),
        ("permute/direct.hpp", "f16", "99x23x63", "1,0,2"),
        ("permute/runs.hpp", "f16", "99x207x7", "1,0,2"),
        ("permute/runs.hpp", "f32", "70x40x50", "0,2,1"),
    ],
)
def test_each_kind_of_layout_gets_its_kernel(kstudy, file, dtype, shape, axes):
    lines = run_tuned(kstudy, dtype, shape, axes)["counters"]["lines"]
    assert any(line["file"].endswith(file) for line in lines)


def test_a_halo_leaves_only_the_ends_of_lines_to_share_sectors(kstudy):
    # The output is 251 lines of 67 x 131 bytes: enough to give 132 compute units large tiles.
    result = run_tuned(kstudy, "u8", "131x67x251", "2,1,0", "--max-elements", 2**22)
    assert result["counters"]["store_sectors"] <= math.ceil(131 * 67 * 251 / 32) + 251


@pytest.mark.parametrize("wave", [32, 64])
@pytest.mark.parametrize("dtype", ELEMENT_BYTES)
def test_a_spread_of_layouts_is_permuted(kstudy, dtype, wave):
    draw = random.Random(f"{dtype} {wave}")
    for rank in (3, 4, 5, 7):
        weights = [draw.expovariate(1) for _ in range(rank)]
        count = draw.randint(20_000, 150_000) / ELEMENT_BYTES[dtype]
        shape = "x".join(str(max(2, round(count ** (w / sum(weights))))) for w in weights)
        args = ["--shape", shape, "--dtype", dtype, "--wave", wave, *only("tuned")]
        for _ in range(3):
            args += ["--param", "axes=" + ",".join(map(str, draw.sample(range(rank), rank)))]
        args += ["--offset", draw.choice([0, 0, 1, 7]), "--stagger", draw.choice([0, 3])]
        assert passed(kstudy.run("permute", *args, "--backend", "cpu")) == {"tuned"}
