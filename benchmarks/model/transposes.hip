// Right transposes of floats that are slow in different ways, against which the model is held.
#include <kstudy/transpose.hpp>

namespace {

using Problem = kstudy::Transpose<float>;
using kstudy::ceil_div;
using kstudy::Gpu;
using std::size_t;

// One thread an element. Lanes run along a row of the input, or with Gather of the output.
template <bool Gather>
__global__ void elements(Problem p) {
  const size_t x = blockIdx.x * blockDim.x + threadIdx.x;
  const size_t y = blockIdx.y * blockDim.y + threadIdx.y;
  const size_t row = Gather ? x : y;
  const size_t col = Gather ? y : x;
  if (row < p.rows && col < p.cols) p.out[col * p.rows + row] = p.in[row * p.cols + col];
}

template <bool Gather, unsigned X, unsigned Y>
void by_element(const Problem& p, Gpu& gpu) {
  const dim3 grid(ceil_div(Gather ? p.rows : p.cols, X), ceil_div(Gather ? p.cols : p.rows, Y));
  elements<Gather><<<grid, dim3(X, Y), 0, gpu.stream>>>(p);
}

template <bool Gather>
__global__ void stride(Problem p) {
  for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < p.rows * p.cols;
       i += gridDim.x * blockDim.x) {
    if (Gather) {
      p.out[i] = p.in[i % p.rows * p.cols + i / p.rows];
    } else {
      p.out[i % p.cols * p.rows + i / p.cols] = p.in[i];
    }
  }
}

template <bool Gather, unsigned Blocks, unsigned Threads>
void by_stride(const Problem& p, Gpu& gpu) {
  stride<Gather><<<Blocks, Threads, 0, gpu.stream>>>(p);
}

// A thread copies a whole row of the input, or with Column a column.
template <bool Column>
__global__ void lines(Problem p) {
  const size_t mine = blockIdx.x * blockDim.x + threadIdx.x;
  if (mine >= (Column ? p.cols : p.rows)) return;
  for (size_t i = 0; i < (Column ? p.rows : p.cols); ++i) {
    const size_t row = Column ? i : mine;
    const size_t col = Column ? mine : i;
    p.out[col * p.rows + row] = p.in[row * p.cols + col];
  }
}

template <bool Column, unsigned Threads>
void by_line(const Problem& p, Gpu& gpu) {
  lines<Column><<<ceil_div(Column ? p.cols : p.rows, Threads), Threads, 0, gpu.stream>>>(p);
}

// Blocks take tiles in turn, from row `first_row` of tiles up to `end_row`.
template <unsigned Side, unsigned Height, unsigned Pad>
__global__ void tiles(Problem p, unsigned first_row, unsigned end_row) {
  __shared__ float tile[Side][Side + Pad];
  const unsigned x = threadIdx.x;
  for (size_t top = (first_row + blockIdx.y) * Side; top < end_row * Side;
       top += gridDim.y * Side) {
    for (size_t left = blockIdx.x * Side; left < p.cols; left += gridDim.x * Side) {
      for (unsigned y = threadIdx.y; y < Side; y += Height) {
        if (top + y < p.rows && left + x < p.cols) tile[y][x] = p.in[(top + y) * p.cols + left + x];
      }
      __syncthreads();
      for (unsigned y = threadIdx.y; y < Side; y += Height) {
        if (left + y < p.cols && top + x < p.rows) {
          p.out[(left + y) * p.rows + top + x] = tile[x][y];
        }
      }
      __syncthreads();
    }
  }
}

// `Unused` bytes of shared memory only keep other blocks away.
template <unsigned Side, unsigned Height, unsigned Pad, unsigned GridSide = 65535,
          unsigned Unused = 0>
void by_tile(const Problem& p, Gpu& gpu) {
  const unsigned tile_rows = ceil_div(p.rows, Side);
  const dim3 grid(kstudy::capped_grid(ceil_div(p.cols, Side), GridSide),
                  kstudy::capped_grid(tile_rows, GridSide));
  tiles<Side, Height, Pad><<<grid, dim3(Side, Height), Unused, gpu.stream>>>(p, 0, tile_rows);
}

template <unsigned TileRows>
void by_band(const Problem& p, Gpu& gpu) {
  for (unsigned row = 0; row * 32 < p.rows; row += TileRows) {
    const dim3 grid(ceil_div(p.cols, 32), TileRows);
    tiles<32, 8, 1><<<grid, dim3(32, 8), 0, gpu.stream>>>(p, row, row + TileRows);
  }
}

// The lanes of a wave go in `Groups` turns.
template <unsigned Groups>
__global__ void turns(Problem p) {
  const size_t row = blockIdx.x * 32 + threadIdx.x;
  const size_t col = blockIdx.y * 8 + threadIdx.y;
  for (unsigned turn = 0; turn < Groups; ++turn) {
    if (threadIdx.x % Groups == turn && row < p.rows && col < p.cols) {
      p.out[col * p.rows + row] = p.in[row * p.cols + col];
    }
    __syncthreads();
  }
}

template <unsigned Groups>
void by_turn(const Problem& p, Gpu& gpu) {
  turns<Groups><<<dim3(ceil_div(p.rows, 32), ceil_div(p.cols, 8)), dim3(32, 8), 0, gpu.stream>>>(p);
}

// A thread copies a square of its own.
template <unsigned Side>
__global__ void squares(Problem p) {
  const size_t left = (blockIdx.x * blockDim.x + threadIdx.x) * Side;
  const size_t top = (blockIdx.y * blockDim.y + threadIdx.y) * Side;
  for (size_t row = top; row < top + Side && row < p.rows; ++row) {
    for (size_t col = left; col < left + Side && col < p.cols; ++col) {
      p.out[col * p.rows + row] = p.in[row * p.cols + col];
    }
  }
}

template <unsigned Side>
void by_square(const Problem& p, Gpu& gpu) {
  const dim3 grid(ceil_div(p.cols, 16 * Side), ceil_div(p.rows, 16 * Side));
  squares<Side><<<grid, dim3(16, 16), 0, gpu.stream>>>(p);
}

// Neighbouring lanes take elements that lie far apart on both sides.
__global__ void scrambled(Problem p) {
  const size_t row = blockIdx.y;
  const size_t col = blockIdx.x * blockDim.x + threadIdx.x;
  const size_t shifted = (row + 37 * col) % p.rows;
  if (col < p.cols) p.out[col * p.rows + shifted] = p.in[shifted * p.cols + col];
}

void by_diagonal(const Problem& p, Gpu& gpu) {
  scrambled<<<dim3(ceil_div(p.cols, 256), p.rows), 256, 0, gpu.stream>>>(p);
}

__global__ void exchanges(Problem p) {
  const size_t row = blockIdx.x * 32 + threadIdx.x;
  const size_t col = blockIdx.y * 8 + threadIdx.y;
  if (row < p.rows && col < p.cols)
    atomicExch(p.out + col * p.rows + row, p.in[row * p.cols + col]);
}

void by_exchange(const Problem& p, Gpu& gpu) {
  exchanges<<<dim3(ceil_div(p.rows, 32), ceil_div(p.cols, 8)), dim3(32, 8), 0, gpu.stream>>>(p);
}

void by_copy(const Problem& p, Gpu& gpu) {
  float* const copy = gpu.scratch<float>(p.rows * p.cols);
  kstudy::check(hipMemcpyAsync(copy, p.in, p.rows * p.cols * sizeof(float), hipMemcpyDeviceToDevice,
                               gpu.stream));
  by_tile<32, 8, 1>({copy, p.out, p.rows, p.cols}, gpu);
}

}  // namespace

// Of each two, the constants were fitted to the first, and the second was a check on that.
#define SLOW(name, ...)                     \
  static constexpr auto name = __VA_ARGS__; \
  KSTUDY_VARIANT(transpose, name, name, #__VA_ARGS__)

SLOW(fit_gather, by_element<true, 32, 8>);
SLOW(held_scatter_rows, by_element<false, 256, 1>);
SLOW(fit_scatter_16x16, by_element<false, 16, 16>);
SLOW(held_gather_32x32, by_element<true, 32, 32>);
SLOW(fit_blocks_of_4, by_element<false, 2, 2>);
SLOW(held_blocks_of_16, by_element<true, 16, 1>);
SLOW(fit_gather_rows, by_element<true, 1024, 1>);
SLOW(held_blocks_of_64, by_element<false, 8, 8>);
SLOW(fit_one_block, by_stride<false, 1, 256>);
SLOW(held_eight_blocks, by_stride<true, 8, 128>);
SLOW(fit_grid_stride, by_stride<true, 528, 256>);
SLOW(held_grid_stride, by_stride<false, 132, 512>);
SLOW(fit_thread_a_row, by_line<false, 128>);
SLOW(held_thread_a_column, by_line<true, 64>);
SLOW(fit_conflicts_32, by_tile<32, 8, 0>);
SLOW(held_conflicts_64, by_tile<64, 4, 0>);
SLOW(fit_conflicts_8, by_tile<32, 4, 8>);
SLOW(held_conflicts_16, by_tile<32, 16, 16>);
SLOW(fit_tiles_of_8, by_tile<8, 8, 1>);
SLOW(held_tiles_of_16, by_tile<16, 16, 0>);
SLOW(fit_four_tile_blocks, by_tile<32, 8, 1, 2>);
SLOW(held_few_tile_blocks, by_tile<32, 32, 1, 6>);
SLOW(fit_low_occupancy, by_tile<32, 4, 1, 65535, 40000>);
SLOW(held_one_wave_a_tile, by_tile<32, 1, 1>);
SLOW(fit_launch_a_band, by_band<1>);
SLOW(held_launch_four_bands, by_band<4>);
SLOW(fit_four_turns, by_turn<4>);
SLOW(held_sixteen_turns, by_turn<16>);
SLOW(fit_squares_of_4, by_square<4>);
SLOW(held_squares_of_16, by_square<16>);
SLOW(fit_diagonals, by_diagonal);
SLOW(held_atomic_stores, by_exchange);
SLOW(fit_padded_tile, by_tile<32, 8, 1>);
SLOW(held_extra_copy, by_copy);
