"""Users' studies: `new --study`, parameters, several outputs, and the layer norm example."""

import shlex
import shutil
import subprocess
import sys

import numpy as np
import pytest

STUDY = ["layer_norm", "--with", "study.cpp", "--with", "block_per_row.hip", "--no-timing"]


@pytest.fixture(scope="module")
def example(module_kstudy):
    source = module_kstudy.source / "examples/layer_norm"
    shutil.copytree(source, module_kstudy.folder, dirs_exist_ok=True)
    return module_kstudy


def statuses(report):
    return {result["status"] for result in report["results"]}


def test_a_new_study_replaces_a_built_in_one_and_can_be_listed_and_copied(kstudy):
    said = kstudy("new", "--study", "saxpy").stdout
    _, _, study, *files = shlex.split(said.splitlines()[-1])
    assert kstudy("new", "--study", "saxpy").returncode == 2
    assert "The sums and the products" in kstudy("list", study, *files).stdout
    assert kstudy("new", study, "mine", *files).returncode == 0
    report = kstudy.run(*files, "--with", "mine.hip", "--suite", "check")
    assert {result["variant"] for result in report["results"]} == {"naive", "mine"}
    assert statuses(report) == {"passed"}
    assert report["warnings"] == ["your study saxpy replaces the built-in one"]


def test_the_layer_norm_passes_on_its_numpy_files(example):
    subprocess.run([sys.executable, "save_numpy.py"], cwd=example.folder, check=True)
    flags = "--with from_files.hip --input in.npz --expected out.npz --no-timing"
    assert statuses(example.run("arrays", *flags.split())) == {"passed"}


def test_the_layer_norm_study_passes_its_check_suite(example):
    assert statuses(example.run(*STUDY, "--suite", "check")) == {"passed"}


def test_a_parameter_reaches_the_case_the_report_and_the_launch(example):
    np.save(example.folder / "x.npy", np.float32([[1, 3], [10, 18]]))
    flags = ["--input", "x.npy", "--param", "eps=3", "--stagger", 1, "--output", "got.npz"]
    [result] = example.run(*STUDY, *flags)["results"]
    assert (result["case"]["params"], result["case"]["stagger"]) == ({"eps": "3"}, 1)
    assert result["case"]["id"].startswith("2x2/f32/eps=3/file-")
    got = np.load(example.folder / "got.npz")
    assert got["mean"].tolist() == [2, 14]
    np.testing.assert_allclose(got["rstd"], [4**-0.5, 19**-0.5], rtol=1e-6)


@pytest.mark.parametrize(
    ("param", "cause"),
    [("eps=-1", "above 0"), ("esp=1", "did you mean 'eps'"), ("eps", "NAME=VALUE")],
)
def test_a_bad_parameter_gets_one_line(example, param, cause):
    done = example("run", *STUDY, "--param", param)
    assert done.returncode == 2
    assert cause in done.stderr.splitlines()[-1]


def test_a_fault_in_the_last_output_fails_and_can_be_repeated(example):
    text = (example.folder / "block_per_row.hip").read_text()
    text = text.replace("p.mean, p.rstd", "p.mean, gpu.scratch<float>(p.rows)")
    (example.folder / "lost.hip").write_text(text.replace("block_per_row,", "lost,"))
    flags = "--with lost.hip --variant lost --shape 2x9 --param eps=2 --stagger 3".split()
    [result] = example.run(*STUDY, *flags, status=1)["results"]
    [finding] = result["findings"]
    assert (finding["kind"], finding["message"][:7]) == ("unwritten_output", "rstd[0]")
    assert "--param eps=2" in result["repeat"] and "--stagger 3" in result["repeat"]


def test_the_layer_norm_is_checked_in_bf16(example):
    def bf16(values):
        return (np.float32(values).view("u4") >> 16).astype("u2").view("V2")

    x, ones = bf16([[1, 3], [10, 18]]), bf16([1, 1])
    np.savez(example.folder / "in16.npz", x=x, weight=bf16([2, 4]), bias=ones, eps=0)
    stats = {"mean": np.float32([2, 14]), "rstd": np.float32([1, 0.25])}
    flags = "arrays --with from_files.hip --input in16.npz --expected out16.npz --no-timing".split()
    for last, status in [(5.0625, 0), (5.125, 1)]:  # two and four units in the last place above 5
        np.savez(example.folder / "out16.npz", y=bf16([[-1, 5], [-1, last]]), **stats)
        [result] = example.run(*flags, "-DELEMENT=kstudy::bfloat16", status=status)["results"]
    assert result["findings"][0]["message"].startswith("y[1, 1]: expected 5.125, got 5;")
