// ROCm's HIP, with what ordinary kernels use and HIP 5.2 lacks. Newer releases have some of it, and
// their plain functions win over the templates here.
#pragma once

#include_next <hip/hip_runtime.h>

#ifdef __HIP__

#include <hip/detail/intrinsics.h>
#include <hip/detail/wave.h>
#include <kstudy/backends/any_atomics.h>
#include <kstudy/backends/any_numbers.h>
#include <kstudy/backends/cache_hints.h>
#include <kstudy/backends/packed_integers.h>

// In HIP 5.2 threadIdx.x is an empty struct that converts to a number, so printf shows garbage for
// it and std::min refuses it. Properties make it a real unsigned, as in later releases. Renaming
// leaves host variables called blockDim or gridDim working.
#if HIP_VERSION_MAJOR < 6
namespace kstudy::detail {
template <const auto& Hip>
struct Coordinates {
  __declspec(property(get = get_x)) unsigned x;
  __declspec(property(get = get_y)) unsigned y;
  __declspec(property(get = get_z)) unsigned z;

  static __device__ __forceinline__ unsigned get_x() { return Hip.x; }
  static __device__ __forceinline__ unsigned get_y() { return Hip.y; }
  static __device__ __forceinline__ unsigned get_z() { return Hip.z; }
  __device__ operator dim3() const { return {get_x(), get_y(), get_z()}; }
};
}  // namespace kstudy::detail

static constexpr kstudy::detail::Coordinates<threadIdx> kstudy_threadIdx{};
static constexpr kstudy::detail::Coordinates<blockIdx> kstudy_blockIdx{};
static constexpr kstudy::detail::Coordinates<blockDim> kstudy_blockDim{};
static constexpr kstudy::detail::Coordinates<gridDim> kstudy_gridDim{};
#define threadIdx kstudy_threadIdx
#define blockIdx kstudy_blockIdx
#define blockDim kstudy_blockDim
#define gridDim kstudy_gridDim
#endif

#endif  // __HIP__
