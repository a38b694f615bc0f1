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

template <class T>
__device__ void copy_cell(T* out, const T* in, int rows, int cols, int row, int col) {
  if (INSIDE(row, col)) OUT(row, col) = IN(row, col);
}

// The block is Across by Down threads.
template <int Side, int Pitch, int Across, int Down, class Cell, class T>
__device__ void via_shared(T* out, const T* in, int rows, int cols, int tile_row, int tile_col) {
  __shared__ Cell tile[Side * Pitch];
  const int r0 = tile_row * Side;
  const int c0 = tile_col * Side;
  for (int j = 0; j < Side; j += Down) {
    for (int i = 0; i < Side; i += Across) {
      const int r = j + threadIdx.y;
      const int c = i + threadIdx.x;
      if (INSIDE(r0 + r, c0 + c)) tile[r * Pitch + c] = IN(r0 + r, c0 + c);
    }
  }
  __syncthreads();
  for (int j = 0; j < Side; j += Down) {
    for (int i = 0; i < Side; i += Across) {
      const int r = i + threadIdx.x;
      const int c = j + threadIdx.y;
      if (INSIDE(r0 + r, c0 + c)) OUT(r0 + r, c0 + c) = tile[r * Pitch + c];
    }
  }
}

KERNEL(textbook_tile) { via_shared<32, 33, 32, 8, T>(out, in, rows, cols, blockIdx.y, blockIdx.x); }

KERNEL(large_tile_of_words) {
  using Word = std::conditional_t<sizeof(T) == 1, unsigned, T>;
  via_shared<64, 65, 32, 16, Word>(out, in, rows, cols, blockIdx.y, blockIdx.x);
}

KERNEL(full_block_unpadded) {
  via_shared<32, 32, 32, 32, T>(out, in, rows, cols, blockIdx.y, blockIdx.x);
}

KERNEL(diagonal_small_tiles) {
  const int id = blockIdx.y * gridDim.x + blockIdx.x;
  const int tile_row = id % gridDim.y;
  const int tile_col = (id / gridDim.y + tile_row) % gridDim.x;
  via_shared<12, 12, 12, 12, T>(out, in, rows, cols, tile_row, tile_col);
}

KERNEL(block_a_band) {
  for (int tile_col = 0; tile_col * 48 < cols; ++tile_col) {
    via_shared<48, 49, 16, 16, T>(out, in, rows, cols, blockIdx.y, tile_col);
    __syncthreads();
  }
}

KERNEL(swap_in_shared) {
  __shared__ T tile[16][16];
  const int x = threadIdx.x;
  const int y = threadIdx.y;
  const int r0 = blockIdx.y * 16;
  const int c0 = blockIdx.x * 16;
  tile[y][x] = INSIDE(r0 + y, c0 + x) ? IN(r0 + y, c0 + x) : T{};
  __syncthreads();
  if (x < y) {
    const T below = tile[y][x];
    tile[y][x] = tile[x][y];
    tile[x][y] = below;
  }
  __syncthreads();
  if (INSIDE(r0 + x, c0 + y)) OUT(r0 + x, c0 + y) = tile[y][x];
}

KERNEL(leader_fills_tile) {
  __shared__ T tile[16][17];
  const int r0 = blockIdx.y * 16;
  const int c0 = blockIdx.x * 16;
  if (threadIdx.x == 0 && threadIdx.y == 0) {
    for (int r = 0; r < min(16, rows - r0); ++r)
      for (int c = 0; c < min(16, cols - c0); ++c) tile[r][c] = IN(r0 + r, c0 + c);
  }
  __syncthreads();
  const int row = r0 + threadIdx.x;
  const int col = c0 + threadIdx.y;
  if (INSIDE(row, col)) OUT(row, col) = tile[threadIdx.x][threadIdx.y];
}

KERNEL(naive_scatter) {
  copy_cell(out, in, rows, cols, blockIdx.y * blockDim.y + threadIdx.y, global_id());
}

KERNEL(gather_four_columns) {
#pragma unroll
  for (int k = 0; k < 4; ++k) copy_cell(out, in, rows, cols, global_id(), blockIdx.y * 4 + k);
}

KERNEL(register_squares) {
  const int r0 = (blockIdx.y * blockDim.y + threadIdx.y) * 4;
  const int c0 = global_id() * 4;
  T square[4][4];
#pragma unroll
  for (int k = 0; k < 16; ++k)
    square[k / 4][k % 4] = INSIDE(r0 + k / 4, c0 + k % 4) ? IN(r0 + k / 4, c0 + k % 4) : T{};
#pragma unroll
  for (int k = 0; k < 16; ++k)
    if (INSIDE(r0 + k % 4, c0 + k / 4)) OUT(r0 + k % 4, c0 + k / 4) = square[k % 4][k / 4];
}

KERNEL(cache_blocks_as_on_a_cpu) {
  const int across = (cols + 39) / 40;
  const int r0 = global_id() / across * 40;
  const int c0 = global_id() % across * 40;
  for (int row = r0; row < min(rows, r0 + 40); ++row)
    for (int col = c0; col < min(cols, c0 + 40); ++col) OUT(row, col) = IN(row, col);
}

KERNEL(wave_a_row) {
  const int row = global_id() / 32;
  if (row >= rows) return;
  for (int col = threadIdx.x % 32; col < cols; col += 32) OUT(row, col) = IN(row, col);
}

KERNEL(one_thread_blocks) {
  const int first = blockIdx.x * 6;
  for (int i = first; i < min(rows * cols, first + 6); ++i) out[i] = IN(i % rows, i / rows);
}

KERNEL(three_gathering_blocks) {
  for (int i = global_id(); i < rows * cols; i += grid_size()) out[i] = IN(i % rows, i / rows);
}

KERNEL(input_share_a_thread) {
  const int share = (rows * cols + grid_size() - 1) / grid_size();
  const int end = min(rows * cols, (global_id() + 1) * share);
  for (int i = global_id() * share; i < end; ++i) OUT(i / cols, i % cols) = in[i];
}

KERNEL(general_strides) {
  const long long extents[] = {rows, cols};
  const long long strides[] = {cols, 1};
  long long rest = global_id();
  long long source = 0;
  for (int axis = 0; axis < 2; ++axis) {
    source += rest % extents[axis] * strides[axis];
    rest /= extents[axis];
  }
  if (rest == 0) out[global_id()] = in[source];
}

KERNEL(morton_order) {
  int r = 0;
  int c = 0;
  for (int bit = 0; bit < 4; ++bit) {
    c |= (threadIdx.x >> (2 * bit) & 1) << bit;
    r |= (threadIdx.x >> (2 * bit + 1) & 1) << bit;
  }
  copy_cell(out, in, rows, cols, blockIdx.y * 16 + r, blockIdx.x * 16 + c);
}

KERNEL(wide_loads_scattered) {
  struct alignas(16) Pack {
    T cells[16 / sizeof(T)];
  };
  constexpr int width = 16 / sizeof(T);
  const int packs = rows * cols / width;
  for (int p = global_id(); p < packs; p += grid_size()) {
    const Pack pack = reinterpret_cast<const Pack*>(in)[p];
#pragma unroll
    for (int k = 0; k < width; ++k)
      OUT((p * width + k) / cols, (p * width + k) % cols) = pack.cells[k];
  }
  const int tail = packs * width + global_id();
  copy_cell(out, in, rows, cols, tail / cols, tail % cols);
}

KERNEL(skewed_columns) {
  const int row = global_id();
  for (int step = blockIdx.y * 25; step < min(cols, int(blockIdx.y + 1) * 25); ++step)
    copy_cell(out, in, rows, cols, row, (step + row) % cols);
}

KERNEL(small_grid_both_strides) {
  for (int row = blockIdx.y * blockDim.y + threadIdx.y; row < rows; row += gridDim.y * blockDim.y)
    for (int col = global_id(); col < cols; col += grid_size()) OUT(row, col) = IN(row, col);
}

dim3 squares(const auto& p, int side) {
  return dim3(ceil_div(p.cols, side), ceil_div(p.rows, side));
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

TRANSPOSE(textbook_tile, squares(p, 32), 32, 8);
TRANSPOSE(large_tile_of_words, squares(p, 64), 32, 16);
TRANSPOSE(full_block_unpadded, squares(p, 32), 32, 32);
TRANSPOSE(diagonal_small_tiles, squares(p, 12), 12, 12);
TRANSPOSE(block_a_band, dim3(1, ceil_div(p.rows, 48)), 16, 16);
TRANSPOSE(swap_in_shared, squares(p, 16), 16, 16);
TRANSPOSE(leader_fills_tile, squares(p, 16), 16, 16);
TRANSPOSE(naive_scatter, squares(p, 32), 32, 32);
TRANSPOSE(gather_four_columns, rows_first(p, 128, 4), 128);
TRANSPOSE(register_squares, squares(p, 64), 16, 16);
TRANSPOSE(cache_blocks_as_on_a_cpu, ceil_div(ceil_div(p.rows, 40) * ceil_div(p.cols, 40), 64), 64);
TRANSPOSE(wave_a_row, ceil_div(p.rows, 8), 256);
TRANSPOSE(one_thread_blocks, flat(p, 6), 1);
TRANSPOSE(three_gathering_blocks, 3, 768);
TRANSPOSE(input_share_a_thread, 128, 128);
TRANSPOSE(general_strides, flat(p, 128), 128);
TRANSPOSE(morton_order, squares(p, 16), 256);
TRANSPOSE(wide_loads_scattered, 1024, 256);
TRANSPOSE(skewed_columns, rows_first(p, 96, 25), 96);
TRANSPOSE(small_grid_both_strides, dim3(4, 8), 16, 16);
