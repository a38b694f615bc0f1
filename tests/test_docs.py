"""The commands in the documentation work, and its links lead somewhere.

The `sh` blocks of a page run in order, in one folder that has `build`, `examples` and a
`frames.npy`. A block of code whose first line is a comment such as `// mine.cu` or `# make.py` is
saved there under that name. A command that is meant to fail ends in a comment such as `# exits 1`.
"""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy
import pytest

SOURCE = Path(__file__).resolve().parents[1]
PAGES = sorted(
    str(page.relative_to(SOURCE))
    for pattern in ["*.md", "docs/**/*.md"]
    for page in SOURCE.glob(pattern)
)
BLOCK = re.compile(r"^(<!-- not run: [^\n]* -->\n)?```(\w*)\n(.*?)^```$", re.M | re.S)
# Any other block that cannot run here says why above itself: <!-- not run: REASON -->
NEEDS_A_GPU = r"--suite speed|--backend (amd|nvidia)|\b(ncu|rocprof)\b|benchmarks/|slurm/"
BUILDS_KSTUDY = r"\b(meson|ninja|conda|pytest|fuzzer)\b|scripts/(study|test|lint)|\.ci/"


def script_of(text):
    lines = ["set -ex"]
    for excuse, language, body in BLOCK.findall(text):
        if name := re.match(r"(?://|#) ([\w-]+\.\w+|Makefile)(:.*)?\n", body):
            lines.append(f"cat > {name[1]} <<'END_OF_FILE'\n{body}END_OF_FILE")
        elif language == "sh" and not (excuse or re.search(f"{NEEDS_A_GPU}|{BUILDS_KSTUDY}", body)):
            failing = r"status=0; \1 || status=$?; test $status = \2"
            lines.append(re.sub(r"(.*?) +# .*?exits (\d).*", failing, body))
    return "\n".join(lines)


def run_script(kstudy, script):
    path = f"{kstudy.build}:{Path(sys.executable).parent}:{os.environ['PATH']}"
    return subprocess.run(
        ["bash", "-c", script],
        cwd=kstudy.folder,
        env={**os.environ, "PATH": path},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )


@pytest.mark.parametrize("page", [p for p in PAGES if "\n" in script_of((SOURCE / p).read_text())])
def test_the_commands_of_a_page_work(kstudy, page):
    (kstudy.folder / "build").symlink_to(kstudy.build)
    for folder in ["examples", "include", "scripts"]:
        shutil.copytree(SOURCE / folder, kstudy.folder / folder)
    numpy.save(kstudy.folder / "frames.npy", numpy.arange(37 * 50, dtype="f4").reshape(37, 50))
    done = run_script(kstudy, script_of((SOURCE / page).read_text()))
    assert done.returncode == 0, done.stdout[-3000:]


@pytest.mark.parametrize(
    ("commands", "works"),
    [("false\ntrue", False), ("true  # exits 1", False), ("false  # exits 1", True)],
)
def test_a_command_must_end_as_its_page_says(kstudy, commands, works):
    done = run_script(kstudy, script_of(f"```sh\n{commands}\n```\n"))
    assert (done.returncode == 0) == works


def anchors(page):
    headings = re.findall(r"^#+ (.*)", BLOCK.sub("", page.read_text()), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES)
def test_the_links_of_a_page_lead_somewhere(page):
    page = SOURCE / page
    prose = re.sub(r"`.*?`", "", BLOCK.sub("", page.read_text()))
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"
