// For any width and any alignment, still with 16-byte accesses on both sides. A block copies its
// tile into shared memory as it lies, and gathers each output vector from a column of it.
//
// - Loads: rows of the tile are `pitch` apart in shared memory and `cols` apart in the input. The
//   two differ by whole vectors, so an aligned vector of the input lands on an aligned slot
//   wherever its row starts. A narrow matrix has pitch = cols: the tile is one contiguous run.
// - Stores: each column of the tile is moved up until it starts on a sector of the output, so no
//   two blocks write to one. The tile has a halo of extra rows on top for that.
#pragma once

#include "tile.hpp"
#include "tiling.hpp"

namespace tuned_transpose {

template <class T>
struct GatherPlan {
  TileOrder order;
  unsigned height;
  unsigned width;
  unsigned halo;   // 0, or one row less than a sector holds
  unsigned slots;  // vectors to load
  Divisor pitch;
  Divisor vectors_down;
  Swizzle<T> swizzle;
};

template <class T, unsigned Threads, unsigned Items>
__global__ __launch_bounds__(Threads) void gather(T* out, const T* in, std::ptrdiff_t rows,
                                                  std::ptrdiff_t cols, GatherPlan<T> plan) {
  constexpr int length = Vector<T>::length;
  __shared__ Vector<T> memory[Threads * Items];
  const Tile<T> tile{memory, plan.swizzle};
  const unsigned pitch = plan.pitch.value;

  const std::ptrdiff_t top = plan.order.tiles_above() * plan.height;
  const std::ptrdiff_t left = plan.order.tiles_to_the_left() * plan.width;
  const std::ptrdiff_t corner = (top - plan.halo) * cols + left;
  const unsigned lead = misalignment(in, corner, length);  // cells before the corner's

  Vector<T> loaded[Items];  // all in flight before the first is used
#pragma unroll
  for (unsigned item = 0; item < Items; ++item) {
    const unsigned slot = item * Threads + threadIdx.x;
    // A slot that spans two rows belongs to the second: the pitch leaves the first room for that.
    const unsigned row = plan.pitch.divide(slot * length + length - 1 - lead);
    const std::ptrdiff_t index = corner - lead + slot * length + row * (cols - pitch);
    if (slot < plan.slots) loaded[item] = load_clipped(in, index, rows * cols);
  }
#pragma unroll
  for (unsigned item = 0; item < Items; ++item) {
    const unsigned slot = item * Threads + threadIdx.x;
    if (slot < plan.slots) tile.write(slot, loaded[item]);
  }
  __syncthreads();  // a column crosses every thread's slots

  // From here on rows count from `top`, and the halo's are negative.
  const unsigned width = cols - left < plan.width ? cols - left : plan.width;
  const unsigned origin = lead + plan.halo * pitch;

#pragma unroll 1
  for (unsigned i = threadIdx.x; i < width * plan.vectors_down.value; i += Threads) {
    const unsigned col = plan.vectors_down.divide(i);
    T* const out_row = out + (left + col) * rows;
    const int shift = misalignment(out_row, top, plan.halo + 1);
    const int row = (i - col * plan.vectors_down.value) * length - shift;
    if (top + row < 0 || top + row + length > rows) continue;
    Vector<T> vector{};
#pragma unroll
    for (int j = 0; j < length; ++j) vector.set(j, tile.element(origin + (row + j) * pitch + col));
    store(out_row + top + row, vector);
  }

  // An output row can begin and end with part of a vector. Those elements get a thread each, so
  // that one instruction stores them all.
  const auto store_part_vectors = [&](std::ptrdiff_t edge) {
#pragma unroll 1
    for (unsigned i = threadIdx.x; i < width * length; i += Threads) {
      const unsigned col = i / length;
      T* const out_row = out + (left + col) * rows;
      const int shift = misalignment(out_row, top, plan.halo + 1);
      const int before_edge = misalignment(out_row, edge, length);
      const int row = edge - top - before_edge + i % length;
      const bool in_tile = static_cast<unsigned>(row + shift) < plan.height;
      if (before_edge != 0 && in_tile && top + row >= 0 && top + row < rows) {
        out_row[top + row] = tile.element(origin + row * pitch + col);
      }
    }
  };
  if (length > 1 && plan.halo != 0) {
    if (top == 0) store_part_vectors(0);
    if (top + plan.height > rows - length) store_part_vectors(rows);
  }
}

// Tiles are as wide as a height of `run_bytes` allows, and then as high as their width allows.
// Needs at least a vector's length of rows.
template <class Shape, class T>
void launch_gather(const kstudy::Transpose<T>& p, kstudy::Gpu& gpu) {
  constexpr unsigned length = Vector<T>::length;
  constexpr unsigned sector = sector_length<T>;
  const unsigned halo = rows_aligned(p.out, p.rows, sector) ? 0 : sector - 1;
  const bool loads_aligned = rows_aligned(p.in, p.cols, sector);
  const unsigned slack = loads_aligned ? 0 : length - 1;  // the most cells before a row's first
  const unsigned cells = Shape::slots * length - slack;

  const unsigned max_pitch =
      cells / (even_piece(p.rows + halo, Shape::run_bytes / sizeof(T), sector) + halo);
  const auto congruent_pitch = [&](unsigned least) { return least + (p.cols - least) % length; };
  const bool narrow = p.cols <= max_pitch;
  const unsigned max_width = max_pitch - (max_pitch - p.cols) % length - slack;
  const unsigned width =
      narrow ? p.cols : even_piece(p.cols, max_width, loads_aligned ? sector : 1);
  const unsigned pitch = narrow ? p.cols : congruent_pitch(width + slack);
  const std::size_t across = kstudy::ceil_div(p.cols, width);

  // Long runs are whole 128-byte lines, and a small matrix is spread over all compute units.
  const unsigned max_height = cells / pitch - halo;
  const unsigned step = max_height >= 16 * sector ? 4 * sector : sector;
  const unsigned height =
      even_piece(p.rows + halo, max_height, step, kstudy::ceil_div(gpu.compute_units, across));

  const TileGrid grid = tile_grid(kstudy::ceil_div(p.rows + halo, height), across, gpu);
  const unsigned slots = kstudy::ceil_div(slack + (height + halo) * pitch, length);
  const GatherPlan<T> plan{
      grid.order,       height, width, halo, slots, Divisor(pitch), Divisor(height / length),
      Swizzle<T>(pitch)};
  hipLaunchKernelGGL((gather<T, Shape::threads, Shape::items>), grid.blocks, Shape::threads, 0,
                     gpu.stream, p.out, p.in, p.rows, p.cols, plan);
}

}  // namespace tuned_transpose
