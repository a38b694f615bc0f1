// Host code that reaches past a buffer, into device memory, or for a __device__ variable.
#include <cstdio>

__device__ int table[4];

__global__ void clear(int* values) { values[0] = 0; }

int main() {
  int host[9] = {};
  int* values = nullptr;
  int* pinned = nullptr;
  cudaMalloc(&values, 32);
  cudaMallocHost(&pinned, 32);
  cudaMemcpy(values, host, 36, cudaMemcpyHostToDevice);  // out_of_bounds: bytes 0 to 35
  cudaMemcpyToSymbol(table, host, 16, 4);                // launch_error: bytes 4 to 19
  host[0] = values[0];                                   // out_of_bounds: only by copies
  pinned[8] = 1;                                         // out_of_bounds: which has 32 bytes
  table[1] = 1;                                          // out_of_bounds: `table`
  clear<<<1, 1>>>(table);                                // out_of_bounds: cudaGetSymbolAddress
  cudaFree(values);
  cudaFreeHost(pinned);
  std::puts("went on");
}
