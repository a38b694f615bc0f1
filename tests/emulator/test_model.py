"""What the model makes of the kernels in model.hip, on 2^20 rows of 32 floats."""

import re
from pathlib import Path

import pytest

BYTES = 2**20 * 32 * 4


@pytest.fixture(scope="module")
def results(module_kstudy):
    source = Path(__file__).with_name("model.hip")
    flags = ["--backend", "cpu", "--shape", f"{2**20}x32", "--max-elements", 1, "--with", source]
    for name in re.findall(r"^VARIANT\((\w+)", source.read_text(), re.MULTILINE):
        flags += ["--variant", name]
    return {r["variant"]: r for r in module_kstudy.run("transpose", *flags)["results"]}


def cost(result):
    return result["counters"]["modelled_cost"]


def test_sectors_that_leave_the_cache_between_sweeps_cross_again(results):
    limit = results["sweeps"]["counters"]["bottlenecks"][0]
    assert limit["limit"] == "memory"
    assert limit["figure"] > 8 * BYTES  # each of a sector's 8 floats fetches it


def test_a_wait_by_the_host_takes_time(results):
    assert 5 < cost(results["waits"]) - cost(results["plain"]) < 10


def test_blocks_share_the_work_that_they_draw_from_a_counter(results):
    turns = BYTES / 1024 / 264  # of each block, with a trip to memory of about 0.4 us
    assert 0.4 * turns < cost(results["drawn"]) < 1.5 * turns


@pytest.mark.parametrize("name", ["drawn", "broken_off"])
def test_a_loop_that_a_sample_cuts_short_is_counted_whole(results, name):
    assert results[name]["counters"]["load_sectors"] == pytest.approx(BYTES / 32, rel=0.01)


def test_an_array_is_in_local_memory_only_if_a_variable_indexes_it(results):
    assert "local memory: line" in results["in_local_memory"]["explanation"]
    assert "each byte moves once" in results["in_registers"]["explanation"]


def test_a_sample_spreads_atomics_over_the_lines_that_it_does_not_meet(results):
    in_turn = 2**20 * 8 * 1.75e-3  # each wave's float atomic holds its line for 1.75 ns
    assert cost(results["one_line"]) == pytest.approx(in_turn, rel=0.05)
    assert cost(results["many_lines"]) < in_turn / 16


@pytest.mark.parametrize("name", ["large_argument", "byte_moves"])
def test_what_takes_a_gpu_few_instructions_costs_little(results, name):
    assert cost(results[name]) < 1.3 * cost(results["plain"])
