"""Each probe gets its one kind of finding, with the cause and the right lines, or none."""

from pathlib import Path

import pytest

# file -> probe -> (kind, part of the first message), or None if it must pass, or those by
# wave size
VERDICTS = {
    "memory.hip": {
        "last_element": None,
        "past_the_end": ("out_of_bounds", "writes bytes 40 to 43 of buffer"),
        "far_past_the_end": ("out_of_bounds", "writes"),
        "null_pointer": ("out_of_bounds", "null pointer"),
        "into_the_next_shared_array": ("out_of_bounds", "shared `first`, which has 64 bytes"),
        "last_dynamic_row": None,
        "past_dynamic_shared": ("out_of_bounds", "dynamic shared memory, which has 32 bytes"),
        "past_a_device_variable": ("out_of_bounds", "__device__ `table`, which has 40 bytes"),
        "past_a_variable_template": ("out_of_bounds", "reads"),
        "own_array_as_one_row": None,
        "last_of_an_own_array": None,
        "past_an_own_array": ("out_of_bounds", "index 4 in `row`, where the last is 3"),
        "before_an_own_array": ("out_of_bounds", "index -1 in `row`"),
        "past_a_member_array": ("out_of_bounds", "index 2 in `cells`, where the last is 1"),
        "pointer_past_an_own_array": None,
        "past_a_constant_table": ("out_of_bounds", "constant `steps`, which has 12 bytes"),
        "kernel_writes_constant": ("out_of_bounds", "`factor`, which kernels can only read"),
        "shared_with_a_constructor": None,
        "float4_off_by_8": ("misaligned", "16-byte alignment"),
        "two_doubles_off_by_8": None,
        "host_stack_pointer": ("out_of_bounds", "a host pointer"),
        "host_static_pointer": ("out_of_bounds", "writes"),
        "host_address_of_a_variable": ("out_of_bounds", "host's address of __device__ `unfetched`"),
        "device_address_of_a_variable": None,
        "address_from_a_kernel": None,
        "row_as_an_end_pointer": None,
        "host_constant_pointer": ("out_of_bounds", "a host pointer"),
        "after_free": ("out_of_bounds", "has been freed"),
        "host_writes_device_memory": ("out_of_bounds", "only by copies"),
        "copy_past_the_end": ("out_of_bounds", "bytes 0 to 40 of"),
        "rows_past_the_end": ("out_of_bounds", "bytes 0 to 103 of"),
        "frees_scratch": ("launch_error", "belongs to the harness"),
        "symbols_keep_their_values": None,
        "copy_past_a_symbol": ("launch_error", "bytes 36 to 43 of __device__ `table`"),
        "failed_call_handled": None,
        "at_every_limit": None,
        "grid_z": ("launch_error", "grid z is 65536, past the limit of 65535"),
        "block_z": ("launch_error", "block z is 65, past the limit of 64"),
        "block_product": ("launch_error", "1056 threads passes the limit of 1024"),
        "empty_block": ("launch_error", "block x is 0"),
        "launch_bounds": ("launch_error", "limit of 64 in the __launch_bounds__ of bounded"),
        "static_bytes": ("launch_error", "limit of 49152 static bytes"),
        "dynamic_bytes": ("launch_error", "4 static and 49152 dynamic"),
        "error_after_check": ("launch_error", "grid x is 0"),
        "opt_in_is_for_one_kernel": ("launch_error", "12 static and 50000 dynamic bytes"),
    },
    "locals.hip": {
        "inside_through_a_pointer": None,
        "past_through_a_pointer": ("out_of_bounds", "its local `cells`, which has 16 bytes"),
        "last_column": None,
        "into_the_next_row": ("out_of_bounds", "index 8 in a row of `tile`"),
        "local_of_another_thread": ("out_of_bounds", "another thread's local"),
        "inside_new": None,
        "past_new": ("out_of_bounds", "which has 16 bytes"),
        "after_delete": ("out_of_bounds", "has been freed"),
        "unused_load": ("out_of_bounds", "reads bytes 4 to 7"),
        "aligned_vector": None,
        "misaligned_vector": ("misaligned", "16-byte alignment"),
        "memcpy_needs_no_alignment": None,
        "virtual_calls": None,
        "irreducible_loop": None,
        "recursion": None,
        "row_as_a_pointer": None,
        "past_a_row_as_a_pointer": ("out_of_bounds", "index 8 in a row of `tile`"),
        "rows_from_a_cell_on": None,
        "into_the_next_stage": ("out_of_bounds", "index 4 in"),
    },
    "undefined.hip": {
        "set_on_the_path_taken": None,
        "set_on_the_other_path": ("uninitialized_read", "declares `value` and gives it no value"),
        "set_in_the_last_turn": ("uninitialized_read", "byte 4 of"),
        "set_element": None,
        "unset_element": ("uninitialized_read", "declares `cells`"),
        "in_an_address": ("uninitialized_read", "uses it in an address"),
        "before_a_barrier": ("uninitialized_read", "reaches a barrier"),
        "all_candidates_written": None,
        "in_a_branch_not_taken": ("uninitialized_read", "bytes 124 to 127 of shared `cells`"),
        "as_a_loop_count": ("uninitialized_read", "how often a loop"),
        "dropped_after_a_branch": None,
        "dropped_by_a_later_guard": None,
        "written_byte": None,
        "unwritten_byte": ("uninitialized_read", "shared `word`"),
        "stored_and_never_read": None,
        "written_by_an_earlier_kernel": None,
        "fresh_from_malloc": ("uninitialized_read", "which nothing has written"),
        "padding_reaches_the_host": None,
        "dropped_with_its_struct": None,
        "outvoted_by_a_second_condition": None,
        "equal_either_way": None,
        "flag_never_cleared": ("uninitialized_read", "or a wait"),
        "covered_by_another_block": ("uninitialized_read", "stores to global memory by a branch"),
        "stores_on_both_ways": ("uninitialized_read", "shared `choice`"),
        "forgotten_by_a_constructor": ("uninitialized_read", "a temporary"),
        "outweighed_by_defined_bits": None,
        "swapped_beside_an_unset_half": None,
        "swapped_in_an_unset_half": ("uninitialized_read", "shared `word`"),
        "every_bit_set_by_an_atomic": None,
    },
    "flags.hip": {
        "fence_on_both_sides": None,
        "no_fence_after_the_ticket": ("race", "no __threadfence between seeing the flag"),
        "read_past_the_cache": None,
        "release_and_acquire": None,
        "release_alone": ("race", "no __threadfence between seeing the flag"),
        "acquire_alone": ("race", "blocks run in any order"),
        "block_scope_in_one_block": None,
        "block_scope_in_two_blocks": ("race", "an atomic of block scope"),
        "flag_with_its_value": None,
        "data_beside_a_flag": None,
        "data_beside_a_flag_unfenced": ("race", "blocks run in any order"),
        "polled_through_shared_memory": None,
        "endless_wait_that_counts": ("timeout", "no running thread changes what it waits for"),
        "clear_among_atomics": ("race", "atomically updates"),
        "total_read_too_soon": ("race", "atomically updates"),
        "maximum_tried_only_if_larger": None,
        "maximum_read_too_soon": ("race", "atomically updates"),
        "partial_sum_unfenced": ("race", "blocks run in any order"),
        "copy_that_has_landed": None,
        "copy_still_in_flight": ("race", "an asynchronous copy"),
        "second_call_of_a_helper": ("race", "(in put, called from line"),
        "partial_sum_unfenced_by_ticket": ("race", "blocks run in any order"),
        "lock_tested_then_set": ("race", "blocks run in any order"),
        "no_barrier_before_the_fence": ("race", "is another thread's, with no barrier"),
        "no_barrier_before_the_ticket": ("race", "no atomic or flag follows that"),
        "ticket_within_a_wave": None,
        "swap_with_no_second_try": ("race", "a plain read does not wait"),
        "slot_read_before_it_is_claimed": None,
    },
    "streams.hip": {
        "no_wait": ("race", "no event wait"),
        "wait_through_a_third_stream": None,
        "event_recorded_too_soon": ("race", "no event wait"),
        "default_stream_between": None,
        "host_waits_between": None,
        "second_reader_forgotten": ("race", "hipMemsetAsync at streams.hip"),
        "interleaved_columns": None,
        "host_reads_too_soon": ("race", "the host has not synchronised"),
        "host_reads_after_waiting": None,
        "starts_before_the_timer": ("untimed_work", "before the timer starts"),
        "ends_after_the_timer": ("untimed_work", "when the timer stops"),
        "inside_the_timer_by_host_waits": None,
        "host_does_the_work": ("untimed_work", "host code"),
        "destroyed_stream": ("launch_error", "a stream that does not exist"),
    },
    "threads.hip": {
        "spin_on_a_lane": {"32": None, "64": ("timeout", "64 lanes run in lockstep")},
        "spin_on_a_wave": None,
        "spin_lock": None,
        "spin_on_a_block": None,
        "spin_on_a_block_that_cannot_start": ("timeout", "only 128 fit the device"),
        "fences_in_two_levels": None,
        "fence_for_the_block_only": ("race", "has block scope"),
        "fence_too_soon": ("race", "blocks run in any order"),
        "inside_the_syncwarp_mask": None,
        "across_syncwarp_masks": ("race", "the mask 0x0000ffff of the __syncwarp"),
        "shuffle_orders_no_write": ("race", "no __syncwarp"),
        "shuffle_orders_reads": None,
        "lockstep_in_a_loop": None,
        "absent_value_dropped": None,
        "absent_value_stored": ("inactive_lane", "a block of 8 threads lacks"),
        "lane_not_in_the_mask": ("inactive_lane", "from lane 16"),
        "width_not_a_power_of_two": ("inactive_lane", "width 24"),
        "two_barriers": ("divergent_barrier", "at another"),
        "padding_unwritten": None,
        "shared_from_another_block": ("uninitialized_read", "of block (1,0,0)"),
        "overlapping_sizes": ("race", "writes byte 3 of"),
        "first_write_to_a_page": ("race", "writes and thread"),
        "mask_names_lanes_that_return": None,
        "mask_names_lanes_at_a_barrier": {"32": ("inactive_lane", "lane 20 never"), "64": None},
        "stride_that_stays_zero": ("timeout", "values that they had before"),
        "counter_that_wraps": ("timeout", "values that they had before"),
        "long_loop_run_again": None,
        "search_of_a_full_table": ("timeout", "no running thread changes"),
    },
}


@pytest.mark.parametrize("wave", ["32", "64"])
@pytest.mark.parametrize(
    ("file", "probe"), [(file, probe) for file, table in VERDICTS.items() for probe in table]
)
def test_a_probe_gets_its_verdict(probes, file, probe, wave):
    results = probes(file, "--wave", wave, "--memory", "pinned")
    assert results.keys() == VERDICTS[file].keys()
    findings = results[probe]["findings"]
    verdict = VERDICTS[file][probe]
    if isinstance(verdict, dict):
        verdict = verdict[wave]
    if verdict is None:
        assert (results[probe]["status"], findings) == ("passed", [])
        return
    kind, cause = verdict
    assert {finding["kind"] for finding in findings} == {kind}, findings
    assert cause in findings[0]["message"]
    for finding in findings:
        assert len(finding["sites"]) >= (2 if kind == "race" or probe == "two_barriers" else 1)
        assert all(site["text"].endswith("// blamed") for site in finding["sites"]), finding


def test_equal_writes_are_a_warning(kstudy):
    (kstudy.folder / "mine.hip").write_text(
        f"""#include "{Path(__file__).with_name("probe.hpp")}"
        __global__ void raise_flag(int* flag) {{ *flag = 1; }}
        PROBE(equal) {{ raise_flag<<<2, 64>>>(gpu.scratch<int>(1)); }}"""
    )
    report = kstudy.run("--with", "mine.hip", "--variant", "equal", "--shape", "1x1")
    (warning,) = report["warnings"]
    assert "mine.hip:2" in warning
    assert "with the same value" in warning


@pytest.mark.parametrize(
    ("kernel", "cause"),
    [
        ("__global__ void k(int* p) { *p = __int128(*p) / (__int128(p[1]) << 70); }", "sdiv"),
        ("__device__ int f(); __global__ void k(int* p) { *p = f(); }", "a call of f()"),
    ],
)
def test_what_cannot_run_is_an_error_at_the_users_line(kstudy, kernel, cause):
    (kstudy.folder / "mine.hip").write_text(
        f"""#include "{Path(__file__).with_name("probe.hpp")}"
        {kernel}
        PROBE(refused) {{ k<<<1, 1>>>(gpu.scratch<int>(2)); }}"""
    )
    done = kstudy("run", "--backend", "cpu", "--with", "mine.hip", "--shape", "1x1")
    assert done.returncode == 2
    assert "mine.hip:2: the emulator cannot run" in done.stderr
    assert cause in done.stderr
