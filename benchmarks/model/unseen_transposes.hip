// Transposes in the styles of different authors. The model is judged on them, and must never be
// fitted to them. They are meant only for sizes like 1024x1024, 3001x7003, 300000x96 and 77x400003.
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
__device__ int thread_count() { return gridDim.x * blockDim.x; }

template <class T>
__device__ unsigned to_bits(T cell) {
  if constexpr (sizeof(T) == 4)
    return __float_as_uint(cell);
  else
    return cell;
}

template <class T>
__device__ T from_bits(unsigned bits) {
  if constexpr (sizeof(T) == 4)
    return __uint_as_float(bits);
  else
    return T(bits);
}

// A library's kernel: all loads are issued first, and clamped instead of checked.
KERNEL(clamped_loads) {
  __shared__ T tile[64][32 + 4 / sizeof(T)];
  const int top = blockIdx.x * 64, left = blockIdx.y * 32, t = threadIdx.x;
  T held[8];
#pragma unroll
  for (int k = 0; k < 8; ++k)
    held[k] = IN(min(top + t / 32 + 8 * k, rows - 1), min(left + t % 32, cols - 1));
#pragma unroll
  for (int k = 0; k < 8; ++k) tile[t / 32 + 8 * k][t % 32] = held[k];
  __syncthreads();
#pragma unroll
  for (int k = 0; k < 8; ++k) {
    const int r = t % 64, c = t / 64 + 4 * k;
    if (INSIDE(top + r, left + c)) OUT(top + r, left + c) = tile[r][c];
  }
}

// The host fits the tile to the matrix, so every index needs a division.
KERNEL(fitted_tile, int height, int width) {
  __shared__ T tile[4096];
  const int top = blockIdx.x * height, left = blockIdx.y * width;
  const int h = min(height, rows - top), w = min(width, cols - left), pitch = w | 1;
  for (int i = threadIdx.x; i < h * w; i += blockDim.x)
    tile[i / w * pitch + i % w] = IN(top + i / w, left + i % w);
  __syncthreads();
  for (int i = threadIdx.x; i < h * w; i += blockDim.x)
    OUT(top + i % h, left + i / h) = tile[i % h * pitch + i / h];
}

template <class T>
struct alignas(16) Packet {
  T cell[16 / sizeof(T)];
};

// Gathers sixteen bytes of the output and stores them at once.
KERNEL(packet_writer) {
  constexpr int length = 16 / sizeof(T);
  const int first = thread_id() * length, count = rows * cols;
  if (first + length > count || reinterpret_cast<std::uintptr_t>(out) % 16 != 0) {
    for (int i = first; i < min(count, first + length); ++i) out[i] = IN(i % rows, i / rows);
    return;
  }
  Packet<T> packet;
#pragma unroll
  for (int k = 0; k < length; ++k) packet.cell[k] = IN((first + k) % rows, (first + k) / rows);
  reinterpret_cast<Packet<T>*>(out)[thread_id()] = packet;
}

// One shuffle turns a patch of 4 by 8; a warp walks down eight patches.
KERNEL(shuffled_patches) {
  const int lane = threadIdx.x, left = (blockIdx.y * blockDim.y + threadIdx.y) * 8;
  for (int k = 0; k < 8; ++k) {
    const int top = blockIdx.x * 32 + 4 * k, row = top + lane / 8, col = left + lane % 8;
    const T mine = INSIDE(row, col) ? IN(row, col) : T{};
    const T got = kstudy::shuffle(mine, lane % 4 * 8 + lane / 4, 32);
    if (INSIDE(top + lane % 4, left + lane / 4)) OUT(top + lane % 4, left + lane / 4) = got;
  }
}

// A GEMM tile reused: the transposed operand times the identity, in integers.
KERNEL(times_identity) {
  __shared__ unsigned a[24][24], identity[24][24];
  const int top = blockIdx.x * 24, left = blockIdx.y * 24, x = threadIdx.x, y = threadIdx.y;
  a[y][x] = INSIDE(top + y, left + x) ? to_bits(IN(top + y, left + x)) : 0;
  identity[y][x] = x == y ? 1 : 0;
  __syncthreads();
  unsigned sum = 0;
  for (int k = 0; k < 24; ++k) sum += a[k][y] * identity[k][x];
  if (INSIDE(top + x, left + y)) OUT(top + x, left + y) = from_bits<T>(sum);
}

// The first of two passes: packs panels eight columns wide, as BLAS does.
KERNEL(pack_panels) {
  if (thread_id() >= rows * cols) return;
  const int row = thread_id() / cols, col = thread_id() % cols;
  out[(col / 8 * rows + row) * 8 + col % 8] = in[thread_id()];
}

// The second pass reads the packed panels.
KERNEL(via_panels) {
  if (thread_id() >= rows * cols) return;
  const int row = thread_id() % rows, col = thread_id() / rows;
  out[thread_id()] = in[(col / 8 * rows + row) * 8 + col % 8];
}

// A thread follows a diagonal that wraps round, for 150 rows.
KERNEL(wrapped_diagonals) {
  if (thread_id() >= cols) return;
  const int top = blockIdx.y * 150;
  for (int row = top; row < min(rows, top + 150); ++row) {
    const int col = (thread_id() + row) % cols;
    OUT(row, col) = IN(row, col);
  }
}

// Sorts a tile's cells by destination, with a bitonic network.
KERNEL(sort_by_destination) {
  __shared__ unsigned long long pairs[128];
  const int t = threadIdx.x, row = blockIdx.x * 16 + t / 8, col = blockIdx.y * 8 + t % 8;
  pairs[t] = INSIDE(row, col) ? size_t(col * rows + row) << 32 | to_bits(IN(row, col)) : ~0ULL;
  __syncthreads();
  for (int run = 2; run <= 128; run *= 2)
    for (int gap = run / 2; gap > 0; gap /= 2) {
      if ((t & gap) == 0) {
        const unsigned long long low = pairs[t], high = pairs[t + gap];
        if ((low > high) == ((t & run) == 0)) {
          pairs[t] = high;
          pairs[t + gap] = low;
        }
      }
      __syncthreads();
    }
  if (pairs[t] != ~0ULL) out[pairs[t] >> 32] = from_bits<T>(unsigned(pairs[t]));
}

// Appends cells to a list for each column with shared atomics, then empties the lists.
KERNEL(shared_buckets) {
  __shared__ int filled[8], origin[8][64];
  __shared__ T value[8][64];
  const int top = blockIdx.x * 64, left = blockIdx.y * 8, t = threadIdx.x;
  if (t < 8) filled[t] = 0;
  __syncthreads();
  if (INSIDE(top + t / 8, left + t % 8)) {
    const int place = atomicAdd(&filled[t % 8], 1);
    origin[t % 8][place] = top + t / 8;
    value[t % 8][place] = IN(top + t / 8, left + t % 8);
  }
  __syncthreads();
  if (t % 64 < filled[t / 64]) OUT(origin[t / 64][t % 64], left + t / 64) = value[t / 64][t % 64];
}

// Each thread records the furthest cell it has done, for a progress bar.
KERNEL(progress_mark, int* marks) {
  if (thread_id() >= rows * cols) return;
  out[thread_id()] = IN(thread_id() % rows, thread_id() / rows);
  atomicMax(&marks[threadIdx.x % 4], thread_id());
}

// A thread pool: each thread takes the next six cells from one counter.
KERNEL(thread_pool, int* next) {
  const int count = rows * cols;
  for (int first = atomicAdd(next, 6); first < count; first = atomicAdd(next, 6))
    for (int i = first; i < min(count, first + 6); ++i) OUT(i / cols, i % cols) = in[i];
}

// A launch for each place in a 6x6 pattern, as in a polyphase filter.
KERNEL(polyphase, int phase) {
  const int across = (cols + 5) / 6;
  const int row = thread_id() / across * 6 + phase / 6, col = thread_id() % across * 6 + phase % 6;
  MOVE(row, col);
}

// The grid has a fixed size, and the host loops over the offset.
KERNEL(fixed_batches, int offset) {
  const int i = offset + thread_id();
  if (i < rows * cols) OUT(i / cols, i % cols) = in[i];
}

// A few lone warps, each with a run of tiles.
KERNEL(lone_warps) {
  __shared__ T tile[32][33];
  const int down = (rows + 31) / 32, count = down * ((cols + 31) / 32), x = threadIdx.x;
  const int share = (count + gridDim.x - 1) / gridDim.x, first = blockIdx.x * share;
  for (int t = first; t < min(count, first + share); ++t) {
    const int top = t % down * 32, left = t / down * 32;
    if (left + x < cols)
      for (int r = 0; r < min(32, rows - top); ++r) tile[x][r] = IN(top + r, left + x);
    __syncthreads();
    if (top + x < rows)
      for (int c = 0; c < min(32, cols - left); ++c) OUT(top + x, left + c) = tile[c][x];
    __syncthreads();
  }
}

// Stages cells in eight-byte slots, in a big tile without padding, on two warps.
KERNEL(wide_slots) {
  __shared__ unsigned long long tile[64][64];
  const int top = blockIdx.x * 64, left = blockIdx.y * 64, x = threadIdx.x;
  for (int k = 0; k < 64; ++k)
    if (INSIDE(top + k, left + x)) tile[x][k] = to_bits(IN(top + k, left + x));
  __syncthreads();
  for (int k = 0; k < 64; ++k)
    if (INSIDE(top + x, left + k)) OUT(top + x, left + k) = from_bits<T>(unsigned(tile[k][x]));
}

// From MPI: a warp is a rank, and only its first lane works.
KERNEL(warp_as_rank) {
  if (threadIdx.x % 32 != 0) return;
  const int ranks = thread_count() / 32;
  for (int i = thread_id() / 32; i < rows * cols; i += ranks) out[i] = IN(i % rows, i / rows);
}

// Every thread of the block runs the whole loop, and keeps what it owns.
KERNEL(owner_computes) {
  const int top = blockIdx.x * 12, left = blockIdx.y * 12;
  unsigned owner = 0;
  for (int c = left; c < min(cols, left + 12); ++c)
    for (int r = top; r < min(rows, top + 12); ++r) {
      if (owner == threadIdx.x) OUT(r, c) = IN(r, c);
      owner = owner + 1 == blockDim.x ? 0 : owner + 1;
    }
}

__global__ void list_row_starts(int* starts, int rows, int cols) {
  if (thread_id() < rows) starts[thread_id()] = thread_id() * cols;
}

// From code for ragged arrays: finds a cell's row by bisecting the row starts.
KERNEL(ragged_bisection, const int* starts) {
  const int i = thread_id();
  if (i >= rows * cols) return;
  int low = 0, high = rows;
  while (high - low > 1) {
    const int middle = (low + high) / 2;
    if (starts[middle] <= i)
      low = middle;
    else
      high = middle;
  }
  OUT(low, i - low * cols) = in[i];
}

// A cautious author: volatile pointers, and a fence after every store.
KERNEL(fenced_stores) {
  volatile T* const to = out;
  const volatile T* const from = in;
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= rows) return;
  for (int col = blockIdx.y; col < cols; col += gridDim.y) {
    to[col * rows + row] = from[row * cols + col];
    __threadfence();
  }
}

// An image filter with its taps taken out: it still loads a halo, which nobody reads.
KERNEL(leftover_halo) {
  __shared__ T tile[20][20];
  const int top = blockIdx.x * 14, left = blockIdx.y * 14, x = threadIdx.x, y = threadIdx.y;
  tile[y][x] = IN(min(max(top + y - 3, 0), rows - 1), min(max(left + x - 3, 0), cols - 1));
  __syncthreads();
  if (x < 14 && y < 14 && INSIDE(top + x, left + y)) OUT(top + x, left + y) = tile[x + 3][y + 3];
}

size_t flat(const auto& p, int cells) { return ceil_div(p.rows * p.cols, cells); }

// x runs down the rows, y along the columns.
dim3 cover(const auto& p, int height, int width) {
  return dim3(ceil_div(p.rows, height), ceil_div(p.cols, width));
}

void once(auto kernel, const auto& p, Gpu&, dim3 grid, dim3 block, auto... more) {
  kernel<<<grid, block>>>(p.out, p.in, p.rows, p.cols, more...);
}

void with_counters(auto kernel, const auto& p, Gpu& gpu, dim3 grid, dim3 block, size_t count) {
  int* const counters = gpu.scratch<int>(count);
  kstudy::check(hipMemsetAsync(counters, 0, count * sizeof(int)));
  once(kernel, p, gpu, grid, block, counters);
}

// At least 16 rows and columns; a short side is taken whole.
void fitted(auto kernel, const auto& p, Gpu& gpu, int threads) {
  int height = 56, width = 56;
  if (p.rows >= 16 && p.rows <= 128) {
    height = int(p.rows);
    width = 4096 / height - 1;
  } else if (p.cols >= 16 && p.cols <= 128) {
    width = int(p.cols);
    height = 4096 / (width + 1);
  }
  once(kernel, p, gpu, cover(p, height, width), threads, height, width);
}

template <class T>
void packed(auto kernel, const kstudy::Transpose<T>& p, Gpu& gpu, int threads) {
  T* const panels = gpu.scratch<T>(p.rows * ceil_div(p.cols, 8) * 8);
  pack_panels<T><<<flat(p, threads), threads>>>(panels, p.in, p.rows, p.cols);
  kernel<<<flat(p, threads), threads>>>(p.out, panels, p.rows, p.cols);
}

void by_phases(auto kernel, const auto& p, Gpu& gpu, int threads) {
  const size_t blocks = ceil_div(ceil_div(p.rows, 6) * ceil_div(p.cols, 6), threads);
  for (int phase = 0; phase < 36; ++phase) once(kernel, p, gpu, blocks, threads, phase);
}

void by_batches(auto kernel, const auto& p, Gpu& gpu, int blocks, int threads) {
  for (int offset = 0; offset < int(p.rows * p.cols); offset += blocks * threads)
    once(kernel, p, gpu, blocks, threads, offset);
}

void with_starts(auto kernel, const auto& p, Gpu& gpu, int threads) {
  int* const starts = gpu.scratch<int>(p.rows);
  list_row_starts<<<ceil_div(p.rows, threads), threads>>>(starts, p.rows, p.cols);
  once(kernel, p, gpu, flat(p, threads), threads, starts);
}

}  // namespace

#define TRANSPOSE(name, launch, ...)                                     \
  template <class T>                                                     \
    requires std::is_same_v<T, float> || std::is_same_v<T, std::uint8_t> \
  static void launch_##name(const kstudy::Transpose<T>& p, Gpu& gpu) {   \
    launch(name<T>, p, gpu, __VA_ARGS__);                                \
  }                                                                      \
  KSTUDY_VARIANT(transpose, unseen_##name, launch_##name, #__VA_ARGS__)

TRANSPOSE(clamped_loads, once, cover(p, 64, 32), 256);
TRANSPOSE(fitted_tile, fitted, 384);
TRANSPOSE(packet_writer, once, flat(p, 128 * 16 / int(sizeof(T))), 128);
TRANSPOSE(shuffled_patches, once, cover(p, 32, 48), dim3(32, 6));
TRANSPOSE(times_identity, once, cover(p, 24, 24), dim3(24, 24));
TRANSPOSE(via_panels, packed, 256);
TRANSPOSE(wrapped_diagonals, once, dim3(ceil_div(p.cols, 64), ceil_div(p.rows, 150)), 64);
TRANSPOSE(sort_by_destination, once, cover(p, 16, 8), 128);
TRANSPOSE(shared_buckets, once, cover(p, 64, 8), 512);
TRANSPOSE(progress_mark, with_counters, flat(p, 512), 512, 4);
TRANSPOSE(thread_pool, with_counters, 48, 160, 1);
TRANSPOSE(polyphase, by_phases, 256);
TRANSPOSE(fixed_batches, by_batches, 10, 1024);
TRANSPOSE(lone_warps, once, 16, 32);
TRANSPOSE(wide_slots, once, cover(p, 64, 64), 64);
TRANSPOSE(warp_as_rank, once, 128, 256);
TRANSPOSE(owner_computes, once, cover(p, 12, 12), 48);
TRANSPOSE(ragged_bisection, with_starts, 128);
TRANSPOSE(fenced_stores, once, dim3(ceil_div(p.rows, 128), 80), 128);
TRANSPOSE(leftover_halo, once, cover(p, 14, 14), dim3(20, 20));
