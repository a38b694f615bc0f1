// naive with 16 bytes an access. The traffic is the same, but a thread keeps four times as many
// floats in flight, which is enough to hide memory's latency.
#include <kstudy/vector_add.hpp>

#include <algorithm>

namespace {

template <class T>
struct alignas(16) Pack {
  static constexpr unsigned size = 16 / sizeof(T);
  T elements[size];
};

// Elements [head, head + packs * size) lie on 16-byte boundaries in both arrays.
template <unsigned BlockSize, class T>
__global__ void __launch_bounds__(BlockSize)
    add(T* a, const T* b, std::size_t count, std::size_t head, std::size_t packs) {
  const std::size_t first = blockIdx.x * BlockSize + threadIdx.x;
  const std::size_t stride = gridDim.x * BlockSize;

  const auto* b_packs = reinterpret_cast<const Pack<T>*>(b + head);
  auto* a_packs = reinterpret_cast<Pack<T>*>(a + head);
  for (std::size_t i = first; i < packs; i += stride) {
    const Pack<T> addends = b_packs[i];
    Pack<T> sums = a_packs[i];
#pragma unroll
    for (unsigned e = 0; e < Pack<T>::size; ++e) sums.elements[e] += addends.elements[e];
    a_packs[i] = sums;
  }

  // The elements before and after the packs go one at a time.
  const std::size_t packed = packs * Pack<T>::size;
  for (std::size_t loose = first; loose < count - packed; loose += stride) {
    const std::size_t i = loose < head ? loose : loose + packed;
    a[i] += b[i];
  }
}

template <class T>
std::size_t elements_before_boundary(const T* array) {
  return -reinterpret_cast<std::uintptr_t>(array) % sizeof(Pack<T>) / sizeof(T);
}

template <unsigned BlockSize, class T>
void launch(const kstudy::VectorAdd<T>& p, kstudy::Gpu& gpu) {
  // Arrays that are off alignment by different amounts have no boundary in common.
  const std::size_t lead = elements_before_boundary(p.a);
  const bool in_step = lead == elements_before_boundary(p.b);
  const std::size_t head = in_step ? std::min(lead, p.count) : p.count;
  const std::size_t packs = (p.count - head) / Pack<T>::size;

  // One pack a thread, as far as a grid reaches.
  const unsigned blocks =
      kstudy::capped_grid(kstudy::ceil_div(head + packs, BlockSize), UINT32_MAX / BlockSize);
  add<BlockSize, T><<<blocks, BlockSize, 0, gpu.stream>>>(p.a, p.b, p.count, head, packs);
}

}  // namespace

// On an H100, at 2^26 floats, these block sizes are all within 1% of each other.
KSTUDY_VARIANT(vector_add, tuned, launch<256>, "16 bytes an access, one pass");
KSTUDY_CONFIGURATION(vector_add, tuned, "block=128", launch<128, float>);
KSTUDY_CONFIGURATION(vector_add, tuned, "block=256", launch<256, float>);
KSTUDY_CONFIGURATION(vector_add, tuned, "block=512", launch<512, float>);
KSTUDY_CONFIGURATION(vector_add, tuned, "block=1024", launch<1024, float>);
