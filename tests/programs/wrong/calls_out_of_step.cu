// Lanes that skip a call complete it with their next one, and exchange the wrong values.
#include <cstdio>

__global__ void guarded(int* counts) {
  int count = 0;
  if (threadIdx.x < 16) count = __popc(__ballot_sync(~0U, 1));  // inactive_lane: lane 16
  counts[threadIdx.x] = count + __popc(__ballot_sync(~0U, threadIdx.x % 4 == 0));
}

__global__ void ragged(int* counts) {
  int sum = 0;
  for (int i = threadIdx.x; i < 40; i += 32) {
    sum += __shfl_sync(~0U, i, 0);  // inactive_lane: lane 8
  }
  counts[threadIdx.x] = __shfl_sync(~0U, sum, 0);
}

// This one is right: each lane makes one call a turn.
__global__ void either_side(int* counts) {
  for (int turn = 0; turn < 4; ++turn) {
    if ((threadIdx.x + turn) % 2 == 0) {
      counts[threadIdx.x] = __shfl_xor_sync(~0U, turn, 1);
    } else {
      counts[threadIdx.x] += __shfl_xor_sync(~0U, -turn, 1);
    }
  }
}

int main() {
  int* counts = nullptr;
  cudaMalloc(&counts, 32 * sizeof(int));
  guarded<<<1, 32>>>(counts);
  ragged<<<1, 32>>>(counts);
  either_side<<<1, 32>>>(counts);
  cudaFree(counts);
  std::puts("went on");
}
