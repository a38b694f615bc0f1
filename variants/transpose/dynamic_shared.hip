// static_shared with the tile sized at launch, so the host can choose it. The traffic is the same.
// Wide elements get a 16x16 tile, whose rows still fill a 128-byte cache line.
#include <kstudy/transpose.hpp>

namespace {

template <class T>
__global__ void transpose_tiles(T* out, const T* in, std::size_t rows, std::size_t cols) {
  // Declared as bytes: every instance of the template must give this array the same type.
  extern __shared__ __align__(16) unsigned char shared_bytes[];
  T* tile = reinterpret_cast<T*>(shared_bytes);
  const unsigned side = blockDim.x;
  const unsigned pitch = side + 1;  // the spare column spreads a column over the banks
  const unsigned x = threadIdx.x;
  const unsigned y = threadIdx.y;

  // A grid stops at 65,535 blocks a side. These loops repeat only on a longer matrix.
  for (std::size_t top = blockIdx.y * side; top < rows; top += gridDim.y * side) {
    for (std::size_t left = blockIdx.x * side; left < cols; left += gridDim.x * side) {
      if (top + y < rows && left + x < cols) tile[y * pitch + x] = in[(top + y) * cols + left + x];
      __syncthreads();  // the mirror cell comes from another wave

      if (left + y < cols && top + x < rows) out[(left + y) * rows + top + x] = tile[x * pitch + y];
      __syncthreads();  // the next tile must not overwrite cells that are still being read
    }
  }
}

template <class T>
void launch(const kstudy::Transpose<T>& p, kstudy::Gpu& gpu) {
  if (p.rows == 0 || p.cols == 0) return;
  const unsigned side = sizeof(T) >= 8 ? 16 : 32;
  const std::size_t tile_bytes = side * (side + 1) * sizeof(T);
  const dim3 block(side, side);
  const dim3 grid(kstudy::capped_grid(kstudy::ceil_div(p.cols, side)),
                  kstudy::capped_grid(kstudy::ceil_div(p.rows, side)));
  transpose_tiles<T><<<grid, block, tile_bytes, gpu.stream>>>(p.out, p.in, p.rows, p.cols);
}

}  // namespace

KSTUDY_VARIANT(transpose, dynamic_shared, launch, "A padded shared tile, sized at launch");
