// Cutting a side into pieces on the host, and dividing by the result on the device.
#pragma once

#include <kstudy/ops/runtime.hpp>

#include <algorithm>
#include <bit>

namespace kstudy::ops::detail {

// The size of a piece when `length` is cut evenly into the fewest pieces of at most `most`, but no
// fewer than `at_least`, in multiples of `step`. So 65 columns become 33 and 32, not 64 and 1.
inline unsigned even_piece(std::size_t length, unsigned most, unsigned step,
                           std::size_t at_least = 1) {
  const std::size_t steps = ceil_div(length, step);
  const std::size_t pieces = std::max(ceil_div(steps, most / step), at_least);
  return ceil_div(steps, pieces) * step;
}

// The share of its pieces that a side fills, the last one being short.
inline float filled(std::size_t side, std::size_t piece) {
  return static_cast<float>(side) / (ceil_div(side, piece) * piece);
}

// Divides by a tile's side, which only the host knows, with one multiplication instead of about
// twenty instructions. Exact while dividend x divisor stays under 2^31.
struct Divisor {
  unsigned value;
  unsigned reciprocal;

  Divisor() = default;
  explicit Divisor(unsigned divisor)
      : value(divisor), reciprocal(ceil_div(std::size_t{1} << 31, divisor)) {}

  __device__ __forceinline__ unsigned divide(unsigned dividend) const {
    return __umulhi(2 * dividend, reciprocal);
  }
};

// The same for any dividend and divisor under 2^31, at the price of a shift.
struct LongDivisor {
  unsigned value;
  unsigned shift;
  unsigned reciprocal;

  LongDivisor() = default;
  explicit LongDivisor(unsigned divisor)
      : value(divisor),
        shift(std::bit_width(divisor - 1)),
        reciprocal(ceil_div(std::size_t{1} << (31 + shift), divisor)) {}

  __host__ __device__ __forceinline__ unsigned divide(unsigned dividend) const {
#if defined(__CUDA_ARCH__)
    return __umulhi(2 * dividend, reciprocal) >> shift;
#else
    return std::uint64_t{dividend} * reciprocal >> (31 + shift);
#endif
  }
};

// A flat index's coordinate on one axis.
struct Coordinate {
  LongDivisor inner, size;

  Coordinate(std::size_t inner_count = 1, std::size_t axis_size = 1)
      : inner(inner_count), size(axis_size) {}

  __device__ __forceinline__ unsigned of(unsigned index) const {
    const unsigned outer = inner.divide(index);
    return outer - size.divide(outer) * size.value;
  }

  __device__ __forceinline__ bool is_last(unsigned index) const {
    return of(index) + 1 == size.value;
  }
};

}  // namespace kstudy::ops::detail
