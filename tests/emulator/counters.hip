// Kernels whose counters test_counters.py works out by hand.
#include "probe.hpp"

namespace {

template <class T>
__global__ void gather(T* out, const T* in, unsigned first, unsigned stride) {
  out[threadIdx.x] = in[first + threadIdx.x * stride];
}

template <class T>
void gather_by(kstudy::Gpu& gpu, unsigned first, unsigned stride) {
  gather<<<1, 64>>>(gpu.scratch<T>(64), gpu.scratch<T>(4096), first, stride);
}

template <class T, unsigned stride>
__global__ void fill_cells() {
  __shared__ T cells[64 * stride];
  cells[threadIdx.x * stride] = T{};
}

__global__ void broadcast(float* out) {
  __shared__ float cell;
  if (threadIdx.x == 0) cell = 1;
  __syncthreads();
  out[threadIdx.x] = cell;
}

// Lane n turns the loop n % 4 + 1 times, and stores only in its last turn.
__global__ void uneven_loop(float* out) {
  const unsigned turns = threadIdx.x % 4 + 1;
  for (unsigned turn = 1; turn <= turns; ++turn) {
    if (turn == turns) out[threadIdx.x] = 1;  // last turn
  }
  out[32 + threadIdx.x] = 2;  // together again
}

__device__ void store(float* to) { *to = 1; }  // helper

__global__ void helper_in_two_branches(float* out) {
  if (threadIdx.x < 8) {
    store(out + threadIdx.x);
  } else {
    store(out + 32 + threadIdx.x);
  }
}

struct alignas(16) Quad {
  float cells[4];
};

__device__ Quad unchanged(Quad quad) { return quad; }

__global__ void pass_structs(Quad* out, const Quad* in) {
  out[threadIdx.x] = unchanged(in[threadIdx.x]);  // by value
}

__global__ void copy_bytes(Quad* out, const Quad* in) {
  Quad quad;
  __builtin_memcpy(&quad, in + threadIdx.x, sizeof quad);
  __builtin_memcpy(out + threadIdx.x, &quad, sizeof quad);
}

__global__ void sum_lanes(double* sum) {
  double value = 1;
  for (int half = warpSize / 2; half > 0; half /= 2)
    value += kstudy::shuffle_down(value, half);  // folds
  __syncthreads();
  if (threadIdx.x % warpSize == 0) atomicAdd(sum, value);
}

// Long enough that every thread's turn ends several times, each lane's at another point.
__global__ void long_loop(float* out, const float* in) {
  float sum = 0;
  for (unsigned i = 0; i < 3000; ++i) {
    if (i % 32 < threadIdx.x) sum += 1;
    sum += in[threadIdx.x];
  }
  out[threadIdx.x] = sum;
}

}  // namespace

PROBE(neighbours) { gather_by<float>(gpu, 0, 1); }
PROBE(one_off) { gather_by<float>(gpu, 1, 1); }
PROBE(every_other) { gather_by<float>(gpu, 0, 2); }
PROBE(far_apart) { gather_by<float>(gpu, 0, 64); }
PROBE(same_element) { gather_by<float>(gpu, 0, 0); }
PROBE(bytes) { gather_by<unsigned char>(gpu, 0, 1); }
PROBE(halves) { gather_by<__half>(gpu, 0, 1); }
PROBE(vectors) { gather_by<float4>(gpu, 0, 1); }
PROBE(triples) { gather_by<float3>(gpu, 0, 1); }

PROBE(bank_stride_1) { fill_cells<float, 1><<<1, 64>>>(); }
PROBE(bank_stride_2) { fill_cells<float, 2><<<1, 64>>>(); }
PROBE(bank_stride_32) { fill_cells<float, 32><<<1, 64>>>(); }
PROBE(bank_stride_33) { fill_cells<float, 33><<<1, 64>>>(); }
PROBE(bank_doubles) { fill_cells<double, 1><<<1, 64>>>(); }
PROBE(bank_broadcast) { broadcast<<<1, 64>>>(gpu.scratch<float>(64)); }

PROBE(divergent_loop) { uneven_loop<<<1, 32>>>(gpu.scratch<float>(64)); }
PROBE(divergent_calls) { helper_in_two_branches<<<1, 32>>>(gpu.scratch<float>(64)); }
PROBE(struct_by_value) { pass_structs<<<1, 32>>>(gpu.scratch<Quad>(32), gpu.scratch<Quad>(32)); }
PROBE(struct_by_memcpy) { copy_bytes<<<1, 32>>>(gpu.scratch<Quad>(32), gpu.scratch<Quad>(32)); }
PROBE(many_turns) { long_loop<<<1, 32>>>(gpu.scratch<float>(32), gpu.scratch<float>(32)); }

PROBE(collectives) {
  double* sum = gpu.scratch<double>(1);
  sum_lanes<<<3, 128>>>(sum);
  sum_lanes<<<1, 128>>>(sum);
}
