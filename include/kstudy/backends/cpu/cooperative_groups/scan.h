// Scans across a tile or a coalesced group.
#pragma once

#include <cooperative_groups.h>

namespace cooperative_groups {

#define KSTUDY_OPERATION(name, ...)                                 \
  template <class T>                                                \
  struct name {                                                     \
    __device__ T operator()(T a, T b) const { return __VA_ARGS__; } \
  }
KSTUDY_OPERATION(plus, a + b);
KSTUDY_OPERATION(less, b < a ? b : a);  // the value, unlike std::less
KSTUDY_OPERATION(greater, a < b ? b : a);
KSTUDY_OPERATION(bit_and, (a & b));
KSTUDY_OPERATION(bit_or, a | b);
KSTUDY_OPERATION(bit_xor, a ^ b);
#undef KSTUDY_OPERATION

namespace details {
template <class Group>
inline constexpr bool is_in_wave = std::is_base_of_v<coalesced_group, Group>;

__device__ inline thread_block_tile<warpSize> this_wave() { return {0, 1}; }

// Folds the totals of the tile's first `count` waves, if any, into `value` from the left.
template <class Tile, class T, class Combine>
__device__ T after_waves(unsigned count, T last_lanes_total, T value, Combine combine) {
  return Tile::exchange(last_lanes_total, warpSize - 1, [&](const T* totals) {
    for (unsigned wave = count; wave > 0; --wave) value = combine(totals[wave - 1], value);
    return value;
  });
}
}  // namespace details

template <class Group, class T, class Combine = plus<T>>
__device__ T inclusive_scan(const Group& group, T value, Combine combine = {}) {
  if constexpr (details::is_in_wave<Group>) {
    for (unsigned distance = 1; distance < group.size(); distance *= 2) {
      const T below = group.shfl_up(value, distance);
      if (group.thread_rank() >= distance) value = combine(below, value);
    }
    return value;
  } else {
    value = inclusive_scan(details::this_wave(), value, combine);
    return details::after_waves<Group>(group.thread_rank() / warpSize, value, value, combine);
  }
}

// The first thread gets T(), whatever the operation.
template <class Group, class T, class Combine = plus<T>>
__device__ T exclusive_scan(const Group& group, T value, Combine combine = {}) {
  value = inclusive_scan(group, value, combine);
  if constexpr (details::is_in_wave<Group>) {
    value = group.shfl_up(value, 1);
  } else {
    const T below = details::this_wave().shfl_up(value, 1);
    const unsigned wave = group.thread_rank() / warpSize;
    value = Group::exchange(value, warpSize - 1, [&](const T* totals) {
      return __lane_id() == 0 && wave > 0 ? totals[wave - 1] : below;
    });
  }
  return group.thread_rank() == 0 ? T() : value;
}

}  // namespace cooperative_groups
