// Each thread fetches its elements of the output from wherever they are, with no shared memory.
// That is as fast as a copy where long, aligned rows stay whole, and it is right for any strides.
#pragma once

#include <kstudy/ops/permute/index_map.hpp>
#include <kstudy/ops/permute/layout.hpp>

namespace kstudy::ops::detail::permutation {

template <class T, unsigned Threads, unsigned Items>
__global__ __launch_bounds__(Threads) void direct(T* out, const T* in, unsigned count,
                                                  IndexMap source) {
  const unsigned first = blockIdx.x * Threads * Items + threadIdx.x;
  T values[Items];  // all in flight before the first is used
#pragma unroll
  for (unsigned item = 0; item < Items; ++item) {
    values[item] = in[source(min(first + item * Threads, count - 1)).wide];
  }
#pragma unroll
  for (unsigned item = 0; item < Items; ++item) {
    if (first + item * Threads < count) out[first + item * Threads] = values[item];
  }
}

template <class T>
Status launch_direct(T* out, const T* in, const Layout& layout, const Target& gpu) {
  // For large elements, 32 bytes in flight a thread did better on an H100 than 16 or 64.
  constexpr unsigned threads = 256, items = sizeof(T) == 16 ? 2 : 4;
  IndexMap source;
  for (int a = 0; a < layout.rank; ++a) source.append(layout.axes[a].size, layout.axes[a].stride);
  const unsigned count = layout.count();
  return launch(direct<T, threads, items>, ceil_div(count, threads * items), threads, gpu.stream,
                out, in, count, source);
}

}  // namespace kstudy::ops::detail::permutation
