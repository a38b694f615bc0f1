"""Whole programs under `kstudy check`.

Those in right/ check themselves and must raise nothing. In those in wrong/, each line that must
have a finding ends in `// KIND: a part of the message`, and no other line may have one.
"""

import re
import shutil
from pathlib import Path

import pytest

HERE = Path(__file__).parent
HAS_CUB = shutil.which("nvcc") or Path("/usr/include/cub").exists()


def programs(folder):
    files = sorted(file for file in (HERE / folder).iterdir() if file.suffix != ".h")
    return pytest.mark.parametrize("program", files, ids=lambda file: file.stem)


@programs("right")
def test_a_right_program_passes_without_a_warning(kstudy, program):
    if program.stem in ("thrust_and_cub", "block_pipeline") and not HAS_CUB:
        pytest.skip("CUB is not installed")
    done = kstudy("check", program)
    assert done.returncode == 0, done.stderr
    assert re.search(r"kstudy: no findings in \d+ launch", done.stderr), done.stderr


@programs("wrong")
def test_a_wrong_program_has_each_finding_once_and_goes_on(kstudy, program):
    expected = {
        (number, marker[1]): marker[2]
        for number, line in enumerate(program.read_text().splitlines(), 1)
        if (marker := re.search(r"; +// (\w+): (.*)", line))
    }
    done = kstudy("check", program)
    found = re.findall(rf"{program.name}:(\d+):\d+: error: (\w+): (.*)", done.stderr)
    assert sorted((int(line), kind) for line, kind, _ in found) == sorted(expected), done.stderr
    for line, kind, message in found:
        assert expected[int(line), kind] in message
    assert (done.returncode, done.stdout) == (1, "went on\n")


@pytest.mark.skipif(not HAS_CUB, reason="Thrust is not installed")
def test_a_fault_in_a_librarys_kernel_stands_at_the_users_call(kstudy):
    (kstudy.folder / "short.cu").write_text("""#include <thrust/device_vector.h>
        int main() {
          thrust::device_vector<int> few(90);
          thrust::fill_n(few.begin(), 100, 1);
        }""")
    done = kstudy("check", "short.cu")
    assert re.search(r"^short.cu:4:\d+: error: out_of_bounds", done.stderr, re.M), done.stderr
