// A grid sized to the device, not to the data: each thread steps through the arrays a whole grid
// at a time. The traffic is naive's, but any count fits and each block starts only once.
#include <kstudy/saxpy.hpp>

namespace {

constexpr unsigned block_size = 256;
constexpr unsigned blocks_per_unit = 8;  // 2,048 threads, which fill a compute unit of most GPUs

template <class T>
__global__ void scale_and_add(T a, const T* x, T* y, std::size_t count) {
  const std::size_t first = blockIdx.x * block_size + threadIdx.x;
  for (std::size_t i = first; i < count; i += gridDim.x * block_size) y[i] = a * x[i] + y[i];
}

template <class T>
void launch(const kstudy::Saxpy<T>& p, kstudy::Gpu& gpu) {
  const unsigned blocks = kstudy::capped_grid(kstudy::ceil_div(p.count, block_size),
                                              gpu.compute_units * blocks_per_unit);
  scale_and_add<T><<<blocks, block_size, 0, gpu.stream>>>(p.a, p.x, p.y, p.count);
}

}  // namespace

KSTUDY_VARIANT(saxpy, grid_stride, launch, "A grid that fills the device once, and loops");
