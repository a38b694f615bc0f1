"""The flags, reports and exit statuses of `kstudy check` and `kstudy cc`."""

import json
import re
import signal
import subprocess
from pathlib import Path

import jsonschema
import pytest

RACE = Path(__file__).parent / "wrong/race.cu"
SPINS = """
#include <cstdio>
__global__ void spin(int* word) {
  *word = threadIdx.x;
  printf("running\\n");
  for (volatile long i = 0; i >= 0; i = i + 1) {}
}
int main() {
  int* word;
  cudaMalloc(&word, 4);
  setvbuf(stdout, nullptr, _IONBF, 0);
  spin<<<1, 2>>>(word);
}
"""


def write(kstudy, name, text):
    (kstudy.folder / name).parent.mkdir(exist_ok=True)
    (kstudy.folder / name).write_text(text)
    return name


def report_of(kstudy):
    report = json.loads((kstudy.folder / "report.json").read_text())
    schema = json.loads((kstudy.source / "reports/report.schema.json").read_text())
    jsonschema.validate(report, schema)
    return report


def kinds_in(report):
    return [finding["kind"] for result in report["results"] for finding in result["findings"]]


def test_the_report_has_a_result_for_each_kernel(kstudy):
    done = kstudy("check", RACE, "--json", "report.json")
    (result,) = report_of(kstudy)["results"]
    assert (result["study"], result["variant"], result["status"]) == ("race", "reverse", "failed")
    assert (result["counters"]["launches"], result["counters"]["threads"]) == (3, 192)
    assert {site["line"] for site in result["findings"][0]["sites"]} == {6, 7}
    assert re.search(r"^reverse +3 launches +1 finding$", done.stderr, re.M)
    assert re.search(r"note: this race happened \d+ times in all", done.stderr)
    assert "reverse" in kstudy("report", "report.json").stdout


@pytest.mark.parametrize(
    ("allowed", "status"),
    [("race", 0), ("race:race.cu:6", 0), ("race:race.cu:5", 1), ("race:ace.cu", 1), ("crash", 1)],
)
def test_allow_turns_a_finding_into_a_warning(kstudy, allowed, status):
    done = kstudy("check", RACE, "--allow", allowed, "--json", "report.json")
    assert done.returncode == status, done.stderr
    assert (": warning: race: " in done.stderr) == (status == 0)
    assert len(report_of(kstudy)["warnings"]) == 1 - status


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([RACE, "--allow", "rase"], "did you mean 'race'"),
        ([RACE, "--allow", "race:race.cu:six"], "six"),
        (["absent.cu"], "absent.cu"),
        (["bad.cu", "--json", "bad.cu"], "would overwrite"),
        (["bad.cu"], "bad.cu:1:14: error: use of undeclared identifier 'cuInit'"),
    ],
)
def test_what_cannot_be_built_is_status_2(kstudy, arguments, message):
    write(kstudy, "bad.cu", "int main() { cuInit(0); }")
    done = kstudy("check", *arguments)
    assert done.returncode == 2 and done.stderr.count(message) == 1, done.stderr


def test_a_program_has_its_own_files_flags_and_arguments(kstudy):
    write(kstudy, "headers/copy.h", "void copy();")
    kernel = """
        __global__ void strided(float* to) { to[threadIdx.x * STRIDE] = 1; }
        void copy() { float* to; cudaMalloc(&to, 32 * 4 * STRIDE); strided<<<1, 32>>>(to); }"""
    main = """#include "copy.h"
        int main(int, char** words) {
          copy();
          printf("%s %s %ld", words[1], words[2], __cplusplus);
        }"""
    files = [write(kstudy, "my kernel.cu", kernel), write(kstudy, "main.cpp", main)]
    flags = ["-I", "headers", "-DSTRIDE=8", "--std", "c++17"]
    done = kstudy("check", *files, *flags, "--", "--wave", "a b")
    assert (done.returncode, done.stdout) == (0, "--wave a b 201703"), done.stderr
    assert re.search(r"my kernel.cu:3:\d+: warning: leak: 1024 bytes", done.stderr)
    assert "strided  1 launch  limited by" in done.stderr
    assert "line 2 stores touch 32 sectors a request where 4" in done.stderr


@pytest.mark.parametrize(
    ("name", "header", "flags", "lanes"),
    [
        ("a.cu", "cuda_runtime.h", [], "32"),
        ("a.cpp", "hip/hip_runtime.h", [], "64"),
        ("a.cu", "cuda_runtime.h", ["--wave", "64"], "64"),
    ],
)
def test_the_source_decides_the_vendor_unless_a_flag_does(kstudy, name, header, flags, lanes):
    is_hip = header.startswith("hip")
    launch = (
        "hipLaunchKernelGGL(show<int, 1>, 1, 1, 0, 0)" if is_hip else "show<int, 1><<<1, 1>>>()"
    )
    source = f"""#include <{header}>
        template <class T, int n> __global__ void show() {{ printf("%d", T(n * warpSize)); }}
        int main() {{ {launch}; cudaDeviceSynchronize(); }}"""
    done = kstudy("check", write(kstudy, name, source), *flags)
    assert (done.returncode, done.stdout) == (0, lanes), done.stderr


@pytest.mark.parametrize(
    ("word", "status", "message"),
    [
        ("handle", 0, "no findings"),
        ("multiply", 2, "a.cu:6: the emulator lacks cublasSgemm"),
        ("graph", 2, "a.cu:7: the emulator lacks cudaGraphCreate"),
        ("texture", 2, "a.cu:2: "),
        ("exit", 1, "wrong_result: the program ended with exit status 2"),
        ("abort", 1, "crash: the program ended with signal 6"),
    ],
)
def test_how_a_program_ends_decides_the_status(module_kstudy, word, status, message):
    source = """#include <cublas_v2.h>
        __global__ void fetch(float* to) { *to = tex1Dfetch<float>(cudaTextureObject_t{}, 0); }
        int main(int, char** words) {
          cublasHandle_t handle;
          cublasCreate(&handle);
          if (*words[1] == 'm') cublasSgemm(handle);
          if (cudaGraph_t graph; *words[1] == 'g') cudaGraphCreate(&graph, 0);
          if (*words[1] == 't') fetch<<<1, 1>>>(nullptr);
          if (*words[1] == 'a') abort();
          return *words[1] == 'e' ? 2 : 0;
        }"""
    name = write(module_kstudy, "a.cu", source)
    done = module_kstudy("check", name, "--json", "report.json", "--", word)
    assert done.returncode == status and message in done.stderr, done.stderr
    assert report_of(module_kstudy).get("partial", False) == (status == 2)


def test_the_time_limit_names_the_launch_and_keeps_its_findings(kstudy):
    done = kstudy("check", write(kstudy, "a.cu", SPINS), "--timeout", 1, "--json", "report.json")
    assert done.returncode == 1 and re.search(r"a.cu:12:\d+: error: timeout: ", done.stderr)
    assert kinds_in(report_of(kstudy)) == ["race", "timeout"]


def test_an_interrupt_leaves_what_was_found(kstudy):
    command = [kstudy.program, "check", write(kstudy, "a.cu", SPINS), "--json", "report.json"]
    with subprocess.Popen(command, cwd=kstudy.folder, stdout=subprocess.PIPE) as running:
        assert running.stdout.readline() == b"running\n"
        running.send_signal(signal.SIGINT)
        assert running.wait() == 130
    report = report_of(kstudy)
    assert report["partial"] and kinds_in(report) == ["race"]


def test_cc_builds_a_program_with_the_flags_of_a_makefile(kstudy):
    flags = "-O3 -g -std=c++14 -gencode arch=compute_80,code=sm_80 -lineinfo -Xcompiler -Wall,-fPIC"
    compiled = kstudy("cc", *flags.split(), "-MMD", "-c", RACE)
    assert (compiled.returncode, compiled.stderr) == (0, "")
    assert (kstudy.folder / "race.d").read_text().startswith("race.o:")
    assert kstudy("cc", "-arch=sm_80", "race.o", "-L/absent", "-lcudart", "-orace").returncode == 0

    def run(**variables):
        return subprocess.run(kstudy.folder / "race", env=variables, capture_output=True, text=True)

    done = run()
    assert (done.returncode, done.stdout) == (1, "went on\n") and ": error: race: " in done.stderr
    assert run(KSTUDY_ALLOW="crash,race").returncode == 0


def test_a_build_sees_each_change_to_a_header(kstudy):
    write(kstudy, "a.cu", '#include "n.h"\nint main() { printf("%d", n); }')
    for number, header in enumerate(["far/n.h", "far/n.h", "n.h"]):
        write(kstudy, header, f"constexpr int n = {number};")
        assert kstudy("check", "a.cu", "-Ifar").stdout == str(number)


def test_device_code_may_use_another_file_and_a_bare_register_name(kstudy):
    library = """__device__ int base = 100;
        __device__ int lane() { int n; asm("mov.u32 %0, %laneid;" : "=r"(n)); return n; }"""
    main = """extern __device__ int base;
        __device__ int lane();
        __global__ void show() { if (threadIdx.x == 37) printf("%d", base + lane()); }
        int main() { show<<<1, 64>>>(); cudaDeviceSynchronize(); }"""
    done = kstudy("check", write(kstudy, "main.cu", main), write(kstudy, "lane.cu", library))
    assert (done.returncode, done.stdout) == (0, "105"), done.stderr


def test_objects_and_archives_may_share_device_code(kstudy):
    write(kstudy, "lib/twice.cu", "__device__ int twice(int n) { return FACTOR * n; }")
    main = """__device__ int twice(int);
        __global__ void show() { printf("%d", twice(21)); }
        int main() { show<<<1, 1>>>(); cudaDeviceSynchronize(); }"""
    assert kstudy("cc", "-dc", "-DFACTOR=2", "lib/twice.cu").returncode == 0
    assert kstudy("cc", "-dc", "-save-temps", write(kstudy, "main.cu", main)).returncode == 0
    subprocess.run(["ar", "rc", "libtwice.a", "twice.o"], cwd=kstudy.folder, check=True)
    for library in [["twice.o"], ["libtwice.a"], ["-L.", "-ltwice"]]:
        others = ["-lcublasLt", "-lcurand", "-lineinfo"]
        assert kstudy("cc", "main.o", *library, *others).returncode == 0
        assert subprocess.check_output(kstudy.folder / "a.out") == b"42"

    write(kstudy, "objects.rsp", '"main.o"\ntwice.o')
    assert kstudy("cc", "-dlink", "--options-file", "objects.rsp", "-o", "link.o").returncode == 0
    assert kstudy("cc", "--options-file=objects.rsp", "link.o", "-o", "linked").returncode == 0
    assert subprocess.check_output(kstudy.folder / "linked") == b"42"


def test_saturating_arithmetic_on_every_pair_of_bytes(kstudy):
    source = """#include <hip/hip_runtime.h>
        template <class T, int Least, int Most> __global__ void hold() {
          using Pair = T __attribute__((ext_vector_type(2)));
          const Pair a = T(threadIdx.x), b = T(blockIdx.x);
          assert(__builtin_elementwise_add_sat(a, b).x == min(max(a.x + b.x, Least), Most));
          assert(__builtin_elementwise_sub_sat(a, b).y == min(max(a.y - b.y, Least), Most));
        }
        int main() {
          hold<signed char, -128, 127><<<256, 256>>>();
          hold<unsigned char, 0, 255><<<256, 256>>>();
        }"""
    done = kstudy("check", write(kstudy, "a.hip", source))
    assert done.returncode == 0 and "no findings in 2 launches" in done.stderr, done.stderr


def test_a_c_file_is_told_that_it_cannot_have_the_runtimes_header(kstudy):
    done = kstudy("cc", "-c", write(kstudy, "a.c", "#include <cuda_runtime.h>"))
    assert done.returncode == 2 and "a C file cannot include them" in done.stderr


@pytest.mark.parametrize(("mode", "status"), [("legacy", 0), ("per-thread", 1)])
def test_a_per_thread_default_stream_does_not_wait_for_others(kstudy, mode, status):
    source = """__device__ int word;
        __global__ void set(int n) { word = n; }
        int main() {
          cudaStream_t other;
          cudaStreamCreate(&other);
          set<<<1, 1, 0, other>>>(1);
          set<<<1, 1>>>(2);
        }"""
    assert kstudy("cc", "--default-stream", mode, write(kstudy, "a.cu", source)).returncode == 0
    done = subprocess.run(kstudy.folder / "a.out", capture_output=True, text=True)
    assert done.returncode == done.stderr.count("error: race: ") == status, done.stderr


@pytest.mark.parametrize(
    ("word", "status", "message"),
    [
        ("release", 2, "the emulator cannot run a kernel that waits for later host code"),
        ("wait", 1, "error: timeout: "),
        ("leave", 1, "error: timeout: "),
    ],
)
def test_a_kernel_hangs_unless_the_host_may_release_it(module_kstudy, word, status, message):
    source = """__global__ void wait(volatile int* flag) { while (*flag == 0) {} }
        int main(int, char** words) {
          volatile int* flag;
          cudaMallocHost((void**)&flag, sizeof *flag);
          *flag = 0;
          wait<<<1, 1>>>(flag);
          if (*words[1] == 'w') cudaDeviceSynchronize();
          if (*words[1] != 'l') *flag = 1;
        }"""
    done = module_kstudy("check", write(module_kstudy, "flag.cu", source), "--", word)
    assert done.returncode == status and re.search(f"flag.cu:1:.*{message}", done.stderr)
    assert done.stderr.count("error: ") == 2 - status, done.stderr


def test_a_launch_on_the_same_data_is_not_run_again(kstudy):
    done = kstudy("check", Path(__file__).parent / "right/repeated_launches.cu")
    assert done.returncode == 0 and "add  11 launches" in done.stderr, done.stderr
    assert "3 launches of add had the same data as an earlier one" in done.stderr


def test_a_launch_from_a_kernel_is_named_as_out_of_scope(kstudy):
    source = "__global__ void again() { again<<<1, 1>>>(); }"
    done = kstudy("check", write(kstudy, "a.cu", source))
    assert done.returncode == 2 and "a.cu:1:" in done.stderr
    assert "the emulator lacks launches" in done.stderr


def test_a_math_librarys_header_is_named_as_out_of_scope(kstudy):
    done = kstudy("check", write(kstudy, "a.cu", "#include <curand_kernel.h>"))
    assert done.returncode == 2 and "a.cu:1:" in done.stderr
    assert "the emulator lacks the vendors' math libraries" in done.stderr


def test_openmp_runs_or_its_missing_runtime_is_named(kstudy):
    source = """#include <omp.h>
        __global__ void k() {}
        int main() {
          omp_set_num_threads(3);
          #pragma omp parallel
          k<<<1, 1>>>();
        }"""
    done = kstudy("check", write(kstudy, "a.cu", source))
    is_missing = "'omp.h' file not found" in done.stderr
    assert done.returncode == (2 if is_missing else 0), done.stderr
    assert ("OpenMP needs clang's runtime" if is_missing else "k  3 launches") in done.stderr


def test_nvccs_flag_for_archives_is_not_taken_for_a_library(kstudy):
    done = kstudy("cc", "-lib", write(kstudy, "a.cu", "int main() {}"))
    assert done.returncode == 2 and "-lib is not supported" in done.stderr


def test_amds_own_names(kstudy):
    source = """#include <hip/hip_complex.h>
        #include <hip/hip_ext.h>
        __global__ void square(hipDoubleComplex z) { printf("%g", hipCreal(hipCmul(z, z))); }
        int main() {
          hipEvent_t stop;
          hipEventCreate(&stop);
          hipExtLaunchKernelGGL(square, 1, 1, 0, 0, nullptr, stop, 0, make_hipDoubleComplex(1, 2));
          return hipEventSynchronize(stop) != HIP_SUCCESS;
        }"""
    done = kstudy("check", write(kstudy, "a.hip", source))
    assert (done.returncode, done.stdout) == (0, "-3"), done.stderr


def test_the_kernel_library_passes_as_a_program_of_two_files(kstudy):
    library = kstudy.source / "tests/library"
    done = kstudy("check", library / "main.cu", library / "calls.cu")
    assert done.returncode == 0 and "The library passes." in done.stdout, done.stderr


def test_a_damaged_cache_is_built_again(kstudy, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(kstudy.folder / "cache"))
    source = write(kstudy, "a.cu", "__global__ void k() {} int main() { k<<<1, 1>>>(); }")
    assert kstudy("check", source).returncode == 0
    products = [f for f in kstudy.folder.glob("cache/**/llvmcache-*") if b"\0" in f.read_bytes()]
    assert len(products) == 3  # the object, and a precompiled header for each pass
    for product in products:
        product.write_bytes(product.read_bytes()[:100])
    assert kstudy("check", source).returncode == 0


@pytest.mark.parametrize("asks", [0, 1])
def test_a_small_grid_is_excused_if_the_device_may_have_sized_it(kstudy, asks):
    source = """__global__ void twice(float* y) {
          for (int i = blockIdx.x * 256 + threadIdx.x; i < 1 << 20; i += gridDim.x * 256) y[i] *= 2;
        }
        int main() {
          float* y;
          cudaMalloc(&y, 4 << 20);
          cudaMemset(y, 0, 4 << 20);
          int units = 4;
          if (ASKS) cudaDeviceGetAttribute(&units, cudaDevAttrMultiProcessorCount, 0);
          twice<<<units * 2, 256>>>(y);
          return cudaFree(y);
        }"""
    summary = kstudy("check", write(kstudy, "main.cu", source), f"-DASKS={asks}").stderr
    assert "too small a grid" in summary
    assert ("no fault if the grid is sized by the device" in summary) == bool(asks)
