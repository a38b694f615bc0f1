// Small pieces that most kernels need and HIP lacks. The build defines one of KSTUDY_BACKEND_AMD,
// KSTUDY_BACKEND_NVIDIA and KSTUDY_BACKEND_CPU.
#pragma once

#include <hip/hip_runtime.h>
#include <kstudy/backends/wave_words.h>

#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace kstudy {

inline constexpr int max_wave_size = 64;

__host__ __device__ constexpr std::size_t ceil_div(std::size_t count, std::size_t step) {
  return (count + step - 1) / step;
}

// Blocks to launch for a kernel that loops over its work by gridDim. The limit holds for every
// dimension and block size: y and z stop at 65,535, and on AMD grid x block stays under 2^32.
inline unsigned capped_grid(std::size_t blocks, std::size_t limit = 65535) {
  return static_cast<unsigned>(blocks < 1 ? 1 : blocks < limit ? blocks : limit);
}

// The type in which a kernel that only moves bits should hold a T. AMD's compiler leaves an array
// of structs, such as __half, in scratch memory, where an array of integers goes to registers.
#ifdef KSTUDY_BACKEND_AMD
template <class T>
using Movable = std::conditional_t<sizeof(T) == 16, unsigned __int128,
                                   std::conditional_t<sizeof(T) == 2, std::uint16_t, T>>;
#else
template <class T>
using Movable = T;
#endif

// __shfl, __shfl_down and __shfl_xor for an element of any size.
template <class T>
__device__ __forceinline__ T shuffle(T value, int lane, int width = warpSize) {
  return detail::move_words(value, [=](int word) { return __shfl(word, lane, width); });
}

template <class T>
__device__ __forceinline__ T shuffle_down(T value, unsigned distance, int width = warpSize) {
  return detail::move_words(value, [=](int word) { return __shfl_down(word, distance, width); });
}

template <class T>
__device__ __forceinline__ T shuffle_xor(T value, int mask, int width = warpSize) {
  return detail::move_words(value, [=](int word) { return __shfl_xor(word, mask, width); });
}

}  // namespace kstudy
