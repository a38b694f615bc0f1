"""--input and --output, with files that NumPy writes and reads."""

import numpy as np
import pytest

NUMBERS = np.array([[1, 2, 3], [4, 5, 6]])
DTYPES = "? u1 i1 u2 i2 u4 i4 u8 i8 f2 f4 f8 c8 c16".split()


def through(kstudy, study, array, *flags, version=None):
    with open(kstudy.folder / "in.npy", "wb") as file:
        np.lib.format.write_array(file, np.asanyarray(array), version=version)
    kstudy.run(study, "--input", "in.npy", "--output", "out.npy", "--no-timing", *flags)
    return np.load(kstudy.folder / "out.npy")


@pytest.mark.parametrize("order", "<>")
@pytest.mark.parametrize("dtype", DTYPES)
def test_every_numeric_type_is_transposed_as_itself(kstudy, dtype, order):
    array = (NUMBERS % 4 * (1 + 2j if dtype[0] == "c" else 1)).astype(order + dtype)
    result = through(kstudy, "transpose", array)
    assert result.dtype == np.dtype(dtype)
    assert result.tolist() == array.T.tolist()


@pytest.mark.parametrize("version", [(1, 0), (2, 0), (3, 0)])
def test_fortran_order_reads_the_same_in_every_version(kstudy, version):
    array = np.asfortranarray(NUMBERS, dtype="f4")
    result = through(kstudy, "transpose", array, version=version)
    assert result.tolist() == [[1, 4], [2, 5], [3, 6]]


@pytest.mark.parametrize(
    ("array", "op", "value"),
    [
        (np.full(300, 255, "u1"), "sum", 76500),
        (np.array([True, False, True]), "sum", 2),
        (np.array([-128, 127], "i1"), "min", -128),
        (np.array([2**32 - 1, 1], "u4"), "max", 2**32 - 1),
        (np.array([2**62, 2**62], "u8"), "max", 2**62),
        (np.array([2**53, 1], ">i8"), "sum", 2**53 + 1),
        (np.arange(24, dtype="f4").reshape(2, 3, 4), "sum", 276),
        (np.zeros((0, 32), "f4"), "sum", 0),
        (np.float64(2.5), "max", 2.5),
    ],
)
def test_a_reduction_takes_any_shape_and_widens_integers(kstudy, array, op, value):
    result = through(kstudy, "reduction", array, "--op", op)
    assert (result.shape, result.item()) == ((), value)


def test_an_empty_matrix_is_transposed(kstudy):
    assert through(kstudy, "transpose", np.zeros((0, 32), "i4")).shape == (32, 0)


def test_with_no_study_named_a_file_goes_to_those_that_can_take_it(kstudy):
    np.save(kstudy.folder / "cube.npy", np.arange(24.0).reshape(2, 3, 4))
    results = kstudy.run("--input", "cube.npy", "--variant", "tuned", "--no-timing")["results"]
    assert [(r["study"], r["case"]["op"], r["output_value"]) for r in results] == [
        ("reduction", "sum", "276"),
        ("reduction", "min", "0"),
        ("reduction", "max", "23"),
    ]


def promise_a_terabyte(file):
    header = {"descr": "<f4", "fortran_order": False, "shape": (500000, 500000)}
    np.lib.format.write_array_header_1_0(file, header)


@pytest.mark.parametrize(
    ("study", "write", "cause"),
    [
        ("transpose", lambda f: np.save(f, np.zeros((2, 3, 4))), "3 dimensions (2x3x4)"),
        ("transpose", lambda f: np.save(f, np.array([["a"]])), "strings"),
        ("transpose", lambda f: np.save(f, np.array([[None]])), "Python objects"),
        ("transpose", lambda f: np.save(f, np.zeros((2, 2), "i4,f4")), "records"),
        ("transpose", lambda f: np.save(f, np.zeros((2, 2), "M8[s]")), "dates"),
        ("transpose", lambda f: np.save(f, np.zeros((2, 2), np.longdouble)), "long double"),
        ("transpose", lambda f: np.savez(f, a=NUMBERS), ".npz"),
        ("transpose", lambda f: f.write(b"1,2,3\n4,5,6\n"), "not a .npy file"),
        ("transpose", lambda f: None, "empty"),
        ("transpose", promise_a_terabyte, "truncated"),
        ("reduction", lambda f: np.save(f, np.zeros(3, "c8")), "holds c64"),
        ("reduction", lambda f: np.save(f, np.array([2**63], "u8")), "does not fit"),
        ("reduction", lambda f: np.save(f, np.array([2**62, 2**62], "u8")), "its sum"),
    ],
)
def test_a_file_that_cannot_be_used_is_named_with_the_cause(kstudy, study, write, cause):
    with open(kstudy.folder / "bad.npy", "wb") as file:
        write(file)
    (kstudy.folder / "out.npy").write_text("old")
    done = kstudy("run", study, "--input", "bad.npy", "--output", "out.npy")
    assert done.returncode == 2
    [line] = done.stderr.splitlines()
    assert "bad.npy" in line and cause in line
    assert (kstudy.folder / "out.npy").read_text() == "old"


@pytest.mark.parametrize("flag", ["--output", "--json"])
def test_the_input_is_never_overwritten(kstudy, flag):
    np.save(kstudy.folder / "in.npy", NUMBERS)
    (kstudy.folder / "link.npy").symlink_to("in.npy")
    assert kstudy("run", "transpose", "--input", "in.npy", flag, "link.npy").returncode == 2
    assert np.load(kstudy.folder / "in.npy").tolist() == NUMBERS.tolist()
