// How both kernels reach the input.
#pragma once

#include <kstudy/ops/runtime.hpp>

namespace kstudy::ops::detail::reduction {

// Reads aligned vectors. From sm_80 on it can tell the cache to drop their lines first, and so keep
// the outputs. On an H100 that is worth up to 6% where outputs are many, but costs as much where
// tiles share lines.
class Reader {
 public:
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
  __device__ __forceinline__ explicit Reader(bool read_once) {
    std::uint64_t first;
    asm("createpolicy.fractional.L2::evict_first.b64 %0;" : "=l"(first));
    asm("createpolicy.fractional.L2::evict_normal.b64 %0;" : "=l"(policy_));
    if (read_once) policy_ = first;
  }

  // With a test around the load, nvcc would work out each address anew.
  __device__ __forceinline__ uint4 load_if(bool needed, const unsigned char* from,
                                           uint4 bits) const {
    asm volatile(
        "{ .reg .pred needed; setp.ne.u32 needed, %6, 0;"
        "@needed ld.global.nc.L2::cache_hint.L2::128B.v4.u32 {%0, %1, %2, %3}, [%4], %5; }"
        : "+r"(bits.x), "+r"(bits.y), "+r"(bits.z), "+r"(bits.w)
        : "l"(from), "l"(policy_), "r"(unsigned{needed}));
    return bits;
  }

  // To shared memory, through no register and without waiting, so a whole tile is in flight.
  __device__ __forceinline__ void start_copy(unsigned char* to, const unsigned char* from,
                                             int at) const {
    const auto address = static_cast<unsigned>(__cvta_generic_to_shared(to));
    asm volatile("cp.async.cg.shared.global.L2::cache_hint.L2::128B [%0], [%1], 16, %2;"
                 :
                 : "r"(address + at), "l"(from + at), "l"(policy_)
                 : "memory");
  }

  static __device__ __forceinline__ void wait_for_copies() {
    asm volatile("cp.async.wait_all;" ::: "memory");
  }

 private:
  std::uint64_t policy_;
#else
  __device__ __forceinline__ explicit Reader(bool /*read_once*/) {}

  __device__ __forceinline__ uint4 load_if(bool needed, const unsigned char* from,
                                           uint4 bits) const {
    // Not `?:`, which would choose between two addresses and so put `bits` in AMD's scratch memory.
    if (needed) bits = *reinterpret_cast<const uint4*>(from);
    return bits;
  }

  __device__ __forceinline__ void start_copy(unsigned char* to, const unsigned char* from,
                                             int at) const {
    *reinterpret_cast<uint4*>(to + at) = *reinterpret_cast<const uint4*>(from + at);
  }

  static __device__ __forceinline__ void wait_for_copies() {}
#endif
};

}  // namespace kstudy::ops::detail::reduction
