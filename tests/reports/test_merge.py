"""`kstudy merge` on shards with known contents."""

import json

import pytest
from made_up import case, ladder, report, save


def shard(kstudy, index, count, name=None, partial=False, **environment):
    environment["shard"] = {"index": index, "count": count}
    content = report(ladder(case=case([index, 1000])), environment, partial=partial)
    return save(kstudy, content, name or f"part-{index}.json")


def merged(kstudy, *files):
    done = kstudy("merge", *files, "-o", "all.json")
    assert done.returncode == 0, done.stderr
    return json.loads((kstudy.folder / "all.json").read_text()), done.stderr


def test_each_result_keeps_its_numbers_and_its_environment(kstudy):
    whole, _ = merged(kstudy, *(shard(kstudy, i, 3, driver=f"driver {i}") for i in (3, 1, 2)))
    assert (whole["partial"], whole["warnings"]) == (False, [])
    assert "shard" not in whole["environment"]
    assert len(whole["results"]) == 12
    for result in whole["results"]:
        assert whole["parts"][result["part"]]["driver"] == f"driver {result['case']['shape'][0]}"
    assert whole["results"][0]["timing"]["samples_us"] == ladder()[0]["timing"]["samples_us"]
    assert [r["timing"]["percent_of_ceiling"] for r in whole["results"][:4]] == [20, 50, 80, 100]


def test_missing_shards_are_named_and_make_the_report_partial(kstudy):
    whole, said = merged(kstudy, *(shard(kstudy, i, 9) for i in (2, 5, 6)))
    assert whole["partial"]
    assert "missing shards 1/9, 3/9, 4/9, 7/9 to 9/9" in said
    assert "missing shards 1/9" in kstudy("report", "all.json").stdout


def test_a_late_shard_completes_an_earlier_merge(kstudy):
    merged(kstudy, shard(kstudy, 1, 3), shard(kstudy, 3, 3))
    whole, _ = merged(kstudy, "all.json", shard(kstudy, 2, 3))
    assert (whole["partial"], whole["warnings"], len(whole["results"])) == (False, [], 12)
    for result in whole["results"]:
        assert whole["parts"][result["part"]]["shard"]["index"] == result["case"]["shape"][0]


def test_an_interrupted_shard_stays_marked_through_later_merges(kstudy):
    merged(kstudy, shard(kstudy, 1, 2, partial=True))
    whole, said = merged(kstudy, "all.json", shard(kstudy, 2, 2))
    assert whole["partial"] and "shard 1/2 was interrupted" in said


@pytest.mark.parametrize(
    ("index", "count", "words"),
    [(1, 2, "shard 1/2 is doubled, in part-1.json and other.json"), (2, 3, "shards of one run")],
)
def test_shards_that_do_not_fit_together_are_refused(kstudy, index, count, words):
    files = shard(kstudy, 1, 2), shard(kstudy, index, count, "other.json")
    done = kstudy("merge", *(file.name for file in files), "-o", "all.json")
    assert done.returncode == 2 and words in done.stderr
    assert not (kstudy.folder / "all.json").exists()


def test_separate_runs_merge_unless_they_share_a_result(kstudy):
    first = save(kstudy, report(ladder()), "first.json")
    whole, _ = merged(kstudy, first, save(kstudy, report(ladder(study="other"))))
    assert len(whole["results"]) == 8
    done = kstudy("merge", first, save(kstudy, report(ladder())), "-o", "all.json")
    assert done.returncode == 2 and "is doubled" in done.stderr


def test_parts_from_unlike_devices_or_seeds_are_a_warning(kstudy):
    _, said = merged(kstudy, shard(kstudy, 1, 2, seed=1), shard(kstudy, 2, 2, device="B", seed=2))
    assert "differ in device: B + Made-up GPU" in said and "differ in seed: 1 + 2" in said
