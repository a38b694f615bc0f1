// For outputs with many terms. A tile, here called a layer, has only one vector for each thread.
// A block adds up its layers in registers, place by place, which is the same simple loop for any
// axes. Only the one layer that results is reduced along its own axes, in shared memory.
//
//   step 0   a0 a1 b0 b1
//   step 1   a2 a3 b2 b3     ->     a0+a2+a4  a1+a3+a5  b0+b2+b4  b1+b3+b5     ->     a  b
//   step 2   a4 a5 b4 b5
//
// If there are too few groups to fill the device, several blocks share the steps of each.
//
//   layers/shape.hpp   cuts the input into layers    layers/load.hpp      loads a batch of them
//   layers/grid.hpp    gives them to blocks          layers/totals.hpp    adds them up
//   layers/plan.hpp    holds it all                  layers/collect.hpp   joins the blocks' results
#pragma once

#include <kstudy/ops/reduce/layers/collect.hpp>
#include <kstudy/ops/reduce/layers/totals.hpp>
#include <kstudy/ops/within_reach.hpp>

namespace kstudy::ops::detail::reduction::layers {

template <class T, class Op>
__device__ __forceinline__ void reduce_share(Reduced<T, Op>* out, Slot<Accumulator<T, Op>>* slots,
                                             const T* in, const Plan& plan, unsigned group,
                                             unsigned share, Mirror<T, Op> mirror,
                                             unsigned char* shared) {
  using A = Accumulator<T, Op>;
  constexpr unsigned length = Vector<T>::length;
  Totals<T, Op> totals(mirror);
  const Place<T> place(in, plan, group, static_cast<T>(mirror(totals.identity)));
  const unsigned width = plan.layer_outputs.value, batches = plan.batches.offsets.count();
#pragma unroll 1
  for (unsigned number = share; number < batches; number += plan.grid.shares) {
    uint4 batch[batch_layers];
    place.load(batch, number);
    if constexpr (finds_index<Op> && sizeof(T) < 4) {
      if (width == 1) {
        totals.keep_best(batch, number * plan.batches.layers);
        continue;
      }
    }
    totals.add(batch, number * plan.batches.layers);
  }

  A* const parts = reinterpret_cast<A*>(shared);
  auto* const cells = reinterpret_cast<Cell<T, Op>*>(parts + blockDim.x);
  A total = Op::template identity<A>;
  if (width == 1) {
    if (place.is_own()) total = totals.whole(place.number * length, plan.term_cells.count());
  } else {
    if (place.is_own()) {
#pragma unroll
      for (unsigned j = 0; j < length; ++j) {
        cells[with_gaps(place.number * length) + j] = totals.cells[j];
      }
    }
    __syncthreads();  // an output's cells come from many threads
  }

  // With several parts, all threads make this loop once.
  const unsigned part = plan.layer_outputs.divide(threadIdx.x);
  const unsigned outputs = plan.sizes[plan.groups.is_last(group)][0].outputs;
  const std::size_t first = plan.groups.first_output(group);
#pragma unroll 1
  for (unsigned output = threadIdx.x - part * width; output < width; output += blockDim.x) {
    if (width != 1) total = fold_cells<T, Op>(cells, plan, output, part);
    total = fold_parts<Op>(total, parts, output, width, part, plan.parts);
    if (part != 0 || output >= outputs) continue;
    if (plan.grid.shares == 1) {
      out[first + output] = mirror.result(total);
    } else {
      slots[share * plan.outputs + first + output].put(total);
    }
  }
}

inline constexpr unsigned min_blocks = on_cuda ? resident_threads / max_threads : 1;

template <class T, class Op>
__global__ __launch_bounds__(max_threads,
                             min_blocks) void reduce_layers(Reduced<T, Op>* out,
                                                            Slot<Accumulator<T, Op>>* slots,
                                                            const T* in, Mirror<T, Op> mirror,
                                                            unsigned first_block, Plan argument) {
  extern __shared__ __align__(128) unsigned char layer_memory[];
  const Plan& plan = within_reach(argument);
  const Grid& grid = plan.grid;
  const unsigned block = first_block + blockIdx.x;
  if (block < grid.workers) {
    reduce_share(out, slots, in, plan, grid.group.of(block), grid.share.of(block), mirror,
                 layer_memory);
  } else {
    collect_outputs(out, slots, plan, block - grid.workers, mirror, layer_memory);
  }
}

template <class T, class Op>
Status launch_layers(Reduced<T, Op>* out, const T* in, Mirror<T, Op> mirror, const Problem& problem,
                     const Scratch& scratch, Stream stream) {
  using Partial = Slot<Accumulator<T, Op>>;
  const Shape shape = choose_shape(problem, scratch.compute_units);
  const Plan plan(problem, shape, sizeof(Partial), scratch.compute_units);
  const unsigned bytes = shape.threads * sizeof(Accumulator<T, Op>) +
                         with_gaps(shape.threads * Vector<T>::length) * sizeof(Cell<T, Op>);
  const auto launch_blocks = [&](unsigned first, unsigned count) {
    return launch_with_shared(reduce_layers<T, Op>, count, shape.threads, bytes, stream, out,
                              static_cast<Partial*>(scratch.memory), in, mirror, first, plan);
  };
  const unsigned workers = plan.grid.workers;
  const unsigned collectors = plan.grid.collectors;
  // On an H100 a launch of their own costs the collectors 2 µs. On AMD they get one, since blocks
  // that wait for others have not been tried there.
  if (on_cuda || collectors == 0) return launch_blocks(0, workers + collectors);
  const Status status = launch_blocks(0, workers);
  return status != success ? status : launch_blocks(workers, collectors);
}

}  // namespace kstudy::ops::detail::reduction::layers
