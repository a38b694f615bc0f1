// Transposes in the styles of different authors. The model is judged on them, and must never be
// fitted to them. They are meant only for sizes like those in unseen_transposes.json.
#include <kstudy/transpose.hpp>

namespace {

using kstudy::ceil_div;
using kstudy::Gpu;
using std::size_t;

#define KERNEL(name, ...) \
  template <class T>      \
  __global__ void name(T* out, const T* in, int rows, int cols __VA_OPT__(, ) __VA_ARGS__)

#define IN(row, col) in[(row) * cols + (col)]
#define OUT(row, col) out[(col) * rows + (row)]
#define INSIDE(row, col) ((row) < rows && (col) < cols)
#define MOVE(row, col) \
  if (INSIDE(row, col)) OUT(row, col) = IN(row, col)

__device__ int thread_id() { return blockIdx.x * blockDim.x + threadIdx.x; }

struct Corner {
  int top, left;
};

// Tiles are numbered row by row.
__device__ Corner corner(int tile, int cols, int height, int width) {
  const int across = (cols + width - 1) / width;
  return {tile / across * height, tile % across * width};
}

// The block is `X` by `Y` threads.
template <int Side, int Pitch, int X, int Y, class T>
__device__ void through_shared(T* out, const T* in, int rows, int cols, Corner at) {
  __shared__ T tile[Side][Pitch];
  const int x = threadIdx.x, y = threadIdx.y;
  for (int j = 0; j < Side; j += Y)
    for (int i = 0; i < Side; i += X)
      if (INSIDE(at.top + y + j, at.left + x + i))
        tile[y + j][x + i] = IN(at.top + y + j, at.left + x + i);
  __syncthreads();
  for (int j = 0; j < Side; j += Y)
    for (int i = 0; i < Side; i += X)
      if (INSIDE(at.top + x + i, at.left + y + j))
        OUT(at.top + x + i, at.left + y + j) = tile[x + i][y + j];
}

KERNEL(sixteen_cells_a_thread) {
  through_shared<64, 65, 32, 8>(out, in, rows, cols, corner(blockIdx.x, cols, 64, 64));
}

KERNEL(diagonal_order) {
  Corner at = corner(blockIdx.x, cols, 32, 32);
  at.left = (at.left + at.top) % ((cols + 31) / 32 * 32);
  through_shared<32, 33, 32, 8>(out, in, rows, cols, at);
}

KERNEL(full_block_no_padding) {
  through_shared<32, 32, 32, 32>(out, in, rows, cols, corner(blockIdx.x, cols, 32, 32));
}

KERNEL(one_block_walks_tiles) {
  for (int top = 0; top < rows; top += 96)
    for (int left = 0; left < cols; left += 96) {
      through_shared<96, 97, 32, 24>(out, in, rows, cols, {top, left});
      __syncthreads();
    }
}

KERNEL(tile_a_warp) {
  __shared__ T tiles[4][32][34];
  auto& tile = tiles[threadIdx.y];
  const auto [top, left] = corner(blockIdx.x * 4 + threadIdx.y, cols, 32, 32);
  const int lane = threadIdx.x;
  for (int r = 0; r < 32; ++r)
    if (INSIDE(top + r, left + lane)) tile[r][lane] = IN(top + r, left + lane);
  __syncwarp();
  for (int c = 0; c < 32; ++c)
    if (INSIDE(top + lane, left + c)) OUT(top + lane, left + c) = tile[lane][c];
}

KERNEL(swap_across_diagonal) {
  __shared__ T tile[32][32];
  const auto [top, left] = corner(blockIdx.x, cols, 32, 32);
  const int x = threadIdx.x;
  for (int y = threadIdx.y; y < 32; y += blockDim.y)
    tile[y][x] = INSIDE(top + y, left + x) ? IN(top + y, left + x) : T{};
  __syncthreads();
  for (int y = threadIdx.y; y < x; y += blockDim.y) {
    const T upper = tile[y][x];
    tile[y][x] = tile[x][y];
    tile[x][y] = upper;
  }
  __syncthreads();
  for (int y = threadIdx.y; y < 32; y += blockDim.y)
    if (INSIDE(top + x, left + y)) OUT(top + x, left + y) = tile[y][x];
}

KERNEL(leader_writes_tile) {
  __shared__ T tile[16][16];
  const auto [top, left] = corner(blockIdx.x, cols, 16, 16);
  const int x = threadIdx.x, y = threadIdx.y;
  if (INSIDE(top + y, left + x)) tile[x][y] = IN(top + y, left + x);
  __syncthreads();
  if (x != 0 || y != 0) return;
  for (int c = 0; c < min(16, cols - left); ++c)
    for (int r = 0; r < min(16, rows - top); ++r) OUT(top + r, left + c) = tile[c][r];
}

KERNEL(register_patch) {
  const auto [top, left] = corner(thread_id(), cols, 4, 4);
  T patch[16];
#pragma unroll
  for (int k = 0; k < 16; ++k)
    if (INSIDE(top + k / 4, left + k % 4)) patch[k] = IN(top + k / 4, left + k % 4);
#pragma unroll
  for (int k = 0; k < 16; ++k)
    if (INSIDE(top + k % 4, left + k / 4))
      OUT(top + k % 4, left + k / 4) = patch[k % 4 * 4 + k / 4];
}

KERNEL(z_order) {
  auto [row, col] = corner(blockIdx.x, cols, 16, 16);
  for (int bit = 0; bit < 4; ++bit) {
    col += (threadIdx.x >> 2 * bit & 1) << bit;
    row += (threadIdx.x >> (2 * bit + 1) & 1) << bit;
  }
  MOVE(row, col);
}

KERNEL(wide_scatter) {
  const auto [top, left] = corner(blockIdx.x, cols, 2, 512);
  MOVE(top + threadIdx.y, left + threadIdx.x);
}

template <int Side, class T>
__device__ void move_square(T* out, const T* in, int rows, int cols, int square) {
  const auto [top, left] = corner(square, cols, Side, Side);
  for (int r = top; r < min(rows, top + Side); ++r)
    for (int c = left; c < min(cols, left + Side); ++c) OUT(r, c) = IN(r, c);
}

KERNEL(one_thread_blocks) { move_square<3>(out, in, rows, cols, blockIdx.x); }
KERNEL(cache_blocking_a_thread) { move_square<48>(out, in, rows, cols, thread_id()); }

KERNEL(serpentine_lanes) {
  const auto [top, col] = corner(thread_id(), cols, 24, 1);
  const int bottom = min(rows, top + 24);
  if (col % 2 == 0)
    for (int r = top; r < bottom; ++r) OUT(r, col) = IN(r, col);
  else
    for (int r = bottom - 1; r >= top; --r) OUT(r, col) = IN(r, col);
}

KERNEL(warps_share_output_rows) {
  for (int col = blockIdx.x * blockDim.y + threadIdx.y; col < cols; col += gridDim.x * blockDim.y)
    for (int row = threadIdx.x; row < rows; row += 32) OUT(row, col) = IN(row, col);
}

struct Layout {
  int rank;
  long long extents[4], strides[4];
};

KERNEL(generic_strided_copy, Layout view) {
  if (thread_id() >= rows * cols) return;
  long long rest = thread_id(), offset = 0;
  for (int axis = view.rank - 1; axis >= 0; --axis) {
    offset += rest % view.extents[axis] * view.strides[axis];
    rest /= view.extents[axis];
  }
  out[thread_id()] = in[offset];
}

KERNEL(ticket_a_warp, int* next) {
  int ticket = 0;
  if (threadIdx.x == 0) ticket = atomicAdd(next, 1);
  const auto [top, left] = corner(__shfl_sync(~0U, ticket, 0, 32), cols, 8, 4);
  MOVE(top + threadIdx.x % 8, left + threadIdx.x / 8);
}

// The output starts at zero, and is a whole number of words.
KERNEL(atomic_or_into_words) {
  if (thread_id() >= rows * cols) return;
  const T cell = IN(thread_id() % rows, thread_id() / rows);
  const unsigned bits =
      sizeof(T) == 4 ? __float_as_uint(cell) : unsigned(cell) << thread_id() % 4 * 8;
  atomicOr(reinterpret_cast<unsigned*>(out) + thread_id() * sizeof(T) / 4, bits);
}

__global__ void list_targets(int* targets, int rows, int cols) {
  const int i = thread_id();
  if (i < rows * cols) targets[i] = i % cols * rows + i / cols;
}

KERNEL(scatter_by_table, const int* targets) {
  if (thread_id() < rows * cols) out[targets[thread_id()]] = in[thread_id()];
}

KERNEL(launch_a_line, int line) {
  MOVE(rows < cols ? line : thread_id(), rows < cols ? thread_id() : line);
}

KERNEL(launch_a_panel, Corner panel) {
  const Corner at{panel.top + int(blockIdx.y) * 16, panel.left + int(blockIdx.x) * 16};
  through_shared<16, 17, 16, 16>(out, in, rows, cols, at);
}

size_t tiles(const auto& p, int height, int width) {
  return ceil_div(p.rows, height) * ceil_div(p.cols, width);
}

size_t flat(const auto& p, int threads) { return ceil_div(p.rows * p.cols, threads); }

void once(auto kernel, const auto& p, Gpu&, dim3 grid, dim3 block, auto... more) {
  kernel<<<grid, block>>>(p.out, p.in, p.rows, p.cols, more...);
}

void as_view(auto kernel, const auto& p, Gpu& gpu, dim3 grid, dim3 block) {
  const long long rows = p.rows, cols = p.cols;
  once(kernel, p, gpu, grid, block, Layout{2, {cols, rows}, {1, cols}});
}

void with_counter(auto kernel, const auto& p, Gpu& gpu, dim3 grid, dim3 block) {
  int* const next = gpu.scratch<int>(1);
  kstudy::check(hipMemsetAsync(next, 0, sizeof(int)));
  once(kernel, p, gpu, grid, block, next);
}

template <class T>
void via_words(auto kernel, const kstudy::Transpose<T>& p, Gpu& gpu, dim3 grid, dim3 block) {
  const size_t cells = p.rows * p.cols;
  T* const words = gpu.scratch<T>(cells + 3);
  kstudy::check(hipMemsetAsync(words, 0, (cells + 3) * sizeof(T)));
  kernel<<<grid, block>>>(words, p.in, p.rows, p.cols);
  kstudy::check(hipMemcpyAsync(p.out, words, cells * sizeof(T), hipMemcpyDeviceToDevice));
}

void with_table(auto kernel, const auto& p, Gpu& gpu, dim3 grid, dim3 block) {
  int* const targets = gpu.scratch<int>(p.rows * p.cols);
  list_targets<<<grid, block>>>(targets, p.rows, p.cols);
  once(kernel, p, gpu, grid, block, targets);
}

void by_lines(auto kernel, const auto& p, Gpu& gpu, int threads) {
  const size_t lines = p.rows < p.cols ? p.rows : p.cols;
  for (int line = 0; line < int(lines); ++line)
    once(kernel, p, gpu, ceil_div(p.rows * p.cols / lines, threads), threads, line);
}

void by_panels(auto kernel, const auto& p, Gpu& gpu, int side) {
  for (int top = 0; top < int(p.rows); top += side)
    for (int left = 0; left < int(p.cols); left += side)
      once(kernel, p, gpu, dim3(side / 16, side / 16), dim3(16, 16), Corner{top, left});
}

}  // namespace

#define TRANSPOSE(name, launch, ...)                                     \
  template <class T>                                                     \
    requires std::is_same_v<T, float> || std::is_same_v<T, std::uint8_t> \
  static void launch_##name(const kstudy::Transpose<T>& p, Gpu& gpu) {   \
    launch(name<T>, p, gpu, __VA_ARGS__);                                \
  }                                                                      \
  KSTUDY_VARIANT(transpose, unseen_##name, launch_##name, #__VA_ARGS__)

TRANSPOSE(sixteen_cells_a_thread, once, tiles(p, 64, 64), dim3(32, 8));
TRANSPOSE(diagonal_order, once, tiles(p, 32, 32), dim3(32, 8));
TRANSPOSE(full_block_no_padding, once, tiles(p, 32, 32), dim3(32, 32));
TRANSPOSE(one_block_walks_tiles, once, 1, dim3(32, 24));
TRANSPOSE(tile_a_warp, once, ceil_div(tiles(p, 32, 32), 4), dim3(32, 4));
TRANSPOSE(swap_across_diagonal, once, tiles(p, 32, 32), dim3(32, 4));
TRANSPOSE(leader_writes_tile, once, tiles(p, 16, 16), dim3(16, 16));
TRANSPOSE(register_patch, once, ceil_div(tiles(p, 4, 4), 128), 128);
TRANSPOSE(z_order, once, tiles(p, 16, 16), 256);
TRANSPOSE(wide_scatter, once, tiles(p, 2, 512), dim3(512, 2));
TRANSPOSE(one_thread_blocks, once, tiles(p, 3, 3), 1);
TRANSPOSE(cache_blocking_a_thread, once, ceil_div(tiles(p, 48, 48), 64), 64);
TRANSPOSE(serpentine_lanes, once, ceil_div(tiles(p, 24, 1), 192), 192);
TRANSPOSE(warps_share_output_rows, once, 12, dim3(32, 8));
TRANSPOSE(generic_strided_copy, as_view, flat(p, 128), 128);
TRANSPOSE(ticket_a_warp, with_counter, ceil_div(tiles(p, 8, 4), 8), dim3(32, 8));
TRANSPOSE(atomic_or_into_words, via_words, flat(p, 256), 256);
TRANSPOSE(scatter_by_table, with_table, flat(p, 256), 256);
TRANSPOSE(launch_a_line, by_lines, 256);
TRANSPOSE(launch_a_panel, by_panels, 256);
