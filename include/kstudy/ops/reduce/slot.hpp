// Where one block leaves a partial result for another in the same launch. A slot says by itself
// that it is full, so neither block needs a fence: an 8-byte access is never torn, and each word
// carries a flag above its 32 bits of the result. All zeros is an empty slot.
#pragma once

#include <kstudy/operations.hpp>

#include <cstdint>

namespace kstudy::ops::detail::reduction {

template <class A>
class Slot {
 public:
  __device__ __forceinline__ void put(A result) {
    std::uint32_t halves[word_count] = {};
    __builtin_memcpy(halves, &result, sizeof(A));
#pragma unroll
    for (unsigned i = 0; i < word_count; ++i) words_[i] = flag | halves[i];
  }

  // Whether the slot was full, and so `result` is what was put there.
  __device__ __forceinline__ bool peek(A& result) const {
    const std::uint64_t low = words_[0];
    const std::uint64_t high = word_count == 1 ? flag : words_[word_count - 1];
    const std::uint64_t bits = (low & (flag - 1)) | high << 32;
    __builtin_memcpy(&result, &bits, sizeof(A));
    return (low & high & flag) != 0;
  }

  __device__ __forceinline__ void clear() {
#pragma unroll
    for (unsigned i = 0; i < word_count; ++i) words_[i] = 0;
  }

 private:
  static constexpr std::uint64_t flag = std::uint64_t{1} << 32;
  static constexpr unsigned word_count = (sizeof(A) + 3) / 4;
  static_assert(word_count <= 2);
  volatile std::uint64_t words_[word_count];
};

// An index is never negative, so one more than it needs no flag.
template <class Value>
class Slot<Indexed<Value>> {
 public:
  __device__ __forceinline__ void put(Indexed<Value> result) {
    value_.put(result.value);
    index_after_ = result.index + 1;
  }
  __device__ __forceinline__ bool peek(Indexed<Value>& result) const {
    const bool has_value = value_.peek(result.value);
    result.index = index_after_ - 1;
    return has_value && result.index >= 0;
  }
  __device__ __forceinline__ void clear() {
    value_.clear();
    index_after_ = 0;
  }

 private:
  Slot<Value> value_;
  volatile std::int64_t index_after_;
};

// Looks at Count slots with all their loads in flight. In place of one past the end it takes the
// first.
template <unsigned Count, class A>
__device__ __forceinline__ bool peek_all(A* partials, const Slot<A>* slots, unsigned stride,
                                         unsigned first, unsigned step, unsigned count) {
  const unsigned number = first + (Count - 1) * step;
  bool full = slots[(number < count ? number : first) * stride].peek(partials[Count - 1]);
  if constexpr (Count > 1) full &= peek_all<Count - 1>(partials, slots, stride, first, step, count);
  return full;
}

// Combines slots[first * stride], slots[(first + step) * stride], ... below slots[count * stride],
// in that order, so a float sum has the same bits every time. It waits for `Batch` of them at a
// time, and leaves them empty for the next launch.
template <class Op, class Total, unsigned Batch, class A>
__device__ __forceinline__ Total collect(Slot<A>* slots, unsigned stride, unsigned first,
                                         unsigned step, unsigned count) {
  Total total{Op::template identity<A>};
#pragma unroll 1
  for (; first < count; first += Batch * step) {
    A partials[Batch];
    while (!peek_all<Batch>(partials, slots, stride, first, step, count)) {
    }
#pragma unroll
    for (unsigned i = 0; i < Batch; ++i) {
      if (first + i * step >= count) break;
      slots[(first + i * step) * stride].clear();
      total = Op{}(total, Total{partials[i]});
    }
  }
  return total;
}

}  // namespace kstudy::ops::detail::reduction
