// Static and dynamic shared memory, and the barriers that go with them.
#include "expect.hpp"

namespace {

__global__ void reverse_extern() {
  extern __shared__ int dynamic[];
  __shared__ int fixed[128];
  const int t = threadIdx.x;
  dynamic[t] = t;
  fixed[t] = 1000 + t;
  __syncthreads();
  EXPECT(dynamic[127 - t] == 127 - t);
  EXPECT(fixed[127 - t] == 1127 - t);
}

template <class T>
__global__ void reverse_macro() {
  HIP_DYNAMIC_SHARED(double, storage)
  T* values = reinterpret_cast<T*>(storage);
  values[threadIdx.x] = T(threadIdx.x);
  __syncthreads();
  EXPECT(values[127 - threadIdx.x] == T(127 - threadIdx.x));
}

// The classic last steps of a reduction, made safe with __syncwarp.
__global__ void sum_in_a_wave() {
  __shared__ int storage[32];
  volatile int* partial = storage;
  const int t = threadIdx.x;
  partial[t] = t + 1;
  __syncwarp();
  for (int step = 16; step > 0; step /= 2) {
    if (t < step) partial[t] = partial[t] + partial[t + step];
    __syncwarp(0xffffffff);
  }
  EXPECT(partial[0] == 528);
}

__global__ void counting_barriers() {
  EXPECT(__syncthreads_count(threadIdx.x % 3 == 0) == 34);
  EXPECT(__syncthreads_and(threadIdx.x < 100) != 0);
  EXPECT(__syncthreads_and(threadIdx.x != 99) == 0);
  EXPECT(__syncthreads_or(threadIdx.x == 99) != 0);
  EXPECT(__syncthreads_or(threadIdx.x == 100) == 0);
}

void launch(const kstudy::Transpose<float>& p, kstudy::Gpu&) {
  reverse_extern<<<2, 128, 128 * sizeof(int)>>>();
  reverse_macro<short><<<2, 128, 128 * sizeof(short)>>>();
  reverse_macro<double><<<2, 128, 128 * sizeof(double)>>>();
  sum_in_a_wave<<<1, 32>>>();
  counting_barriers<<<2, 100>>>();
  finish(p);
}

}  // namespace

KSTUDY_VARIANT(transpose, shared_memory, launch, "Shared memory and barriers");
