// A reduction along any axes, by one kernel. A block copies a tile of the input to shared memory in
// the order that suits memory, and reduces it there in the order that suits the axes.
//
//   axes/problem.hpp   merges the axes               axes/stage.hpp     copies a tile
//   axes/tiling.hpp    chooses the tile's shape      axes/folding.hpp   gives its terms to threads
//   axes/plan.hpp      gives the tiles to blocks     axes/fold.hpp      reduces it
//
// If there are too few outputs to fill the device, several blocks share the steps of each group,
// and collector blocks combine their partial results in a fixed order.
#pragma once

#include <kstudy/operations.hpp>
#include <kstudy/ops/reduce/axes/fold.hpp>
#include <kstudy/ops/reduce/axes/plan.hpp>
#include <kstudy/ops/reduce/slot.hpp>

namespace kstudy::ops::detail::reduction {

// A tile with more outputs than threads holds all their terms. Those are few, so a thread takes
// four outputs at a time, which share the loops' instructions. Returns its first output after them.
template <class T, class Op>
__device__ __forceinline__ unsigned reduce_in_fours(Reduced<T, Op>* out, const unsigned char* tile,
                                                    const TileSize& size, const Folding& folding) {
  unsigned first = threadIdx.x;
#pragma unroll 1
  for (; first + 2 * tile_threads < size.outputs; first += 4 * tile_threads) {
    Accumulator<T, Op> totals[4];
    fold_outputs<T, Op>(totals, tile, size, folding, {first, 0, 0, 1, 0, 1}, 0);
#pragma unroll
    for (unsigned i = 0; i < 4; ++i) {
      const unsigned output = first + i * tile_threads;
      if (output < size.outputs) out[output] = as_result<T, Op>(totals[i]);
    }
  }
  return first;
}

// `slots` has a row of all outputs for each share.
template <class T, class Op>
__device__ __forceinline__ void reduce_share(Reduced<T, Op>* out, Slot<Accumulator<T, Op>>* slots,
                                             const T* in, const Plan& plan, unsigned group,
                                             unsigned share, unsigned char* shared) {
  using A = Accumulator<T, Op>;
  const Folding& folding = plan.folding;
  const std::size_t origin = plan.groups.offsets(group);
  const bool last_group = plan.groups.is_last(group);
  const auto size_of = [&](unsigned step) -> const TileSize& {
    return plan.sizes[last_group][plan.steps.is_last(step)];
  };
  const auto start_tile = [&](unsigned step) {
    return stage(shared, in, origin + plan.steps.offsets(step), size_of(step), plan.staging);
  };
  const unsigned char* tile = start_tile(share);  // all else is worked out while it is on its way

  const unsigned outputs = plan.sizes[last_group][0].outputs;
  const unsigned parts = folding.parts.value;
  const bool many_outputs = folding.output_count.value > tile_threads;
  const Role role = folding.role(threadIdx.x);
  const bool has_work = role.output < outputs && role.part < parts;

  A total = Op::template identity<A>;
#pragma unroll 1
  for (unsigned step = share;;) {
    const TileSize& size = size_of(step);
    wait_for_copies();
    __syncthreads();  // the whole tile has arrived

    Reduced<T, Op>* const results = out + plan.groups.first(group);
    Role next = role;
    if (many_outputs) next.output = reduce_in_fours<T, Op>(results, tile, size, folding);
#pragma unroll 1
    for (; has_work && next.output < outputs; next.output += tile_threads) {
      A part[1];
      fold_outputs<T, Op>(part, tile, size, folding, next, plan.steps.first(step));
      if (many_outputs) {
        results[next.output] = as_result<T, Op>(part[0]);
      } else {
        total = Op{}(total, part[0]);
      }
    }
    if (many_outputs) return;
    __syncthreads();  // the tile is read, and may be overwritten
    step += plan.grid.shares;
    if (step >= plan.steps.count) break;
    tile = start_tile(step);
  }

  total = fold_parts<Op>(total, reinterpret_cast<A*>(shared), role.output, outputs,
                         has_work ? role.part : parts, parts);
  if (!has_work || role.part != 0) return;
  const std::size_t output = plan.groups.first(group) + role.output;
  if (plan.grid.shares == 1) {
    out[output] = as_result<T, Op>(total);
  } else {
    slots[share * plan.outputs + output].put(total);
  }
}

template <class T, class Op>
__device__ __forceinline__ void collect_outputs(Reduced<T, Op>* out,
                                                Slot<Accumulator<T, Op>>* slots, const Plan& plan,
                                                unsigned collector, unsigned char* shared) {
  using A = Total<T, Op>;
  const unsigned width = plan.grid.collector_width;
  const unsigned column = threadIdx.x % width;
  const unsigned part = threadIdx.x / width;
  const unsigned parts = tile_threads / width;
#pragma unroll 1
  for (unsigned first = collector * width; first < plan.outputs;
       first += plan.grid.collectors * width) {
    // One thread waits for the last share. All polling would slow the blocks beside them.
    const auto& last = slots[(plan.grid.shares - 1) * plan.outputs + first];
    for (Accumulator<T, Op> seen; threadIdx.x == 0 && !last.peek(seen);) {
    }
    __syncthreads();  // also, the last round's parts are read

    const unsigned output = first + column;
    A total = Op::template identity<Accumulator<T, Op>>;
    if (output < plan.outputs) {
      total = collect<Op, A, collector_batch>(slots + output, plan.outputs, part, parts,
                                              plan.grid.shares);
    }
    total = fold_parts<Op>(total, reinterpret_cast<A*>(shared), column, width, part, parts);
    if (part == 0 && output < plan.outputs) out[output] = as_result<T, Op>(total);
  }
}

// The first blocks of a unit would otherwise all load together and then all compute together, with
// memory idle. So each starts one tile's time after the last. On an H100 that is worth 0.5%.
__device__ __forceinline__ void stagger([[maybe_unused]] unsigned block,
                                        [[maybe_unused]] unsigned units) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ == 900
  if (block >= units && block < blocks_per_unit * units) __nanosleep(block / units * 700);
#endif
}

// An AMD wave has too few scalar registers for the plan, so there it is read from shared memory.
__device__ __forceinline__ const Plan& within_reach(const Plan& plan) {
#ifdef __AMDGCN__
  __shared__ __align__(8) unsigned words[sizeof(Plan) / 4];
  for (unsigned i = threadIdx.x; i < sizeof(Plan) / 4; i += tile_threads) {
    __builtin_memcpy(words + i, reinterpret_cast<const unsigned*>(&plan) + i, 4);
  }
  __syncthreads();  // the plan is written
  return *reinterpret_cast<const Plan*>(words);
#else
  return plan;
#endif
}

// Holds nvcc to 48 registers, where a unit has room for that many blocks. An index with a 64-bit
// value needs more.
template <class T, class Op>
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
inline constexpr unsigned min_blocks = blocks_per_unit - (finds_index<Op> && sizeof(T) == 8);
#else
inline constexpr unsigned min_blocks = 1;
#endif

template <class T, class Op>
__global__ __launch_bounds__(tile_threads, (min_blocks<T, Op>)) void reduce_tiles(
    Reduced<T, Op>* out, Slot<Accumulator<T, Op>>* slots, const T* in, unsigned first_block,
    Plan argument) {
  extern __shared__ __align__(128) unsigned char tile_memory[];
  const Plan& plan = within_reach(argument);
  const Grid& grid = plan.grid;
  const unsigned block = first_block + blockIdx.x;
  const unsigned share = grid.groups.divide(block);
  if (share < grid.shares) {
    stagger(block, grid.staggered_units);
    reduce_share<T, Op>(out, slots, in, plan, block - share * grid.groups.value, share,
                        tile_memory);
  } else {
    collect_outputs<T, Op>(out, slots, plan, block - grid.shares * grid.groups.value, tile_memory);
  }
}

template <class Op, class T>
Status reduce_axes(Reduced<T, Op>* out, const T* in, const Problem& problem, const Scratch& scratch,
                   Stream stream) {
  // Tiles are counted in 31 bits, which is enough for 4 TiB.
  if (problem.outputs * problem.terms * sizeof(T) >> 42 != 0) return invalid_value;
  using Partial = Slot<Accumulator<T, Op>>;
  const Plan plan = make_plan(problem, finds_index<Op>, sizeof(Partial), scratch.compute_units);
  const auto launch_blocks = [&](unsigned first, unsigned count) {
    return launch_with_shared(reduce_tiles<T, Op>, count, tile_threads, plan.shared_bytes, stream,
                              out, static_cast<Partial*>(scratch.memory), in, first, plan);
  };
  const unsigned workers = plan.grid.shares * plan.grid.groups.value;
  const unsigned collectors = plan.grid.collectors;
  // On an H100 a launch of their own costs the collectors 2 µs. On AMD they get one, since blocks
  // that wait for others have not been tried there.
  if (on_cuda || collectors == 0) return launch_blocks(0, workers + collectors);
  const Status status = launch_blocks(0, workers);
  return status != success ? status : launch_blocks(workers, collectors);
}

}  // namespace kstudy::ops::detail::reduction
