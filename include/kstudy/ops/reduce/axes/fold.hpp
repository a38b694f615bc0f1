// Reduces a tile in shared memory, as folding.hpp has planned. At the speed of its memory an H100
// has under 20 instructions for each f16 term, so these loops are written to need about five.
#pragma once

#include <kstudy/operations.hpp>
#include <kstudy/ops/reduce/axes/folding.hpp>
#include <kstudy/ops/reduce/flat/thread.hpp>

namespace kstudy::ops::detail::reduction {

// Op on values alone. From sm_80 on, a float minimum or maximum that keeps NaN is one instruction.
template <class Op>
struct OnValues {
  static constexpr bool least = std::is_same_v<Op, Min> || std::is_same_v<Op, ArgMin>;

  template <class A>
  __device__ __forceinline__ A operator()(A a, A b) const {
    if constexpr (std::is_same_v<Op, Sum>) {
      return Sum{}(a, b);
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
    } else if constexpr (std::is_same_v<A, float> && least) {
      asm("min.NaN.f32 %0, %0, %1;" : "+f"(a) : "f"(b));
      return a;
    } else if constexpr (std::is_same_v<A, float>) {
      asm("max.NaN.f32 %0, %0, %1;" : "+f"(a) : "f"(b));
      return a;
#endif
    } else {
      return least ? Min{}(a, b) : Max{}(a, b);
    }
  }
};

// One output's running total within a tile. Terms are known by their offset from its first one.
template <class T, class Op>
struct Running {
  using Value = std::conditional_t<finds_index<Op>, kstudy::detail::Widened<T>, Accumulator<T, Op>>;

  const unsigned char* first;
  Value value;
  unsigned index;  // for ArgMin and ArgMax: the offset of the best term, or of its batch

  __device__ __forceinline__ Value read(unsigned at) const {
    return static_cast<Value>(*reinterpret_cast<const T*>(first + at));
  }

  // `term` is the one at offset `at`, or the total of a batch that starts there.
  template <bool InOrder>
  __device__ __forceinline__ void add(Value term, unsigned at) {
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
  typename Running<T, Op>::Value terms[Count];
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

// One thread's part of outputs role.output, role.output + tile_threads, ... of a tile. An index
// counts from `first_index`: ArgMin and ArgMax have one reduced axis, and so one line.
template <class T, class Op, int Outputs>
__device__ __forceinline__ void fold_outputs(Accumulator<T, Op> (&results)[Outputs],
                                             const unsigned char* tile, const TileSize& size,
                                             const Folding& folding, const Role& role,
                                             std::size_t first_index) {
  Running<T, Op> totals[Outputs];
#pragma unroll
  for (int i = 0; i < Outputs; ++i) {
    const unsigned output = role.output + i * tile_threads;
    totals[i] = {tile + folding.outputs(i == 0 || output < size.outputs ? output : role.output),
                 Op::template identity<Accumulator<T, Op>>, 0};
  }

  const unsigned length = size.line_length;
  const unsigned stride = folding.stride.value;
  const unsigned lines = finds_index<Op> ? 1 : size.lines;
#pragma unroll 1
  for (unsigned number = role.line; number < lines; number += role.lines) {
    const unsigned line = finds_index<Op> ? 0 : folding.lines(number);
    const unsigned at = line + role.term * stride;
    if (folding.rotation == 0) {
      fold_line<false>(totals, {at, role.terms * stride, 0, 0}, length, role);
    } else {
      const unsigned span = length * stride;
      const unsigned start = at + folding.start(role, length) * stride;
      fold_line<true>(totals, {start, role.terms * stride, line + span, span}, length, role);
    }
  }

#pragma unroll
  for (int i = 0; i < Outputs; ++i) {
    results[i] = totals[i].value;
    if constexpr (finds_index<Op>) {
      results[i].index = first_index + folding.stride.divide(totals[i].index);
    }
  }
}

// Gives part 0 of each output the whole, eight parts at a time. All threads call it; those with no
// part have a `part` of `parts` or more.
template <class Op, class A>
__device__ __forceinline__ A fold_parts(A total, A* shared, unsigned output, unsigned outputs,
                                        unsigned part, unsigned parts) {
#pragma unroll 1
  while (parts > 1) {
    const unsigned left = (parts + 7) / 8;
    if (part >= left && part < parts) shared[output + part * outputs] = total;
    __syncthreads();  // they are written; no thread writes twice, so no barrier is needed after
    if (part < left) {
#pragma unroll
      for (unsigned i = 1; i < 8; ++i) {
        const unsigned other = part + i * left;
        if (other < parts) total = Op{}(total, shared[output + other * outputs]);
      }
    }
    parts = left;
  }
  return total;
}

}  // namespace kstudy::ops::detail::reduction
