"""Reports that kstudy itself wrote: the schema, shards, and one saved by version 1.0."""

import csv
import io
import json
from pathlib import Path

import jsonschema
import pytest
from made_up import save

HERE = Path(__file__).resolve().parent
REPORTS = HERE.parent.parent / "reports"
SCHEMA = json.loads((REPORTS / "report.schema.json").read_text())
# A few results from an H100 and from the emulator, merged by kstudy 1.0, with short paths.
# Never make it again: it stands for the reports that users keep.
VERSION_1 = HERE / "version-1.json"

RUN = ["transpose", "reduction", "--variant", "naive", "--variant", "static_shared"]
RUN += ["--variant", "vendor", "--shape", "64x96", "--shape", "33x5", "--shape", "0x3"]


def problems(report):
    return [error.message for error in jsonschema.Draft202012Validator(SCHEMA).iter_errors(report)]


def keys_in(value):
    if isinstance(value, list):
        return {key for item in value for key in keys_in(item)}
    if isinstance(value, dict):
        named_by_the_run = ("baselines", "params", "sources")
        return set(value) | keys_in([v for key, v in value.items() if key not in named_by_the_run])
    return set()


@pytest.fixture(scope="module")
def whole(module_kstudy):
    return module_kstudy.run(*RUN)


def test_a_report_holds_the_variants_sources_and_none_of_a_library(whole):
    assert "variants/transpose/naive.hip" in whole["sources"]
    assert all(name.startswith(("variants/", "include/")) for name in whole["sources"])


def test_a_run_fits_the_schema_which_names_all_its_members(whole):
    jsonschema.Draft202012Validator.check_schema(SCHEMA)
    assert problems(whole) == []
    assert keys_in(whole) <= keys_in(SCHEMA)
    assert {(r["study"], "op" in r["case"]) for r in whole["results"]} == {
        ("transpose", False),
        ("reduction", True),
    }


IDLE = """#include <kstudy/transpose.hpp>
template <class T>
void launch(const kstudy::Transpose<T>&, kstudy::Gpu&) {}
KSTUDY_VARIANT(transpose, idle, launch, "Caf\\xe9, in Latin-1");
"""


def test_a_failing_run_fits_the_schema_and_prints_the_table_of_its_report(kstudy):
    (kstudy.folder / "idle.hip").write_text(IDLE)
    flags = ["--with", "idle.hip", "--variant", "idle", "--variant", "naive", "--shape", "40x33"]
    done = kstudy("run", "transpose", *flags, "--json", "failed.json")
    assert done.returncode == 1, done.stderr
    assert problems(json.loads((kstudy.folder / "failed.json").read_text())) == []
    assert "unwritten_output" in done.stdout
    assert kstudy("report", "failed.json").stdout == done.stdout


@pytest.mark.parametrize(
    "path", [VERSION_1, *REPORTS.glob("published/*.json")], ids=lambda p: p.name
)
def test_a_kept_report_fits_the_schema_and_opens(kstudy, path):
    report = json.loads(path.read_text())
    assert problems(report) == []
    assert keys_in(report) <= keys_in(SCHEMA)
    for form in ["table", "markdown", "html", "gbench"]:
        assert kstudy("report", path, "--format", form).returncode == 0
    rows = csv.DictReader(io.StringIO(kstudy("report", path, "--format", "csv").stdout))
    assert {
        (row["study"], row["variant"], row["case_id"], row["status"], float(row["median_us"] or 0))
        for row in rows
    } == {
        (
            r["study"],
            r["variant"],
            r["case"]["id"],
            r["status"],
            r.get("timing", {}).get("median_us", 0),
        )
        for r in report["results"]
    }
    assert kstudy("compare", path, path).returncode == 0


DAMAGE = {
    "newer version": lambda report, timed: report.update(schema_version=2),
    "no device": lambda report, timed: report["environment"].pop("device"),
    "timed emulator": lambda report, timed: report["environment"].update(backend="cpu"),
    "unknown role": lambda report, timed: timed.update(role="peer"),
    "no case id": lambda report, timed: timed["case"].pop("id"),
    "no findings": lambda report, timed: timed.pop("findings"),
    "time as text": lambda report, timed: timed["timing"].update(median_us="1"),
    "timed skip": lambda report, timed: timed.update(status="skipped", reason="no"),
    "passed with a finding": lambda report, timed: timed.update(
        findings=[{"kind": "race", "message": "m"}]
    ),
    "failed without one": lambda report, timed: (
        timed.pop("timing"),
        timed.update(status="failed"),
    ),
    "skipped for no reason": lambda report, timed: (
        timed.pop("timing"),
        timed.update(status="skipped"),
    ),
}


@pytest.mark.parametrize("name", DAMAGE)
def test_the_schema_refuses_a_damaged_report(name):
    report = json.loads(VERSION_1.read_text())
    DAMAGE[name](report, next(result for result in report["results"] if "timing" in result))
    assert problems(report) != []


def verdicts(report):
    return sorted(
        (r["study"], r["case"]["id"], r["variant"], r["status"], r.get("output_digest"))
        for r in report["results"]
    )


def test_merged_shards_hold_the_results_of_the_whole_run(kstudy, whole):
    shards = [kstudy.run(*RUN, "--shard", f"{i}/3") for i in (1, 2, 3)]
    cases = [{verdict[:2] for verdict in verdicts(shard)} for shard in shards]
    assert sum(map(len, cases)) == len(set().union(*cases))
    files = [save(kstudy, shard, f"{i}.json") for i, shard in enumerate(shards)]
    assert kstudy("merge", *files, "-o", "all.json").returncode == 0
    merged = json.loads((kstudy.folder / "all.json").read_text())
    assert problems(merged) == []
    assert not merged["partial"]
    assert verdicts(merged) == verdicts(whole)
