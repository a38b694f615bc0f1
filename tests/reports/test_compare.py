"""`kstudy compare` on reports with known differences."""

import random
import re
import statistics

import pytest
from made_up import case, failure, ladder, report, result, save


def compared(kstudy, old, new, *flags, **new_fields):
    files = (
        save(kstudy, report(old), "old.json"),
        save(kstudy, report(new, **new_fields), "new.json"),
    )
    return kstudy("compare", *files, *flags)


def row(done, variant):
    [line] = [line for line in done.stdout.splitlines() if f" {variant} " in line and "µs" in line]
    *_, change, interval, verdict = re.split(r"\s{2,}", line)
    low, high = (float(end.rstrip("%")) for end in interval.split(" to "))
    return float(change.rstrip("%")), low, high, verdict


@pytest.mark.parametrize(
    ("old_us", "new_us", "spread", "verdict", "status"),
    [
        (200, 200, 0.001, "same", 0),
        (200, 201.5, 0.001, "same", 0),
        (200, 204, 0.001, "slower", 0),
        (200, 210, 0.001, "slower: REGRESSION", 1),
        (200, 180, 0.001, "faster", 0),
        (200, 210, 0.3, "unsure", 0),
        (200, 210, 0.05, "unsure", 0),
        (200, 400, 0.3, "slower: REGRESSION", 1),
        (4, 4.16, 0.01, "same", 0),
        (4, 5, 0.01, "slower: REGRESSION", 1),
    ],
)
def test_the_verdict_follows_the_change_and_the_noise(
    kstudy, old_us, new_us, spread, verdict, status
):
    done = compared(kstudy, [result("k", old_us, spread)], [result("k", new_us, spread)])
    change, low, high, said = row(done, "k")
    assert (said, done.returncode) == (verdict, status)
    assert change == pytest.approx(100 * (new_us / old_us - 1), abs=0.06)
    assert low < change < high


@pytest.mark.parametrize(("before", "after", "status"), [(20, 20, 0), (1, 1, 1), (1, 20, 1)])
def test_each_launch_that_both_runs_make_adds_drift(kstudy, before, after, status):
    old = [result("k", 38.7, resources=[{"launches": before}])]
    new = [result("k", 41.7, resources=[{"launches": after}])]
    assert compared(kstudy, old, new).returncode == status


def test_the_threshold_decides_what_is_a_regression(kstudy):
    old, new = [result("k", 200)], [result("k", 210)]
    assert compared(kstudy, old, new, "--threshold", 4).returncode == 1
    assert compared(kstudy, old, new, "--threshold", 6).returncode == 0
    assert compared(kstudy, old, new, "--threshold", -1).returncode == 2


def simulated_run(seed, factor=1):
    """Times that drift by up to 1% or 0.15 us between runs, with 32 ns steps and stray samples."""
    rng = random.Random(seed)
    results = []
    for true_us in [3.2, 4.6, 6.7, 12.3, 28.5, 90.8, 341.3, 1346]:
        centre = factor * true_us + rng.uniform(-0.5, 0.5) * max(0.01 * true_us, 0.15)
        raw = [rng.gauss(centre, 0.04 + 0.003 * centre) for _ in range(25)]
        raw[rng.randrange(25)] *= 1.5
        samples = [round(sample / 0.032) * 0.032 for sample in raw]
        timing = {"median_us": statistics.median(samples), "gb_per_s": 1, "samples_us": samples}
        results.append(result(f"k{true_us}", timing=timing))
    return results


@pytest.mark.parametrize("seed", range(0, 20, 2))
def test_drift_is_no_regression_but_five_percent_is(kstudy, seed):
    assert compared(kstudy, simulated_run(seed), simulated_run(seed + 1)).returncode == 0
    done = compared(kstudy, simulated_run(seed), simulated_run(seed + 1, factor=1.05))
    assert done.returncode == 1
    for variant in ["k12.3", "k28.5", "k90.8", "k341.3", "k1346"]:
        assert row(done, variant)[3] == "slower: REGRESSION"


def test_a_slower_ceiling_is_a_warning_about_the_machine(kstudy):
    done = compared(kstudy, ladder(), [*ladder()[:3], result("copy", 120, role="ceiling")])
    assert done.returncode == 0 and "warning: a ceiling moved" in done.stdout


@pytest.mark.parametrize(
    ("ceiling_spread", "new_us", "verdict"),
    [
        (0.03, 11000, "unsure"),
        (0.03, 12000, "slower: REGRESSION"),
        (0.001, 11000, "slower: REGRESSION"),
    ],
)
def test_an_unsteady_ceiling_excuses_as_much_as_it_moved(kstudy, ceiling_spread, new_us, verdict):
    def run(variant_us, ceiling_us):
        return [result("k", variant_us), result("copy", ceiling_us, ceiling_spread, role="ceiling")]

    assert row(compared(kstudy, run(10000, 8000), run(new_us, 8800)), "k")[3] == verdict


def test_results_that_came_and_went_are_listed(kstudy):
    old = [result("gone"), failure("fixed"), failure("stuck"), result("shy")]
    new = [result("fresh"), result("fixed"), failure("stuck")]
    new.append(result("shy", status="skipped", reason="no"))
    done = compared(kstudy, old, new)
    assert done.returncode == 0
    assert dict(re.findall(r"^(\w.*)\n  transpose (\w+) ", done.stdout, re.M)) == {
        "appeared": "fresh",
        "vanished": "gone",
        "no longer failing": "fixed",
        "still failing": "stuck",
        "now skipped": "shy",
    }


@pytest.mark.parametrize("old", [[result("k", 200)], []], ids=["passed before", "new"])
def test_a_new_failure_exits_1(kstudy, old):
    done = compared(kstudy, old, [failure("k", "race")])
    assert done.returncode == 1
    assert re.search(r"began to fail\n  transpose k .*race", done.stdout)


def test_results_are_matched_by_case_id_and_not_by_position(kstudy):
    def pair(first_us, second_us):
        return [result("k", first_us, case=case(id="a")), result("k", second_us, case=case(id="b"))]

    done = compared(kstudy, pair(100, 900), pair(100, 900)[::-1])
    assert done.returncode == 0 and "2 same" in done.stdout


def test_different_devices_are_a_warning(kstudy):
    assert "devices differ" not in compared(kstudy, ladder(), ladder()).stdout
    done = compared(kstudy, ladder(), ladder(), environment={"device": "Other GPU"})
    assert re.search(r"warning: the devices differ: Made-up GPU .*Other GPU", done.stdout)


def test_a_modelled_cost_that_rose_is_shown_but_is_no_regression(kstudy):
    old, new = ([result("k", counters={"modelled_cost": cost})] for cost in (100, 150))
    done = compared(kstudy, old, new)
    assert done.returncode == 0 and "a model" in done.stdout and "+50.0%" in done.stdout


def modelled(cost):
    counters = {"shape": [64, 64], "load_requests": 1, "modelled_cost": cost}
    return result("mine", counters=counters)


@pytest.mark.parametrize(
    ("new", "status"),
    [
        ([modelled(102)], 0),
        ([modelled(50), result("added")], 0),
        ([modelled(104)], 1),
        ([result("other")], 1),
        ([result("mine", status="skipped", reason="no")], 1),
    ],
)
def test_strict_also_fails_for_a_dearer_model_and_a_lost_result(kstudy, new, status):
    assert compared(kstudy, [modelled(100)], new).returncode == 0
    assert compared(kstudy, [modelled(100)], new, "--strict").returncode == status


def test_markdown_has_the_same_rows_and_status(kstudy):
    done = compared(kstudy, [modelled(100)], [modelled(190)], "--strict", "--format", "markdown")
    assert done.returncode == 1
    [line] = [line for line in done.stdout.splitlines() if "mine" in line]
    assert [cell.strip() for cell in line.split("|")[4:-1]] == [
        "100",
        "190",
        "+90.0%",
        "REGRESSION",
    ]
