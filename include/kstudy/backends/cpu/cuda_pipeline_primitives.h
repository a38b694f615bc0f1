// Asynchronous copies from global to shared memory. A copy lands only at its wait.
#pragma once

#include <emulator/prelude.h>

// The last `zeros` bytes are not read, but filled with zeros.
__device__ inline void __pipeline_memcpy_async(void* to, const void* from, size_t bytes,
                                               size_t zeros = 0) {
  if (bytes == 4) return __kstudy_copy_async(to, from, 4, 4 - zeros);
  if (bytes == 8) return __kstudy_copy_async(to, from, 8, 8 - zeros);
  if (bytes == 16) return __kstudy_copy_async(to, from, 16, 16 - zeros);
  __kstudy_trap("gives __pipeline_memcpy_async a size other than 4, 8 or 16", "");
}
__device__ inline void __pipeline_commit() { __kstudy_commit_copies(); }
__device__ inline void __pipeline_wait_prior(size_t groups) { __kstudy_wait_copies(groups); }
