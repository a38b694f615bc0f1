// threadIdx and its kin.
#pragma once

#include <emulator/primitives.h>
#include <vector_types.h>

namespace kstudy::emulator {

// Each member is a property, so that reading it is a call of the primitive.
template <Special X, Special Y, Special Z>
struct Coordinates {
  __declspec(property(get = get_x)) unsigned x;
  __declspec(property(get = get_y)) unsigned y;
  __declspec(property(get = get_z)) unsigned z;

  static __device__ unsigned get_x() { return __kstudy_special(X); }
  static __device__ unsigned get_y() { return __kstudy_special(Y); }
  static __device__ unsigned get_z() { return __kstudy_special(Z); }
  __device__ operator uint3() const { return {get_x(), get_y(), get_z()}; }
  __device__ operator dim3() const { return {get_x(), get_y(), get_z()}; }
};

}  // namespace kstudy::emulator

#define KSTUDY_COORDINATES(name, special)                                         \
  constexpr kstudy::emulator::Coordinates<kstudy::emulator::Special::special##_x, \
                                          kstudy::emulator::Special::special##_y, \
                                          kstudy::emulator::Special::special##_z> \
      name {}
KSTUDY_COORDINATES(threadIdx, thread);
KSTUDY_COORDINATES(blockIdx, block);
KSTUDY_COORDINATES(blockDim, block_dim);
KSTUDY_COORDINATES(gridDim, grid_dim);
#undef KSTUDY_COORDINATES

#ifdef __HIP__
constexpr int warpSize = 64;
#else
constexpr int warpSize = 32;
#endif

KSTUDY_INTRINSIC unsigned __lane_id() { return __kstudy_special(kstudy::emulator::Special::lane); }
