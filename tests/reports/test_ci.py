"""What CI reads: JUnit's XML, and findings that name their line."""

import json
from xml.etree import ElementTree

import jsonschema
from made_up import failure, ladder, report, result, save

SITE = {"file": "my.hip", "line": 7, "column": 12, "text": "tile[i] = x;"}
CALLER = {"file": "my.hip", "line": 30, "text": "store(x);"}
RACE = {"kind": "race", "message": "two\nwrites", "sites": [{**SITE, "callers": [CALLER]}]}


def junit(kstudy, results, **fields):
    done = kstudy("report", save(kstudy, report(results, **fields)), "--format", "junit")
    return ElementTree.fromstring(done.stdout)


def test_junit_has_a_test_for_each_verdict_and_keeps_text_as_text(kstudy):
    odd = '<a href="x">&]]>\x01\uffff'
    skipped = result("off", status="skipped", reason="not here")
    root = junit(kstudy, [*ladder(), failure(odd, message=odd), skipped])
    assert [root.get(key) for key in ("tests", "failures", "skipped")] == ["5", "1", "1"]
    assert len(root.findall("testsuite[@name='transpose']/testcase")) == 5
    assert root.find(".//testcase[@classname='transpose.tuned']").get("time") == "0.000125000"
    assert root.find(".//skipped").get("message") == "not here"
    assert root.find(".//failure").get("message") == '<a href="x">&]]>\\x01\ufffd'


def test_a_partial_report_is_an_error_in_junit(kstudy):
    root = junit(kstudy, ladder(), partial=True)
    assert (root.get("errors"), len(root.findall(".//error"))) == ("1", 1)


def test_a_finding_is_one_line_that_editors_read_with_its_callers_and_its_fix(kstudy):
    lines = kstudy("report", save(kstudy, report([failure("mine", findings=[RACE])]))).stdout
    place = lines.splitlines().index("my.hip:7:12: error: race: two writes")
    site, caller, fix = (line.strip() for line in lines.splitlines()[place + 1 : place + 4])
    assert (site, caller) == ("my.hip:7: tile[i] = x;", "called from my.hip:30: store(x);")
    assert fix.startswith("usual fix: Order the two accesses")


def test_a_sampled_result_says_that_its_values_were_not_checked(kstudy):
    said = kstudy("report", save(kstudy, report([result("mine", sampled=True)]))).stdout
    assert "1 passed (1 sampled)" in said and "values were not checked" in said
    assert "values were not checked" in kstudy("report", "saved.json", "--format", "csv").stdout


def test_columns_callers_and_samples_survive_a_merge(kstudy):
    results = [failure("mine", findings=[RACE]), result("large", sampled=True)]
    kstudy("merge", save(kstudy, report(results)), "-o", "again.json")
    again = json.loads((kstudy.folder / "again.json").read_text())
    assert (again["results"][0]["findings"], again["results"][1]["sampled"]) == ([RACE], True)
    jsonschema.validate(
        again, json.loads((kstudy.source / "reports/report.schema.json").read_text())
    )


def test_the_table_shows_the_best_ten_combinations(kstudy):
    results = [
        result(f"mine[N={n}]", 500 - 10 * n, configuration_of="mine", macros={"N": str(n)})
        for n in range(1, 13)
    ]
    lines = kstudy("report", save(kstudy, report(results))).stdout.splitlines()
    assert [int(line.split()[2]) for line in lines if "µs" in line] == list(range(12, 2, -1))
    assert "  best configuration of mine: -DN=12" in lines
