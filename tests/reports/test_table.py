"""The page that `kstudy run` prints."""

import re

import pytest
from made_up import case, failure, ladder, report, result, save


def page(kstudy, results, **fields):
    done = kstudy("report", save(kstudy, report(results, **fields)))
    assert done.returncode == 0, done.stderr
    return done.stdout


def ranking(text):
    """The rows of the first ranked table, as lists of cells."""
    rows = text[text.index("  rank ") :].split("\n\n")[0].splitlines()[1:]
    return [re.split(r"\s{2,}", row.strip()) for row in rows]


def ranks(text):
    return {row[1]: row[0] for row in ranking(text) if row[0][0].isdigit()}


def test_a_timed_case_is_ranked_against_ceiling_and_baseline(kstudy):
    rows = ranking(page(kstudy, ladder()))
    without_intervals = [[cell for cell in row if "±" not in cell] for row in rows]
    assert without_intervals == [
        ["copy (ceiling)", "passed", "100.0 µs", "5369", "100.0", "5.00x"],
        ["1", "tuned", "passed", "125.0 µs", "4295", "80.0", "4.00x"],
        ["2", "tiled", "passed", "200.0 µs", "2684", "50.0", "2.50x"],
        ["3", "naive", "passed", "500.0 µs", "1074", "20.0", "1.00x"],
    ]


def test_the_speed_up_is_over_the_baseline_that_the_report_names(kstudy):
    text = page(kstudy, ladder(), baselines={"transpose": "tiled"})
    assert "vs tiled" in text
    assert [row[-1] for row in ranking(text)] == ["2.00x", "1.60x", "1.00x", "0.400x"]


def test_overlapping_intervals_are_a_tie(kstudy):
    results = [result("a", 100, 0.02), result("b", 101, 0.02), result("c", 110, 0.02)]
    assert ranks(page(kstudy, results)) == {"a": "1 tie", "b": "1 tie", "c": "3"}


def test_under_a_tenth_of_a_microsecond_is_a_tie_and_ties_do_not_chain(kstudy):
    results = [result("a", 5, 0), result("b", 5.09, 0), result("c", 5.18, 0)]
    assert ranks(page(kstudy, results)) == {"a": "1 tie", "b": "1 tie", "c": "3"}


def test_a_failed_variant_never_wins(kstudy):
    assert "cheat" not in ranks(page(kstudy, [*ladder(), failure("cheat", us=1)]))


def test_a_hot_cache_is_labelled(kstudy):
    assert "8192x8192 f32, hot cache" in page(kstudy, ladder(case=case(cache="hot")))


def test_a_sweep_names_its_best_configuration(kstudy):
    swept = [result(f"tuned<{n}>", us, configuration_of="tuned") for n, us in [(8, 130), (16, 120)]]
    assert "best configuration of tuned: tuned<16>\n" in page(kstudy, ladder() + swept)


def test_without_times_the_order_is_labelled_as_a_model(kstudy):
    results = [
        result(name, counters={"shape": [8192, 8192], "modelled_cost": cost})
        for name, cost in [("naive", 900), ("tiled", 300)]
    ]
    text = page(kstudy, results)
    assert ranks(text) == {"tiled": "1", "naive": "2"}
    assert "a model, not a time" in text and "3.00x" in text
    assert "µs" not in text and "GB/s" not in text


def predicted(name, us, **fields):
    limits = [{"limit": "memory", "modelled_us": us}]
    counters = {"shape": [8192, 8192], "modelled_cost": us, "bottlenecks": limits}
    return result(name, counters={**counters, "load_requests": 0}, **fields)


def test_predictions_closer_than_the_models_error_are_a_tie(kstudy):
    text = page(kstudy, [predicted("a", 100), predicted("b", 109), predicted("c", 130)])
    assert ranks(text) == {"a": "1 tie", "b": "1 tie", "c": "3"}
    assert "~109 µs" in text and "a model, not a measurement" in text


def test_a_sweep_names_no_best_among_modelled_ties(kstudy):
    def sweep(*times):
        return page(kstudy, [predicted(f"t[{us}]", us, configuration_of="t") for us in times])

    assert "best configuration of t in the model: t[100]" in sweep(100, 150)
    close = sweep(100, 105, 150)
    assert "best configuration" not in close and "cannot tell 2 configurations of t apart" in close


@pytest.mark.parametrize("us", [100, 200])
def test_a_sweep_names_no_configuration_that_the_variant_itself_matches_or_beats(kstudy, us):
    text = page(kstudy, [predicted("t", 100), predicted("t[a]", us, configuration_of="t")])
    assert "no configuration of t beats its own launch in the model" in text
    assert "best configuration" not in text


def test_a_failure_does_not_hide_that_the_others_have_modelled_times(kstudy):
    assert "as modelled for an H100" in page(kstudy, [failure("a"), predicted("b", 100)])


def test_many_cases_stay_a_short_page(kstudy):
    results = []
    for n in range(100):
        results.append(result("good", case=case([n, 3])))
        results.append(result("shy", case=case([n, 3]), status="skipped", reason="needs f64"))
        results.append(failure("bad", "crash" if n == 99 else "race", case=case([n, 3])))
    text = page(kstudy, results)
    assert len(text.splitlines()) < 30
    assert "race: out[1][2] is 7, expected 6" in text and "crash: " in text
    assert "kstudy run transpose --variant bad\n" in text
    assert "bad also failed 98 more cases" in text
    assert "skipped shy on 100 cases: needs f64" in text
    assert text.endswith("100 passed, 100 failed, 100 skipped\n")


def test_skips_that_differ_only_in_the_type_share_a_line(kstudy):
    results = [
        result(variant, case=case(dtype=dtype), status="skipped", reason=f"it lacks {dtype}")
        for variant, dtype in [("a", "u8"), ("a", "f16"), ("b", "u8")]
    ]
    assert [line.strip() for line in page(kstudy, results).splitlines() if "lacks" in line] == [
        "skipped a on 2 cases: it lacks f16, u8",
        "skipped b on 1 case: it lacks u8",
    ]


def test_outputs_that_differ_are_shown_with_their_variants(kstudy):
    results = [
        result("a", output_value="21.5", output_digest="1"),
        result("b", output_value="21.25", output_digest="2"),
    ]
    text = page(kstudy, results)
    assert "= 21.5 (a)" in text and "= 21.25 (b)" in text
    assert "agree bit for bit on 0 of 1 case" in text


def test_warnings_and_the_partial_mark_come_before_the_count(kstudy):
    lines = page(kstudy, ladder(), warnings=["the clocks fell"], partial=True).splitlines()
    assert lines[-3] == "warning: the clocks fell" and lines[-2].startswith("PARTIAL")


def test_users_text_cannot_drive_the_terminal(kstudy):
    text = "\x1b[2J\x9b1m\r\x07\u202e"
    results = [result(text, 1, study=text, note=text), failure(text + "2", message=text)]
    shown = page(kstudy, results, warnings=[text], environment={"device": text})
    assert all(character.isprintable() for character in shown.replace("\n", ""))
    assert r"\x1b[2J\u009b1m\x0d\x07\u202e" in shown
