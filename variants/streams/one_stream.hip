// Copy in, transpose, copy out, one after another. The link to the host carries each byte twice,
// and one of its two directions is always idle.
#include <kstudy/streams.hpp>

namespace {

constexpr unsigned side = 32;
constexpr unsigned block_height = 8;

// The transpose study explains this kernel. Here it takes a few percent of the time.
template <class T>
__global__ void turn_tiles(T* out, const T* in, std::size_t rows, std::size_t cols) {
  __shared__ T tile[side][side + 1];
  const unsigned x = threadIdx.x;
  for (std::size_t top = blockIdx.y * side; top < rows; top += gridDim.y * side) {
    for (std::size_t left = blockIdx.x * side; left < cols; left += gridDim.x * side) {
      for (unsigned y = threadIdx.y; y < side; y += block_height) {
        if (top + y < rows && left + x < cols) tile[y][x] = in[(top + y) * cols + left + x];
      }
      __syncthreads();  // the mirror cells come from other waves
      for (unsigned y = threadIdx.y; y < side; y += block_height) {
        if (left + y < cols && top + x < rows) out[(left + y) * rows + top + x] = tile[x][y];
      }
      __syncthreads();  // the next tile must not overwrite cells that are still being read
    }
  }
}

template <class T>
void launch(const kstudy::Transpose<T>& p, kstudy::Gpu& gpu) {
  const std::size_t count = p.rows * p.cols;
  if (count == 0) return;
  T* in = gpu.scratch<T>(count);
  T* out = gpu.scratch<T>(count);
  const dim3 block(side, block_height);
  const dim3 grid(kstudy::capped_grid(kstudy::ceil_div(p.cols, side)),
                  kstudy::capped_grid(kstudy::ceil_div(p.rows, side)));

  kstudy::check(hipMemcpyAsync(in, p.in, count * sizeof(T), hipMemcpyHostToDevice, gpu.stream));
  turn_tiles<T><<<grid, block, 0, gpu.stream>>>(out, in, p.rows, p.cols);
  kstudy::check(hipMemcpyAsync(p.out, out, count * sizeof(T), hipMemcpyDeviceToHost, gpu.stream));
}

}  // namespace

KSTUDY_VARIANT(streams, one_stream, launch, "Copy in, kernel and copy out, in turn");
