// Offsets along several axes from one index, with a multiplication an axis and no remainders.
// Each time an axis wraps around, the offset jumps to the next place on the axis outside it:
//
//   sides 3 and 2, strides 4 and 100      index    0  1  2    3    4    5
//                                         offset   0  4  8  100  104  108  =  4 i + 88 (i / 3)
#pragma once

#include <kstudy/ops/division.hpp>
#include <kstudy/ops/runtime.hpp>

namespace kstudy::ops::detail {

// Offset is unsigned, so a jump backwards wraps around and still adds up right.
template <class Offset, int MaxAxes>
class Walk {
 public:
  // From the innermost axis outwards.
  void add_axis(std::size_t side, Offset stride) {
    if (side == 1) return;
    if (count_ == 1) {
      stride_ = stride;
    } else {
      wraps_[wrap_count_++] = {LongDivisor(count_), stride - span_};
    }
    count_ *= side;
    span_ = side * stride;
  }

  __host__ __device__ __forceinline__ std::size_t count() const { return count_; }

  // Every offset is a multiple of any power of two that divides this.
  Offset stride_bits() const {
    Offset bits = stride_;
    for (int i = 0; i < wrap_count_; ++i) bits |= wraps_[i].jump;
    return bits;
  }

  // Several offsets, in about the time that one takes.
  template <int Count>
  __host__ __device__ __forceinline__ void operator()(Offset (&offsets)[Count],
                                                      const unsigned (&indices)[Count]) const {
    for (int k = 0; k < Count; ++k) offsets[k] = indices[k] * stride_;
#if defined(__CUDA_ARCH__) || defined(__AMDGCN__)
#pragma unroll 1
#endif
    for (int i = 0; i < wrap_count_; ++i) {
      const Wrap& wrap = wraps_[i];
      for (int k = 0; k < Count; ++k) offsets[k] += wrap.period.divide(indices[k]) * wrap.jump;
    }
  }

  __host__ __device__ __forceinline__ Offset operator()(unsigned index) const {
    Offset offset[1];
    (*this)(offset, {index});
    return offset[0];
  }

 private:
  struct Wrap {
    LongDivisor period;
    Offset jump;
  };

  Offset stride_ = 0;
  int wrap_count_ = 0;
  Wrap wraps_[MaxAxes - 1];
  std::size_t count_ = 1;
  Offset span_ = 0;  // of the outermost axis so far
};

}  // namespace kstudy::ops::detail
