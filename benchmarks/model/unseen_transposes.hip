// Transposes in the styles of different authors. The model is judged on them, and must never be
// fitted to them. They are meant only for matrices of up to some tens of millions of cells.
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

__device__ int global_id() { return blockIdx.x * blockDim.x + threadIdx.x; }
__device__ int all_threads() { return gridDim.x * blockDim.x; }

struct Origin {
  int r0, c0;
};

// Tiles are numbered row by row.
__device__ Origin origin(int tile, int cols, int height, int width) {
  const int across = (cols + width - 1) / width;
  return {tile / across * height, tile % across * width};
}

// A flat block moves one `H` by `W` tile.
template <int H, int W, int Pad, class T>
__device__ void staged(T* out, const T* in, int rows, int cols, int number) {
  __shared__ T tile[H][W + Pad];
  const auto [r0, c0] = origin(number, cols, H, W);
  for (int i = threadIdx.x; i < H * W; i += blockDim.x)
    if (INSIDE(r0 + i / W, c0 + i % W)) tile[i / W][i % W] = IN(r0 + i / W, c0 + i % W);
  __syncthreads();
  for (int i = threadIdx.x; i < H * W; i += blockDim.x)
    if (INSIDE(r0 + i % H, c0 + i / H)) OUT(r0 + i % H, c0 + i / H) = tile[i % H][i / H];
}

// Loads in flight in registers, then a swizzled tile.
KERNEL(prefetch_and_xor) {
  __shared__ T tile[32][32];
  const auto [r0, c0] = origin(blockIdx.x, cols, 32, 32);
  const int x = threadIdx.x, y = threadIdx.y;
  T held[8];
#pragma unroll
  for (int k = 0; k < 8; ++k)
    held[k] = INSIDE(r0 + y + 4 * k, c0 + x) ? IN(r0 + y + 4 * k, c0 + x) : T{};
#pragma unroll
  for (int k = 0; k < 8; ++k) tile[y + 4 * k][x ^ (y + 4 * k)] = held[k];
  __syncthreads();
#pragma unroll
  for (int k = 0; k < 8; ++k)
    if (INSIDE(r0 + x, c0 + y + 4 * k)) OUT(r0 + x, c0 + y + 4 * k) = tile[x][x ^ (y + 4 * k)];
}

// A tall tile whose columns each lie in one bank.
KERNEL(tall_unpadded) { staged<64, 128, 0>(out, in, rows, cols, blockIdx.x); }

// A large tile for a single warp, so shared memory limits occupancy.
KERNEL(lonely_warp) { staged<104, 104, 1>(out, in, rows, cols, blockIdx.x); }

// A grid sized for a laptop's GPU.
KERNEL(laptop_grid, int count) {
  for (int t = blockIdx.x; t < count; t += gridDim.x) {
    staged<16, 32, 1>(out, in, rows, cols, t);
    __syncthreads();
  }
}

// The host hands out a few tiles at a time.
KERNEL(batches_of_tiles, int first) { staged<32, 16, 1>(out, in, rows, cols, first + blockIdx.x); }

// Blocks take small tiles from a queue.
KERNEL(tile_queue, unsigned* next, int count) {
  __shared__ int job;
  while (true) {
    if (threadIdx.x == 0) job = atomicAdd(next, 1U);
    __syncthreads();
    const int mine = job;
    if (mine >= count) return;
    staged<8, 16, 1>(out, in, rows, cols, mine);
    __syncthreads();
  }
}

// A static OpenMP schedule over the input.
KERNEL(static_schedule) {
  const int cells = rows * cols, share = (cells + all_threads() - 1) / all_threads();
  const int begin = global_id() * share, end = min(cells, begin + share);
  for (int i = begin; i < end; ++i) OUT(i / cols, i % cols) = in[i];
}

// Only the outer loop was made parallel.
KERNEL(outer_loop_only) {
  const int r = global_id();
  if (r >= rows) return;
  for (int c = 0; c < cols; ++c) OUT(r, c) = IN(r, c);
}

// One block for each input row.
KERNEL(block_per_row) {
  const int r = blockIdx.x;
  for (int c = threadIdx.x; c < cols; c += blockDim.x) OUT(r, c) = IN(r, c);
}

// A stride loop over the output, on two blocks.
KERNEL(pair_of_blocks) {
  for (int i = global_id(); i < rows * cols; i += all_threads()) out[i] = IN(i % rows, i / rows);
}

// Blocks of two by three threads.
KERNEL(six_threads) {
  const auto [r0, c0] = origin(blockIdx.x, cols, 3, 2);
  MOVE(r0 + threadIdx.y, c0 + threadIdx.x);
}

// The permutation from the in-place textbook algorithm, in 64 bits.
KERNEL(modular_permutation) {
  const long long i = global_id(), last = 1LL * rows * cols - 1;
  if (i <= last) out[i == last ? last : i * rows % last] = in[i];
}

// Cells are visited in a scrambled order, to "spread the load".
KERNEL(scrambled_visit) {
  const long long cells = 1LL * rows * cols;
  if (global_id() >= cells) return;
  const int i = int(global_id() * 2147483647LL % cells);
  OUT(i / cols, i % cols) = in[i];
}

// Each thread writes sixteen consecutive output cells.
KERNEL(column_snippets) {
  const auto [r0, c] = origin(global_id(), cols, 16, 1);
#pragma unroll
  for (int k = 0; k < 16; ++k) MOVE(r0 + k, c);
}

// Rows of the block take turns between barriers.
KERNEL(taking_turns) {
  const auto [r0, c0] = origin(blockIdx.x, cols, 32, 8);
  for (unsigned turn = 0; turn < blockDim.y; ++turn) {
    if (threadIdx.y == turn) MOVE(r0 + threadIdx.y, c0 + threadIdx.x);
    __syncthreads();
  }
}

// Eight lanes exchange an eight by eight patch by shuffles.
KERNEL(shuffled_patch) {
  const auto [r0, c0] = origin(global_id() / 8, cols, 8, 8);
  const int lane = threadIdx.x % 8;
  float turned[8] = {};
  for (int r = 0; r < 8; ++r) {
    const float mine = INSIDE(r0 + r, c0 + lane) ? float(IN(r0 + r, c0 + lane)) : 0.0F;
    for (int c = 0; c < 8; ++c) {
      const float other = __shfl_sync(~0U, mine, c, 8);
      if (lane == r) turned[c] = other;
    }
  }
  for (int c = 0; c < 8; ++c)
    if (INSIDE(r0 + lane, c0 + c)) OUT(r0 + lane, c0 + c) = T(turned[c]);
}

// Every thread searches the tile for the entry addressed to it.
KERNEL(search_the_mailbox) {
  __shared__ T values[256];
  __shared__ int addressee[256];
  const auto [r0, c0] = origin(blockIdx.x, cols, 16, 16);
  const int me = threadIdx.x, hi = me / 16, lo = me % 16;
  values[me] = INSIDE(r0 + hi, c0 + lo) ? IN(r0 + hi, c0 + lo) : T{};
  addressee[me] = lo * 16 + hi;
  __syncthreads();
  int at = 0;
  while (at < 255 && addressee[at] != me) ++at;
  if (INSIDE(r0 + lo, c0 + hi)) OUT(r0 + lo, c0 + hi) = values[at];
}

// A tally of finished cells for each column, left over from debugging.
KERNEL(column_tallies, unsigned* tally, int cells) {
  const int i = global_id();
  if (i >= cells) return;
  out[i] = IN(i % rows, i / rows);
  atomicAdd(tally + i / rows % 64, 1U + i % 2);
}

// An overcautious fence after every store.
KERNEL(fence_each_store) {
  for (int i = global_id(); i < rows * cols; i += all_threads()) {
    OUT(i / cols, i % cols) = in[i];
    __threadfence();
  }
}

// Each launch fills one residue class of the output.
KERNEL(interleaved_passes, int pass, int passes) {
  const int i = global_id() * passes + pass;
  if (i < rows * cols) out[i] = IN(i % rows, i / rows);
}

size_t tiles(const auto& p, int height, int width) {
  return ceil_div(p.rows, height) * ceil_div(p.cols, width);
}

size_t flat(const auto& p, int threads) { return ceil_div(p.rows * p.cols, threads); }

void once(auto kernel, const auto& p, Gpu&, dim3 grid, dim3 block, auto... more) {
  kernel<<<grid, block>>>(p.out, p.in, p.rows, p.cols, more...);
}

void counting(auto kernel, const auto& p, Gpu& gpu, dim3 grid, dim3 block, size_t count) {
  auto* const counters = gpu.scratch<unsigned>(64);
  kstudy::check(hipMemsetAsync(counters, 0, 64 * sizeof(unsigned)));
  once(kernel, p, gpu, grid, block, counters, int(count));
}

void in_batches(auto kernel, const auto& p, Gpu& gpu, size_t count, int batch, int threads) {
  for (int first = 0; first < int(count); first += batch)
    once(kernel, p, gpu, batch, threads, first);
}

void in_passes(auto kernel, const auto& p, Gpu& gpu, int passes, int threads) {
  for (int pass = 0; pass < passes; ++pass)
    once(kernel, p, gpu, flat(p, passes * threads), threads, pass, passes);
}

}  // namespace

#define TRANSPOSE(name, launch, ...)                                     \
  template <class T>                                                     \
    requires std::is_same_v<T, float> || std::is_same_v<T, std::uint8_t> \
  static void launch_##name(const kstudy::Transpose<T>& p, Gpu& gpu) {   \
    launch(name<T>, p, gpu, __VA_ARGS__);                                \
  }                                                                      \
  KSTUDY_VARIANT(transpose, unseen_##name, launch_##name, #__VA_ARGS__)

TRANSPOSE(prefetch_and_xor, once, tiles(p, 32, 32), dim3(32, 4));
TRANSPOSE(tall_unpadded, once, tiles(p, 64, 128), 512);
TRANSPOSE(lonely_warp, once, tiles(p, 104, 104), 32);
TRANSPOSE(laptop_grid, once, 20, 128, int(tiles(p, 16, 32)));
TRANSPOSE(batches_of_tiles, in_batches, tiles(p, 32, 16), 40, 256);
TRANSPOSE(tile_queue, counting, 528, 64, tiles(p, 8, 16));
TRANSPOSE(static_schedule, once, 48, 96);
TRANSPOSE(outer_loop_only, once, ceil_div(p.rows, 32), 32);
TRANSPOSE(block_per_row, once, p.rows, 640);
TRANSPOSE(pair_of_blocks, once, 2, 1024);
TRANSPOSE(six_threads, once, tiles(p, 3, 2), dim3(2, 3));
TRANSPOSE(modular_permutation, once, flat(p, 384), 384);
TRANSPOSE(scrambled_visit, once, flat(p, 256), 256);
TRANSPOSE(column_snippets, once, ceil_div(tiles(p, 16, 1), 160), 160);
TRANSPOSE(taking_turns, once, tiles(p, 32, 8), dim3(8, 32));
TRANSPOSE(shuffled_patch, once, ceil_div(tiles(p, 8, 8), 16), 128);
TRANSPOSE(search_the_mailbox, once, tiles(p, 16, 16), 256);
TRANSPOSE(column_tallies, counting, flat(p, 512), 512, p.rows* p.cols);
TRANSPOSE(fence_each_store, once, 100, 100);
TRANSPOSE(interleaved_passes, in_passes, 37, 256);
