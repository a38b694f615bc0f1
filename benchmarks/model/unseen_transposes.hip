// Transposes in the styles of different authors. The model is judged on them, and must never be
// fitted to them. They are meant only for sizes like those in unseen_transposes.json.
#include <kstudy/transpose.hpp>

namespace {

using kstudy::ceil_div;
using std::size_t;

#define KERNEL(name) \
  template <class T> \
  __global__ void name(T* out, const T* in, int rows, int cols)

KERNEL(square_blocks) {
  const size_t row = blockIdx.x * blockDim.x + threadIdx.x;
  const size_t col = blockIdx.y * blockDim.y + threadIdx.y;
  if (row < size_t(rows) && col < size_t(cols)) out[col * rows + row] = in[row * cols + col];
}

KERNEL(tiny_blocks) {
  const int row = blockIdx.x * blockDim.y + threadIdx.y;
  const int col = blockIdx.y * blockDim.x + threadIdx.x;
  if (row < rows && col < cols) out[col * rows + row] = in[row * cols + col];
}

KERNEL(by_modulus) {
  const long long last = 1LL * rows * cols - 1;
  for (long long i = blockIdx.x * blockDim.x + threadIdx.x; i <= last;
       i += gridDim.x * blockDim.x) {
    out[i == last ? last : i * rows % last] = in[i];
  }
}

KERNEL(sixteen_outputs) {
  int i = (blockIdx.x * blockDim.x + threadIdx.x) * 16;
  for (const int end = min(i + 16, rows * cols); i < end; ++i)
    out[i] = in[i % rows * cols + i / rows];
}

KERNEL(column_strips) {
  const int col = blockIdx.y * blockDim.x + threadIdx.x;
  if (col >= cols) return;
  for (int row = blockIdx.x * 100; row < min(rows, blockIdx.x * 100 + 100); ++row) {
    out[col * rows + row] = in[row * cols + col];
  }
}

KERNEL(block_a_column) {
  for (int col = blockIdx.x; col < cols; col += gridDim.x) {
    for (int row = threadIdx.x; row < rows; row += blockDim.x) {
      out[size_t(col) * rows + row] = in[size_t(row) * cols + col];
    }
  }
}

KERNEL(two_by_two) {
  const int row = (blockIdx.x * blockDim.y + threadIdx.y) * 2;
  const int col = (blockIdx.y * blockDim.x + threadIdx.x) * 2;
  T cells[4]{};
  for (int k = 0; k < 4; ++k) {
    if (row + k / 2 < rows && col + k % 2 < cols) cells[k] = in[(row + k / 2) * cols + col + k % 2];
  }
  for (int k = 0; k < 4; ++k) {
    if (row + k % 2 < rows && col + k / 2 < cols)
      out[(col + k / 2) * rows + row + k % 2] = cells[k % 2 * 2 + k / 2];
  }
}

KERNEL(odd_and_even) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  const int col = blockIdx.y * 2;
  if (row >= rows) return;
  if (row % 2 == 0) {
    for (int c = col; c < min(col + 2, cols); ++c) out[c * rows + row] = in[row * cols + c];
  } else {
    for (int c = min(col + 2, cols) - 1; c >= col; --c) out[c * rows + row] = in[row * cols + c];
  }
}

// The threads of a flat block share the cells of one tile.
template <int Height, int Width, int Pad, class T>
__device__ void move_tile(T* out, const T* in, int rows, int cols, int top, int left) {
  __shared__ T tile[Height * (Width + Pad)];
  for (int i = threadIdx.x; i < Height * Width; i += blockDim.x) {
    const int y = i / Width;
    const int x = i % Width;
    tile[y * (Width + Pad) + x] =
        top + y < rows && left + x < cols ? in[(top + y) * cols + left + x] : T{};
  }
  __syncthreads();
  for (int i = threadIdx.x; i < Height * Width; i += blockDim.x) {
    const int x = i / Height;
    const int y = i % Height;
    if (top + y < rows && left + x < cols)
      out[(left + x) * rows + top + y] = tile[y * (Width + Pad) + x];
  }
}

KERNEL(small_tile) { move_tile<16, 16, 1>(out, in, rows, cols, blockIdx.x * 16, blockIdx.y * 16); }

KERNEL(wide_tile) { move_tile<64, 128, 0>(out, in, rows, cols, blockIdx.x * 64, blockIdx.y * 128); }

KERNEL(skewed_order) {
  const int left = (blockIdx.x + blockIdx.y) % gridDim.y * 32;
  move_tile<32, 32, 1>(out, in, rows, cols, blockIdx.x * 32, left);
}

KERNEL(few_workers) {
  const int across = (cols + 47) / 48;
  for (int tile = blockIdx.x; tile / across * 48 < rows; tile += gridDim.x) {
    move_tile<48, 48, 1>(out, in, rows, cols, tile / across * 48, tile % across * 48);
    __syncthreads();
  }
}

dim3 tiles(const auto& p, int height, int width) {
  return dim3(ceil_div(p.rows, height), ceil_div(p.cols, width));
}

}  // namespace

#define TRANSPOSE(name, grid, ...)                                         \
  template <class T>                                                       \
    requires std::is_same_v<T, float> || std::is_same_v<T, std::uint8_t>   \
  static void launch_##name(const kstudy::Transpose<T>& p, kstudy::Gpu&) { \
    name<<<grid, dim3(__VA_ARGS__)>>>(p.out, p.in, p.rows, p.cols);        \
  }                                                                        \
  KSTUDY_VARIANT(transpose, unseen_##name, launch_##name, #grid)

TRANSPOSE(square_blocks, tiles(p, 16, 16), 16, 16);
TRANSPOSE(tiny_blocks, tiles(p, 2, 4), 4, 2);
TRANSPOSE(by_modulus, 1024, 256);
TRANSPOSE(sixteen_outputs, ceil_div(p.rows* p.cols, 16 * 128), 128);
TRANSPOSE(column_strips, tiles(p, 100, 128), 128);
TRANSPOSE(block_a_column, 60, 1024);
TRANSPOSE(two_by_two, tiles(p, 16, 64), 32, 8);
TRANSPOSE(odd_and_even, tiles(p, 256, 2), 256);
TRANSPOSE(small_tile, tiles(p, 16, 16), 256);
TRANSPOSE(wide_tile, tiles(p, 64, 128), 256);
TRANSPOSE(skewed_order, tiles(p, 32, 32), 128);
TRANSPOSE(few_workers, 20, 384);
