// What CUDA has and AMD's HIP lacks, under CUDA's names and beside HIP's.
#ifndef KSTUDY_BACKEND_AMD
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cuda_pipeline.h>
#include <cuda_runtime.h>
#include <math_constants.h>
#endif

#include "expect.hpp"

#ifndef KSTUDY_BACKEND_AMD
// As NVIDIA's helper_math.h does, where HIP would have its own.
inline __host__ __device__ float2 operator*(float2 a, float b) { return make_float2(a.x * b, 7); }

namespace {

__global__ void count_up(int* numbers) { numbers[threadIdx.x] = threadIdx.x; }

// All are launched with 128 threads.
__global__ void pipeline(const int* numbers) {
  alignas(16) __shared__ int early[128], late[128][2];
  const int t = threadIdx.x;
  __pipeline_memcpy_async(early + t, numbers + t, 4);
  __pipeline_commit();
  __pipeline_memcpy_async(late[t], numbers + t / 2 * 2, 8, 4);
  __pipeline_commit();
  __pipeline_wait_prior(1);
  EXPECT(early[t] == t);
  __pipeline_wait_prior(0);
  EXPECT(late[t][0] == t / 2 * 2 && late[t][1] == 0);
  EXPECT(__isShared(early) && __isGlobal(numbers) && !__isShared(numbers));
}

__global__ void group_copy(const int* numbers) {
  __shared__ int copy[99];
  const auto block = cooperative_groups::this_thread_block();
  cooperative_groups::memcpy_async(block, copy, numbers + 4, sizeof copy);
  cooperative_groups::wait(block);
  EXPECT(copy[threadIdx.x % 99] == static_cast<int>(threadIdx.x % 99) + 4);
}

__global__ void reductions() {
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 800
  const int lane = threadIdx.x % warpSize;
  EXPECT(__reduce_add_sync(0xffffffff, lane) == warpSize * (warpSize - 1) / 2);
  EXPECT(__reduce_min_sync(0xffffffff, -lane) == 1 - warpSize);
  EXPECT(__reduce_max_sync(0xffffffff, lane - 1U) == ~0U);
  if (lane < 4) EXPECT(__reduce_or_sync(0xf, 2U << lane) == 30);
#endif
  EXPECT((make_float2(1, 2) * 3).y == 7 && CUDART_PI_F == 3.14159274F);
}

void launch(const kstudy::Transpose<float>& p, kstudy::Gpu& gpu) {
  int* numbers = gpu.scratch<int>(128);
  const cudaStream_t stream = gpu.stream;
  count_up<<<1, 128, 0, stream>>>(numbers);
  pipeline<<<1, 128, 0, stream>>>(numbers);
  group_copy<<<1, 128, 0, stream>>>(numbers);
  reductions<<<1, 128, 0, stream>>>();
  EXPECT_ON_HOST(cudaStreamSynchronize(stream) == hipSuccess);
  finish(p);
}

}  // namespace
#else
static void launch(const kstudy::Transpose<float>& p, kstudy::Gpu&) { finish(p); }
#endif

KSTUDY_VARIANT(transpose, cuda_names, launch, "CUDA's own");
