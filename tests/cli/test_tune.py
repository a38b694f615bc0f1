"""--tune: a build for each combination of macros."""

import shlex
import subprocess

import pytest

# WIDTH threads side by side coalesce. SKEW 1 is right on square matrices alone.
VARIANT = """#include <kstudy/transpose.hpp>
#warning compiling
static_assert(WIDTH != 3, "three is odd");
__global__ void turn(float* out, const float* in, int rows, int cols) {
  for (int i = blockIdx.x * WIDTH + threadIdx.x; i < rows * cols; i += gridDim.x * WIDTH) {
    out[i % cols * (SKEW ? cols : rows) % (rows * cols) + i / cols] = in[i];
  }
}
void launch(const kstudy::Transpose<float>& p, kstudy::Gpu&) {
  turn<<<64, WIDTH>>>(p.out, p.in, p.rows, p.cols);
}
KSTUDY_VARIANT(transpose, mine, launch, "Mine");
"""
MINE = ["--with", "mine.hip", "--variant", "mine", "--backend", "cpu"]
TUNE = [*MINE, "--tune", "WIDTH=1,3,32,2048", "--tune", "SKEW=1,0"]


@pytest.fixture(scope="module")
def tuned(module_kstudy):
    (module_kstudy.folder / "mine.hip").write_text(VARIANT)
    report = module_kstudy.run(*TUNE, "--shape", "64x64", "--shape", "5x3", status=1)
    return report, module_kstudy("report", "report.json").stdout


def test_each_combination_passes_fails_or_is_ruled_out(tuned):
    results = [r for r in tuned[0]["results"] if r["case"]["shape"] == [5, 3]]
    assert {r["configuration_of"] for r in results} == {"mine"}
    assert sorted((r["variant"], r["status"]) for r in results) == [
        ("mine[SKEW=0,WIDTH=1]", "passed"),
        ("mine[SKEW=0,WIDTH=2048]", "skipped"),
        ("mine[SKEW=0,WIDTH=32]", "passed"),
        ("mine[SKEW=0,WIDTH=3]", "skipped"),
        ("mine[SKEW=1,WIDTH=1]", "failed"),
        ("mine[SKEW=1,WIDTH=2048]", "skipped"),
        ("mine[SKEW=1,WIDTH=32]", "failed"),
        ("mine[SKEW=1,WIDTH=3]", "skipped"),
    ]
    [line] = [line for line in tuned[1].splitlines() if "rule out" in line]
    assert "skipped 4 combinations" in line


def test_a_combination_that_fails_one_case_wins_none(tuned):
    ranking = tuned[1].split("transpose 64x64")[1].split("\n\n")[0].splitlines()
    assert ranking[1].split()[:4] == ["rank", "variant", "SKEW", "WIDTH"]
    assert [line.split()[:4] for line in ranking[2:-1]] == [
        ["1", "mine", "0", "32"],
        ["2", "mine", "0", "1"],
    ]
    assert ranking[-1].endswith(": -DSKEW=0 -DWIDTH=32")


def test_the_winners_flags_and_a_failures_command_can_be_run(module_kstudy, tuned):
    module_kstudy.run(*MINE, "--shape", "5x3", "-DSKEW=0", "-DWIDTH=32")
    failed = next(result for result in tuned[0]["results"] if result["status"] == "failed")
    command = shlex.split(failed["repeat"])
    assert subprocess.run(command, cwd=module_kstudy.folder, capture_output=True).returncode == 1


def test_a_second_run_compiles_nothing(module_kstudy, tuned):
    done = module_kstudy("run", *TUNE, "--shape", "2x2")
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--tune WIDHT=1,2", "mentions WIDHT"),
        ("--tune WIDTH=1,,2", "such as TILE=16,32"),
        ("--tune WIDTH=1 -DWIDTH=2", "set twice"),
        ("--tune WIDTH=3 --tune SKEW=1,0", "three is odd"),
        ("--tune WIDTH=oops -DSKEW=0", "does not compile for the cpu back end with -DWIDTH=oops"),
    ],
)
def test_a_sweep_that_cannot_run_says_why(module_kstudy, tuned, flags, cause):
    done = module_kstudy("run", *MINE, *flags.split())
    assert done.returncode == 2
    assert cause in done.stderr.splitlines()[-1]
