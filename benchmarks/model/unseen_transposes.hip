// Transposes in the styles of different authors. The model is judged on them, and must never be
// fitted to them. They are meant only for sizes like those in unseen_transposes.json.
#include <kstudy/transpose.hpp>

namespace {

using kstudy::ceil_div;
using std::size_t;

#define KERNEL(name) \
  template <class T> \
  __global__ void name(T* out, const T* in, int rows, int cols)

#define IN(row, col) in[(row) * cols + (col)]
#define OUT(row, col) out[(col) * rows + (row)]
#define INSIDE(row, col) ((row) < rows && (col) < cols)

__device__ int global_id() { return blockIdx.x * blockDim.x + threadIdx.x; }
__device__ int grid_size() { return gridDim.x * blockDim.x; }
__device__ int global_y() { return blockIdx.y * blockDim.y + threadIdx.y; }

// The block is a line of `Threads` threads.
template <int Height, int Width, int Padding, int Threads, class T>
__device__ void move_tile(T* out, const T* in, int rows, int cols, int top, int left) {
  __shared__ T tile[Height][Width + Padding];
#pragma unroll
  for (int done = 0; done < Height * Width; done += Threads) {
    const int r = (done + threadIdx.x) / Width;
    const int c = (done + threadIdx.x) % Width;
    if (INSIDE(top + r, left + c)) tile[r][c] = IN(top + r, left + c);
  }
  __syncthreads();
#pragma unroll
  for (int done = 0; done < Height * Width; done += Threads) {
    const int r = (done + threadIdx.x) % Height;
    const int c = (done + threadIdx.x) / Height;
    if (INSIDE(top + r, left + c)) OUT(top + r, left + c) = tile[r][c];
  }
}

KERNEL(tall_padded_tile) {
  move_tile<64, 32, 1, 256>(out, in, rows, cols, blockIdx.y * 64, blockIdx.x * 32);
}

KERNEL(large_unpadded_tile) {
  move_tile<64, 128, 0, 1024>(out, in, rows, cols, blockIdx.y * 64, blockIdx.x * 128);
}

KERNEL(tiny_tile) { move_tile<8, 8, 1, 32>(out, in, rows, cols, blockIdx.x * 8, blockIdx.y * 8); }

KERNEL(few_persistent_blocks) {
  const int across = (cols + 31) / 32;
  for (int tile = blockIdx.x; tile < across * ((rows + 31) / 32); tile += gridDim.x) {
    move_tile<32, 32, 1, 128>(out, in, rows, cols, tile / across * 32, tile % across * 32);
    __syncthreads();
  }
}

KERNEL(swizzled_tile) {
  __shared__ T tile[32][32];
  const int x = threadIdx.x;
  const int top = blockIdx.x * 32;
  const int left = blockIdx.y * 32;
#pragma unroll
  for (int k = 0; k < 8; ++k) {
    const int y = threadIdx.y + 4 * k;
    if (INSIDE(top + y, left + x)) tile[y][x ^ y] = IN(top + y, left + x);
  }
  __syncthreads();
#pragma unroll
  for (int k = 0; k < 8; ++k) {
    const int y = threadIdx.y + 4 * k;
    if (INSIDE(top + x, left + y)) OUT(top + x, left + y) = tile[x][x ^ y];
  }
}

KERNEL(staged_but_still_scattered) {
  __shared__ T tile[24][24];
  const bool inside = INSIDE(global_y(), global_id());
  if (inside) tile[threadIdx.x][threadIdx.y] = IN(global_y(), global_id());
  __syncthreads();
  if (inside) OUT(global_y(), global_id()) = tile[threadIdx.x][threadIdx.y];
}

KERNEL(barrier_every_row) {
  __shared__ T tile[64][65];
  const int top = blockIdx.y * 64;
  const int left = blockIdx.x * 64;
  for (int r = 0; r < min(64, rows - top); ++r) {
    if (global_id() < cols) tile[r][threadIdx.x] = IN(top + r, global_id());
    __syncthreads();
  }
  const int row = top + threadIdx.x;
  if (row >= rows) return;
  for (int c = 0; c < min(64, cols - left); ++c) OUT(row, left + c) = tile[threadIdx.x][c];
}

KERNEL(shuffled_eights) {
  const int lane = threadIdx.x % 8;
  const int top = global_y() * 8;
  const int left = global_id() - lane;
  T held[8];
#pragma unroll
  for (int k = 0; k < 8; ++k)
    held[k] = INSIDE(top + k, left + lane) ? IN(top + k, left + lane) : T{};
#pragma unroll
  for (int c = 0; c < 8; ++c) {
    T mine{};
#pragma unroll
    for (int r = 0; r < 8; ++r) {
      const T cell = __shfl_sync(~0U, +held[r], c, 8);
      if (r == lane) mine = cell;
    }
    if (INSIDE(top + lane, left + c)) OUT(top + lane, left + c) = mine;
  }
}

KERNEL(naive_gather) {
  if (INSIDE(global_id(), global_y())) OUT(global_id(), global_y()) = IN(global_id(), global_y());
}

KERNEL(four_by_four_blocks) {
  if (INSIDE(global_id(), global_y())) OUT(global_id(), global_y()) = IN(global_id(), global_y());
}

KERNEL(flat_modular_scatter) {
  const size_t last = size_t(rows) * cols - 1;
  const size_t i = global_id();
  if (i <= last) out[i == last ? last : i * rows % last] = in[i];
}

KERNEL(thread_a_row) {
  const int row = global_id();
  if (row >= rows) return;
  for (int col = 0; col < cols; ++col) OUT(row, col) = IN(row, col);
}

KERNEL(block_a_column) {
  for (int row = threadIdx.x; row < rows; row += blockDim.x)
    OUT(row, blockIdx.x) = IN(row, blockIdx.x);
}

KERNEL(block_a_row) {
  for (int col = threadIdx.x; col < cols; col += blockDim.x)
    OUT(blockIdx.x, col) = IN(blockIdx.x, col);
}

KERNEL(gather_into_packs) {
  struct alignas(4 * sizeof(T)) Pack {
    T cells[4];
  };
  const int first = global_id() * 4;
  if (first + 4 > rows * cols) {
    for (int i = first; i < rows * cols; ++i) out[i] = IN(i % rows, i / rows);
    return;
  }
  Pack pack;
#pragma unroll
  for (int k = 0; k < 4; ++k) pack.cells[k] = IN((first + k) % rows, (first + k) / rows);
  reinterpret_cast<Pack*>(out)[global_id()] = pack;
}

KERNEL(private_column_buffer) {
  const int col = global_id();
  if (col >= cols) return;
  const int top = blockIdx.y * 100;
  const int height = min(100, rows - top);
  T buffer[100];
  for (int r = 0; r < height; ++r) buffer[r] = IN(top + r, col);
  for (int r = 0; r < height; ++r) OUT(top + r, col) = buffer[r];
}

KERNEL(output_run_with_carry) {
  const int share = (rows * cols + grid_size() - 1) / grid_size();
  const int first = global_id() * share;
  int row = first % rows;
  int col = first / rows;
  for (int i = first; i < min(rows * cols, first + share); ++i) {
    out[i] = IN(row, col);
    if (++row == rows) {
      row = 0;
      ++col;
    }
  }
}

KERNEL(triangles_of_a_tile) {
  const int top = blockIdx.y * 32;
  const int left = blockIdx.x * 32;
  const int i = threadIdx.x;
  for (int j = 0; j <= i; ++j) {
    if (INSIDE(top + i, left + j)) OUT(top + i, left + j) = IN(top + i, left + j);
    if (j < i && INSIDE(top + j, left + i)) OUT(top + j, left + i) = IN(top + j, left + i);
  }
}

KERNEL(eight_scattering_blocks) {
  for (int i = global_id(); i < rows * cols; i += grid_size()) OUT(i / cols, i % cols) = in[i];
}

KERNEL(byte_by_byte) {
  const size_t byte = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  const int cell = byte / sizeof(T);
  if (cell >= rows * cols) return;
  const auto* source = reinterpret_cast<const unsigned char*>(&IN(cell % rows, cell / rows));
  reinterpret_cast<unsigned char*>(out)[byte] = source[byte % sizeof(T)];
}

dim3 cols_first(const auto& p, int height, int width) {
  return dim3(ceil_div(p.cols, width), ceil_div(p.rows, height));
}

dim3 rows_first(const auto& p, int height, int width) {
  return dim3(ceil_div(p.rows, height), ceil_div(p.cols, width));
}

size_t flat(const auto& p, size_t cells) { return ceil_div(p.rows * p.cols, cells); }

}  // namespace

#define TRANSPOSE(name, grid, ...)                                         \
  template <class T>                                                       \
    requires std::is_same_v<T, float> || std::is_same_v<T, std::uint8_t>   \
  static void launch_##name(const kstudy::Transpose<T>& p, kstudy::Gpu&) { \
    name<<<grid, dim3(__VA_ARGS__)>>>(p.out, p.in, p.rows, p.cols);        \
  }                                                                        \
  KSTUDY_VARIANT(transpose, unseen_##name, launch_##name, #grid)

TRANSPOSE(tall_padded_tile, cols_first(p, 64, 32), 256);
TRANSPOSE(large_unpadded_tile, cols_first(p, 64, 128), 1024);
TRANSPOSE(tiny_tile, rows_first(p, 8, 8), 32);
TRANSPOSE(few_persistent_blocks, 24, 128);
TRANSPOSE(swizzled_tile, rows_first(p, 32, 32), 32, 4);
TRANSPOSE(staged_but_still_scattered, cols_first(p, 24, 24), 24, 24);
TRANSPOSE(barrier_every_row, cols_first(p, 64, 64), 64);
TRANSPOSE(shuffled_eights, cols_first(p, 16, 64), 64, 2);
TRANSPOSE(naive_gather, rows_first(p, 32, 8), 32, 8);
TRANSPOSE(four_by_four_blocks, rows_first(p, 4, 4), 4, 4);
TRANSPOSE(flat_modular_scatter, flat(p, 512), 512);
TRANSPOSE(thread_a_row, ceil_div(p.rows, 64), 64);
TRANSPOSE(block_a_column, p.cols, 256);
TRANSPOSE(block_a_row, p.rows, 1024);
TRANSPOSE(gather_into_packs, flat(p, 1024), 256);
TRANSPOSE(private_column_buffer, cols_first(p, 100, 64), 64);
TRANSPOSE(output_run_with_carry, 40, 256);
TRANSPOSE(triangles_of_a_tile, cols_first(p, 32, 32), 32);
TRANSPOSE(eight_scattering_blocks, 8, 512);
TRANSPOSE(byte_by_byte, ceil_div(p.rows* p.cols * sizeof(T), 256), 256);
