"""The real AMD worker over a fake runtime: its errors, its advice and what it asks of HIP."""

import re

import pytest

SMALL = ["transpose", "--backend", "amd", "--shape", "4x4"]
DISABLE_SYSTEM_FENCE, RELEASE_TO_DEVICE = "0x20000000", "0x40000000"


@pytest.fixture(scope="module")
def amd(module_kstudy):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LD_PRELOAD", str(module_kstudy.build / "tests/amd/libfake-runtime.so"))
        yield module_kstudy


def report_of(amd, variant):
    source = amd.source / "tests/amd/ignored_errors.hip"
    return amd.run(*SMALL, "--once", "--with", source, "--variant", variant, status=1)


def launch_errors(amd, variant):
    (result,) = report_of(amd, variant)["results"]
    return [f["message"] for f in result["findings"] if f["kind"] == "launch_error"]


def test_a_later_success_does_not_erase_a_failed_copy(amd):
    (message,) = launch_errors(amd, "failed_copy")
    assert "symbol" in message.lower()


def test_an_error_that_the_variant_collects_is_not_held_against_it(amd):
    assert launch_errors(amd, "collected_error") == []


def test_a_refusal_blames_neither_grid_y_nor_a_missing_opt_in(amd):
    (message,) = launch_errors(amd, "too_much_shared")
    assert message.endswith("65537 dynamic bytes of shared memory, and the limit is 65536")


def test_the_limit_of_a_grid_follows_from_its_block(amd):
    (message,) = launch_errors(amd, "too_many_threads")
    assert message.endswith(f"{2**24} blocks in y, and the limits are 1 and {2**24 - 1}")


def test_the_report_has_the_cache_that_the_device_states(amd):
    assert report_of(amd, "failed_copy")["environment"]["cache_bytes"] == 4 << 20


def test_timing_events_do_not_fence_the_system(amd):
    done = amd("run", *SMALL, "--variant", "naive", "--once")
    flags = set(re.findall(r"event flags (\w+)", done.stdout + done.stderr))
    assert flags in ({DISABLE_SYSTEM_FENCE}, {RELEASE_TO_DEVICE})


def test_the_flush_buffer_must_fit_too(amd):
    done = amd("run", *SMALL, "--variant", "naive")
    assert done.returncode == 2
    assert re.search(r"needs 1\.[23] GiB of device memory, and there are 1\.0", done.stderr)
