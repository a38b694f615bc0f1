"""Each variant of the gallery gets exactly the verdict that its opening comment states."""

import functools
import json
import os
from pathlib import Path

import gallery
import pytest

BACKEND = os.environ.get("KSTUDY_TEST_BACKEND", "cpu")
BATCHES = gallery.batches(BACKEND)
EXHIBITS = [exhibit for batch in BATCHES.values() for exhibit in batch]
MARKED = [exhibit for exhibit in EXHIBITS if exhibit.markers and BACKEND == "cpu"]

# All but index_overflow, which only a huge case shows; tests/emulator/test_sampling.py has those.
KINDS = set(
    """wrong_result unwritten_output input_modified out_of_bounds misaligned race
    uninitialized_read divergent_barrier inactive_lane launch_error nondeterministic
    untimed_work crash timeout""".split()
)


def each(exhibits):
    return pytest.mark.parametrize("exhibit", exhibits, ids=lambda exhibit: exhibit.name)


@pytest.fixture(scope="module")
def result_of(module_kstudy):
    @functools.cache
    def run(arguments):
        path = module_kstudy.folder / "report.json"
        path.unlink(missing_ok=True)
        selection = gallery.selection(BATCHES[arguments])
        done = module_kstudy("run", *arguments, *selection, "--json", path)
        assert done.returncode in (0, 1), done.stdout + done.stderr
        results = json.loads(path.read_text())["results"]
        assert done.returncode == any(result["status"] == "failed" for result in results)
        return results

    def find(exhibit):
        (result,) = (r for r in run(exhibit.arguments(BACKEND)) if r["variant"] == exhibit.name)
        return result

    return find


def test_the_gallery_demands_every_finding_kind_of_the_emulator():
    verdicts = [exhibit.emulator for exhibit in gallery.EXHIBITS if exhibit.emulator]
    assert set().union(*(verdict.required for verdict in verdicts)) == KINDS


@each(EXHIBITS)
def test_a_variant_gets_exactly_its_verdict(exhibit, result_of):
    result = result_of(exhibit)
    messages = "\n".join(f"{f['kind']}: {f['message']}" for f in result["findings"])
    assert exhibit.verdict(BACKEND).allows(gallery.kinds(result)), messages or "no finding"
    assert result["status"] == ("failed" if result["findings"] else "passed")
    assert not (result["findings"] and "timing" in result)


@each(MARKED)
def test_the_emulator_blames_the_faulty_line_and_a_guilty_thread(exhibit, result_of):
    findings = result_of(exhibit)["findings"]
    blamed = [(f["kind"], site) for f in findings for site in f.get("sites", [])]
    for marker in exhibit.markers:
        assert not marker.required or any(marker.matches(*blame) for blame in blamed), findings
    for kind, site in blamed:
        assert Path(site["file"]).name == exhibit.path.name
        assert any(marker.matches(kind, site) for marker in exhibit.markers), findings
    for finding in findings:
        for site in finding.get("sites", []):
            assert str(site["line"]) in finding["message"]
        if finding["kind"] == "race":
            first, second = finding["sites"]
            assert (first["block"], first["thread"]) != (second["block"], second["thread"])
