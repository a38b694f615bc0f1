// One thread an element. Every access coalesces: two reads and a write, which is the least traffic
// possible. But a thread has only one element of each array in flight.
#include <kstudy/saxpy.hpp>

namespace {

constexpr unsigned block_size = 256;

template <class T>
__global__ void scale_and_add(T a, const T* x, T* y, std::size_t count) {
  const std::size_t i = blockIdx.x * block_size + threadIdx.x;
  if (i < count) y[i] = a * x[i] + y[i];  // the last block may be partly past the end
}

template <class T>
void launch(const kstudy::Saxpy<T>& p, kstudy::Gpu& gpu) {
  const std::size_t blocks = kstudy::ceil_div(p.count, block_size);
  if (blocks == 0) return;
  if (blocks * block_size > UINT32_MAX) kstudy::skip("a grid holds fewer than 2^32 threads on AMD");
  scale_and_add<T><<<blocks, block_size, 0, gpu.stream>>>(p.a, p.x, p.y, p.count);
}

}  // namespace

KSTUDY_VARIANT(saxpy, naive, launch, "One thread an element");
