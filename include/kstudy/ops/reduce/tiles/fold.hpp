// Reduces a tile in shared memory, as folding.hpp has planned. At the speed of its memory an H100
// has under 20 instructions for each f16 term, so these loops are written to need about five.
#pragma once

#include <kstudy/ops/reduce/axes/terms.hpp>
#include <kstudy/ops/reduce/tiles/folding.hpp>

namespace kstudy::ops::detail::reduction::tiles {

// One output's running total within a tile. Terms are known by their offset from its first one.
template <class T, class Op>
struct Running {
  const unsigned char* first;
  Mirror<T, Op> mirror;
  Value<T, Op> value;
  unsigned index;  // for ArgMax: the offset of the best term, or of its batch

  __device__ __forceinline__ Value<T, Op> read(unsigned at) const {
    return mirror.term(*reinterpret_cast<const T*>(first + at));
  }

  // `term` is the one at offset `at`, or the total of a batch that starts there.
  template <bool InOrder>
  __device__ __forceinline__ void add(Value<T, Op> term, unsigned at) {
    if constexpr (!finds_index<Op>) {
      value = OnValues<Op>{}(value, term);
    } else if (Op::beats(term, value) || (!InOrder && at < index && !Op::beats(value, term))) {
      value = term;
      index = at;
    }
  }
};

// A thread's way along a line.
template <bool Rotated>
struct Cursor {
  unsigned at, step;
  unsigned end, span;  // of the line

  __device__ __forceinline__ unsigned next() {
    if (Rotated && at >= end) at -= span;
    at += step;
    return at - step;
  }
};

// The reads of a batch are independent, and a tree over them is short. In order, only the best
// batch needs a look at which of its terms won.
template <unsigned Count, class T, class Op, bool Rotated>
__device__ __forceinline__ void add_batch(Running<T, Op>& total, Cursor<Rotated>& cursor) {
  const unsigned first = cursor.at;
  Value<T, Op> terms[Count];
#pragma unroll
  for (auto& term : terms) {
    const unsigned at = cursor.next();
    term = total.read(at);
    if constexpr (Rotated && finds_index<Op>) total.template add<false>(term, at);
  }
  if constexpr (!Rotated || !finds_index<Op>) {
    total.template add<true>(fold_tree<OnValues<Op>, Count>(terms), first);
  }
}

// Adds a thread's part of one line to each total.
template <bool Rotated, class T, class Op, int Outputs>
__device__ __forceinline__ void fold_line(Running<T, Op> (&totals)[Outputs], Cursor<Rotated> cursor,
                                          unsigned length, const Role& role) {
  unsigned term = role.term;
  if constexpr (Outputs == 1) {
    Running<T, Op>& total = totals[0];
#pragma unroll 1
    for (; term + 7 * role.terms < length; term += 8 * role.terms) add_batch<8>(total, cursor);
    if (term + 3 * role.terms < length) {
      add_batch<4>(total, cursor);
      term += 4 * role.terms;
    }
    if constexpr (finds_index<Op> && !Rotated) {
#pragma unroll 1
      while (Op::beats(total.value, total.read(total.index))) total.index += cursor.step;
    }
  }
#pragma unroll 1
  for (; term < length; term += role.terms) {
    const unsigned at = cursor.next();
#pragma unroll
    for (auto& total : totals) total.template add<!Rotated>(total.read(at), at);
  }
}

// One thread's part of outputs role.output, role.output + tile_threads, ... of a tile. ArgMax has
// one reduced axis, and so one line.
template <class T, class Op, int Outputs>
__device__ __forceinline__ void fold_outputs(Accumulator<T, Op> (&results)[Outputs],
                                             const unsigned char* tile, unsigned outputs,
                                             const Folding& folding, const Role& role,
                                             Mirror<T, Op> mirror) {
  Running<T, Op> totals[Outputs];
#pragma unroll
  for (int i = 0; i < Outputs; ++i) {
    const unsigned output = role.output + i * tile_threads;
    totals[i] = {tile + folding.outputs(i == 0 || output < outputs ? output : role.output), mirror,
                 Op::template identity<Accumulator<T, Op>>, 0};
  }

  const unsigned length = folding.length;
  const unsigned stride = folding.stride.value;
  const unsigned lines = finds_index<Op> ? 1 : folding.lines.count();
#pragma unroll 1
  for (unsigned number = role.line; number < lines; number += role.lines) {
    const unsigned line = finds_index<Op> ? 0 : folding.lines(number);
    const unsigned at = line + role.term * stride;
    if (folding.rotation == 0) {
      fold_line<false>(totals, {at, role.terms * stride, 0, 0}, length, role);
    } else {
      const unsigned span = length * stride;
      const unsigned start = at + folding.start(role) * stride;
      fold_line<true>(totals, {start, role.terms * stride, line + span, span}, length, role);
    }
  }

#pragma unroll
  for (int i = 0; i < Outputs; ++i) {
    results[i] = totals[i].value;
    if constexpr (finds_index<Op>) {
      results[i].index = folding.stride.divide(totals[i].index);
    }
  }
}

}  // namespace kstudy::ops::detail::reduction::tiles
