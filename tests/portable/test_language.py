"""What the emulator's headers do for whole programs: the real libraries, and clear refusals."""

from pathlib import Path

import pytest

FOLDER = Path(__file__).parent
INCLUDE_FOLDERS = ["/usr/include", "/usr/local/cuda/include", "/usr/local/cuda/include/cccl"]


def skip_without(header):
    if not any(Path(folder, header).exists() for folder in INCLUDE_FOLDERS):
        pytest.skip(f"<{header}> is not installed")


def check(kstudy, text, *flags):
    (kstudy.folder / "program.cu").write_text(text)
    return kstudy("check", "program.cu", *flags)


@pytest.mark.parametrize(
    ("program", "header", "prints"),
    [
        ("cub.cu", "cub/cub.cuh", "10007 sums are right"),
        ("rocprim.hip", "rocprim/rocprim.hpp", "10007 sums are right"),
        ("libcudacxx.cu", "cuda/pipeline", "the total is 16256"),
    ],
)
def test_a_vendors_library_is_right_and_raises_nothing(kstudy, program, header, prints):
    skip_without(header)
    done = kstudy("check", FOLDER / "libraries" / program)
    assert (done.returncode, done.stdout) == (0, prints + "\n"), done.stderr


def test_a_texture_fetch_is_refused_with_its_name_and_line(kstudy):
    done = check(
        kstudy,
        """__global__ void fetch(cudaTextureObject_t texture, float* out) {
             *out = tex2D<float>(texture, 0.5F, 0.5F);
           }
           int main() { fetch<<<1, 1>>>(0, nullptr); }""",
    )
    assert done.returncode == 2
    assert "program.cu:2" in done.stderr and "tex2D" in done.stderr


def test_tensor_cores_are_refused_with_the_line(kstudy):
    done = check(kstudy, "\n#include <mma.h>\nint main() {}")
    assert done.returncode == 2
    assert "program.cu:2" in done.stderr and "tensor cores" in done.stderr


def test_a_grid_barrier_needs_a_cooperative_launch(kstudy):
    done = check(
        kstudy,
        """#include <cooperative_groups.h>
           __global__ void meet() { cooperative_groups::this_grid().sync(); }
           int main() { meet<<<2, 32>>>(); return cudaDeviceSynchronize(); }""",
    )
    assert done.returncode == 1
    assert "program.cu:2" in done.stderr and "outside a cooperative launch" in done.stderr


@pytest.mark.parametrize("wave", ["32", "64"])
def test_a_programs_own_intrinsics_win_in_cxx17(kstudy, wave):
    done = check(
        kstudy,
        """#include <hip/hip_bf16.h>
           #include <hip/hip_cooperative_groups.h>
           using namespace std;
           static unsigned umin(unsigned, unsigned) { return 1; }
           __device__ unsigned __lanemask_lt() { return 2; }
           __device__ double atomicAdd(double*, double) { return 3; }
           template <int A, int B> __global__ void own(double* none) {
             printf("%u %g %d ", __lanemask_lt(), atomicAdd(none, 1), max(A, B));
           }
           int main() {
             hipLaunchKernelGGL(own<0, 4>, 1, 1, 0, 0, nullptr);
             hipDeviceSynchronize();
             printf("%u", umin(7, 8));
           }""",
        *["--wave", wave, "--std", "c++17", "-D", "HIP_TEMPLATE_KERNEL_LAUNCH"],
    )
    assert (done.returncode, done.stdout) == (0, "2 3 4 1"), done.stderr


@pytest.mark.parametrize(("wave", "header"), [("32", "cub/cub.cuh"), ("64", "rocprim/rocprim.hpp")])
def test_the_vendor_reduction_runs_on_the_emulator(kstudy, wave, header):
    skip_without(header)
    arguments = ["--backend", "cpu", "--wave", wave, "--variant", "vendor", "--shape", "100003"]
    # Past 2^31 elements, where CUB's copies of a struct must not pass for an index that wraps.
    results = kstudy.run("reduction", *arguments, "--shape", "3000000000")["results"]
    assert [(r["status"], r["findings"]) for r in results] == [("passed", [])] * 2
