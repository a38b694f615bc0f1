// Only the copies whose bytes overlap are wrong.
#include <cstdio>

int main() {
  char* bytes = nullptr;
  cudaMalloc(&bytes, 1024);
  cudaMemset(bytes, 0, 1024);
  const cudaMemcpyKind kind = cudaMemcpyDeviceToDevice;
  cudaMemcpy(bytes + 100, bytes, 100, kind);
  cudaMemcpy(bytes, bytes + 99, 100, kind);  // race: overlapping parts
  cudaMemcpy2D(bytes + 16, 32, bytes, 32, 16, 8, kind);
  cudaMemcpy2D(bytes + 17, 32, bytes, 32, 16, 8, kind);  // race: overlapping parts
  cudaMemcpy2D(bytes + 256, 32, bytes, 32, 32, 8, kind);
  cudaMemcpy2D(bytes + 224, 32, bytes, 32, 32, 8, kind);  // race: overlapping parts
  cudaFree(bytes);
  std::puts("went on");
}
