"""The axis_reduction study against NumPy, and the library's kernel on a seeded spread of shapes."""

import math
import random
from pathlib import Path

import numpy as np
import pytest
from variant_runs import only, passed, variant_results

HERE = Path(__file__).resolve().parent
NAN = float("nan")


def reduced(kstudy, op, array, axes):
    np.save(kstudy.folder / "in.npy", array)
    args = ["--input", "in.npy", "--op", op, "--param", f"axes={axes}", "--output", "out.npy"]
    report = kstudy.run("axis_reduction", *args, "--no-timing")
    assert passed(report) >= {"naive", "shuffle", "tuned"}
    return np.load(kstudy.folder / "out.npy")


@pytest.mark.parametrize(
    ("op", "dtype", "axes", "result"),
    [
        ("sum", np.int32, (0, 2), np.int64),
        ("sum", np.float16, (-1, 1), np.float32),
        ("sum", np.float64, (0, 1, 2, 3), np.float64),
        ("min", np.int64, (0,), np.int64),
        ("max", np.float16, (1, 2), np.float16),
        ("argmin", np.float32, (-2,), np.int64),
        ("argmax", np.int32, (3,), np.int64),
    ],
)
def test_the_output_is_numpys(kstudy, op, dtype, axes, result):
    array = np.random.default_rng(1).integers(-9, 9, (5, 3, 7, 37)).astype(dtype)
    expected = getattr(np, op)(array, axis=axes[0] if op.startswith("arg") else axes)
    out = reduced(kstudy, op, array, ",".join(map(str, axes)))
    assert (out.dtype, out.shape) == (result, expected.shape)
    assert np.array_equal(out, expected)


@pytest.mark.parametrize(("op", "expected"), [("argmax", [1, 1, 0, 0]), ("argmin", [0, 1, 0, 0])])
def test_the_first_of_a_tie_and_the_first_nan_win(kstudy, op, expected):
    rows = [[1, 7, 7, 1], [np.inf, NAN, -np.inf, NAN], [-0.0, 0, 0, -0.0], [-np.inf] * 4]
    assert reduced(kstudy, op, np.float32(rows), "1").tolist() == expected


def test_a_sum_of_no_terms_is_zero(kstudy):
    assert reduced(kstudy, "sum", np.zeros((3, 0), np.float32), "1").tolist() == [0, 0, 0]


@pytest.mark.parametrize(
    ("args", "message"),
    [
        ("--param axes=0,-3", "axis 0 is repeated"),
        ("--param axes=3", "axis 3 is out of range"),
        ("--param axes=-4", "axis -4 is out of range"),
        ("--param axes=", "needs the axes"),
        ("", "needs the axes"),
        ("--param axes=0,1 --op argmax", "argmax takes one axis"),
    ],
)
def test_bad_axes_get_one_line(kstudy, args, message):
    done = kstudy("run", "axis_reduction", "--shape", "2x3x4", *args.split())
    assert done.returncode == 2
    (line,) = done.stderr.splitlines()
    assert message in line


def run_tuned(kstudy, shape, axes, dtype, op, values, *args):
    args += ("--shape", shape, "--param", f"axes={axes}", "--dtype", dtype, "--op", op)
    report = kstudy.run("axis_reduction", *only("tuned"), "--values", values, "--no-timing", *args)
    (result,) = variant_results(report)
    assert result["status"] == "passed"
    return result


@pytest.mark.parametrize("seed", range(24))
def test_a_spread_of_shapes_and_axes_is_reduced(kstudy, seed):
    draw = random.Random(seed)
    weights = [draw.expovariate(1) for _ in range(draw.randint(2, 8))]
    size = draw.randint(20_000, 90_000)
    shape = [math.ceil(size ** (weight / sum(weights)) - 0.3) for weight in weights]
    op = ["sum", "argmax", "min", "sum"][seed % 4]
    count = 1 if op == "argmax" else draw.randint(1, len(shape) - 1)
    axes = ",".join(map(str, draw.sample(range(len(shape)), count)))
    dtype = ["f32", "bf16", "f64", "i32", "f16", "i64"][seed // 4]
    args = ["--offset", draw.randint(0, 9)]
    if kstudy.backend == "cpu":
        args += ["--wave", draw.choice([32, 64])]
    values = "random" if op == "min" else "exact"
    run_tuned(kstudy, "x".join(map(str, shape)), axes, dtype, op, values, *args)


@pytest.mark.parametrize(
    ("shape", "axes", "dtype", "op", "offset"),
    [
        ("3x20000", "1", "f32", "sum", 0),
        ("3x20011", "1", "bf16", "argmin", 3),
        ("23x3x1021", "0,2", "f16", "min", 1),
        ("700x192", "0", "i32", "min", 0),
        ("2x301x587", "1", "f16", "argmax", 5),
        ("3x5x331x7x3", "0,2,4", "i64", "sum", 1),
        ("9001x3", "0", "f64", "argmin", 1),
    ],
)
def test_more_terms_than_fit_in_a_tile_are_reduced(kstudy, shape, axes, dtype, op, offset):
    values = "exact" if op == "sum" else "random"
    run_tuned(kstudy, shape, axes, dtype, op, values, "--offset", offset)


@pytest.mark.parametrize("op", ["argmin", "argmax"])
@pytest.mark.parametrize("axis", [0, 1])
def test_the_first_tie_zero_and_nan_win_among_many_terms(kstudy, op, axis):
    sign = 1 if op == "argmax" else -1
    rows = np.full((5, 9001), -sign, np.float16)
    rows[0, [4100, 4101, 6100, 9000]] = sign
    rows[1, [77, 5000]] = [-0.0 * sign, 0.0 * sign]
    rows[2, [3, 8000, 8990]] = [sign * np.inf, NAN, NAN]
    rows[3] = -sign * np.inf
    rows[4, -1] = 0
    array = rows if axis == 1 else np.ascontiguousarray(rows.T)
    assert reduced(kstudy, op, array, str(axis)).tolist() == [4100, 77, 8000, 0, 9000]


@pytest.mark.parametrize(
    ("shape", "axes"), [("512x32", "1"), ("64x256", "1"), ("64x256", "0"), ("512x16x2", "1")]
)
def test_round_sides_cause_few_bank_conflicts(kstudy, shape, axes):
    args = ["--backend", "cpu", "--wave", 32]
    counters = run_tuned(kstudy, shape, axes, "f32", "sum", "exact", *args)["counters"]
    assert counters["shared_requests"] > 0
    # The planner accepts a two-way conflict. Read in order, these would be 8 to 32 ways.
    assert counters["bank_conflicts"] < counters["shared_requests"]


@pytest.mark.parametrize("variant", ["after_bad_calls", "reused", "in_a_graph", "from_threads"])
def test_the_library_works_with_a_workspace_of_its_own(kstudy, variant):
    if variant in ("in_a_graph", "from_threads") and kstudy.backend != "nvidia":
        pytest.skip("it needs an NVIDIA GPU")
    args = ["--with", HERE / "own_workspace.hip", *only(variant), "--no-timing"]
    report = kstudy.run("axis_reduction", "--shape", "3001x19", "--param", "axes=0", *args)
    assert passed(report) == {variant}
