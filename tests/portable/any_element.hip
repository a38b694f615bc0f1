// One kernel for every element type, with __ldg and each kind of shuffle. The shuffles cancel out,
// so any bit that one of them loses shows in the transpose.
#include <kstudy/transpose.hpp>

namespace {

template <class T>
__global__ void pass_around(T* out, const T* __restrict__ in, unsigned rows, unsigned cols) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  const int lane = threadIdx.x % warpSize;
  T value = 0;
  if (i < rows * cols) value = __ldg(in + i);

  value = __shfl(value, lane ^ 1);
  value = __shfl_xor(value, 2);
  value = __shfl_sync(0xffffffff, value, lane ^ 4);
  value = __shfl_xor_sync(0xffffffff, value, 6);
  const T from_below = __shfl_up(value, 1);
  const T from_above = __shfl_down_sync(0xffffffff, value, 1);
  value = lane % 2 == 1 ? from_below : from_above;

  if (i < rows * cols) out[i % cols * rows + i / cols] = value;
}

template <class T>
void launch(const kstudy::Transpose<T>& p, kstudy::Gpu&) {
  pass_around<<<p.rows * p.cols / 128 + 1, 128>>>(p.out, p.in, p.rows, p.cols);
}

}  // namespace

KSTUDY_VARIANT(transpose, any_element, launch, "Shuffles of every element type");
