"""Verdicts that hang on long inputs, on skipped turns, or on an earlier launch that was ended."""

from pathlib import Path

SOURCE = Path(__file__).with_name("long_inputs.hip")


def run(kstudy, *flags, status):
    flags = ["--backend", "cpu", "--dtype", "i32", "--op", "sum", "--wave", 32, *flags]
    return kstudy.run("reduction", "--with", SOURCE, *flags, status=status)["results"]


def test_check_holds_a_users_variant_to_the_values_of_a_gpus_cases(kstudy):
    results = run(kstudy, "--suite", "check", "--variant", "stops_early", status=1)
    (failure,) = [result for result in results if result["status"] == "failed"]
    assert failure["case"]["shape"] == [5000011]
    assert [finding["kind"] for finding in failure["findings"]] == ["wrong_result"]


def test_a_long_case_whose_values_go_unchecked_is_a_warning(kstudy):
    flags = ["--backend", "cpu", "--dtype", "i32", "--op", "sum", "--wave", 32, "--suite", "check"]
    done = kstudy("run", "--with", SOURCE, "--variant", "alone", *flags)
    assert "alone takes too long to emulate on 5000011" in done.stdout + done.stderr


def test_skipped_turns_do_not_make_a_ring_of_copies_race(kstudy):
    for count in [40_000_000, 40_000_128, 40_000_256]:  # each slot of the ring comes last once
        (result,) = run(kstudy, "--shape", count, "--variant", "ring", status=0)
        assert result["sampled"]


def test_a_launch_that_hung_at_the_grids_barrier_does_not_spoil_the_next(kstudy):
    variants = ["--variant", "block_returns", "--variant", "cooperative"]
    hung, right = run(kstudy, "--shape", 100, *variants, status=1)
    assert "1 of 3 have returned" in hung["findings"][0]["message"]
    assert right["status"] == "passed"
