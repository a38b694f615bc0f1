// One thread for each element of the output, which splits its index into coordinates to find the
// element in the input. Stores coalesce. Loads do only if the innermost axis stays where it is, and
// each element costs a division for every axis.
#include <kstudy/permute.hpp>

namespace {

constexpr unsigned block_size = 256;

// The output's axes, innermost first.
struct Axes {
  int rank;
  std::size_t sizes[32];
  std::size_t strides[32];  // in the input
};

template <class T>
__global__ void gather(T* out, const T* in, std::size_t count, Axes axes) {
  const std::size_t first = std::size_t{blockIdx.x} * block_size + threadIdx.x;
  for (std::size_t i = first; i < count; i += std::size_t{gridDim.x} * block_size) {
    std::size_t rest = i, source = 0;
    for (int a = 0; a != axes.rank; ++a) {
      source += rest % axes.sizes[a] * axes.strides[a];
      rest /= axes.sizes[a];
    }
    out[i] = in[source];
  }
}

template <class T>
void launch(const kstudy::Permute<T>& p, kstudy::Gpu& gpu) {
  Axes axes{p.rank, {}, {}};
  for (int a = 0; a < p.rank; ++a) {
    const int axis = p.axes[p.rank - 1 - a];
    axes.sizes[a] = p.shape[axis];
    axes.strides[a] = p.stride(axis);
  }
  const unsigned blocks = kstudy::capped_grid(kstudy::ceil_div(p.count(), block_size));
  gather<T><<<blocks, block_size, 0, gpu.stream>>>(p.out, p.in, p.count(), axes);
}

}  // namespace

KSTUDY_VARIANT(permute, naive, launch, "One thread an element");
