"""Paths in the built-in variants that no case small enough to emulate would take."""

from pathlib import Path

import pytest
from variant_runs import LADDER, only, passed

HERE = Path(__file__).resolve().parent


@pytest.mark.parametrize("wave", [32, 64])
@pytest.mark.parametrize(
    "case", ["transpose --shape 133x101", "reduction --shape 13001 --values exact"]
)
def test_a_grid_smaller_than_the_data_loops_over_it(kstudy, case, wave):
    variants = {f"small_{name}" for name in LADDER - {"tuned"}}
    args = ["--with", HERE / "small_grids.hip", *only(*variants), "--wave", wave]
    assert passed(kstudy.run(*case.split(), *args, "--backend", "cpu")) == variants


@pytest.mark.parametrize("study", ["saxpy", "vector_add"])
def test_tuned_takes_arrays_with_no_common_alignment(kstudy, study):
    args = ["--with", HERE / "out_of_step.hip", *only("out_of_step"), "--no-timing"]
    assert passed(kstudy.run(study, "--shape", 1031, *args)) == {"out_of_step"}


@pytest.mark.parametrize(("offset", "stagger"), [(0, 1), (3, 29)])
@pytest.mark.parametrize(
    ("dtypes", "shapes"),
    [
        # In the widest the input's last three bytes lie in two tiles.
        ("u8", "3x2053 2053x3 448x162 256x256 160x15130"),
        ("f16 f64", "3x2053 2053x3 288x160"),
    ],
)
def test_tuned_transposes_between_arrays_with_no_common_alignment(
    kstudy, dtypes, shapes, offset, stagger
):
    args = [word for shape in shapes.split() for word in ("--shape", shape)]
    args += [word for dtype in dtypes.split() for word in ("--dtype", dtype)]
    args += ["--offset", offset, "--stagger", stagger, *only("tuned"), "--no-timing"]
    assert passed(kstudy.run("transpose", *args)) == {"tuned"}
