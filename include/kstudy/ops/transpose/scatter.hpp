// For a few long rows, the mirror image of gather.hpp. A block takes whole columns, which are one
// contiguous run of the output. It scatters the elements it loads into a picture of that run in
// shared memory, and stores the picture in vectors.
//
//   input, 3 rows                   tile: cell = col * rows + row
//   a0 |a1 a2 a3 a4|a5 ..
//  |b0  b1 b2 b3|b4 b5 ..           margin |a0 b0 c0 a1|b1 c1 a2 b2|c2 a3 b3 c3| .. margin
//   c0  c1|c2 c3 c4 c5|..
//
// Bars are 16-byte boundaries. Each row's vectors begin at a column of their own, so the first and
// last of them bring elements from outside the run, which land in the margins.
#pragma once

#include <kstudy/ops/tile.hpp>
#include <kstudy/ops/transpose/tiling.hpp>

namespace kstudy::ops::detail::transposition {

// With more rows than this a tile would hold under six vectors of each, and unaligned rows waste
// one of those.
__host__ __device__ constexpr unsigned max_scatter_rows(unsigned slots) { return slots / 6; }

// Beyond 128 rows the lanes of a wave span several, and collide in the banks if the number of rows
// is round. gather.hpp is at its best just then, having no part vectors to store.
template <class Shape, class T>
bool suits_scatter(const Matrix<T>& p) {
  static_assert(max_scatter_rows(Shape::slots) >= 128);
  const bool round = rows_aligned(p.out, p.rows, Vector<T>::length);
  return p.rows <= (round ? 128 : max_scatter_rows(Shape::slots));
}

template <class T>
struct ScatterPlan {
  unsigned width;
  unsigned lead;    // runs begin this many elements early, where the output is aligned
  unsigned halo;    // the columns on the left that those elements come from
  unsigned margin;  // slots before the run
  Divisor vectors_across;
  Swizzle<T> swizzle;
};

template <class T, unsigned Threads, unsigned Items>
__global__ __launch_bounds__(Threads) void scatter(T* out, const T* in, unsigned rows,
                                                   std::ptrdiff_t cols, ScatterPlan<T> plan) {
  constexpr unsigned length = Vector<T>::length;
  // Unaligned rows bring elements from either side of the run. Giving those a margin to land in is
  // cheaper than testing each. The swizzle moves words within groups of eight slots.
  constexpr unsigned slots = Threads * Items + max_scatter_rows(Threads * Items) + 1;
  __shared__ Vector<T> memory[ceil_div(slots, 8) * 8];
  const Tile<T> tile{memory, plan.swizzle};

  const std::ptrdiff_t left = static_cast<std::ptrdiff_t>(blockIdx.x) * plan.width;
  const unsigned loads = plan.vectors_across.value * rows;
  const std::ptrdiff_t count = rows * cols;

  const std::ptrdiff_t begin = left - plan.halo - length;
  const std::ptrdiff_t end = count - cols + left + plan.vectors_across.value * length;
  with_loader(in, count, begin, end, [&](auto load_at) {
    Vector<T> loaded[Items];  // all in flight before the first is used
    unsigned first_cell[Items];
#pragma unroll
    for (unsigned item = 0; item < Items; ++item) {
      const unsigned i = item * Threads + threadIdx.x;
      const unsigned row = plan.vectors_across.divide(i);
      const std::ptrdiff_t start = row * cols + left;
      const int shift = plan.halo + misalignment(in, start - plan.halo, length);
      const int col = (i - row * plan.vectors_across.value) * length - shift;
      first_cell[item] = plan.margin * length + plan.lead + col * rows + row;
      if (i < loads) loaded[item] = load_at(start + col);
    }
#pragma unroll
    for (unsigned item = 0; item < Items; ++item) {
      if (item * Threads + threadIdx.x >= loads) break;
      tile.write_column(first_cell[item], rows, loaded[item]);
    }
  });
  __syncthreads();  // a slot holds elements from several threads

  const std::ptrdiff_t run = left * rows - plan.lead;
  const unsigned stores = plan.width / length * rows;
  if (run >= 0 && run + stores * length <= count) {
    T* const to = out + run + threadIdx.x * length;
#pragma unroll
    for (unsigned item = 0; item < Items; ++item) {
      const unsigned slot = item * Threads + threadIdx.x;
      if (slot >= stores) break;
      store(to + item * Threads * length, tile.read(plan.margin + slot));
    }
  } else {
#pragma unroll 1
    for (unsigned slot = threadIdx.x; slot < stores; slot += Threads) {
      store_clipped(out, run + slot * length, count, tile.read(plan.margin + slot));
    }
  }
}

template <class Shape, class T>
Status launch_scatter(const Matrix<T>& p, const Target& gpu) {
  constexpr unsigned length = Vector<T>::length;
  const unsigned rows = p.rows;
  const unsigned lead = misalignment(p.out, 0, sector_length<T>);
  const unsigned halo = ceil_div(lead, rows);
  const bool loads_aligned = halo == 0 && rows_aligned(p.in, p.cols, length);
  const unsigned spare = loads_aligned ? 0 : ceil_div(halo + length - 1, length);

  // As wide as fits, but a small matrix is spread over all compute units. It is rounded to sectors
  // where that wastes at most an eighth of the tile.
  const unsigned max_width = (Shape::slots / rows - spare) * length;
  const unsigned step = max_width >= 2 * line_length<T> ? sector_length<T> : length;
  const unsigned width = even_piece(p.cols + halo, max_width, step, gpu.compute_units);

  const unsigned margin = loads_aligned ? 0 : ceil_div((halo + length - 1) * rows - lead, length);
  const ScatterPlan<T> plan{.width = width,
                            .lead = lead,
                            .halo = halo,
                            .margin = margin,
                            .vectors_across = Divisor(width / length + spare),
                            .swizzle = Swizzle<T>(rows)};
  const unsigned blocks = ceil_div(p.cols + halo, width);
  return launch(scatter<T, Shape::threads, Shape::items>, blocks, Shape::threads, gpu.stream, p.out,
                p.in, rows, p.cols, plan);
}

}  // namespace kstudy::ops::detail::transposition
