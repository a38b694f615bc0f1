// Calls that only ask, or that tune a GPU and its profiler.
#include <nvtx3/nvToolsExt.h>

#include "expect.h"

__global__ void mark(unsigned* word) { *word = __vabsss2(0x8000fffe) ^ __vnegss4(0x80); }

int main() {
  nvtxEventAttributes_t range{};
  range.version = NVTX_VERSION;
  range.size = NVTX_EVENT_ATTRIB_STRUCT_SIZE;
  nvtxRangePushEx(&range);
  cudaFuncCache cache = cudaFuncCachePreferL1;
  OK(cudaDeviceGetCacheConfig(&cache));
  EXPECT(cache == cudaFuncCachePreferNone);

  cudaMemPool_t pool = nullptr;
  unsigned* word = nullptr;
  unsigned result = 0;
  OK(cudaDeviceGetDefaultMemPool(&pool, 0));
  OK(cudaMallocFromPoolAsync(&word, sizeof result, pool, nullptr));
  mark<<<1, 1>>>(word);
  OK(cudaMemcpy(&result, word, sizeof result, cudaMemcpyDeviceToHost));
  EXPECT(result == (0x7fff0002 ^ 0x7f));
  OK(cudaFreeAsync(word, nullptr));
  OK(cudaMemPoolTrimTo(pool, 0));
  nvtxRangePop();
}
