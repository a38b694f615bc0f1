// For bytes in wide, unaligned matrices. gather.hpp and the tiled permute move them through shared
// memory one at a time. Here they stay four to a word, and shifts make up for the alignment.
#pragma once

#include <kstudy/ops/transpose/bytes/load.hpp>
#include <kstudy/ops/transpose/bytes/store.hpp>
#include <kstudy/ops/transpose/tiling.hpp>
#include <kstudy/ops/within_reach.hpp>

namespace kstudy::ops::detail::transposition::bytes {

// Rows and columns are counted in 31 bits, and the output's sectors in 32.
inline constexpr std::size_t max_side = 1 << 30, max_bytes = std::size_t{1} << 36;

inline Matrices one_matrix(std::size_t rows, std::size_t cols) {
  Matrices m{0, static_cast<std::int64_t>(rows * cols), {1, cols}, 1, {}, {}, {}, {}};
  m.rows.add_axis(rows, cols);
  m.cols.add_axis(cols, rows);
  return m;
}

// In unaligned rows the last lane's word only completes its neighbour's.
inline unsigned tile_width(std::size_t cols, bool aligned) {
  return aligned ? even_piece(cols, 128, 4) : even_piece(cols, 124, 1);
}

// Where tiles would be emptier, gather.hpp or scatter.hpp wins.
inline bool suits(const Matrix<Byte>& p) {
  if (p.rows > max_side || p.cols > max_side || p.rows * p.cols > max_bytes) return false;
  return p.rows >= 144 && p.cols >= 96 && tile_width(p.cols, rows_aligned(p.in, p.cols, 4)) >= 80;
}

// Left to itself nvcc saves registers by waiting for some loads before it starts the rest; being
// told that a few blocks at a time are enough stops that.
template <class T>
__global__ __launch_bounds__(max_threads, on_cuda ? 3 : 2) void transpose(T* out, const T* in,
                                                                          Plan argument) {
  const Plan& plan = within_reach(argument);
  extern __shared__ uint4 column_memory[];
  __shared__ Rows rows;
  __shared__ Runs runs;
  const Columns tile{column_memory, Columns::pitch_for(blockDim.x)};
  const Place at{plan.matrix.of(blockIdx.x), plan.down.of(blockIdx.x) * plan.height,
                 plan.across.of(blockIdx.x) * plan.width};

  if (threadIdx.x == 0) runs.end_count = 0;
  const bool replaced = __syncthreads_or(list_rows(rows, in, plan, at)) != 0;  // rows are listed
  unsigned cols = 0;
  load_tile(tile, rows, plan, [&] { cols = list_runs(runs, tile, out, plan, at); });
  if (replaced) mend_rows(tile, rows, in, plan, at);
  __syncthreads();  // a column comes from all groups of lanes
  store_tile(out, tile, runs, cols, plan);
}

// A template, so that a file that moves no bytes compiles none of this.
template <class T>
Status launch_bytes(T* out, const T* in, const Matrices& m, const Target& gpu) {
  const std::size_t rows = m.rows.count(), cols = m.cols.count();
  const unsigned halo = rows_aligned(out, rows, sector) ? 0 : sector;
  const std::size_t starts =
      m.rows.stride_bits() | m.matrices_in.stride_bits() | (halo == 0 ? 0 : m.chained_stride);
  const bool aligned = rows_aligned(in, starts, 4);
  const unsigned width = tile_width(cols, aligned);
  const std::size_t across = ceil_div(cols, width), columns = across * m.matrices_in.count();
  // A small matrix is cut lower, to reach all compute units.
  const unsigned height =
      even_piece(rows, max_threads - sector, sector, gpu.compute_units / columns);
  const std::size_t down = ceil_div(rows, height);

  // As in tiling.hpp, but these rows are a cache line long, so a tile shares half its lines. On an
  // H100, walking across from an eighth of that column on gains 2% on 8191x8193.
  const bool walk_down = rows * width <= column_bytes_per_unit / 8 * gpu.compute_units;
  const Plan plan{.height = height,
                  .halo = halo,
                  .width = width,
                  .row_words = static_cast<unsigned>(ceil_div(width + (aligned ? 0 : 3), 4)),
                  .column_slots = Divisor(height / 16),
                  .matrix = {down * across, m.matrices_in.count()},
                  .down = {walk_down ? 1 : across, down},
                  .across = {walk_down ? down : 1, across},
                  .matrices = m};
  const unsigned threads = halo + height, bytes = 16 * max_width * Columns::pitch_for(threads);
  return launch_with_shared(transpose<T>, down * columns, threads, bytes, gpu.stream, out, in,
                            plan);
}

}  // namespace kstudy::ops::detail::transposition::bytes
