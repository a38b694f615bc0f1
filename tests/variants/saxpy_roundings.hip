// Both ways to round a saxpy, which must pass, and one that is slightly worse, which must not.
#include <kstudy/saxpy.hpp>

namespace {

enum class Rounding { fused, separate, coarse };

template <Rounding How>
__global__ void scale_and_add(float a, const float* x, float* y, std::size_t count) {
  for (std::size_t i = threadIdx.x; i < count; i += blockDim.x) {
    const volatile float product = a * x[i];  // volatile keeps the compiler from fusing
    if (How == Rounding::fused) y[i] = fmaf(a, x[i], y[i]);
    if (How == Rounding::separate) y[i] += product;
    if (How == Rounding::coarse) y[i] += product * 1.000001F;
  }
}

template <Rounding How>
void launch(const kstudy::Saxpy<float>& p, kstudy::Gpu& gpu) {
  scale_and_add<How><<<1, 64, 0, gpu.stream>>>(p.a, p.x, p.y, p.count);
}

}  // namespace

KSTUDY_VARIANT(saxpy, fused, launch<Rounding::fused>, "One rounding");
KSTUDY_VARIANT(saxpy, separate, launch<Rounding::separate>, "Two roundings");
KSTUDY_VARIANT(saxpy, coarse, launch<Rounding::coarse>, "Off by one part in a million");
