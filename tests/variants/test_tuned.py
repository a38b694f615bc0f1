"""`tuned` chooses among strategies, so each of them is driven here, and a seeded spread of shapes.

`kstudy.run` fails unless every case passes all the emulator's checks against the host reference.
"""

import math
import random
from pathlib import Path

import numpy as np
import pytest
from variant_runs import variant_results

ELEMENT_BYTES = {"u8": 1, "f16": 2, "f32": 4, "f64": 8, "c128": 16}
TRANSPOSE_STRATEGIES = {"aligned.hpp", "scatter.hpp", "gather.hpp", "bytes.hpp"}
REDUCTION_TYPES = ["i32", "i64", "f16", "bf16", "f32", "f64"]
WAVES = [32, 64]


def run_tuned(kstudy, study, shapes, *args, wave=32):
    args += tuple(word for shape in shapes for word in ("--shape", shape))
    if kstudy.backend == "cpu":
        args += ("--wave", wave)
    results = variant_results(kstudy.run(study, "--variant", "tuned", "--no-timing", *args))
    assert {"x".join(map(str, r["case"]["shape"])) for r in results} == set(map(str, shapes))
    assert {r["status"] for r in results} == {"passed"}
    return results


def files_run(result):
    """A file in a strategy's own folder counts as the header that is named after the folder."""
    paths = [Path(line["file"]) for line in result["counters"]["lines"]]
    return {name for path in paths for name in (path.name, path.parent.name + ".hpp")}


@pytest.fixture
def emulator(kstudy):
    if kstudy.backend != "cpu":
        pytest.skip("only the emulator has counters")
    return kstudy


@pytest.mark.parametrize(
    ("strategy", "dtype", "shape"),
    [
        ("aligned.hpp", "u8", "160x288"),
        ("aligned.hpp", "f16", "144x144"),
        ("aligned.hpp", "f32", "72x136"),
        ("aligned.hpp", "f64", "36x68"),
        ("aligned.hpp", "c128", "18x34"),
        *(("scatter.hpp", dtype, "3x2053") for dtype in ELEMENT_BYTES),
        *(("gather.hpp", dtype, "2053x3") for dtype in ELEMENT_BYTES),
        *(("gather.hpp", dtype, "431x139") for dtype in ELEMENT_BYTES),
        ("bytes.hpp", "u8", "429x161"),
        ("bytes.hpp", "u8", "429x97"),
        # Many rows scatter well only if their number is not round.
        ("scatter.hpp", "f16", "255x131"),
        ("gather.hpp", "f16", "256x131"),
        ("scatter.hpp", "f16", "128x131"),
        ("scatter.hpp", "u8", "143x401"),
        ("bytes.hpp", "u8", "256x401"),
    ],
)
def test_each_kind_of_matrix_gets_its_strategy(emulator, strategy, dtype, shape):
    (result,) = run_tuned(emulator, "transpose", [shape], "--dtype", dtype)
    assert result["counters"]["shape"] == result["case"]["shape"]
    assert files_run(result) & TRANSPOSE_STRATEGIES == {strategy}


@pytest.mark.parametrize(
    ("dtype", "shape"),
    [("f32", "1031x3"), ("f32", "1031x61"), ("u8", "429x61"), ("f16", "3x2053")],
)
def test_an_unaligned_transpose_writes_few_sectors_twice(emulator, dtype, shape):
    (result,) = run_tuned(emulator, "transpose", [shape], "--dtype", dtype, "--offset", 1)
    rows, cols = result["case"]["shape"]
    sectors = math.ceil(rows * cols * ELEMENT_BYTES[dtype] / 32)
    # Each end of a long output row lies in a sector that it shares, and is stored apart from the
    # rest. Short rows are stored as one run, whose ends go an element at a time.
    ends = 4 * cols if rows > cols else 2 * 16 // ELEMENT_BYTES[dtype]
    assert result["counters"]["store_sectors"] <= sectors + ends + 1


@pytest.mark.parametrize("shape", ["429x161", "145x256"])
def test_a_wide_matrix_of_bytes_writes_each_sector_once(emulator, shape):
    (result,) = run_tuned(emulator, "transpose", [shape], "--dtype", "u8", "--offset", 1)
    assert result["counters"]["store_sectors"] == math.ceil(
        (1 + math.prod(result["case"]["shape"])) / 32
    )


@pytest.mark.parametrize("cols", [3, 4, 6, 8])
def test_a_narrow_tile_is_gathered_without_bank_conflicts(emulator, cols):
    # Enough rows for whole waves in each column, on the 132 compute units that are counted.
    (result,) = run_tuned(emulator, "transpose", [f"{132 * 512}x{cols}"])
    assert result["counters"]["shared_requests"] > 0
    assert result["counters"]["bank_conflicts"] == 0


def spread_of_shapes(seed):
    """Short, narrow and wide matrices; a third of the sides are round, so that they are aligned."""
    draw = random.Random(seed)

    def side(low, high):
        length = draw.randint(low, high)
        return math.ceil(length / 32) * 32 if draw.random() < 1 / 3 else length

    ranges = [(1, 64), (65, 430)], [(1, 8), (500, 6000)], [(171, 430), (20, 150)]
    ranges += [(500, 6000), (1, 8)], [(430, 900), (9, 64)], [(430, 600), (100, 260)]
    return [f"{side(*rows)}x{side(*cols)}" for rows, cols in ranges]


@pytest.mark.parametrize("dtype", ELEMENT_BYTES)
@pytest.mark.parametrize(("wave", "offset"), [(32, 0), (64, 0), (32, 1), (64, 7)])
def test_a_spread_of_shapes_is_transposed(kstudy, dtype, wave, offset):
    shapes = spread_of_shapes(f"{dtype} {wave} {offset}")
    run_tuned(kstudy, "transpose", shapes, "--dtype", dtype, "--offset", offset, wave=wave)


@pytest.mark.parametrize("wave", WAVES)
@pytest.mark.parametrize(
    ("dtype", "shape"),
    [("u8", "544x544"), ("f16", "400x400"), ("f32", "264x264"), ("f64", "188x180")],
)
def test_an_aligned_matrix_too_large_for_small_tiles_is_transposed(kstudy, dtype, shape, wave):
    run_tuned(kstudy, "transpose", [shape], "--dtype", dtype, wave=wave)


@pytest.mark.parametrize("wave", WAVES)
@pytest.mark.parametrize(
    ("dtype", "shape"), [("f32", "1031x131"), ("f32", "920x72"), ("u8", "1601x167")]
)
def test_a_matrix_too_tall_to_walk_down_is_transposed(kstudy, dtype, shape, wave):
    run_tuned(kstudy, "transpose", [shape], "--dtype", dtype, wave=wave)


@pytest.mark.parametrize("offset", [0, 1, 2, 3])
def test_bytes_in_a_part_of_a_word_at_either_end_are_kept(kstudy, offset):
    # The last rows fall on either side of a tile's edge, and the last columns do too.
    shapes = ["447x161", "448x162", "449x163", "450x249", "481x160", "144x96", "255x124", "257x128"]
    run_tuned(kstudy, "transpose", shapes, "--dtype", "u8", "--offset", offset)


@pytest.mark.parametrize(("count", "many_blocks"), [(16384, False), (16388, True)])
def test_a_reduction_takes_one_block_up_to_64_kib(emulator, count, many_blocks):
    (result,) = run_tuned(emulator, "reduction", [count], "--dtype", "f32", "--op", "sum")
    assert result["counters"]["launches"] == 1
    assert ("collector.hpp" in files_run(result)) == many_blocks


@pytest.mark.parametrize("dtype", REDUCTION_TYPES)
@pytest.mark.parametrize(("wave", "offset"), [(32, 0), (64, 1), (32, 9)])
def test_a_spread_of_counts_is_reduced(kstudy, dtype, wave, offset):
    draw = random.Random(f"{dtype} {wave} {offset}")
    counts = [draw.randint(1, 70), draw.randint(71, 8000), draw.randint(33000, 90000)]
    args = ["--dtype", dtype, "--offset", offset, "--values", "exact", "--values", "winner_last"]
    args += ["--op", "sum", "--op", "min", "--op", "max"]
    run_tuned(kstudy, "reduction", counts, *args, wave=wave)


@pytest.mark.parametrize("wave", WAVES)
def test_blocks_take_several_rounds_of_a_long_input(kstudy, wave):
    # On the emulator 32 blocks cover 262,144 doubles in one round.
    args = ["--dtype", "f64", "--op", "sum", "--values", "exact"]
    run_tuned(kstudy, "reduction", [270001], *args, wave=wave)


def sum_of(kstudy, values):
    np.save(kstudy.folder / "in.npy", values)
    args = ["--variant", "tuned", "--op", "sum", "--input", "in.npy", "--output", "out.npy"]
    kstudy.run("reduction", *args, "--no-timing")
    return np.load(kstudy.folder / "out.npy").item()


def test_a_float_sum_keeps_small_terms_beside_large_ones_that_cancel(kstudy):
    # In f32, 2^30 + 1 is 2^30: a block whose total is kept in f32 loses its ones.
    values = np.zeros(100_000, np.float32)
    values[[0, -1]] = 2**30, -(2**30)
    values[[64, 128, 50_000]] = 1
    assert sum_of(kstudy, values) == 3


@pytest.mark.parametrize("count", [1000, 100_000])
@pytest.mark.parametrize(("middle", "expected"), [(1, 1), (np.inf, np.inf)])
def test_a_double_sum_keeps_what_its_last_additions_round_away(kstudy, count, middle, expected):
    values = np.zeros(count)
    # Whichever two are added first, in one of the three rounds they are the large and the small.
    for order in ([2**60, middle, -(2**60)], [middle, 2**60, -(2**60)], [2**60, -(2**60), middle]):
        values[[0, count // 2, -1]] = order
        assert sum_of(kstudy, values) == expected


@pytest.mark.parametrize(
    ("study", "shapes", "args"),
    [
        ("transpose", ["136x72", "3x2053", "600x131"], []),
        ("reduction", [1000, 70001], ["--op", "sum"]),
    ],
)
def test_every_configuration_of_the_sweep_passes(kstudy, study, shapes, args):
    results = run_tuned(kstudy, study, shapes, "--sweep", "--dtype", "f32", *args)
    assert len({r["variant"] for r in results if r.get("configuration_of") == "tuned"}) >= 4


def test_a_transpose_needs_no_scratch(kstudy):
    results = run_tuned(kstudy, "transpose", ["136x72", "3x2053", "600x131"])
    assert not any(result.get("scratch_bytes") for result in results)
