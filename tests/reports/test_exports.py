"""Markdown, CSV and Google Benchmark JSON, each read back by a parser that is not ours."""

import csv
import io
import json
import statistics

import pytest
from made_up import case, failure, ladder, report, result, save
from markdown_it import MarkdownIt


def rendered(kstudy, results, form):
    done = kstudy("report", save(kstudy, report(results)), "--format", form)
    assert done.returncode == 0, done.stderr
    return done.stdout


MARKUP = [
    "a|b",
    "<img src=x onerror=alert(1)>",
    "[link](http://example.com) ![i](x)",
    "*a* __b__ `c` ~~d~~ \\ &amp;",
    "# heading",
    "1. item",
    "- item",
    "```",
]


@pytest.mark.parametrize("text", MARKUP)
def test_users_text_stays_text_in_markdown(kstudy, text):
    results = [result(text, 1, study=text, explanation=text), result("naive", 2, study=text)]
    results += [failure(text, message=text, repeat=text, case=case([n])) for n in (1, 2)]
    parser = MarkdownIt().enable(["table", "strikethrough"])
    tokens = parser.parse(rendered(kstudy, results, "markdown"))
    inline = [token.children for token in tokens if token.type == "inline"]
    assert {child.type for children in inline for child in children} == {"text"}
    texts = ["".join(child.content for child in children) for children in inline]
    assert texts.count(text) == 5  # a heading, and a name thrice and a sentence in tables
    assert f"{text} also failed 1 more case: 2 f32" in texts
    assert [token.content for token in tokens if token.type == "fence"] == [text + "\n"]


def test_csv_has_a_row_for_each_result(kstudy):
    text = rendered(kstudy, [*ladder(), failure("bad", "race")], "csv")
    rows = {row["variant"]: row for row in csv.DictReader(io.StringIO(text))}
    assert set(rows) == {"naive", "tiled", "tuned", "copy", "bad"}
    numbers = ["rank", "median_us", "gb_per_s", "percent_of_ceiling", "speedup"]
    assert [float(rows["tiled"][name]) for name in numbers] == [2, 200, 2684.35, 50, 2.5]
    assert [rows["bad"][name] for name in ("status", "findings", "median_us")] == [
        "failed",
        "race",
        "",
    ]


@pytest.mark.parametrize(
    ("text", "cell"),
    [
        ('a,"b";c µ', 'a,"b";c µ'),
        ("two\nlines", "two\nlines"),
        ("=1+1", "'=1+1"),
        ("+1", "'+1"),
        ("-1", "'-1"),
        ("@SUM(A1)", "'@SUM(A1)"),
        ("\t=1", "' =1"),
    ],
)
def test_users_text_stays_text_in_csv(kstudy, text, cell):
    results = [result(text, study=text, description=text)]
    [row] = csv.DictReader(io.StringIO(rendered(kstudy, results, "csv")))
    assert [row["study"], row["variant"], row["description"]] == [cell] * 3


def test_gbench_has_a_repetition_for_each_sample_and_their_median(kstudy):
    results = [result('a"b', 200), failure("bad")]
    runs = json.loads(rendered(kstudy, results, "gbench"))["benchmarks"]
    name = 'transpose/a"b/8192x8192/f32/random/offset0/wave32/device/cold'
    assert {(run["run_name"], run["time_unit"]) for run in runs} == {(name, "us")}
    times = [run["real_time"] for run in runs if run["run_type"] == "iteration"]
    assert times == results[0]["timing"]["samples_us"]
    [median] = [run for run in runs if run["run_type"] == "aggregate"]
    assert median["real_time"] == statistics.median(times)
    assert median["bytes_per_second"] == pytest.approx(2**29 / 200e-6, rel=1e-4)


def test_gbench_thins_a_long_series_evenly(kstudy):
    timing = {"median_us": 50.5, "gb_per_s": 1, "samples_us": list(range(1, 101))}
    runs = json.loads(rendered(kstudy, [result("k", timing=timing)], "gbench"))["benchmarks"]
    assert [run["real_time"] for run in runs] == [*range(1, 101, 4), 50.5]


def test_gbench_of_an_untimed_report_is_empty_and_says_why(kstudy):
    done = kstudy("report", save(kstudy, report([result("naive")])), "--format", "gbench")
    assert json.loads(done.stdout)["benchmarks"] == []
    assert "no times" in done.stderr
