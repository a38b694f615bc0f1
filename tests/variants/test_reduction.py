"""Every reduction variant on the inputs that commonly break one, against literal results."""

import numpy as np
import pytest
from variant_runs import common_output, only, variant_results

NAN = float("nan")


def reduced(kstudy, op, array, *args):
    return common_output(kstudy, "reduction", "--op", op, *args, array=array)


@pytest.fixture(params=[32, 64])
def on_each_wave_size(request):
    return ["--backend", "cpu", "--wave", request.param]


@pytest.mark.parametrize("count", [129, 159, 180])
def test_the_last_partial_wave_counts_once(kstudy, on_each_wave_size, count):
    assert reduced(kstudy, "sum", np.ones(count, np.float32), *on_each_wave_size).item() == count


def test_the_last_steps_are_right_in_any_thread_order(kstudy, on_each_wave_size):
    values = np.arange(1, 65, dtype=np.int32)
    assert reduced(kstudy, "sum", values, *on_each_wave_size).item() == 2080


def test_both_halves_of_a_wide_wave_count(kstudy, on_each_wave_size):
    values = np.float32([1] * 32 + [2] * 32)
    assert reduced(kstudy, "sum", values, *on_each_wave_size).item() == 96


def test_a_sum_of_ones_does_not_stall_at_2_to_the_24(kstudy):
    args = ["--shape", 2**25, "--values", "ones", "--no-timing", "--output", "out.npy"]
    report = kstudy.run("reduction", *args, *only("tuned"))
    assert np.load(kstudy.folder / "out.npy").item() == 33_554_432
    assert variant_results(report)[0]["error"] == {"absolute": 0, "bound": 0}


@pytest.mark.parametrize("op", ["min", "max"])
@pytest.mark.parametrize("values", [[3, 1, 7, NAN], [NAN, 3, 1, 7], [NAN, NAN]])
def test_nan_wins_wherever_it_sits(kstudy, op, values):
    np.save(kstudy.folder / "in.npy", np.float32(values))
    report = kstudy.run("reduction", "--op", op, "--input", "in.npy", "--no-timing")
    assert {r["output_value"].lower()[:3] for r in variant_results(report)} == {"nan"}


@pytest.mark.parametrize(
    ("op", "values", "result"),
    [
        ("sum", np.int32([2**31 - 1] * 3), np.int64(6_442_450_941)),
        ("sum", np.int64([2**63 - 1, 1]), np.int64(-(2**63))),
        ("sum", np.float16([60000, 60000, 1]), np.float32(120_001)),
        ("sum", np.float32([]), np.float32(0)),
        ("sum", np.float32([3e38, 3e38]), np.float32("inf")),
        ("sum", np.float32([2**-149] * 3), np.float32(3 * 2**-149)),
        ("min", np.int64([2**62 + 1, 2**62 + 2]), np.int64(2**62 + 1)),
        ("min", np.float64([np.inf, np.inf]), np.float64("inf")),
        ("max", np.int32([-7, -3, -5]), np.int32(-3)),
        ("max", np.float16([-7, -3, -5]), np.float16(-3)),
    ],
)
def test_the_result_has_the_right_type_and_range(kstudy, op, values, result):
    out = reduced(kstudy, op, values)
    assert (out.dtype, out.item()) == (result.dtype, result.item())


def test_an_empty_minimum_is_skipped_with_the_reason(kstudy):
    report = kstudy.run("reduction", "--shape", 0, "--op", "sum", "--op", "min")
    minima = [r for r in variant_results(report) if r["case"]["op"] == "min"]
    assert {(r["status"], r["reason"]) for r in minima} == {
        ("skipped", "an empty min has no value")
    }


GENERIC = """#include <kstudy/reduction.hpp>
template <class T, class Op>
void launch(const kstudy::Reduction<T, Op>&, kstudy::Gpu&) {
  static_assert(sizeof(T) != 2 || std::is_same_v<T, __half>);
  kstudy::skip("it was launched");
}
void bf16_only(const kstudy::Reduction<kstudy::bfloat16, kstudy::Sum>&, kstudy::Gpu&) {
  kstudy::skip("it was launched");
}
KSTUDY_VARIANT(reduction, generic, launch, "For the five other types");
KSTUDY_VARIANT(reduction, specific, bf16_only, "For bf16");
"""


def test_a_generic_launch_is_not_compiled_for_bf16_unless_it_asks(kstudy):
    (kstudy.folder / "generic.hip").write_text(GENERIC)
    args = ["--with", "generic.hip", "--shape", 301, "--dtype", "bf16", "--no-timing"]
    report = kstudy.run("reduction", *args, *only("generic", "specific", "naive"))
    assert {r["variant"]: r.get("reason") for r in variant_results(report)} == {
        "generic": "its launch does not accept bf16 sum",
        "specific": "it was launched",
        "naive": None,
    }
