// What nvcc takes and clang does not, unless it is helped.
#include "expect.h"

// C++20's <math.h> has this name too.
inline __host__ __device__ float lerp(float a, float b, float t) { return a + t * (b - a); }

#if defined(__NVCC__) && __CUDACC_VER_MAJOR__ >= 9
#define KERNEL __global__
#endif

template <class T, int start>
struct Cell {
  T value = start;
};

KERNEL void middle(float* out) {
  __shared__ alignas(16) float ends[2];
  __shared__ alignas(16) Cell<float, 1> weight, copies[2][1];
  ends[threadIdx.x] = copies[threadIdx.x][0].value = 10 * threadIdx.x;
  if (threadIdx.x == 1) weight.value = 0.5F;
  __syncthreads();
  if (threadIdx.x == 0) *out = lerp(ends[0], copies[1][0].value, weight.value);
}

int main() {
  float* out = nullptr;
  float result = 0;
  OK(cudaMalloc(&out, sizeof result));
  // clang-format off
  middle << <1,
             2 >> > (out);
  // clang-format on
  OK(cudaMemcpy(&result, out, sizeof result, cudaMemcpyDeviceToHost));
  EXPECT(result == 5);
  OK(cudaFree(out));
}
