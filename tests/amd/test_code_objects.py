"""What the AMD build can show without an AMD GPU: its code objects, and a clean refusal to run."""

import json
import os
import re
import subprocess
from pathlib import Path

import pytest

SOURCE = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("KSTUDY_BUILD", SOURCE / "build")).resolve()
SCRIPT = SOURCE / "scripts/amd-resources"
WORKER = BUILD / "kstudy-worker-amd"
TARGETS_FILE = BUILD / "tests/amd/targets.txt"

if not TARGETS_FILE.exists():
    pytest.skip("the AMD back end is not built", allow_module_level=True)

TARGETS = TARGETS_FILE.read_text().split()
STUDIES = ["transpose", "reduction"]
SHARED_ACCESS = r"\bds_(read|load)", r"\bds_(write|store)", r"\bs_barrier"
CROSS_LANE = r"\b(ds_b?permute|ds_swizzle|v_permlane|v_readlane)|_dpp\b"

each_target = pytest.mark.parametrize("target", TARGETS)
without_a_device = pytest.mark.skipif(Path("/dev/kfd").exists(), reason="there is an AMD device")


def output_of(*command):
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


@pytest.fixture(scope="module")
def code_folder(tmp_path_factory):
    return tmp_path_factory.mktemp("code")


@pytest.fixture(scope="module")
def kernels(code_folder):
    return json.loads(output_of(SCRIPT, BUILD, "--json", "--keep", code_folder))


@pytest.fixture(scope="module")
def objdump(kernels, code_folder):
    bundler = output_of("hipcc", "--offload-arch=gfx90a", "-print-prog-name=clang-offload-bundler")
    program = Path(bundler.strip()).with_name("llvm-objdump")

    def dump(variant, target, *flags):
        code = code_folder / f"amd-{variant.replace('/', '-')}.0.{target}.co"
        return output_of(program, *flags, code)

    return dump


@pytest.fixture(scope="module")
def instructions(objdump):
    """The text of each kernel of a variant."""

    def of(variant, target):
        _, *bodies = re.split(r"^\w+ <_Z\w+>:$", objdump(variant, target, "-d"), flags=re.M)
        assert bodies
        return bodies

    return of


@pytest.fixture(scope="module")
def linked_kernels():
    return json.loads(output_of(SCRIPT, WORKER, "--json"))


@each_target
def test_the_worker_holds_every_variant_for_the_target(kernels, linked_kernels, target):
    files = SOURCE.glob("variants/*/*.hip")
    # Only the reductions have a vendor routine on AMD.
    wanted = {f"{f.parent.name}/{f.stem}" for f in files if f.stem != "vendor"}
    built = [kernel for kernel in kernels if kernel["target"] == target]
    assert {kernel["variant"] for kernel in built} >= wanted | {"reduction/vendor"}
    linked = {kernel["kernel"] for kernel in linked_kernels if kernel["target"] == target}
    assert {kernel["kernel"] for kernel in built} <= linked


def test_waves_have_64_lanes_before_gfx10_and_32_from_there(kernels):
    found = {(kernel["target"], kernel["wave_size"]) for kernel in kernels}
    assert found == {(t, 64 if t.startswith(("gfx8", "gfx9")) else 32) for t in TARGETS}


def test_nothing_spills(kernels):
    assert [k for k in kernels if k["spilled_registers"] or k["scratch_bytes"]] == []


@each_target
def test_the_inline_asm_transpose_holds_its_streaming_accesses(instructions, target):
    hint = "" if target.startswith("gfx12") else r".* (slc|nt)\b"
    for kernel in instructions("transpose/inline_asm", target):
        assert len(re.findall(r"\bflat_load_" + hint, kernel)) >= 4
        assert re.search(r"\bflat_store_" + hint, kernel)
    assert not re.search(r" (slc|nt)\b", "".join(instructions("transpose/unroll", target)))


@each_target
def test_the_inline_asm_reduction_holds_its_instructions(instructions, target):
    bodies = instructions("reduction/inline_asm", target)
    for kernel in bodies:
        assert re.search(r"ds_bpermute_b32.*\n\s*s_waitcnt lgkmcnt\(0\)", kernel)
    for instruction in ["v_add_f32", "v_add_f64", "v_min_i32", "v_max_i32"]:
        assert instruction in "".join(bodies)


@each_target
@pytest.mark.parametrize("study", STUDIES)
def test_the_shuffle_variants_hold_cross_lane_instructions(instructions, study, target):
    for variant in ["shuffle", "shuffle_2d"]:
        for kernel in instructions(f"{study}/{variant}", target):
            assert re.search(CROSS_LANE, kernel)
    assert not re.search(CROSS_LANE, "".join(instructions(f"{study}/naive", target)))


@each_target
@pytest.mark.parametrize("study", STUDIES)
def test_the_shared_variants_use_lds(instructions, study, target):
    for variant in ["static_shared", "dynamic_shared"]:
        for kernel in instructions(f"{study}/{variant}", target):
            assert all(re.search(pattern, kernel) for pattern in SHARED_ACCESS)
    assert "ds_" not in "".join(instructions(f"{study}/naive", target))


def test_lds_is_the_size_of_the_static_tile(kernels):
    def sizes(variant):
        return {kernel["lds_bytes"] for kernel in kernels if kernel["variant"] == variant}

    assert sizes("transpose/static_shared") == {32 * 33 * size for size in (1, 2, 4, 8, 16)}
    assert sizes("transpose/dynamic_shared") == {0}


@each_target
@pytest.mark.parametrize("variant", ["symbol_address", "memcpy_to_symbol", "constant"])
def test_the_host_can_find_the_device_variables(objdump, variant, target):
    symbols = objdump(f"device_globals/{variant}", target, "--dynamic-syms", "--demangle")
    assert re.search(r"\bg$", symbols, re.M) and re.search(r"\btable$", symbols, re.M)


def test_the_script_refuses_a_file_without_amd_code(kstudy):
    done = subprocess.run([SCRIPT, kstudy.program], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (2, "")
    assert "holds no AMD code" in done.stderr


@without_a_device
@pytest.mark.parametrize(
    "command",
    [
        [WORKER, "transpose", "--variant", "naive", "--shape", "64x64"],
        [BUILD / "kstudy", "run", "--backend", "amd"],
    ],
    ids=["worker", "kstudy"],
)
def test_without_a_device_it_says_so_in_one_line(command):
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 2
    (line,) = done.stderr.splitlines()
    assert "no AMD device" in line
