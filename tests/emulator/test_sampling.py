"""A case too large to emulate whole runs a sample of its blocks, at its true shape."""

import re
from pathlib import Path

import numpy as np
import pytest

ROWS, COLS = 65600, 65536  # the last rows start past 2^32
NAMES = "unsigned_product int_product unsigned_counter hashed last_block by_data by_device".split()
NAMES += ["mended", "short_count", "strided_end", "last_row_end", "int_counter", "narrowed"]
NAMES += ["oversized", "oversized_end"]


@pytest.fixture(scope="module")
def report(module_kstudy):
    arguments = ["transpose", "--backend", "cpu", "--shape", f"{ROWS}x{COLS}", "--dtype", "u8"]
    arguments += ["--with", Path(__file__).with_name("large.hip")]
    arguments += [word for name in NAMES for word in ("--variant", name)]
    return module_kstudy.run(*arguments, status=1)


@pytest.fixture(scope="module")
def results(report):
    return {r["variant"]: r for r in report["results"]}


@pytest.mark.parametrize(
    ("name", "limit"),
    [
        ("unsigned_product", 32),
        ("int_product", 31),
        ("unsigned_counter", 32),
        ("int_counter", 31),
        ("narrowed", 32),
    ],
)
def test_an_index_that_wraps_is_named_with_its_line(results, name, limit):
    (finding,) = results[name]["findings"]
    assert finding["kind"] == "index_overflow"
    assert f"wraps at 2^{limit}" in finding["message"]
    assert finding["sites"][0]["text"].endswith("// wraps")


def test_the_last_block_is_in_the_sample(results):
    (finding,) = results["last_block"]["findings"]
    assert (finding["kind"], finding["sites"][0]["block"]) == ("out_of_bounds", [ROWS - 1, 0, 0])


@pytest.mark.parametrize(
    ("name", "block"),
    [
        ("strided_end", [ROWS * COLS // 256 % 1000, 0, 0]),
        ("last_row_end", [COLS * 64 // 32 % 101, ROWS // 64 - 1, 0]),
        ("oversized_end", [ROWS * COLS // 4096 - 1, 0, 0]),
    ],
)
def test_the_block_in_which_the_work_ends_is_in_the_sample(results, name, block):
    (finding,) = results[name]["findings"]
    assert (finding["kind"], finding["sites"][0]["block"]) == ("out_of_bounds", block)


@pytest.mark.parametrize("name", ["hashed", "mended", "by_data", "by_device"])
def test_a_sample_blames_neither_a_hash_nor_what_depends_on_data(results, name):
    result = results[name]
    assert (result["status"], result["sampled"], result["findings"]) == ("passed", True, [])


def test_a_count_that_wraps_is_a_warning(report):
    warnings = "\n".join(report["warnings"])
    assert "short_count moves only 0.098% of the bytes" in warnings  # 64 rows of 65,600
    assert "by_device" not in warnings


def test_counters_are_of_the_true_shape_on_the_modelled_device(results):
    counters = results["by_device"]["counters"]
    assert counters["threads"] == 132 * 256
    assert counters["load_sectors"] == pytest.approx(ROWS * COLS / 32, rel=0.01)


def test_an_oversized_grid_is_counted_by_its_busy_blocks(results):
    result = results["oversized"]
    assert result["counters"]["load_sectors"] == pytest.approx(ROWS * COLS / 32, rel=0.001)
    limits = {limit["limit"]: limit for limit in result["counters"]["bottlenecks"]}
    assert limits["block_starts"]["figure"] == pytest.approx(1 - 300 / 4096, rel=0.001)


def test_a_file_too_large_to_emulate_is_still_refused(kstudy):
    np.save(kstudy.folder / "in.npy", np.zeros((40, 40), np.float32))
    done = kstudy(
        "run", "transpose", "--backend", "cpu", "--input", "in.npy", "--max-elements", 1000
    )
    assert done.returncode == 2
    assert "too large to emulate" in done.stderr


def test_the_default_run_ranks_each_operation_on_a_large_case(kstudy):
    report = kstudy.run("reduction", "--backend", "cpu", "--variant", "tuned")
    sampled = [r["case"] for r in report["results"] if r.get("sampled")]
    assert sorted((c["op"], *c["shape"]) for c in sampled) == [
        (op, 2**28) for op in ("max", "min", "sum")
    ]
    assert kstudy("report", "report.json").stdout.count("as modelled for an H100") == 3


def test_the_large_case_of_the_default_run_fails_no_variant_and_ranks_no_wrong_one(kstudy):
    (kstudy.folder / "mine.hip").write_text("""
        #include <kstudy/transpose.hpp>
        using P = kstudy::Transpose<float>;
        static __global__ void move(P p) {
          const size_t i = blockIdx.y * blockDim.x + threadIdx.x;
          if (i < p.rows * p.cols) p.out[i % p.cols * p.rows + i / p.cols] = p.in[i];
        }
        static void small(const P& p, kstudy::Gpu&) {
          move<<<dim3(1, kstudy::ceil_div(p.rows * p.cols, 256)), 256>>>(p);
        }
        static void lazy(const P& p, kstudy::Gpu&) { move<<<1, 1>>>(p); }
        KSTUDY_VARIANT(transpose, small, small, "Too many blocks in y for a large case");
        KSTUDY_VARIANT(transpose, lazy, lazy, "Moves one element");
    """)
    flags = ["transpose", "--backend", "cpu", "--with", "mine.hip", "--variant", "tuned"]
    done = kstudy("run", *flags, "--variant", "small")
    assert done.returncode == 0
    assert "small would fail on 8192x8192, which this run only ranks: launch_error" in done.stdout
    assert "256x256 f32, as modelled" in done.stdout  # the largest case that ranks it

    done = kstudy("run", *flags, "--variant", "lazy")
    assert re.search(r"^  1 +tuned +passed \(sampled\)", done.stdout, re.MULTILINE)
    assert re.search(r"^ +lazy +passed \(sampled\)", done.stdout, re.MULTILINE)


def test_a_sample_reads_bytes_that_are_not_all_zero(kstudy):
    source = kstudy.folder / "odd.hip"
    source.write_text("""#include <kstudy/transpose.hpp>
using Problem = kstudy::Transpose<std::uint8_t>;
__global__ void store_odd(Problem p) {
  const unsigned i = blockIdx.x * 256 + threadIdx.x;
  if (p.in[i] % 2 == 1) p.out[i] = 1;
}
void odd(const Problem& p, kstudy::Gpu&) { store_odd<<<p.rows * p.cols / 256, 256>>>(p); }
KSTUDY_VARIANT(transpose, odd, odd, "stores for odd bytes");
""")
    flags = ["--backend", "cpu", "--shape", "1024x1024", "--dtype", "u8", "--max-elements", 1]
    results = kstudy.run("transpose", *flags, "--with", source, "--variant", "odd")["results"]
    (counters,) = [result["counters"] for result in results if result["variant"] == "odd"]
    assert counters["idle_lanes"] == pytest.approx(2**19, rel=0.1)


def test_a_kept_number_of_compute_units_is_a_warning(kstudy):
    (kstudy.folder / "units.hip").write_text("""#include <kstudy/transpose.hpp>
using P = kstudy::Transpose<float>;
__global__ void move(P p) {
  for (size_t i = blockIdx.x * 256 + threadIdx.x; i < p.rows * p.cols; i += gridDim.x * 256)
    p.out[i] = p.in[i % p.rows * p.cols + i / p.rows];
}
int ask() {
  int units = 0;
  kstudy::check(hipDeviceGetAttribute(&units, hipDeviceAttributeMultiprocessorCount, 0));
  return units;
}
void keeps(const P& p, kstudy::Gpu&) { static const int units = ask(); move<<<units, 256>>>(p); }
void asks(const P& p, kstudy::Gpu&) { move<<<ask(), 256>>>(p); }
void fixed(const P& p, kstudy::Gpu&) { move<<<4, 256>>>(p); }
KSTUDY_VARIANT(transpose, keeps, keeps, "asks once");
KSTUDY_VARIANT(transpose, asks, asks, "asks in every launch");
KSTUDY_VARIANT(transpose, fixed, fixed, "never asks");
""")
    flags = ["--backend", "cpu", "--shape", "256x256", "--with", "units.hip"]
    flags += [word for name in ("keeps", "asks", "fixed") for word in ("--variant", name)]
    (warning,) = kstudy.run("transpose", *flags)["warnings"]
    assert warning.startswith("transpose keeps seems to keep the 4 compute units")


def test_a_work_queue_moves_all_its_bytes_although_it_is_cut_short(kstudy):
    (kstudy.folder / "queue.hip").write_text("""#include <kstudy/saxpy.hpp>
using P = kstudy::Saxpy<float>;
#define STEP(i) p.y[i] += p.a * p.x[i]
__global__ void draw(P p, unsigned* tickets) {
  __shared__ size_t first;
  for (;;) {
    if (threadIdx.x == 0) first = atomicAdd(tickets, 1) * size_t{4096};
    __syncthreads();
    if (first >= p.count) return;
    for (size_t i = first + threadIdx.x; i < first + 4096; i += 256) STEP(i);
    __syncthreads();
  }
}
void queue(const P& p, kstudy::Gpu& gpu) { draw<<<1056, 256>>>(p, gpu.scratch<unsigned>(1)); }
KSTUDY_VARIANT(saxpy, queue, queue, "draws its work");
""")
    flags = ["--backend", "cpu", "--shape", 2**30, "--with", "queue.hip", "--variant", "queue"]
    (result,) = kstudy.run("saxpy", *flags)["results"]
    limit = result["counters"]["bottlenecks"][0]
    assert (limit["limit"], limit["figure"]) == ("memory", pytest.approx(12 * 2**30, rel=0.01))


@pytest.mark.parametrize("study", ["transpose", "reduction", "saxpy"])
def test_the_huge_suite_takes_floats_past_two_to_the_32(kstudy, study):
    report = kstudy.run(study, "--backend", "cpu", "--suite", "huge", "--variant", "tuned")
    cases = [result["case"] for result in report["results"] if result["status"] == "passed"]
    assert sum(case["dtype"] == "f32" and np.prod(case["shape"]) > 2**32 for case in cases) == 1
