// A thread's running totals over the layers, one for each element of its vector, and how they
// become parts of outputs.
#pragma once

#include <kstudy/ops/reduce/axes/terms.hpp>
#include <kstudy/ops/reduce/layers/load.hpp>

namespace kstudy::ops::detail::reduction::layers {

// The total of one place over the layers. In place of an index it has a step.
template <class T, class Op>
using Cell = std::conditional_t<finds_index<Op>, Indexed<Value<T, Op>, unsigned>, Value<T, Op>>;

// Takes a later term if it is better. For a float, seeing whether the maximum's bits change takes
// three instructions instead of four. Mirror has made every zero positive.
template <class V>
__device__ __forceinline__ void improve(Indexed<V, unsigned>& cell, V term, unsigned step) {
  if constexpr (std::is_same_v<V, float>) {
    const float greatest = OnValues<Max>{}(cell.value, term);
    if (__float_as_uint(greatest) != __float_as_uint(cell.value)) cell.index = step;
    cell.value = greatest;
  } else if (ArgMax::beats(term, cell.value)) {
    cell = {term, step};
  }
}

// The best of cells that come in the order of their terms, with 32-bit indices until the end.
template <class V>
struct First {
  Indexed<V, unsigned> best;
  unsigned term;

  __device__ __forceinline__ void add(Indexed<V, unsigned> cell, unsigned its_term) {
    const bool earlier = (cell.index < best.index) & !ArgMax::beats(best.value, cell.value);
    if (earlier | ArgMax::beats(cell.value, best.value)) *this = {cell, its_term};
  }

  __device__ __forceinline__ Indexed<V> indexed(unsigned terms, unsigned first = 0) const {
    return {best.value, std::int64_t{best.index} * terms + first + term};
  }
};

template <class T, class Op>
struct Totals {
  using V = Value<T, Op>;
  static constexpr unsigned length = Vector<T>::length;
  static constexpr V identity = Op::template identity<Accumulator<T, Op>>;

  Mirror<T, Op> mirror;
  Cell<T, Op> cells[length];

  __device__ __forceinline__ explicit Totals(Mirror<T, Op> its_mirror) : mirror(its_mirror) {
#pragma unroll
    for (auto& cell : cells) cell = identity;
  }

  __device__ __forceinline__ void add(const uint4 (&batch)[batch_layers], unsigned first_step) {
#pragma unroll
    for (unsigned j = 0; j < length; ++j) {
      V terms[batch_layers];
#pragma unroll
      for (unsigned i = 0; i < batch_layers; ++i) {
        terms[i] = mirror.term(as_vector<T>(batch[i]).elements[j]);
        if constexpr (finds_index<Op>) improve(cells[j], terms[i], first_step + i);
      }
      if constexpr (!finds_index<Op>) {
        cells[j] = OnValues<Op>{}(cells[j], fold_tree<OnValues<Op>, batch_layers>(terms));
      }
    }
  }

  // For ArgMax, where all elements belong to one output: only the best vector matters, and finding
  // that takes half the instructions.
  __device__ __forceinline__ void keep_best(const uint4 (&batch)[batch_layers],
                                            unsigned first_step) {
    uint4 best{};
    Cell<T, Op> greatest;
#pragma unroll
    for (unsigned i = 0; i < batch_layers; ++i) {
      V terms[length];
#pragma unroll
      for (unsigned j = 0; j < length; ++j)
        terms[j] = mirror.term(as_vector<T>(batch[i]).elements[j]);
      const V value = fold_tree<OnValues<Op>, length>(terms);
      if (i == 0 || Op::beats(value, greatest.value)) {
        greatest = {value, first_step + i};
        best = batch[i];
      }
    }
#pragma unroll
    for (unsigned j = 0; j < length; ++j) {
      const V term = mirror.term(as_vector<T>(best).elements[j]);
      improve(cells[j], term, greatest.index);
    }
  }

  // The total of all cells, of which the first is term `first` of the layer's `terms`.
  __device__ __forceinline__ Accumulator<T, Op> whole([[maybe_unused]] unsigned first,
                                                      [[maybe_unused]] unsigned terms) const {
    if constexpr (finds_index<Op>) {
      First<V> first_best{cells[0], 0};
#pragma unroll
      for (unsigned j = 1; j < length; ++j) first_best.add(cells[j], j);
      return first_best.indexed(terms, first);
    } else {
      return fold_tree<OnValues<Op>, length>(cells);
    }
  }
};

// A gap after every 32 cells spreads those that are a power of two apart over the banks.
__host__ __device__ constexpr unsigned with_gaps(unsigned cell) { return cell + cell / 32; }

// One thread's part of an output. ArgMax has one reduced axis, of which each step has a piece.
template <class T, class Op>
__device__ __forceinline__ Accumulator<T, Op> fold_cells(const Cell<T, Op>* cells, const Plan& plan,
                                                         unsigned output, unsigned part) {
  constexpr unsigned at_once = 4;
  const unsigned first = plan.output_cells(output), terms = plan.term_cells.count();
  Value<T, Op> total = Totals<T, Op>::identity;
  [[maybe_unused]] First<Value<T, Op>> first_best{total, 0};
#pragma unroll 1
  for (; part < terms; part += at_once * plan.parts) {
    unsigned numbers[at_once], offsets[at_once];
#pragma unroll
    for (unsigned i = 0; i < at_once; ++i) numbers[i] = min(part + i * plan.parts, terms - 1);
    plan.term_cells(offsets, numbers);
#pragma unroll
    for (unsigned i = 0; i < at_once; ++i) {
      const Cell<T, Op> cell = cells[with_gaps(first + offsets[i])];
      if constexpr (finds_index<Op>) {
        first_best.add(cell, numbers[i]);
      } else {
        const bool repeated = std::is_same_v<Op, Sum> && part + i * plan.parts >= terms;
        total = OnValues<Op>{}(total, repeated ? Cell<T, Op>{} : cell);
      }
    }
  }
  if constexpr (finds_index<Op>) {
    return first_best.indexed(terms);
  } else {
    return total;
  }
}

}  // namespace kstudy::ops::detail::reduction::layers
