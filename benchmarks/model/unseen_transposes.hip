// Transposes in the styles of different authors. The model is judged on them, and must never be
// fitted to them. They are meant only for sizes like those in unseen_transposes.json.
#include <kstudy/transpose.hpp>

namespace {

using kstudy::ceil_div;
using std::size_t;

#define KERNEL(name) \
  template <class T> \
  __global__ void name(T* out, const T* in, int rows, int cols)

#define MOVE(row, col) out[(col) * rows + (row)] = in[(row) * cols + (col)]

__device__ int thread_index() { return blockIdx.x * blockDim.x + threadIdx.x; }
__device__ int thread_count() { return gridDim.x * blockDim.x; }

template <int Height, int Width, int Padding, int Threads, class T>
__device__ void move_tile(T* out, const T* in, int rows, int cols, int top, int left) {
  __shared__ T tile[Height][Width + Padding];
#pragma unroll 16
  for (int k = 0; k < Height * Width; k += Threads) {
    const int y = (k + threadIdx.x) / Width;
    const int x = (k + threadIdx.x) % Width;
    if (top + y < rows && left + x < cols) tile[y][x] = in[(top + y) * cols + left + x];
  }
  __syncthreads();
#pragma unroll 16
  for (int k = 0; k < Height * Width; k += Threads) {
    const int y = (k + threadIdx.x) % Height;
    const int x = (k + threadIdx.x) / Height;
    if (top + y < rows && left + x < cols) out[(left + x) * rows + top + y] = tile[y][x];
  }
}

KERNEL(padded_tile) {
  move_tile<64, 64, 1, 256>(out, in, rows, cols, blockIdx.x * 64, blockIdx.y * 64);
}

KERNEL(unpadded_wide_tile) {
  move_tile<32, 128, 0, 512>(out, in, rows, cols, blockIdx.x * 32, blockIdx.y * 128);
}

KERNEL(one_wave_large_tile) {
  move_tile<96, 96, 1, 32>(out, in, rows, cols, blockIdx.x * 96, blockIdx.y * 96);
}

KERNEL(few_persistent_blocks) {
  const int across = (cols + 31) / 32;
  for (int t = blockIdx.x; t < (rows + 31) / 32 * across; t += gridDim.x) {
    move_tile<32, 32, 1, 256>(out, in, rows, cols, t / across * 32, t % across * 32);
    __syncthreads();
  }
}

KERNEL(xor_swizzle) {
  __shared__ T tile[32][32];
  const int top = blockIdx.x * 32;
  const int left = blockIdx.y * 32;
  const int x = threadIdx.x;
  T held[8];
#pragma unroll
  for (int k = 0; k < 8; ++k)
    held[k] = in[min(top + int(threadIdx.y) * 8 + k, rows - 1) * cols + min(left + x, cols - 1)];
#pragma unroll
  for (int k = 0; k < 8; ++k) tile[threadIdx.y * 8 + k][x ^ (threadIdx.y * 8 + k)] = held[k];
  __syncthreads();
  for (int y = threadIdx.y; y < 32; y += 4) {
    if (top + x < rows && left + y < cols) out[(left + y) * rows + top + x] = tile[x][x ^ y];
  }
}

KERNEL(first_wave_stores) {
  __shared__ T tile[32][17];
  const int top = blockIdx.x * 32;
  const int left = blockIdx.y * 16;
  const int y = threadIdx.x / 16;
  const int x = threadIdx.x % 16;
  if (top + y < rows && left + x < cols) tile[y][x] = in[(top + y) * cols + left + x];
  __syncthreads();
  if (threadIdx.x >= 32 || top + threadIdx.x >= rows) return;
  for (int k = 0; k < min(16, cols - left); ++k)
    out[(left + k) * rows + top + threadIdx.x] = tile[threadIdx.x][k];
}

KERNEL(thread_a_row) {
  const int row = thread_index();
  if (row >= rows) return;
  const int end = min(cols, int(blockIdx.y + 1) * 8192);
  for (int col = blockIdx.y * 8192; col < end; ++col) MOVE(row, col);
}

KERNEL(column_segments) {
  const int col = thread_index();
  if (col >= cols) return;
  const int end = min(rows, int(blockIdx.y + 1) * 500);
  for (int row = blockIdx.y * 500; row < end; ++row) MOVE(row, col);
}

KERNEL(block_a_column) {
  for (int row = threadIdx.x; row < rows; row += blockDim.x) MOVE(row, blockIdx.x);
}

KERNEL(tiny_blocks) {
  const int row = blockIdx.x * 2 + threadIdx.y;
  const int col = blockIdx.y * 4 + threadIdx.x;
  if (row < rows && col < cols) MOVE(row, col);
}

KERNEL(huge_flat_blocks) {
  const int row = blockIdx.x * 4 + threadIdx.y;
  const int col = blockIdx.y * 256 + threadIdx.x;
  if (row < rows && col < cols) MOVE(row, col);
}

KERNEL(cycle_formula) {
  const size_t last = size_t(rows) * cols - 1;
  const size_t i = thread_index();
  if (i <= last) out[i == last ? last : i * rows % last] = in[i];
}

KERNEL(private_output_runs) {
  const int first = thread_index() * 48;
  int row = first % rows;
  int col = first / rows;
  for (int k = 0; k < 48 && col < cols; ++k) {
    MOVE(row, col);
    if (++row == rows) row = 0, ++col;
  }
}

KERNEL(hashed_order) {
  const size_t count = size_t(rows) * cols;
  if (thread_index() >= count) return;
  constexpr size_t prime = 2654435761;
  const int i = thread_index() * prime % count;
  MOVE(i / cols, i % cols);
}

KERNEL(triangles_apart) {
  const int row = blockIdx.x * 16 + threadIdx.y;
  const int left = blockIdx.y * 16;
  if (row >= rows) return;
  if (threadIdx.x == 0) {
    for (int col = left; col < min(left + int(threadIdx.y), cols); ++col) MOVE(row, col);
  } else {
    for (int col = min(left + 16, cols) - 1; col >= left + int(threadIdx.y); --col) MOVE(row, col);
  }
}

KERNEL(packed_stores) {
  struct alignas(4 * sizeof(T)) Quad {
    T cells[4];
  };
  const int count = rows * cols;
  for (int first = thread_index() * 4; first < count; first += thread_count() * 4) {
    if (first + 4 > count) {
      for (int i = first; i < count; ++i) MOVE(i % rows, i / rows);
      return;
    }
    Quad quad;
    for (int k = 0; k < 4; ++k) quad.cells[k] = in[(first + k) % rows * cols + (first + k) / rows];
    reinterpret_cast<Quad*>(out)[first / 4] = quad;
  }
}

KERNEL(byte_by_byte) {
  const int cell = thread_index() / sizeof(T);
  if (cell >= rows * cols) return;
  const char* const from = reinterpret_cast<const char*>(in + cell % rows * cols + cell / rows);
  reinterpret_cast<char*>(out)[thread_index()] = from[thread_index() % sizeof(T)];
}

KERNEL(rotated_by_shuffles) {
  const int lane = threadIdx.x;
  const int top = (blockIdx.x * blockDim.y + threadIdx.y) * 32;
  const int left = blockIdx.y * 32;
  if (top >= rows) return;
  float column[32];
  for (int k = 0; k < 32; ++k)
    column[k] = in[min(top + k, rows - 1) * cols + min(left + lane, cols - 1)];
  float row[32];
  for (int k = 0; k < 32; ++k)
    row[(lane + k) % 32] = __shfl_sync(~0U, column[(lane + 32 - k) % 32], (lane + k) % 32);
  for (int k = 0; k < 32; ++k) {
    if (top + lane < rows && left + k < cols) out[(left + k) * rows + top + lane] = row[k];
  }
}

KERNEL(handful_of_blocks) {
  for (int i = thread_index(); i < rows * cols; i += thread_count()) MOVE(i / cols, i % cols);
}

template <class T>
__global__ void piece_by_piece(T* out, const T* in, int rows, int cols, int first) {
  const int i = first + thread_index();
  if (i < rows * cols) MOVE(i % rows, i / rows);
}

dim3 tiles(const auto& p, int height, int width) {
  return dim3(ceil_div(p.rows, height), ceil_div(p.cols, width));
}

size_t runs(const auto& p, size_t length) { return ceil_div(p.rows * p.cols, length); }

}  // namespace

#define TRANSPOSE(name, grid, ...)                                         \
  template <class T>                                                       \
    requires std::is_same_v<T, float> || std::is_same_v<T, std::uint8_t>   \
  static void launch_##name(const kstudy::Transpose<T>& p, kstudy::Gpu&) { \
    name<<<grid, dim3(__VA_ARGS__)>>>(p.out, p.in, p.rows, p.cols);        \
  }                                                                        \
  KSTUDY_VARIANT(transpose, unseen_##name, launch_##name, #grid)

TRANSPOSE(padded_tile, tiles(p, 64, 64), 256);
TRANSPOSE(unpadded_wide_tile, tiles(p, 32, 128), 512);
TRANSPOSE(one_wave_large_tile, tiles(p, 96, 96), 32);
TRANSPOSE(few_persistent_blocks, 20, 256);
TRANSPOSE(xor_swizzle, tiles(p, 32, 32), 32, 4);
TRANSPOSE(first_wave_stores, tiles(p, 32, 16), 512);
TRANSPOSE(thread_a_row, tiles(p, 64, 8192), 64);
TRANSPOSE(column_segments, dim3(ceil_div(p.cols, 128), ceil_div(p.rows, 500)), 128);
TRANSPOSE(block_a_column, p.cols, 192);
TRANSPOSE(tiny_blocks, tiles(p, 2, 4), 4, 2);
TRANSPOSE(huge_flat_blocks, tiles(p, 4, 256), 256, 4);
TRANSPOSE(cycle_formula, runs(p, 256), 256);
TRANSPOSE(private_output_runs, runs(p, 48 * 128), 128);
TRANSPOSE(hashed_order, runs(p, 512), 512);
TRANSPOSE(triangles_apart, tiles(p, 16, 16), 2, 16);
TRANSPOSE(packed_stores, 1320, 256);
TRANSPOSE(byte_by_byte, runs(p, 256 / sizeof(T)), 256);
TRANSPOSE(rotated_by_shuffles, tiles(p, 128, 32), 32, 4);
TRANSPOSE(handful_of_blocks, 8, 1024);

#undef TRANSPOSE
#define TRANSPOSE(name, blocks, threads)                                           \
  template <class T>                                                               \
    requires std::is_same_v<T, float> || std::is_same_v<T, std::uint8_t>           \
  static void launch_##name(const kstudy::Transpose<T>& p, kstudy::Gpu&) {         \
    for (size_t first = 0; first < p.rows * p.cols; first += (blocks) * (threads)) \
      (name)<<<(blocks), (threads)>>>(p.out, p.in, p.rows, p.cols, first);         \
  }                                                                                \
  KSTUDY_VARIANT(transpose, unseen_##name, launch_##name, #blocks)

TRANSPOSE(piece_by_piece, 200, 256);
