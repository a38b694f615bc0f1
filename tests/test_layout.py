"""Includes point one way between the folders."""

import graphlib
import os
import re
from collections import defaultdict
from pathlib import Path

import pytest

SOURCE = Path(__file__).resolve().parents[1]
MAY_INCLUDE = {
    "include": set(),
    "base": {"include"},
    "variants": {"include"},
    "examples": {"include"},
    "emulator": {"include", "base"},
    "reports": {"include", "base"},
    "harness": {"include", "base", "emulator", "reports"},
}


def includes(root, folder):
    """Each (file, file of the project that it includes), as paths from the root."""
    for file in sorted((root / folder).rglob("*")):
        if file.suffix not in {".h", ".hpp", ".cpp", ".hip", ".cu", ".in"}:
            continue
        for name in re.findall(r'^\s*#\s*include\s*["<](.+?)[">]', file.read_text(), re.M):
            for base in [file.parent, root, root / "include"]:
                if (base / name).is_file():
                    yield file.relative_to(root), Path(os.path.relpath(base / name, root))
                    break


def upward_includes(root, folder):
    allowed = MAY_INCLUDE[folder] | {folder}
    return [f"{a} includes {b}" for a, b in includes(root, folder) if b.parts[0] not in allowed]


def cycle_inside(root, folder):
    """One include for each step of a cycle between the folder's own files and subfolders."""
    graph = defaultdict(dict)
    for a, b in includes(root, folder):
        if b.parts[0] == folder and a.parts[1] != b.parts[1]:
            graph[a.parts[1]][b.parts[1]] = f"{a} includes {b}"
    try:
        graphlib.TopologicalSorter(graph).prepare()
    except graphlib.CycleError as error:
        parts = error.args[1]
        return [graph[user][used] for used, user in zip(parts, parts[1:], strict=False)]
    return []


@pytest.mark.parametrize("folder", MAY_INCLUDE)
def test_a_folder_includes_only_the_layers_below_it(folder):
    assert upward_includes(SOURCE, folder) == []


@pytest.mark.parametrize("folder", MAY_INCLUDE)
def test_the_parts_of_a_folder_form_no_cycle(folder):
    assert cycle_inside(SOURCE, folder) == []


def test_an_upward_include_and_a_cycle_are_found(tmp_path):
    for name, text in {
        "emulator/a/one.hpp": '#include "emulator/b/two.hpp"\n#include "reports/table.hpp"',
        "emulator/b/two.hpp": '#include "../a/one.hpp"',
        "reports/table.hpp": "",
    }.items():
        (tmp_path / name).parent.mkdir(parents=True)
        (tmp_path / name).write_text(text)
    assert upward_includes(tmp_path, "emulator") == [
        "emulator/a/one.hpp includes reports/table.hpp"
    ]
    assert sorted(cycle_inside(tmp_path, "emulator")) == [
        "emulator/a/one.hpp includes emulator/b/two.hpp",
        "emulator/b/two.hpp includes emulator/a/one.hpp",
    ]
