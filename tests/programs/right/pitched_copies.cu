// A box inside a 3-d buffer, and __constant__ and __device__ variables.
#include "expect.h"

__constant__ int step = 1;
__device__ int corner;

__global__ void bump(cudaPitchedPtr box) {
  int* row = (int*)((char*)box.ptr + (threadIdx.z * box.ysize + threadIdx.y) * box.pitch);
  row[threadIdx.x] += step;
  if (threadIdx.x + threadIdx.y + threadIdx.z == 0) corner = row[0];
}

int main() {
  const cudaExtent extent = make_cudaExtent(5 * sizeof(int), 3, 2);
  cudaPitchedPtr box;
  OK(cudaMalloc3D(&box, extent));
  OK(cudaMemset3D(box, 1, extent));
  const int seven = 7;
  OK(cudaMemcpyToSymbol(step, &seven, sizeof seven));
  bump<<<1, dim3(5, 3, 2)>>>(box);

  int host[2][3][5] = {};
  cudaMemcpy3DParms copy{};
  copy.srcPtr = box;
  copy.dstPtr = make_cudaPitchedPtr(host, sizeof host[0][0], 5, 3);
  copy.dstPos = make_cudaPos(sizeof(int), 1, 1);
  copy.extent = make_cudaExtent(2 * sizeof(int), 2, 1);
  copy.kind = cudaMemcpyDeviceToHost;
  OK(cudaMemcpy3D(&copy));
  EXPECT(host[1][1][1] == 0x01010108 && host[1][2][2] == 0x01010108);
  EXPECT(host[0][1][1] == 0 && host[1][0][1] == 0 && host[1][2][3] == 0);
  OK(cudaMemcpyFromSymbol(&host[0][0][0], corner, sizeof(int)));
  EXPECT(host[0][0][0] == 0x01010108);
  OK(cudaFree(box.ptr));
}
