// A grid sized to the device, not to the data: each thread steps through the arrays a whole grid
// at a time. The traffic is naive's, but any count fits and each block starts only once.
#include <kstudy/vector_add.hpp>

namespace {

constexpr unsigned block_size = 256;
constexpr unsigned blocks_per_unit = 8;  // 2,048 threads, which fill a compute unit of most GPUs

template <class T>
__global__ void add(T* a, const T* b, std::size_t count) {
  const std::size_t first = blockIdx.x * block_size + threadIdx.x;
  for (std::size_t i = first; i < count; i += gridDim.x * block_size) a[i] += b[i];
}

template <class T>
void launch(const kstudy::VectorAdd<T>& p, kstudy::Gpu& gpu) {
  const unsigned blocks = kstudy::capped_grid(kstudy::ceil_div(p.count, block_size),
                                              gpu.compute_units * blocks_per_unit);
  add<T><<<blocks, block_size, 0, gpu.stream>>>(p.a, p.b, p.count);
}

}  // namespace

KSTUDY_VARIANT(vector_add, grid_stride, launch, "A grid that fills the device once, and loops");
