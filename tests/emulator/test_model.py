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


def test_a_walk_that_wraps_to_other_lines_loses_them_but_one_by_columns_does_not(results):
    assert cost(results["to_other_lines"]) > 2**25 * 64 / 3352e3  # two sectors a float, at the pins
    assert cost(results["to_the_next_column"]) < cost(results["to_other_lines"]) / 2


def crossings(result):
    limits = {limit["limit"]: limit for limit in result["counters"]["bottlenecks"]}
    return limits["memory"]["figure"] / BYTES


@pytest.mark.parametrize("name", ["scrambled", "drifting", "in_shares"])
def test_sectors_that_other_blocks_come_to_late_cross_again(results, name):
    assert crossings(results["in_step"]) < 4
    assert crossings(results[name]) > 8


def test_a_survey_that_ends_lanes_early_blames_them_for_nothing(results):
    assert results["ended_early"]["status"] == "passed"
    assert not results["ended_early"].get("findings")
    assert not results["ended_early"].get("warnings")


def test_sectors_that_a_thread_returns_to_late_cross_again(results):
    limit = results["runs"]["counters"]["bottlenecks"][0]
    assert limit["limit"] == "memory"
    assert limit["figure"] > 8 * BYTES


def test_a_small_argument_that_a_loop_indexes_is_copied_by_each_thread(results):
    assert cost(results["small_in_a_loop"]) > 3 * cost(results["large_in_a_loop"])
    assert "local memory: line" in results["small_in_a_loop"]["explanation"]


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
    assert "each byte moves once" in results["by_range"]["explanation"]


def test_the_traffic_of_a_memset_is_not_blamed_on_a_kernel(results):
    assert "1.50x the bytes" in results["cleared_first"]["explanation"]
    assert "at copies and memsets; drop those" in results["cleared_first"]["explanation"]


def test_a_chain_of_loads_from_the_l1_cache_is_blamed_on_their_line(results):
    assert "waits for one small load from the L1 cache" in results["first_lanes"]["explanation"]


# The times of one wave's atomic, measured on a GPU.
@pytest.mark.parametrize(
    ("name", "nanoseconds", "error"),
    [
        ("one_word", 1.77, 0.05),
        ("two_sectors", 1.28, 0.05),
        ("five_slices", 0.36, 0.3),
        ("many_lines", 0.09, 0.3),
        ("doubles", 9.37, 0.05),
        ("side_by_side", 1.25, 0.3),
    ],
)
def test_atomics_take_turns_in_a_sector_and_in_a_slice(results, name, nanoseconds, error):
    assert cost(results[name]) == pytest.approx(2**20 * 8 * nanoseconds / 1000, rel=error)


def test_lanes_that_repeat_an_atomic_pay_for_each_of_its_sectors_again(results):
    assert cost(results["sixteen_doubles"]) == pytest.approx(1234, rel=0.1)  # as on an H100


def test_the_blocks_of_a_compute_unit_pass_their_barriers_one_wave_at_a_time(results):
    assert results["many_barriers"]["counters"]["bottlenecks"][0]["limit"] == "serial_steps"
    assert cost(results["many_barriers"]) == pytest.approx(114, rel=0.15)  # as on an H100


def test_a_threads_neighbouring_shared_loads_are_joined(results):
    assert 3 < cost(results["runs_out_of_order"]) / cost(results["runs_in_order"]) < 4


def test_a_shuffle_keeps_a_loop_of_unknown_length_from_being_unrolled(results):
    assert cost(results["shuffling_turns"]) > 3 * cost(results["plain_turns"])


def test_lanes_that_differ_in_a_local_index_do_not_coalesce(results):
    assert cost(results["many_local_indices"]) > 8 * cost(results["one_local_index"])


def test_a_loop_is_unrolled_if_the_one_inside_it_has_no_turn(results):
    assert cost(results["busy_inner_loop"]) > 3 * cost(results["idle_inner_loop"])
    assert cost(results["one_axis"]) == pytest.approx(cost(results["size_t_from_zero"]), rel=0.2)


@pytest.mark.parametrize("name", ["large_argument", "small_argument", "byte_moves"])
def test_what_takes_a_gpu_few_instructions_costs_little(results, name):
    assert cost(results[name]) < 1.3 * cost(results["plain"])


def test_a_new_run_of_a_loop_is_not_taken_for_its_next_turn(results):
    assert results["one_turn"]["counters"]["load_sectors"] == pytest.approx(BYTES / 4, rel=0.01)


# The ratios of the loads that nvcc's machine code keeps in flight.
@pytest.mark.parametrize(
    ("slow", "fast", "ratio"),
    [
        ("int_below_size_t", "int_below_int", 16),
        ("size_t_from_zero", "int_from_zero", 4),
        ("guarded_sums", "guarded_loads", 16 / 7),
        ("quads", "int_below_int", 4),
    ],
)
def test_a_lone_wave_is_as_fast_as_it_has_loads_in_flight(results, slow, fast, ratio):
    assert cost(results[slow]) / cost(results[fast]) == pytest.approx(ratio, rel=0.35)


def test_no_load_moves_across_a_break(results):
    assert cost(results["with_a_break"]) - cost(results["without_a_break"]) > 48 * 0.35


@pytest.mark.parametrize(
    ("slow", "fast"), [("held_in_memory", "held_in_registers"), ("filtered", "counted")]
)
def test_a_way_out_after_each_turn_holds_up_only_a_turn_that_needs_its_load(results, slow, fast):
    trips = 100 * 20 * 0.356  # in microseconds, if each load waits for the one before
    assert cost(results[slow]) > trips
    assert cost(results[fast]) < trips / 4


def test_a_line_that_waves_share_takes_room_in_the_l1_cache_once(results):
    limits = {limit["limit"]: limit for limit in results["shared_lines"]["counters"]["bottlenecks"]}
    each_sector_once = BYTES / 32 * 0.505e-3 / 66  # in microseconds, by the units that fill it
    assert limits["l2_cache"]["modelled_us"] < 1.5 * each_sector_once


def test_a_sample_reads_floats_that_differ(results):
    waves = 2**24 / 32
    assert results["rising"]["counters"]["store_sectors"] == pytest.approx(4 * waves, rel=0.05)
    assert results["rising"]["counters"]["idle_lanes"] == pytest.approx(16 * waves, rel=0.1)


def test_a_kernel_is_no_faster_than_its_busiest_block(results):
    assert cost(results["one_busy_block"]) == pytest.approx(272, rel=0.15)  # as on an H100


def test_atomics_all_over_a_buffer_share_the_slices(results):
    assert 1554 / 2.5 < cost(results["segments"]) < 1554  # which an H100 takes


def test_a_swap_that_one_lane_tries_again_counts_once(results):
    assert cost(results["lone_swappers"]) == pytest.approx(100 * 0.302, rel=0.3)


def test_integer_atomics_are_combined_only_if_the_compiler_sees_one_address(results):
    assert cost(results["not_combined"]) / cost(results["combined"]) == pytest.approx(32, rel=0.1)


def test_the_order_of_the_lanes_means_nothing_to_atomics(results):
    assert cost(results["lanes_out_of_order"]) == pytest.approx(cost(results["lanes_in_order"]))


def test_swaps_fail_more_often_the_more_threads_try(results):
    assert cost(results["many_swappers"]) > 10 * 100 * cost(results["few_swappers"])


def test_a_sample_finds_the_indices_that_an_earlier_kernel_left(results):
    assert cost(results["by_a_list"]) > 0.9 * cost(results["sweeps"])


def test_a_block_goes_on_after_false_data_has_led_it_astray(results):
    assert results["strays"]["counters"]["store_sectors"] == pytest.approx(BYTES / 32, rel=0.01)
    assert cost(results["strays"]) < 2 * cost(results["plain"])


def test_stores_of_values_that_a_sample_has_falsified_are_no_race(results):
    assert results["one_count"]["findings"] == []
