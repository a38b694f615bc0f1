"""The arrays study: a problem from .npy, .npz and .safetensors files."""

import json
import re
import shlex
import struct
import subprocess
import zipfile
from types import SimpleNamespace

import numpy as np
import pytest

# y = x * scale, and total += n. The scalar `fault` picks a mistake.
VARIANT = """#include <kstudy/arrays.hpp>
__global__ void work(float* y, std::int64_t* total, float* x, const std::int64_t* n, float scale,
                     int count, int fault) {
  for (int i = 0; i < count; ++i) {
    if (fault != 1 || i != 4) y[i] = x[i] * scale;
  }
  for (int i = 0; i < 2; ++i) total[i] += n[i];
  if (fault == 2) x[1] = 9;
  if (fault == 3) total[2] = 0;
}
void launch(const kstudy::Arrays& p, kstudy::Gpu& gpu) {
  const int fault = p.scalar<int>("fault");
  if (fault == 4) p.input<float>("xx");
  if (fault == 5) p.input<double>("x");
  if (fault == 6) p.output<float>("x");
  if (fault == 7) p.input<float>("y");
  if (fault == 8) p.scalar<float>("x");
  if (fault == 9) p.scalar<int>("scale");
  if (fault == 10) p.shape("x")[2];
  const auto place = [&](const char* name) { return int(std::size_t(p.input<void>(name)) % 256); };
  if (fault == 11) printf("x at %d, n at %d\\n", place("x"), place("n"));
  work<<<1, 1, 0, gpu.stream>>>(p.output<float>("y"), p.output<std::int64_t>("total"),
      const_cast<float*>(p.input<float>("x")), p.input<std::int64_t>("n"), p.scalar<float>("scale"),
      p.shape("x")[0] * p.shape("x").back(), fault);
}
KSTUDY_VARIANT(arrays, mine, launch, "Mine");
"""
X = np.float32([[1, 2, 3], [4, 5, 6]])
BIG = 2**60
INPUTS = {"x": X, "n": np.int64([1, 2]), "total": np.int64([BIG, 5]), "scale": 0.5, "fault": 0}
OUTPUTS = {"y": X / 2, "total": np.int64([BIG + 1, 7])}
MINE = ["arrays", "--with", "mine.hip", "--no-timing"]
FILES = ["--input", "in.npz", "--expected", "out.npz"]


@pytest.fixture
def arrays(module_kstudy):
    (module_kstudy.folder / "mine.hip").write_text(VARIANT)
    save(module_kstudy)
    return module_kstudy


def save(kstudy, inputs=(), outputs=()):
    np.savez(kstudy.folder / "in.npz", **{**INPUTS, **dict(inputs)})
    np.savez_compressed(kstudy.folder / "out.npz", **{**OUTPUTS, **dict(outputs)})


def safetensors(arrays):
    header, data = {"__metadata__": {"format": "pt"}}, b""
    for name, value in arrays.items():
        array = np.asarray(value)
        dtype = f"{array.dtype.kind.upper()}{8 * array.itemsize}"
        offsets = [len(data), len(data) + array.nbytes]
        header[name] = {"dtype": dtype, "shape": array.shape, "data_offsets": offsets}
        data += array.tobytes()
    text = json.dumps(header).encode()
    return struct.pack("<Q", len(text)) + text + data


def findings(kstudy, *flags):
    [result] = kstudy.run(*MINE, *FILES, *flags, status=1)["results"]
    return {finding["kind"]: finding["message"] for finding in result["findings"]}


def refusal(kstudy, *flags):
    """Sees that the run says one line and overwrites nothing, and returns the line."""
    kept = [kstudy.folder / "kept.npz", kstudy.folder / "kept.json"]
    for path in kept:
        path.write_text("old")
    done = kstudy("run", *MINE, *flags, "--output", kept[0], "--json", kept[1], timeout=120)
    assert (done.returncode, done.stdout) == (2, "")
    assert [path.read_text() for path in kept] == ["old", "old"]
    [line] = done.stderr.splitlines()
    return line


def test_every_output_is_saved_by_name_and_the_tolerance_is_printed(arrays):
    done = arrays("run", *MINE, *FILES, "--output", "got.npz")
    assert done.returncode == 0, done.stdout + done.stderr
    assert "total checked exactly; y checked with rtol 0.0001 and atol 1e-05" in done.stdout
    got = np.load(arrays.folder / "got.npz")
    assert sorted(got) == ["total", "y"]
    for name, expected in OUTPUTS.items():
        assert (got[name].dtype, got[name].tolist()) == (expected.dtype, expected.tolist())


def test_every_kind_of_file_gives_the_same_case(arrays):
    [usual] = arrays.run(*MINE, *FILES)["results"]
    np.save(arrays.folder / "x.npy", np.asfortranarray(X).astype(">f4"))
    np.save(arrays.folder / "other.npy", INPUTS["n"])
    rest = {name: INPUTS[name] for name in ("total", "scale", "fault")}
    (arrays.folder / "a=b.safetensors").write_bytes(safetensors(rest))
    inputs = ["--input", "x.npy", "--input", "n=other.npy", "--input", "a=b.safetensors"]
    [result] = arrays.run(*MINE, *inputs, "--expected", "out.npz")["results"]
    assert (result["case"]["id"], result["status"]) == (usual["case"]["id"], "passed")


def test_a_failure_names_the_element_and_a_tolerance_that_passes(arrays):
    save(arrays, outputs={"y": np.float32([[0.5, 1, 1.5], [2, 2.625, 3.0625]])})
    [result] = arrays.run(*MINE, *FILES, "--atol", "0.001", status=1)["results"]
    message = result["findings"][0]["message"]
    assert message.startswith("y[1, 1]: expected 2.625, got 2.5; 2 of 6 elements wrong")
    rtol, atol = map(float, re.search(r"pass with rtol (.*), or with atol (.*)", message).groups())
    assert (rtol, atol) == (0.048, 0.13)  # 0.124 / 2.625 and 0.125, rounded up
    arrays.run(*MINE, *FILES, "--atol", "0.001", "--rtol", rtol)
    arrays.run(*MINE, *FILES, "--atol", atol)
    again = subprocess.run(shlex.split(result["repeat"]), cwd=arrays.folder, capture_output=True)
    assert message.encode() in again.stdout


def test_integers_are_exact_whatever_the_tolerance(arrays):
    save(arrays, outputs={"total": np.int64([BIG, 7])})
    message = findings(arrays, "--rtol", "0.5")["wrong_result"]
    assert message.startswith(f"total[0]: expected {BIG}, got {BIG + 1}")


def test_a_nan_matches_only_a_nan(arrays):
    with_nan = np.where(X == 2, np.float32("nan"), X)
    save(arrays, {"x": with_nan}, {"y": with_nan / 2})
    arrays.run(*MINE, *FILES)
    for inputs, outputs in [({"x": with_nan}, {}), ({}, {"y": with_nan / 2})]:
        save(arrays, inputs, outputs)
        assert "no tolerance would pass" in findings(arrays, "--atol", "1e9")["wrong_result"]


def test_a_tolerance_that_zeros_would_pass_gets_a_warning(arrays):
    assert arrays.run(*MINE, *FILES, "--atol", "2.9")["warnings"] == []
    [warning] = arrays.run(*MINE, *FILES, "--atol", "3")["warnings"]
    assert "of y" in warning and "all zeros would pass" in warning


@pytest.mark.parametrize(
    ("fault", "kind"), [(1, "unwritten_output"), (2, "input_modified"), (3, "out_of_bounds")]
)
def test_the_other_checks_apply(arrays, fault, kind):
    save(arrays, {"fault": fault})
    assert kind in findings(arrays)


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        (4, "unknown array 'xx'; did you mean 'x'?"),
        (5, "'x' holds f32, and was asked for as f64"),
        (6, "'x' is an input"),
        (7, "'y' is an output"),
        (8, "'x' has 6 elements"),
        (9, "'scale' holds the f64 value 0.5, and was asked for as i32"),
        (10, "'x' has the shape (2, 3), with no axis 2"),
        (2**40, "'fault' holds the i64 value 1099511627776"),
    ],
)
def test_a_wrong_name_or_type_in_the_launch_gets_one_line(arrays, fault, cause):
    save(arrays, {"fault": fault})
    assert f"the launch of mine: {cause}" in refusal(arrays, *FILES)


def test_a_stagger_moves_each_buffer_further_than_the_last(arrays):
    save(arrays, {"fault": 11})
    assert "x at 8, n at 40" in arrays("run", *MINE, *FILES, "--offset", 2, "--stagger", 3).stdout


def test_files_that_do_not_fit_together_are_refused(arrays):
    assert "needs --expected" in refusal(arrays, "--input", "in.npz")
    assert "given twice" in refusal(arrays, *FILES, "--input", "in.npz")
    assert "ends in .npz" in arrays("run", *MINE, *FILES, "--output", "one.npy").stderr
    assert "would overwrite" in arrays("run", *MINE, *FILES, "--output", "out.npz").stderr
    assert "arrays has no variants" in arrays("run", *FILES).stderr
    assert "no --expected" in arrays("run", "transpose", *FILES).stderr
    save(arrays, outputs={"total": np.int32([1, 7])})
    assert "i64 (2) in --input and i32 (2) in --expected" in refusal(arrays, *FILES)


@pytest.mark.parametrize(
    ("name", "damage", "cause"),
    [
        ("bad.npz", lambda whole: whole[:-30], "truncated"),
        ("bad.npz", lambda whole: whole.replace(X.tobytes(), (-X).tobytes()), "checksum"),
        ("bad.safetensors", lambda whole: whole[:-1], "truncated"),
        ("bad.safetensors", lambda whole: whole.replace(b"[2, 3]", b"[9, 3]"), "do not fit"),
        ("bad.safetensors", lambda whole: whole.replace(b"F32", b"F_8"), "F_8"),
    ],
)
def test_a_damaged_file_gets_one_line(arrays, name, damage, cause):
    is_npz = name.endswith(".npz")
    whole = (arrays.folder / "in.npz").read_bytes() if is_npz else safetensors(INPUTS)
    (arrays.folder / name).write_bytes(damage(whole))
    line = refusal(arrays, "--input", name, "--expected", "out.npz")
    assert name in line and cause in line


@pytest.mark.parametrize(("members", "count"), [(1, 2**45), (5000, 2**28)])
def test_an_archive_that_claims_more_than_memory_holds_is_refused_unread(arrays, members, count):
    header = {"descr": "<f4", "fortran_order": False, "shape": (count,)}
    pieces = []  # with no way to seek, the archive states its sizes once, at its end
    stream = SimpleNamespace(write=lambda data: pieces.append(data) or len(data), flush=lambda: 0)
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for number in range(members):
            with archive.open(f"huge{number}.npy", "w") as member:
                np.lib.format.write_array_header_1_0(member, header)
            archive.filelist[-1].file_size += 4 * count
    (arrays.folder / "huge.npz").write_bytes(b"".join(pieces))
    assert "memory" in refusal(arrays, *FILES, "--input", "huge.npz", "--max-elements", 2**50)


def test_new_writes_a_variant_that_takes_every_array(kstudy):
    odd = {"int": np.uint8([1]), 'a."b\\': np.float16([1]), "a-b-": np.complex64([1]), "é": 2.5}
    np.savez(kstudy.folder / "in.npz", **odd, state=np.bool_([True]))
    np.savez(kstudy.folder / "out.npz", zeros=np.zeros((3, 100), "f2"), state=np.bool_([True]))
    said = kstudy("new", "arrays", "mine", *FILES).stdout
    text = (kstudy.folder / "mine.hip").read_text()
    assert 'p.input<std::uint8_t>("int")' in text and 'p.output<bool>("state")' in text
    command = shlex.split(said.split("then: kstudy run")[1])
    [result] = kstudy.run(*command, "--no-timing")["results"]
    assert (result["variant"], result["status"]) == ("mine", "passed")
