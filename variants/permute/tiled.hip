// A permute is a batch of transposes between the input's innermost axis and the output's. A block
// moves a 32x32 tile of those two through shared memory, so loads and stores both coalesce, and
// divides once a tile instead of once an element. Where either axis is short, most threads idle.
#include <kstudy/permute.hpp>

namespace {

constexpr unsigned side = 32;
constexpr unsigned block_height = 8;

struct Axis {
  std::size_t size = 1, in_stride = 0, out_stride = 0;
};

struct Axes {
  Axis across;  // the input's innermost
  Axis down;    // the output's innermost, or its second if that is `across`
  int batch_rank = 0;
  Axis batch[32];
};

template <class T>
__global__ void move_tiles(T* out, const T* in, std::size_t tiles, Axes axes) {
  __shared__ T tile[side][side + 1];  // the spare column avoids bank conflicts
  const Axis across = axes.across, down = axes.down;
  const std::size_t tiles_across = kstudy::ceil_div(across.size, side);
  const std::size_t tiles_down = kstudy::ceil_div(down.size, side);

  for (std::size_t number = blockIdx.x; number < tiles; number += gridDim.x) {
    const std::size_t top = number % tiles_down * side;
    const std::size_t left = number / tiles_down % tiles_across * side;
    std::size_t rest = number / tiles_down / tiles_across, from = 0, to = 0;
    for (int a = 0; a != axes.batch_rank; ++a) {
      from += rest % axes.batch[a].size * axes.batch[a].in_stride;
      to += rest % axes.batch[a].size * axes.batch[a].out_stride;
      rest /= axes.batch[a].size;
    }

    for (unsigned y = threadIdx.y; y < side; y += block_height) {
      const std::size_t row = top + y, col = left + threadIdx.x;
      if (row < down.size && col < across.size) {
        tile[y][threadIdx.x] = in[from + row * down.in_stride + col];
      }
    }
    __syncthreads();  // the cells below come from other waves

    // Lanes run along whichever axis is contiguous in the output.
    const bool transposed = across.out_stride != 1;
    for (unsigned line = threadIdx.y; line < side; line += block_height) {
      const unsigned y = transposed ? threadIdx.x : line, x = transposed ? line : threadIdx.x;
      if (top + y < down.size && left + x < across.size) {
        out[to + (top + y) * down.out_stride + (left + x) * across.out_stride] = tile[y][x];
      }
    }
    __syncthreads();  // the next tile must not overwrite cells that are still being read
  }
}

template <class T>
void launch(const kstudy::Permute<T>& p, kstudy::Gpu& gpu) {
  if (p.count() == 0) return;
  Axes axes;
  std::size_t out_stride = 1;
  for (int k = p.rank - 1; k >= 0; --k) {
    const Axis axis{p.shape[p.axes[k]], p.stride(p.axes[k]), out_stride};
    out_stride *= axis.size;
    if (axis.size == 1) continue;
    if (axis.in_stride == 1) {
      axes.across = axis;
    } else if (axes.down.size == 1) {
      axes.down = axis;
    } else {
      axes.batch[axes.batch_rank++] = axis;
    }
  }
  const std::size_t tiles = p.count() / axes.across.size / axes.down.size *
                            kstudy::ceil_div(axes.across.size, side) *
                            kstudy::ceil_div(axes.down.size, side);
  const dim3 block(side, block_height);
  move_tiles<T><<<kstudy::capped_grid(tiles), block, 0, gpu.stream>>>(p.out, p.in, tiles, axes);
}

}  // namespace

KSTUDY_VARIANT(permute, tiled, launch, "A 32x32 tile of the two innermost axes in shared memory");
