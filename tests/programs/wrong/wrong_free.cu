// The C library's free is given memory that the device has.
#include <cstdio>
#include <cstdlib>

int main() {
  int* device = nullptr;
  int* pinned = nullptr;
  cudaMalloc(&device, 64);
  cudaMallocHost(&pinned, 64);
  cudaMemset(device, 0, 64);
  std::free(pinned);  // launch_error: to free or delete
  delete[] device;    // launch_error: to free or delete

  void* registered = std::malloc(64);
  cudaHostRegister(registered, 64, 0);
  cudaMemcpyAsync(registered, device, 64, cudaMemcpyDeviceToHost);
  std::free(registered);  // race: the host has not synchronised
  std::puts("went on");
}
