"""A saved report reads the same however an editor saved it, and a broken one names its fault."""

import json

import pytest
from made_up import ladder, report, result, save

FORMATS = ["table", "markdown", "csv", "html", "gbench"]


def rendered(kstudy, path, form="table"):
    done = kstudy("report", path, "--format", form)
    assert done.returncode == 0, done.stderr
    return done.stdout


def rewritten(value, change):
    """Applies `change` to every object, innermost first."""
    if isinstance(value, list):
        return [rewritten(item, change) for item in value]
    if isinstance(value, dict):
        return change({key: rewritten(item, change) for key, item in value.items()})
    return value


EDITS = {
    "bom": lambda r: "\ufeff" + json.dumps(r),
    "crlf": lambda r: json.dumps(r, indent=2).replace("\n", "\r\n") + "\r\n",
    "reordered": lambda r: json.dumps(rewritten(r, lambda o: dict(reversed(o.items())))),
    "unknown_keys": lambda r: json.dumps(rewritten(r, lambda o: {"x": [{"y": None}], **o})),
    "whole_numbers_as_reals": lambda r: json.dumps(json.loads(json.dumps(r), parse_int=float)),
}


@pytest.mark.parametrize("edit", EDITS)
def test_a_report_saved_again_reads_the_same(kstudy, edit):
    content = report(ladder())
    again = kstudy.folder / "again.json"
    again.write_bytes(EDITS[edit](content).encode())
    for form in FORMATS:
        assert rendered(kstudy, again, form) == rendered(kstudy, save(kstudy, content), form)


@pytest.mark.parametrize("form", FORMATS)
def test_the_required_members_are_enough(kstudy, form):
    counters = {
        "shape": [256, 256],
        "load_sectors_per_request": 4.0,
        "store_sectors_per_request": 31.5,
        "worst_bank_conflict": 1,
    }
    bare = result("naive", timing={"median_us": 77.25, "gb_per_s": 1.5}, counters=counters)
    text = rendered(kstudy, save(kstudy, report([bare])), form)
    assert "77.25" in text
    if form in ("csv", "html"):
        assert "31.5" in text


@pytest.mark.parametrize("form", FORMATS)
@pytest.mark.parametrize("median", [0, -1, None, 1e-300, 1e300])
def test_an_absurd_time_leaves_the_other_results_readable(kstudy, form, median):
    odd = result("odd", timing={"median_us": median, "gb_per_s": None, "samples_us": [None, 0]})
    text = rendered(kstudy, save(kstudy, report([odd, *ladder()])), form)
    assert "tuned" in text
    if form == "gbench":
        json.loads(text)


def with_result(**fields):
    return json.dumps(report([result("naive", 1), {**result("tiled", 1), **fields}]))


WHOLE = json.dumps(report(ladder()))
BROKEN = {
    "empty": ("", "empty"),
    "cut in a string": (WHOLE[: WHOLE.index("Made-up") + 3], "cut short"),
    "cut before the last brace": (WHOLE[:-1], "cut short"),
    "prose": ("hello\n", "not a kstudy report"),
    "a word": ("x", "not a kstudy report"),
    "two reports": (WHOLE + WHOLE, "not a kstudy report"),
    "an array": ("[1, 2]", "not a kstudy report"),
    "deep nesting": ("[" * 100000 + "]" * 100000, "not a kstudy report"),
    "other JSON": ('{"benchmarks": []}', "not a kstudy report"),
    "newer": ('{"schema_version": 2, "results": 7}', "schema_version 2 is newer"),
    "version as text": ('{"schema_version": "1"}', 'schema_version is "1"'),
    "no results": ('{"schema_version": 1, "environment": {}}', "results is missing"),
    "unknown status": (with_result(status="fine"), 'results[1].status is "fine"'),
    "time as text": (with_result(timing={"median_us": "1"}), "results[1].timing.median_us"),
    "negative side": (with_result(case={"shape": [-1]}), "results[1].case.shape[0] is -1"),
    "huge number": (WHOLE.replace("8192", "1e999"), "too large"),
    "UTF-16": (WHOLE.encode("utf-16"), "UTF-8"),
}


@pytest.mark.parametrize("name", BROKEN)
def test_a_broken_report_is_refused_with_its_cause(kstudy, name):
    content, cause = BROKEN[name]
    (kstudy.folder / "bad.json").write_bytes(
        content if isinstance(content, bytes) else content.encode()
    )
    good = save(kstudy, report(ladder()))
    kept = kstudy.folder / "kept"
    kept.write_text("before")
    for command in (
        ["report", "bad.json", "-o", kept],
        ["compare", good, "bad.json"],
        ["merge", good, "bad.json", "-o", kept],
    ):
        done = kstudy(*command)
        assert (done.returncode, done.stdout) == (2, "")
        [line] = done.stderr.splitlines()
        assert "bad.json" in line and cause in line
    assert kept.read_text() == "before"


@pytest.mark.parametrize(("path", "cause"), [("absent.json", "No such file"), (".", "directory")])
def test_what_is_not_a_file_is_refused(kstudy, path, cause):
    done = kstudy("report", path)
    assert done.returncode == 2 and cause in done.stderr


def test_rendering_never_overwrites_the_report(kstudy):
    path = save(kstudy, report(ladder()))
    assert kstudy("report", path, "--format", "html", "-o", path.name).returncode == 2
    assert json.loads(path.read_text()) == report(ladder())
