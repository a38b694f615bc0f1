// For outputs with few terms. A block copies a tile that has all their terms to shared memory in
// the order that suits memory, and reduces it there in the order that suits the axes.
//
//   tiles/stage.hpp     copies a tile
//   tiles/folding.hpp   gives its terms to threads
//   tiles/fold.hpp      reduces it
#pragma once

#include <kstudy/ops/reduce/tiles/fold.hpp>

#include <kstudy/ops/within_reach.hpp>
#include <optional>

namespace kstudy::ops::detail::reduction::tiles {

inline constexpr unsigned blocks_per_unit = 5;  // as many tiles as fit in 164 KiB or more

// None if an output's terms do not fit, or leave only rows of under 256 bytes: on an H100 that is
// where layers.hpp becomes the faster. Where there are under two tiles a compute unit, narrower
// ones make more.
inline std::optional<Tiling> choose_tiling(const Problem& problem, std::size_t units) {
  const std::size_t max_elements = tile_bytes / std::max(problem.element_bytes, 2U);
  if (problem.terms > max_elements) return {};
  const auto has_long_rows = [&](const Tiling& tiling) {
    return tiling.row_length * problem.element_bytes >= 256;
  };
  Tiling tiling = grow_tile(problem, max_elements, max_elements / problem.terms);
  if (tiling.groups > 1 && !has_long_rows(tiling)) return {};
  while (tiling.groups < 2 * units && tiling.outputs > 1) {
    const Tiling narrower = grow_tile(problem, max_elements, ceil_div(tiling.outputs, 2));
    if (!has_long_rows(narrower)) break;
    tiling = narrower;
  }
  return tiling;
}

struct Plan {
  unsigned staggered_units;  // all, or none if the input is too small to hide a delay
  TileSize sizes[2];         // by whether the group is the last along its cut axis
  Groups groups;
  Staging staging;
  Folding folding;
};

// The first blocks of a unit would otherwise all load together and then all compute together, with
// memory idle. So each starts one tile's time after the last. On an H100 that is worth 0.5%.
__device__ __forceinline__ void stagger([[maybe_unused]] unsigned units) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ == 900
  const unsigned block = blockIdx.x;
  if (block >= units && block < blocks_per_unit * units) __nanosleep(block / units * 700);
#endif
}

// Where a tile has more outputs than threads, their terms are few. So a thread takes four outputs
// at a time, which share the loops' instructions. Returns its first output after them.
template <class T, class Op>
__device__ __forceinline__ unsigned reduce_in_fours(Reduced<T, Op>* out, const unsigned char* tile,
                                                    unsigned outputs, const Folding& folding,
                                                    Mirror<T, Op> mirror) {
  unsigned first = threadIdx.x;
#pragma unroll 1
  for (; first + 2 * tile_threads < outputs; first += 4 * tile_threads) {
    Accumulator<T, Op> totals[4];
    fold_outputs(totals, tile, outputs, folding, {first, 0, 0, 1, 0, 1}, mirror);
#pragma unroll
    for (unsigned i = 0; i < 4; ++i) {
      const unsigned output = first + i * tile_threads;
      if (output < outputs) out[output] = mirror.result(totals[i]);
    }
  }
  return first;
}

// Holds nvcc to 48 registers, where a unit has room for that many blocks.
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
inline constexpr unsigned min_blocks = blocks_per_unit;
#else
inline constexpr unsigned min_blocks = 1;
#endif

template <class T, class Op>
__global__ __launch_bounds__(tile_threads,
                             min_blocks) void reduce_tiles(Reduced<T, Op>* out, const T* in,
                                                           Mirror<T, Op> mirror, Plan argument) {
  using A = Accumulator<T, Op>;
  extern __shared__ __align__(128) unsigned char tile_memory[];
  const Plan& plan = within_reach(argument);
  const Folding& folding = plan.folding;
  stagger(plan.staggered_units);

  const TileSize& size = plan.sizes[plan.groups.is_last(blockIdx.x)];
  const unsigned char* const tile =
      stage(tile_memory, in, plan.groups.offsets(blockIdx.x), size, plan.staging);
  out += plan.groups.first_output(blockIdx.x);
  const unsigned outputs = size.outputs, parts = folding.parts.value;
  Role role = folding.role(threadIdx.x);
  if (role.output >= outputs) role.part = parts;
  Reader::wait_for_copies();
  __syncthreads();  // the whole tile has arrived

  const unsigned shared_output = role.output;
  if (outputs > 2 * tile_threads)
    role.output = reduce_in_fours(out, tile, outputs, folding, mirror);
  A total[1] = {};
#pragma unroll 1
  for (; role.part < parts && role.output < outputs; role.output += tile_threads) {
    fold_outputs(total, tile, outputs, folding, role, mirror);
    if (parts == 1) out[role.output] = mirror.result(total[0]);
  }
  if (parts == 1) return;

  __syncthreads();  // the tile is read, and may be overwritten
  const A whole = fold_parts<Op>(total[0], reinterpret_cast<A*>(tile_memory), shared_output,
                                 outputs, role.part, parts);
  if (role.part == 0) out[shared_output] = mirror.result(whole);
}

template <class T, class Op>
Status launch_tiles(Reduced<T, Op>* out, const T* in, Mirror<T, Op> mirror, const Problem& problem,
                    const Tiling& tiling, unsigned units, Stream stream) {
  const SharedLayout layout = lay_out(problem, tiling);
  const Plan plan{
      tiling.groups >= 2 * blocks_per_unit * units ? units : 0,
      {tile_size(problem, tiling, false, false), tile_size(problem, tiling, true, false)},
      Groups(problem, tiling),
      plan_staging(problem, tiling, layout),
      plan_folding(problem, tiling, layout, finds_index<Op>)};
  const unsigned bytes = std::max(layout.bytes, tile_threads * 16);  // or a total for each thread
  return launch_with_shared(reduce_tiles<T, Op>, tiling.groups, tile_threads, bytes, stream, out,
                            in, mirror, plan);
}

}  // namespace kstudy::ops::detail::reduction::tiles
