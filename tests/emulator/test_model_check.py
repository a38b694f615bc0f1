"""scripts/model-check's rank correlation, on made-up reports and a published one."""

import json
import subprocess

import pytest


def check_order(kstudy, costs):
    """The measured times rise from the first variant to the last."""
    results = [
        {
            "study": "transpose",
            "variant": f"v{number}",
            "case": {"id": "8x8/f32/random/offset0"},
            "timing": {"median_us": number},
            "counters": {"modelled_cost": cost},
        }
        for number, cost in enumerate(costs)
    ]
    report = kstudy.folder / "report.json"
    report.write_text(json.dumps({"results": results}))
    command = [kstudy.source / "scripts/model-check", "order", report]
    return subprocess.run(command, capture_output=True, text=True)


@pytest.mark.parametrize(
    ("costs", "cell", "status"),
    [
        ([1, 2, 3, 4, 5], "1.00", 0),
        ([2, 1, 3, 4, 5], "0.80", 0),  # (9 - 1) / 10
        ([1, 1, 3, 4, 5], "0.95", 0),  # 9 / sqrt(9 * 10)
        ([3, 1, 2, 4, 5], "0.60 **miss**", 1),  # (8 - 2) / 10
    ],
)
def test_tau_counts_agreeing_pairs_and_marks_a_miss(kstudy, costs, cell, status):
    done = check_order(kstudy, costs)
    assert f"| {cell} |" in done.stdout
    assert done.returncode == status


def test_a_report_with_nothing_to_compare_is_refused(kstudy):
    done = check_order(kstudy, [])
    assert done.returncode == 2
    assert "--emulate" in done.stderr


def test_the_model_still_orders_the_cases_that_it_was_fitted_to(kstudy):
    """A change to the emulator's hooks moves the costs, which no saved report shows."""
    report = kstudy.source / "reports/published/h100-default.json"
    command = [kstudy.source / "scripts/model-check", "order", report, "--recount", kstudy.program]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert done.stdout.count("| transpose |") == done.stdout.count("| reduction |") == 3
