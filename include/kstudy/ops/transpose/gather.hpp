// For any width and any alignment, still with 16-byte accesses on both sides. A block copies its
// tile into shared memory as it lies, and gathers each output vector from a column of it.
//
// - Loads: rows of the tile are `pitch` apart in shared memory and `cols` apart in the input. The
//   two differ by whole vectors, so an aligned vector of the input lands on an aligned slot
//   wherever its row starts. A narrow matrix has pitch = cols: the tile is one contiguous run.
// - Stores: each column of the tile is moved up until it starts on a sector of the output, so no
//   two blocks write to one. The tile has a halo of extra rows on top for that.
//
// With 4 elements a vector, cols = 17, width = 5 and pitch = 9. Letters are the patch's rows, dots
// are loaded and never used, and bars are 16-byte boundaries:
//
//   input    |. a a a|a a . .|       |       |. . b b|b b b .|       |       |. . . c|c c c c|
//   tile     |. a a a|a a . .|. . b b|b b b .|. . . c|c c c c|
//             ^ lead            rows are 9 cells apart, and gap = 17 - 9 elements are skipped
//
// Each column is a piece of an output row, and begins `shift` rows early:
//
//   row -3      #            # is stored by this block, and the rest by the blocks above and below
//   row -2      #   #
//   row -1      # # #        the halo
//   row  0    # # # #        top
//    ...      # # # #
//   height-3  #   # #
//   height-2  #   #
//   height-1  #
//   shift     0 3 1 2
#pragma once

#include <kstudy/ops/tile.hpp>
#include <kstudy/ops/transpose/tiling.hpp>

namespace kstudy::ops::detail::transposition {

template <class T>
struct GatherPlan {
  TileOrder order;
  unsigned height;
  unsigned width;
  unsigned halo;  // 0, or one row less than a sector holds
  Divisor pitch;
  Divisor vectors_down;
  Swizzle<T> swizzle;
};

// The part of the input that one block needs.
struct Patch {
  std::ptrdiff_t start;  // the index of its first vector
  std::ptrdiff_t gap;    // how much longer a row is in the input than in the tile
  unsigned lead;         // cells before its first element
  unsigned width;
  unsigned slots;
};

template <unsigned Threads, unsigned Items, class T, class Loader>
__device__ __forceinline__ void fill_tile(const Tile<T>& tile, const Patch& patch, Divisor pitch,
                                          Loader load_at) {
  constexpr unsigned length = Vector<T>::length;
  // A row's last slot can lie wholly beside the patch. Skipping it saves traffic but costs
  // instructions, which small elements cannot spare.
  constexpr bool skip_spare_slots = sizeof(T) >= 4;
  const std::ptrdiff_t first = patch.start + threadIdx.x * length;

  Vector<T> loaded[Items];  // all in flight before the first is used
  bool needed[Items];
#pragma unroll
  for (unsigned item = 0; item < Items; ++item) {
    const unsigned slot = item * Threads + threadIdx.x;
    // A slot that spans two rows belongs to the second: the pitch leaves the first room for that.
    const unsigned row = pitch.divide(slot * length + length - 1 - patch.lead);
    const bool spare = slot * length >= patch.lead + row * pitch.value + patch.width;
    needed[item] = slot < patch.slots && !(skip_spare_slots && spare);
    if (needed[item]) loaded[item] = load_at(first + row * patch.gap + item * Threads * length);
  }
#pragma unroll
  for (unsigned item = 0; item < Items; ++item) {
    if (needed[item]) tile.write(item * Threads + threadIdx.x, loaded[item]);
  }
}

template <class T, unsigned Threads, unsigned Items>
__global__ __launch_bounds__(Threads) void gather(T* out, const T* in, std::ptrdiff_t rows,
                                                  std::ptrdiff_t cols, GatherPlan<T> plan) {
  constexpr int length = Vector<T>::length;
  __shared__ Vector<T> memory[Threads * Items];
  const Tile<T> tile{memory, plan.swizzle};
  const unsigned pitch = plan.pitch.value;

  // Rows count from `top`, and the halo's are negative. That keeps them in 32 bits.
  const auto [top, left] = plan.order.corner(plan.height, plan.width);
  const int first_row = top == 0 ? 0 : -plan.halo;
  const int end_row = rows - top < 2 * plan.height ? rows - top : 2 * plan.height;
  const unsigned width = cols - left < plan.width ? cols - left : plan.width;

  const std::ptrdiff_t corner = (top + first_row) * cols + left;
  const unsigned lead = misalignment(in, corner, length);
  const unsigned rows_below = min(end_row, static_cast<int>(plan.height)) - 1 - first_row;
  const Patch patch{corner - lead, cols - pitch, lead, width,
                    (lead + rows_below * pitch + width + length - 1) / length};
  const std::ptrdiff_t end = patch.start + patch.slots * length + rows_below * patch.gap;
  with_loader(in, rows * cols, patch.start, end,
              [&](auto load_at) { fill_tile<Threads, Items>(tile, patch, plan.pitch, load_at); });
  __syncthreads();  // a column crosses every thread's slots

  const unsigned origin = lead - first_row * pitch;
  T* const out_corner = out + left * rows + top;

#pragma unroll 1
  for (unsigned i = threadIdx.x; i < width * plan.vectors_down.value; i += Threads) {
    const unsigned col = plan.vectors_down.divide(i);
    T* const to = out_corner + col * rows;
    const int shift = misalignment(to, 0, plan.halo + 1);
    const int row = (i - col * plan.vectors_down.value) * length - shift;
    if (row < first_row || row > end_row - length) continue;
    store(to + row, tile.read_column(origin + row * pitch + col, pitch));
  }

  // An output row can begin and end with part of a vector. Those elements get a thread each, so
  // that one instruction stores them all.
  const auto store_part_vectors = [&](int edge) {
#pragma unroll 1
    for (unsigned i = threadIdx.x; i < width * length; i += Threads) {
      const unsigned col = i / length;
      T* const to = out_corner + col * rows;
      const int before_edge = misalignment(to, edge, length);
      const int row = edge - before_edge + i % length;
      const bool in_tile = row + misalignment(to, 0, plan.halo + 1) < plan.height;
      if (before_edge != 0 && in_tile && row >= first_row && row < end_row) {
        to[row] = tile.element(origin + row * pitch + col);
      }
    }
  };
  if (length > 1 && plan.halo != 0) {
    if (top == 0) store_part_vectors(0);
    if (rows - top < plan.height + length) store_part_vectors(end_row);
  }
}

template <class Shape, class T>
GatherPlan<T> plan_gather(const Matrix<T>& p, const Target& gpu) {
  constexpr unsigned length = Vector<T>::length, sector = sector_length<T>, line = line_length<T>;
  const unsigned halo = rows_aligned(p.out, p.rows, sector) ? 0 : sector - 1;
  const unsigned max_lead = rows_aligned(p.in, p.cols, length) ? 0 : length - 1;
  const unsigned cells = Shape::slots * length - max_lead;

  // The width: whole rows if they fit beside the least height, and otherwise even pieces of them.
  const unsigned least_height = even_piece(p.rows + halo, Shape::run_bytes / sizeof(T), sector);
  const unsigned max_pitch = cells / (least_height + halo);
  unsigned width = p.cols;
  unsigned pitch = p.cols;
  if (p.cols > max_pitch) {
    const unsigned fits = max_pitch - (max_pitch - p.cols) % length - max_lead;
    unsigned step = max_lead == 0 ? length : 1;  // so that aligned rows give aligned tiles
    if (fits >= line && rows_aligned(p.in, p.cols, line)) step = line;
    width = even_piece(p.cols, std::min<unsigned>(fits, Shape::row_bytes / sizeof(T)), step);
    pitch = width + max_lead + (p.cols - width - max_lead) % length;
  }

  // The height: all that fits, but a small matrix is spread over all compute units. It is rounded
  // to cache lines where that wastes under a quarter of the tile, and otherwise to sectors.
  const unsigned fits = cells / pitch - halo;
  const std::size_t least_down = ceil_div(gpu.compute_units, ceil_div(p.cols, width));
  const unsigned height =
      even_piece(p.rows + halo, fits, fits >= 4 * line ? line : sector, least_down);

  return {.order = order_tiles(p, gpu, height, width, halo),
          .height = height,
          .width = width,
          .halo = halo,
          .pitch = Divisor(pitch),
          .vectors_down = Divisor(height / length),
          .swizzle = Swizzle<T>(pitch)};
}

// The matrix has at least 16 rows, so that no output row begins and ends in one vector.
template <class Shape, class T>
Status launch_gather(const Matrix<T>& p, const Target& gpu) {
  const GatherPlan<T> plan = plan_gather<Shape>(p, gpu);
  return launch(gather<T, Shape::threads, Shape::items>, plan.order.tiles, Shape::threads,
                gpu.stream, p.out, p.in, p.rows, p.cols, plan);
}

}  // namespace kstudy::ops::detail::transposition
