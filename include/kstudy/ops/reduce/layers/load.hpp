// A thread takes the same 16 bytes of every layer. If rows are not aligned, it loads the aligned
// vector in which those begin, and gets the rest from the next lane:
//
//                 lane 0        lane 1        lane 2
//   loaded    | . . a0 a1 | a2 a3 a4 a5 | a6 a7 . . |        the lead is two elements
//   shifted   |a0 a1 a2 a3| a4 a5 a6 a7 |
//
// The last of 32 lanes has no next one. It only serves its neighbour, and the first of the
// following 32 takes the same place again.
#pragma once

#include <kstudy/ops/reduce/axes/access.hpp>
#include <kstudy/ops/reduce/flat/thread.hpp>
#include <kstudy/ops/reduce/layers/plan.hpp>
#include <kstudy/ops/shift.hpp>
#include <kstudy/ops/vector.hpp>

namespace kstudy::ops::detail::reduction::layers {

template <class T>
__device__ __forceinline__ Vector<T> as_vector(uint4 bits) {
  Vector<T> vector;
  __builtin_memcpy(static_cast<void*>(&vector), &bits, sizeof vector);
  return vector;
}

__device__ __forceinline__ uint4 from_next_lane(uint4 bits) {
  return {from_lane_above(bits.x, 1), from_lane_above(bits.y, 1), from_lane_above(bits.z, 1),
          from_lane_above(bits.w, 1)};
}

// A thread's place in the layers of one group.
template <class T>
class Place {
  using Address = std::uintptr_t;   // nvcc rounds a pointer with twice the instructions
  using Element = Bits<sizeof(T)>;  // on AMD an array of __half may stay in scratch memory

 public:
  unsigned number;  // of its vector in a layer

  // `neutral` stands in for the terms that a layer lacks.
  __device__ __forceinline__ Place(const T* in, const Plan& plan, unsigned group, T neutral)
      : number(threadIdx.x - (plan.aligned ? 0 : threadIdx.x / 32)),
        in_(reinterpret_cast<Address>(in)),
        plan_(plan),
        reader_(plan.read_once) {
    __builtin_memcpy(&neutral_, &neutral, sizeof neutral_);
    const unsigned row = plan.row_lanes.divide(number);
    const unsigned along = 16 * (number - row * plan.row_lanes.value);
    first_ = in_ + plan.groups.offsets(group) + plan.rows(row) + along;
    const auto left = [&](const TileSize& size) -> int {
      return row < size.rows ? static_cast<int>(size.row_length * sizeof(T) - along) : -16;
    };
    const bool last_group = plan.groups.is_last(group);
    left_ = left(plan.sizes[last_group][0]);
    left_in_last_ = left(plan.sizes[last_group][1]);
  }

  // All are in flight before the first is used. The masks have a bit for each layer.
  __device__ __forceinline__ void load(uint4 (&batch)[batch_layers], unsigned which) const {
    const Batches& batches = plan_.batches;
    const Address first = first_ + batches.offsets(which);
    const unsigned count =
        batches.along_own.is_last(which) ? batches.layers_in_last : batches.layers;
    const unsigned all = (1U << count) - 1;
    const unsigned lasts = !batches.along_cut.is_last(which) ? 0
                           : batches.own_is_cut              ? all ^ all / 2
                                                             : all;
    const int least = plan_.aligned ? 1 : -14;  // for which some lead makes its vector a needed one
    const unsigned needed =
        (left_ >= least ? all & ~lasts : 0) | (left_in_last_ >= least ? lasts : 0);
    const unsigned clipped = plan_.aligned ? 0 : needed & at_ends(first, count);

    Address next = first;
#pragma unroll
    for (unsigned i = 0; i < batch_layers; ++i, next += batches.stride) {
      batch[i] = reader_.load_if(((needed & ~clipped) >> i & 1) != 0, pointer(next / 16 * 16),
                                 padded({}, {}));
    }
    if (plan_.aligned) return;

#pragma unroll 1
    for (unsigned i = 0; clipped >> i != 0; ++i) {
      if ((clipped >> i & 1) == 0) continue;
      const uint4 bits = load_clipped((first + i * batches.stride) / 16 * 16);
#pragma unroll
      for (unsigned k = 0; k < batch_layers; ++k) batch[k] = k == i ? bits : batch[k];
    }
#pragma unroll
    for (unsigned i = 0; i < batch_layers; ++i) {
      batch[i] = cut_vector<T>(batch[i], from_next_lane(batch[i]), first + i * batches.stride);
    }

    // What lies past the end of a whole row is never used, unless all cells go to one output.
    const bool cut_short = lasts != 0 && left_in_last_ < min(left_, 16);
    if (!cut_short && (left_ >= 16 || plan_.layer_outputs.value != 1)) return;
    const uint4 mask = first_bytes(left_), mask_in_last = first_bytes(left_in_last_);
#pragma unroll
    for (unsigned i = 0; i < batch_layers; ++i) {
      batch[i] = padded(batch[i], (lasts >> i & 1) != 0 ? mask_in_last : mask);
    }
  }

  __device__ __forceinline__ bool is_own() const { return plan_.aligned || threadIdx.x % 32 != 31; }

 private:
  static __device__ __forceinline__ const unsigned char* pointer(Address address) {
    return reinterpret_cast<const unsigned char*>(address);  // NOLINT(performance-no-int-to-ptr)
  }

  // The layers in which this thread's vector is not all in the input.
  __device__ __forceinline__ unsigned at_ends(Address first, unsigned count) const {
    const Address stride = plan_.batches.stride, end = in_ + plan_.bytes;
    if (first >= in_ + 16 && first + (count - 1) * stride + 16 <= end) return 0;
    unsigned mask = 0;
#pragma unroll 1
    for (unsigned i = 0; i < count; ++i, first += stride) {
      if (first / 16 * 16 < in_ || first / 16 * 16 + 16 > end) mask |= 1U << i;
    }
    return mask;
  }

  static __device__ __forceinline__ uint4 first_bytes(int count) {
    const auto word = [](int bytes) -> unsigned {
      return (std::uint64_t{1} << 8 * max(0, min(bytes, 4))) - 1;
    };
    return {word(count), word(count - 4), word(count - 8), word(count - 12)};
  }

  // Makes the elements outside the mask neutral.
  __device__ __forceinline__ uint4 padded(uint4 bits, uint4 mask) const {
    const uint4 pad = pack([](unsigned, Element neutral) { return neutral; });
    return {(bits.x & mask.x) | (pad.x & ~mask.x), (bits.y & mask.y) | (pad.y & ~mask.y),
            (bits.z & mask.z) | (pad.z & ~mask.z), (bits.w & mask.w) | (pad.w & ~mask.w)};
  }

  __device__ __forceinline__ uint4 load_clipped(Address first) const {
    return pack([&](unsigned j, Element element) {
      const Address at = first + j * sizeof(T);
      if (at - in_ < plan_.bytes) element = *reinterpret_cast<const Element*>(pointer(at));
      return element;
    });
  }

  // `element_at` gets the neutral element by value, or clang would keep that in scratch memory.
  template <class ElementAt>
  __device__ __forceinline__ uint4 pack(ElementAt element_at) const {
    detail::Vector<Element> vector{};
#pragma unroll
    for (unsigned j = 0; j < Vector<T>::length; ++j) vector.set(j, element_at(j, neutral_));
    uint4 bits;
    __builtin_memcpy(static_cast<void*>(&bits), &vector, sizeof bits);
    return bits;
  }

  Address in_, first_;
  const Plan& plan_;
  Reader reader_;
  Element neutral_;
  int left_, left_in_last_;  // bytes from here to the end of the row
};

}  // namespace kstudy::ops::detail::reduction::layers
