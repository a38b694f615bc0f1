"""A case too large to emulate whole runs a sample of its blocks, at its true shape."""

from pathlib import Path

import numpy as np
import pytest

ROWS, COLS = 65600, 65536  # the last rows start past 2^32
NAMES = "unsigned_product int_product unsigned_counter hashed last_block by_data by_device".split()


@pytest.fixture(scope="module")
def results(module_kstudy):
    arguments = ["transpose", "--backend", "cpu", "--shape", f"{ROWS}x{COLS}", "--dtype", "u8"]
    arguments += ["--with", Path(__file__).with_name("large.hip")]
    arguments += [word for name in NAMES for word in ("--variant", name)]
    return {r["variant"]: r for r in module_kstudy.run(*arguments, status=1)["results"]}


@pytest.mark.parametrize(
    ("name", "limit"), [("unsigned_product", 32), ("int_product", 31), ("unsigned_counter", 32)]
)
def test_an_index_that_wraps_is_named_with_its_line(results, name, limit):
    (finding,) = results[name]["findings"]
    assert finding["kind"] == "index_overflow"
    assert f"wraps at 2^{limit}" in finding["message"]
    assert finding["sites"][0]["text"].endswith("// wraps")


def test_the_last_block_is_in_the_sample(results):
    (finding,) = results["last_block"]["findings"]
    assert (finding["kind"], finding["sites"][0]["block"]) == ("out_of_bounds", [ROWS - 1, 0, 0])


@pytest.mark.parametrize("name", ["hashed", "by_data", "by_device"])
def test_a_sample_blames_neither_a_hash_nor_what_depends_on_data(results, name):
    result = results[name]
    assert (result["status"], result["sampled"], result["findings"]) == ("passed", True, [])


def test_counters_are_of_the_true_shape_on_the_modelled_device(results):
    counters = results["by_device"]["counters"]
    assert counters["threads"] == 132 * 256
    assert counters["load_sectors"] == pytest.approx(ROWS * COLS / 32, rel=0.01)


def test_a_file_too_large_to_emulate_is_still_refused(kstudy):
    np.save(kstudy.folder / "in.npy", np.zeros((40, 40), np.float32))
    done = kstudy(
        "run", "transpose", "--backend", "cpu", "--input", "in.npy", "--max-elements", 1000
    )
    assert done.returncode == 2
    assert "too large to emulate" in done.stderr
