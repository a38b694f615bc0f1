"""The HTML page, as headless Chromium lays it out."""

import html
import json
import os
import re
import shutil
import subprocess

import pytest
from made_up import case, failure, ladder, report, result, save

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="needs chromium on PATH")

HOSTILE = '"></title></svg><img src=x onerror=alert(1)><script>alert(1)</script>&amp;'

# The page has no script, so a second page holds it in frames and measures it.
PROBE = """<!DOCTYPE html><meta charset="utf-8">
<iframe src="page.html" width="1280"></iframe><iframe src="page.html" width="360"></iframe>
<script>
onload = () => {
  const facts = [...document.querySelectorAll("iframe")].map(frame => {
    const page = frame.contentDocument, all = query => [...page.querySelectorAll(query)];
    all("details").forEach(details => details.open = true);
    const box = element => element.getBoundingClientRect();
    const chart = page.querySelector("#study-0 svg"), style = getComputedStyle(page.body);
    return {
      overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
      text: page.body.innerText,
      answer: page.querySelector("main > :first-child").innerText,
      tags: [...new Set(all("*").map(element => element.localName))],
      attributes: [...new Set(all("*").flatMap(element => element.getAttributeNames()))],
      links: all("a").map(a => page.querySelector(a.getAttribute("href")) !== null),
      charts: all("svg").map(svg => svg.getAttribute("aria-label")),
      bars: [...chart.querySelectorAll(".bar")].map(bar => box(bar).width),
      intervals: chart.querySelectorAll(".interval").length,
      ceiling: box(chart.querySelector(".ceiling")).left - box(chart).left,
      matrix: all("#study-1 .matrix tbody td").map(cell => cell.innerText),
      colours: [style.color, style.backgroundColor],
    };
  });
  document.body.innerHTML = "<pre></pre>";
  document.querySelector("pre").textContent = JSON.stringify(facts);
};
</script>"""


def example():
    line = {"file": HOSTILE, "line": 14, "text": HOSTILE}
    counts = {"store_requests": 2, "store_sectors": 64, "store_ideal_sectors": 8}
    results = ladder() + ladder(case=case([1024, 1024]))
    for name, cost, digest in [("plain", 90, "1"), (HOSTILE, 30, "2"), ("w" * 300, 60, "1")]:
        counters = {"shape": [8], "modelled_cost": cost, **counts, "lines": [{**line, **counts}]}
        texts = dict.fromkeys(["description", "explanation", "note", "output_value"], HOSTILE)
        texts |= {"resources": [{"kernel": HOSTILE}], "output_digest": digest}
        results.append(result(name, study=HOSTILE, counters=counters, **texts))
    results.append(result("shy", study=HOSTILE, status="skipped", reason=HOSTILE))
    sites = [{"file": "mine.hip", "line": 7, "text": "tile[y][x] = in[i];"}, line]
    findings = [{"kind": "race", "message": HOSTILE, "sites": sites}]
    results.append(failure("mine", findings=findings, repeat=HOSTILE))
    sources = {HOSTILE: "// first\n" + "\n" * 12 + HOSTILE, "mine.hip": "\n" * 6 + "racy();\n"}
    environment = {"device": HOSTILE, "driver": "driver 9.9"}
    return report(results, environment, warnings=[HOSTILE], sources=sources)


def measure(kstudy, dark):
    done = kstudy("report", save(kstudy, example()), "--format", "html", "-o", "page.html")
    assert done.returncode == 0, done.stderr
    (kstudy.folder / "probe.html").write_text(PROBE)
    flags = "--headless --disable-gpu --disable-quic --no-first-run --disable-sync --dump-dom"
    flags += " --disable-background-networking --disable-component-update"
    flags += (
        f" --allow-file-access-from-files --blink-settings=preferredColorScheme={int(not dark)}"
    )
    if os.geteuid() == 0:
        flags += " --no-sandbox"
    command = [CHROMIUM, *flags.split(), f"--user-data-dir={kstudy.folder / 'profile'}"]
    command.append((kstudy.folder / "probe.html").as_uri())
    shown = subprocess.run(command, capture_output=True, text=True, timeout=300, check=True).stdout
    return json.loads(html.unescape(re.search("<pre>(.*)</pre>", shown, re.S)[1]))


@pytest.fixture(scope="module")
def widths(module_kstudy):
    return measure(module_kstudy, dark=False)


@pytest.fixture
def page(widths):
    return widths[0]


def test_it_leads_with_the_winner_the_ceiling_and_the_failures(page):
    for words in ["Failed: transpose mine", "tuned", "80.0% of ceiling", "4.00× as fast as naive"]:
        assert words in page["answer"]
    assert "a model, not a time" in page["answer"]


def test_bars_are_to_scale_against_the_ceiling_at_every_width(widths):
    for page in widths:
        shares = [bar / page["ceiling"] for bar in page["bars"]]
        assert shares == pytest.approx([0.8, 0.5, 0.2], abs=0.005)
        assert page["intervals"] == 3


def test_it_has_each_kind_of_chart(page):
    kinds = {label.split(",")[0] for label in page["charts"]}
    assert kinds == {"Bandwidth by variant", "Bandwidth against size", "Modelled cost by variant"}


def test_it_shows_agreement_counters_source_lines_and_environment(page):
    assert page["matrix"] == ["✓ a", "✓ b", "✓ a", "skipped"]
    for words in ["32 (12% efficient)", "mine.hip:7: tile[y][x] = in[i];", "driver 9.9"]:
        assert words in page["text"]


def test_counters_and_findings_stand_beside_their_lines(page, module_kstudy):
    html = (module_kstudy.folder / "page.html").read_text()
    assert "<td>1</td><td>// first</td><td></td>" in html
    assert re.search(r"<td>14</td><td>[^<]+</td><td>2 stores, 12% efficient</td>", html)
    assert "<td>7</td><td>racy();</td><td><div><b>race</b>" in html


def test_nothing_sticks_out_sideways_on_a_desktop_or_a_phone(widths):
    assert [page["overflow"] for page in widths] == [0, 0]


def test_users_text_stays_text_and_nothing_is_fetched(page, module_kstudy):
    assert HOSTILE in page["text"]
    assert not {"script", "img", "link", "iframe", "object"} & set(page["tags"])
    assert not {"src", "onerror"} & set(page["attributes"])
    assert page["links"] == [True] * 3
    assert not re.search(r"url\(|@import|://", (module_kstudy.folder / "page.html").read_text())


def test_it_follows_the_light_or_dark_setting(page, kstudy):
    def brightness(colour):
        return sum(map(int, re.findall(r"\d+", colour))) / 3

    ink, paper = map(brightness, page["colours"])
    assert ink < 60 and paper > 200
    ink, paper = map(brightness, measure(kstudy, dark=True)[0]["colours"])
    assert ink > 200 and paper < 60
