// Any permute, with aligned 16-byte accesses on both sides. A block copies the rows of its box (see
// box.hpp) into shared memory, and gathers each vector of its runs from there.
//
// Splitting an index into coordinates is slow, so a block does it only once for each row, each run
// and each element of a period, and keeps the results in tables.
#pragma once

#include <kstudy/ops/permute/choose_box.hpp>
#include <kstudy/ops/permute/choose_swizzle.hpp>
#include <kstudy/ops/permute/rows.hpp>
#include <kstudy/ops/permute/runs.hpp>

namespace kstudy::ops::detail::permutation {

// The second bound gives nvcc 64 registers, which hold all of a thread's loads without a spill.
template <class T, unsigned Threads, unsigned Items>
__global__ __launch_bounds__(Threads, on_cuda ? 1024 / Threads : 1) void tiled(T* out, const T* in,
                                                                               Plan<T> plan) {
  __shared__ Vector<T> memory[Threads * Items];
  __shared__ Place at;
  __shared__ Row rows[max_rows];
  __shared__ Run runs[max_runs];
  __shared__ PeriodTable<T> table;
  const Tile<T> tile{memory, plan.swizzle};

  if (threadIdx.x == 0) at = find_place(in, plan);
  __syncthreads();  // every thread needs the place
  list_rows<Threads>(rows, tile, in + plan.source_begin, plan, at);
  list_runs<Threads>(runs, out, plan, at);
  table.template fill<Threads>(plan, at);
  __syncthreads();  // and the tables
  load_rows<Threads, Items>(tile, rows, plan, at);
  __syncthreads();  // a run crosses every thread's slots

  T* const first_sector = out - misalignment(out, 0, sector_length<T>);
  store_sectors<Threads>(first_sector, tile, runs, table, plan, at);
  if (plan.has_ends) store_ends<Threads>(first_sector, tile, runs, table, plan, at);
}

// Of eight tiles from 12 to 32 KiB, that of 28 KiB did best on random permutes on an H100. AMD has
// 64 KiB of shared memory a compute unit, where three of 12 KiB fit with their tables.
template <class T, unsigned Threads = 256, unsigned Items = on_cuda ? 7 : 3>
Status launch_tiled(T* out, const T* in, const Layout& layout, const DenseAxes& dense,
                    const Target& gpu) {
  // A small tensor is spread over all compute units, but every thread gets a vector.
  const std::size_t share = ceil_div(layout.count(), gpu.compute_units * Vector<T>::length);
  const unsigned slots = std::clamp<std::size_t>(share, Threads, Threads * Items);
  const BoxMaker<T> maker{layout, dense, slots * Vector<T>::length,
                          misalignment(out, 0, sector_length<T>) == 0};
  const Box box = choose_box(maker);
  Planner<T> planner(maker, box, in, gpu);
  Plan<T>& plan = planner.plan;
  plan.swizzle = choose_swizzle(plan);
  return launch(tiled<T, Threads, Items>, plan.boxes.count(), Threads, gpu.stream, out, in, plan);
}

}  // namespace kstudy::ops::detail::permutation
