"""The counters of the kernels in counters.hip, against values worked out by hand."""

import pytest


@pytest.fixture(scope="module")
def counted(probes):
    return lambda probe, wave=32: probes("counters.hip", "--wave", str(wave))[probe]["counters"]


def line(counters, comment):
    (found,) = (entry for entry in counters["lines"] if entry["text"].endswith("// " + comment))
    return found


# Two waves of 32 lanes; a sector is 32 bytes.
@pytest.mark.parametrize(
    ("probe", "requests", "sectors", "ideal"),
    [
        ("neighbours", 2, 2 * 4, 2 * 4),
        ("one_off", 2, 2 * 5, 2 * 4),
        ("every_other", 2, 2 * 8, 2 * 4),
        ("far_apart", 2, 2 * 32, 2 * 4),
        ("same_element", 2, 2, 2),
        ("bytes", 2, 2, 2),
        ("halves", 2, 2 * 2, 2 * 2),
        ("vectors", 2, 2 * 16, 2 * 16),
        ("triples", 2 * 3, 2 * 3 * 12, 2 * 3 * 4),  # three 4-byte loads, each over all 384 bytes
    ],
)
def test_a_load_touches_the_sectors_of_its_lanes(counted, probe, requests, sectors, ideal):
    c = counted(probe)
    assert (c["load_requests"], c["load_sectors"]) == (requests, sectors)
    assert c["load_ideal_sectors"] == ideal


def test_64_lanes_make_one_request_of_twice_the_sectors(counted):
    c = counted("neighbours", 64)
    assert (c["load_requests"], c["load_sectors"]) == (1, 8)


@pytest.mark.parametrize("wave", [32, 64])
@pytest.mark.parametrize(
    ("probe", "ways"),
    [
        ("bank_stride_1", 1),
        ("bank_stride_2", 2),
        ("bank_stride_32", 32),
        ("bank_stride_33", 1),
        ("bank_doubles", 1),
        ("bank_broadcast", 1),
    ],
)
def test_each_32_lanes_conflict_as_their_stride_shares_factors_with_32(counted, probe, ways, wave):
    c = counted(probe, wave)
    assert (c["worst_bank_conflict"], c["bank_conflicts"]) == (ways, 2 * (ways - 1))


def test_lanes_in_different_turns_of_a_loop_make_different_requests(counted):
    inside = line(counted("divergent_loop"), "last turn")
    assert (inside["store_requests"], inside["store_sectors"]) == (4, 4 * 4)
    assert (inside["active_lanes"], inside["idle_lanes"]) == (32, 4 * 24)
    assert line(counted("divergent_loop"), "together again")["store_requests"] == 1


def test_a_helper_called_from_two_branches_makes_two_requests(counted):
    helper = line(counted("divergent_calls"), "helper")
    assert (helper["store_requests"], helper["store_sectors"]) == (2, 1 + 3)


def test_lanes_stay_in_step_through_a_long_loop(counted):
    c = counted("many_turns")
    assert (c["load_requests"], c["load_sectors"], c["idle_lanes"]) == (3000, 3000 * 4, 0)


@pytest.mark.parametrize("probe", ["struct_by_value", "struct_by_memcpy"])
def test_a_16_byte_struct_moves_in_one_request(counted, probe):
    c = counted(probe)
    assert (c["load_requests"], c["load_sectors"]) == (1, 16)
    assert (c["store_requests"], c["store_sectors"]) == (1, 16)


def test_a_struct_copy_is_counted_where_it_is_written(counted):
    assert line(counted("struct_by_value"), "by value")["load_requests"] == 1


@pytest.mark.parametrize(("wave", "folds"), [(32, 5), (64, 6)])
def test_barriers_shuffles_and_atomics_are_counted_over_all_launches(counted, wave, folds):
    c = counted("collectives", wave)
    waves = 4 * 128 // wave
    assert (c["launches"], c["threads"], c["bytes_copied"]) == (2, 4 * 128, 4)
    assert (c["barriers"], c["atomics"]) == (waves, waves)
    assert line(c, "folds")["shuffles"] == waves * folds * 2  # a double is two words


def test_waste_raises_the_modelled_cost(counted):
    for ladder in (
        ["neighbours", "every_other", "far_apart"],
        ["bank_stride_1", "bank_stride_2", "bank_stride_32"],
    ):
        costs = [counted(probe)["modelled_cost"] for probe in ladder]
        assert costs[0] < costs[1] < costs[2]
