// From a flat index over some axes to the sum of its coordinates times their strides.
#pragma once

#include <kstudy/ops/division.hpp>

namespace kstudy::ops::detail::permutation {

// A launch moves no more elements than this, so that indices in its output have 31 bits, even those
// of a block that reaches past the end. It then has at most 30 axes.
inline constexpr std::int64_t max_launch_elements = (std::int64_t{1} << 31) - 4096;

// Every use needs at most two sets of strides, of which only one can be large.
struct Offsets {
  std::int64_t wide;
  unsigned narrow;
};

// No coordinate is ever computed. Each index adds the first stride, and each time that an axis
// wraps round, the next one adds a jump. For sizes (4, 3, ...) and strides (s, t, u, ...):
//
//   offset(i) = i * s + i / 4 * (t - 4 s) + i / 12 * (u - 3 t) + ...
class IndexMap {
 public:
  // Adds an axis that varies more slowly than the others.
  void append(unsigned size, std::int64_t wide_stride, unsigned narrow_stride = 0) {
    terms_[rank_++] = {wide_stride - wrapped_.wide, narrow_stride - wrapped_.narrow,
                       LongDivisor(count_)};
    wrapped_ = {size * wide_stride, size * narrow_stride};
    count_ *= size;
  }

  unsigned count() const { return count_; }

  __host__ __device__ __forceinline__ Offsets operator()(unsigned index) const {
    Offsets offsets{};
#ifdef __CUDA_ARCH__
#pragma unroll 1  // on a cold cache, fetching more code takes longer than running it
#endif
    for (int a = 0; a != rank_; ++a) {
      const unsigned wraps = terms_[a].every.divide(index);
      offsets.wide += wraps * terms_[a].wide_jump;
      offsets.narrow += wraps * terms_[a].narrow_jump;
    }
    return offsets;
  }

 private:
  struct Term {
    std::int64_t wide_jump;
    unsigned narrow_jump;
    LongDivisor every;
  };

  int rank_ = 0;
  unsigned count_ = 1;
  Offsets wrapped_{};  // after a whole pass along the last axis
  Term terms_[30]{};
};

}  // namespace kstudy::ops::detail::permutation
